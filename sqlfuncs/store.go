package sqlfuncs

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/schema"
)

func storeFunctions() []*Function {
	return []*Function{{
		Name: "model_save", Group: Models, Args: []string{"name", "model"}, flags: host.DirectOnly, scalar: modelSave,
		Summary: "Appends a version of the model to the table reckon_models, and returns the name. Names ignore letter case. " +
			"The save joins the current transaction, and cannot run from a view, a trigger or a source.",
		Example: "SELECT model_save('cost', linear_fit('projects', 'effort'))",
	}, {
		Name: "model_load", Group: Models, Args: []string{"name", "[version]"}, scalar: modelLoad,
		Summary: "Returns a saved model as JSON text: the newest version, or the one asked for, counted from 1.",
		Example: "SELECT json_extract(model_load('effort', 1), '$.rows')",
	}, {
		Name: "model_text", Group: Models, Args: []string{"model"}, scalar: modelText,
		Summary: "Returns the model as a person reads it, with its notes.",
		Example: "SELECT model_text('effort')",
	}}
}

func modelSave(c *call) (host.Value, error) {
	if c.depth > 1 {
		return host.Null, errors.New("it may not run inside a source; save the model in a statement of its own")
	}
	name, err := c.text(0)
	if err != nil {
		return host.Null, err
	}
	argument, err := c.text(1)
	if err != nil {
		return host.Null, err
	}
	if schema.IsModel(name) {
		return host.Null, errors.New("the name comes first, as in model_save('effort', m5p_fit(...))")
	}
	m, err := c.resolve(argument)
	if err != nil {
		return host.Null, err
	}
	c.saves++
	return host.Text(name), schema.Save(c.conn, name, m.Kind, m.text)
}

func modelLoad(c *call) (host.Value, error) {
	name, err := c.text(0)
	version := 0
	if err == nil && c.given(1) {
		version, err = c.integer(1, 1, math.MaxInt32)
	}
	if err != nil {
		return host.Null, err
	}
	text, err := schema.Load(c.conn, name, int64(version))
	if err == nil {
		_, err = c.decode(text)
	}
	return host.Text(text), err
}

func modelText(c *call) (host.Value, error) {
	m, err := c.model()
	if err != nil {
		return host.Null, err
	}
	var text strings.Builder
	text.WriteString(m.Kind + " model")
	if m.Target != "" {
		text.WriteString(" of " + m.Target)
	}
	fmt.Fprintf(&text, ", fitted on %d rows of %s\n\n%s", m.Rows, m.Source, strings.TrimRight(m.payload.Text(), "\n"))
	if len(m.Notes) > 0 {
		text.WriteString("\n\nNotes:\n- " + strings.Join(note.Strings(m.Notes), "\n- "))
	}
	return host.Text(text.String()), nil
}
