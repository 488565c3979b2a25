package sqlfuncs

import (
	"errors"
	"fmt"

	"github.com/reckon/reckon/internal/dialect"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
)

func modelSQLFunctions() []*Function {
	return []*Function{{
		Name: "model_sql", Group: Models, Args: []string{"model", "[dialect]"}, scalar: modelSQL,
		Options: []options.Spec{{Name: "table", Type: options.Text, Summary: "The table or alias that qualifies each column."}},
		Summary: "Returns one expression over the source's columns that equals predict, for NULLs and unseen categories too, and runs without reckon. " +
			"dialect is sqlite (the default, also for NULL), postgres, duckdb, spark or excel.",
		Example: "SELECT model_sql('effort', 'postgres')",
	}}
}

func modelSQL(c *call) (host.Value, error) {
	m, p, err := c.predictor()
	if err != nil {
		return host.Null, err
	}
	for _, field := range p.Inputs() {
		if field.Words != nil {
			return host.Null, fmt.Errorf("the model reads the words of %s, and no expression can split text into words as it does; "+
				"fit it again without text, or score the rows with predict_rows and export those", field.Name)
		}
	}
	d := dialect.SQLite
	if c.given(1) {
		if d, err = dialect.Named(c.args[1].String()); err != nil {
			return host.Null, err
		}
	}
	text, err := d.RenderOver(c.opts.Text("table"), p.Formula())
	if errors.Is(err, dialect.ErrTooLarge) {
		err = fmt.Errorf("%w; %s", err, m.kind.Shrink)
	}
	return host.Text(text), err
}
