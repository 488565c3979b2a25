// Package schema owns what reckon stores: its tables, and the envelope around
// a fitted model.
package schema

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/drift"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
)

// Format is the version of the model format that this release writes.
const Format = 2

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
	Options jsontext.Value `json:"options"`
	// Rows were learnt from; Skipped more were in the source.
	Rows    int `json:"rows"`
	Skipped int `json:"skipped"`
	// Digest summarises the source's values in Columns.
	Digest string `json:"digest"`
	// Sentences are the Notes as a person reads them. Encode fills them in.
	Sentences []string       `json:"notes"`
	Notes     []note.Note    `json:"typed_notes"`
	Payload   jsontext.Value `json:"payload"`
}

// Column is a column of a model's source.
type Column struct {
	Name        string `json:"name"`
	Categorical bool   `json:"categorical,omitzero"`
	// Profile describes the training values of a regression's input.
	Profile *drift.Profile `json:"profile,omitzero"`
	// Tags describes them for each tag that is an input, in a column of lists.
	Tags map[string]*drift.Profile `json:"tags,omitzero"`
}

// Column returns the column with exactly that name, or nil.
func (m Model) Column(name string) *Column {
	at := slices.IndexFunc(m.Columns, func(c Column) bool { return c.Name == name })
	if at < 0 {
		return nil
	}
	return &m.Columns[at]
}

// Profile returns what the training values of an input were like, or nil.
func (m Model) Profile(input frame.Field) *drift.Profile {
	switch column := m.Column(input.Origin()); {
	case column == nil:
		return nil
	case input.Tag != "":
		return column.Tags[input.Tag]
	default:
		return column.Profile
	}
}

// SetProfile records what Profile returns. The input's column must be listed.
func (m Model) SetProfile(input frame.Field, profile drift.Profile) {
	switch column := m.Column(input.Origin()); {
	case input.Tag == "":
		column.Profile = &profile
	case column.Tags == nil:
		column.Tags = map[string]*drift.Profile{input.Tag: &profile}
	default:
		column.Tags[input.Tag] = &profile
	}
}

// IsModel reports whether text is meant as a model rather than a model's name.
func IsModel(text string) bool { return strings.HasPrefix(strings.TrimLeft(text, " \t\r\n"), "{") }

// Encode returns the model as JSON text in the current format.
func (m Model) Encode() (string, error) {
	m.Format, m.Sentences = Format, note.Strings(m.Notes)
	text, err := json.Marshal(m, anyText, json.Deterministic(true))
	if err != nil {
		return "", fmt.Errorf("cannot write the model: %w", err)
	}
	return string(text), checkSize(len(text))
}

// anyText lets a name or label that is not UTF-8 through, as SQLite does.
var anyText = jsontext.AllowInvalidUTF8(true)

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
	var m Model
	err := json.Unmarshal([]byte(text), &m, anyText)
	switch {
	// The version comes first in the text, so it is read even where a newer envelope does not fit this one.
	case m.Format > Format:
		return Model{}, fmt.Errorf("the model has format %d, and this reckon reads up to format %d; upgrade reckon", m.Format, Format)
	case err != nil:
		return Model{}, Damaged(err)
	case m.Format < 1 || m.Kind == "" || len(m.Payload) == 0:
		return Model{}, Damaged(errors.New("it lacks a format, kind or payload"))
	case m.Format == 1:
		m.Notes = typeNotes(m.Sentences)
		m.profileColumns()
	}
	return m, nil
}

// Option returns the text of one of the fit's options, or "" if it has none.
func (m Model) Option(name string) string {
	given, _ := options.Parse(string(m.Options)) // what is no object has no options
	for _, item := range given.Items {
		if item.Key == name {
			return item.Text
		}
	}
	return ""
}

// Damaged words the error for a model that cannot be used.
func Damaged(cause error) error {
	return fmt.Errorf("the model is damaged (%w); load an earlier version or fit it again", cause)
}
