// Package schema owns what reckon stores: its tables, and the envelope around
// a fitted model.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// Format is the version of the model format that this release writes.
const Format = 1

// MaxModelBytes limits the text of one model.
const MaxModelBytes = 100 << 20

// Model is the envelope of a fitted model. The learner named by Kind owns the
// payload.
type Model struct {
	Format int    `json:"format"`
	Kind   string `json:"kind"`
	// Source is the table or query that the model was fitted on.
	Source string `json:"source"`
	// Target is the predicted column, or a rule set's outcomes.
	Target string `json:"target,omitempty"`
	// Columns are the columns that the fit read, the target included.
	Columns []Column `json:"columns"`
	// Options are those that the user gave.
	Options json.RawMessage `json:"options"`
	// Rows were learnt from; Skipped more were in the source.
	Rows    int `json:"rows"`
	Skipped int `json:"skipped"`
	// Digest summarises the source's values in Columns.
	Digest  string          `json:"digest"`
	Notes   []string        `json:"notes"`
	Payload json.RawMessage `json:"payload"`
}

// Column is a column of a model's source.
type Column struct {
	Name        string `json:"name"`
	Categorical bool   `json:"categorical,omitempty"`
}

// IsModel reports whether text is meant as a model rather than a model's name.
func IsModel(text string) bool { return strings.HasPrefix(strings.TrimLeft(text, " \t\r\n"), "{") }

// Encode returns the model as JSON text in the current format.
func (m Model) Encode() (string, error) {
	m.Format = Format
	if m.Notes == nil {
		m.Notes = []string{}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(m); err != nil {
		return "", fmt.Errorf("cannot write the model: %w", err)
	}
	return strings.TrimSpace(text.String()), checkSize(text.Len())
}

func checkSize(bytes int) error {
	if bytes > MaxModelBytes {
		return fmt.Errorf("the model takes %d bytes, and the limit is %d; fit a smaller one, for a tree by raising min_leaf", bytes, MaxModelBytes)
	}
	return nil
}

// Decode reads a model's envelope. The result shares no memory with text.
func Decode(text string) (Model, error) {
	if err := checkSize(len(text)); err != nil {
		return Model{}, err
	}
	// The version comes first, as a newer envelope may not fit this one.
	if format := gjson.Get(text, "format"); format.Type == gjson.Number && format.Num > Format {
		return Model{}, fmt.Errorf("the model has format %s, and this reckon reads up to format %d; upgrade reckon", format.Raw, Format)
	}
	var m Model
	if err := json.Unmarshal([]byte(text), &m); err != nil {
		return Model{}, Damaged(err)
	}
	if m.Format < 1 || m.Kind == "" || len(m.Payload) == 0 {
		return Model{}, Damaged(errors.New("it lacks a format, kind or payload"))
	}
	return m, nil
}

// Damaged words the error for a model that cannot be used.
func Damaged(cause error) error {
	return fmt.Errorf("the model is damaged (%w); load an earlier version or fit it again", cause)
}
