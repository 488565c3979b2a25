package source

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/words"
	"github.com/reckon/reckon/internal/host"
)

// Absent reports whether v stands for no value: NULL, or the empty text that
// the stock shell imports in its place.
func Absent(v host.Value) bool {
	return v.Kind == host.KindNull || v.Kind == host.KindText && v.Bytes() == ""
}

// Number reads a value that must be a finite number, or text that spells one.
// An absent value gives NaN.
func Number(v host.Value) (float64, error) {
	switch {
	case v.IsNumber():
		if x := v.Float(); !math.IsInf(x, 0) {
			return x, nil
		}
		return 0, fmt.Errorf("%s is not a finite number", v)
	case Absent(v):
		return math.NaN(), nil
	case v.Kind == host.KindBlob:
		return 0, errors.New("a BLOB, a list or an object is not a number")
	default:
		if x, kind := spell(v.Bytes()); kind != word {
			return x, nil
		}
	}
	return 0, fmt.Errorf("%.40q is not a number", v.Bytes())
}

// Encoder turns SQL values into the numbers that a fitted model expects.
type Encoder struct {
	Fields []frame.Field
	levels []*levels
	// spellings are those of each field that is a tag.
	spellings [][]string
	// The tags of one list follow each other, and share its flattened form.
	list, flattened string
}

// NewEncoder returns an encoder for the fields that a model was fitted on.
func NewEncoder(fields []frame.Field) *Encoder {
	e := &Encoder{Fields: fields, levels: make([]*levels, len(fields)), spellings: make([][]string, len(fields))}
	for j, field := range fields {
		if field.Categorical {
			e.levels[j] = newLevels(field.Levels)
		} else if field.Tag != "" {
			e.spellings[j] = words.Spellings(field.Tag)
		}
	}
	return e
}

// Encode returns v as a value of field j. NaN stands for an absent value or an
// unseen category; Absent tells them apart.
func (e *Encoder) Encode(j int, v host.Value) (float64, error) {
	if known := e.levels[j]; known != nil {
		if v.Kind == host.KindBlob {
			return 0, failure("give text or a number, or NULL if it is unknown",
				"column %s: a BLOB, a list or an object is not a label", e.Fields[j].Name)
		}
		if code := known.find(v.String()); code >= 0 {
			return float64(code), nil
		}
		return math.NaN(), nil
	}
	if e.spellings[j] != nil || e.Fields[j].Words != nil {
		return e.derive(j, v), nil
	}
	x, err := Number(v)
	if err != nil {
		return 0, failure("give a number, or NULL if it is unknown", "column %s: %w", e.Fields[j].Name, err)
	}
	return x, nil
}

// derive returns a text's score, or 1 for a list that has the field's tag. An
// absent text or list is an empty one.
func (e *Encoder) derive(j int, v host.Value) float64 {
	text := Prose(v)
	if model := e.Fields[j].Words; model != nil {
		return model.Score(text)
	}
	if text != e.list || e.flattened == "" {
		e.list, e.flattened = strings.Clone(text), words.Flatten(text)
	}
	if words.Has(e.flattened, e.spellings[j]) {
		return 1
	}
	return 0
}

// Prose returns a value as text, which may be borrowed. A list among the inputs
// arrives as a BLOB of its JSON.
func Prose(v host.Value) string {
	if v.IsNumber() {
		return v.String()
	}
	return v.Bytes()
}
