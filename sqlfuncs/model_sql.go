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
	d := dialect.SQLite
	if c.given(1) {
		if d, err = dialect.Named(c.args[1].String()); err != nil {
			return host.Null, err
		}
	}
	text, err := d.RenderOver(c.opts.Text("table"), p.Formula())
	if errors.Is(err, dialect.ErrTooLarge) {
		err = fmt.Errorf("%w; %s", err, shrinking(m.Kind))
	}
	return host.Text(text), err
}

// shrinking names the options that make a kind of model smaller.
func shrinking(kind string) string {
	switch kind {
	case "m5p":
		return "fit it with a larger min_leaf, with fewer features or without by"
	case "auto":
		return "fit it with fewer trees ({trees: 0} leaves one equation) or without by, or use m5p_fit with a large min_leaf"
	case "kmeans":
		return "fit it with a smaller k or fewer features"
	case "rules":
		return "fit it with a smaller max_rules, a larger min_support or fewer features"
	default:
		return "fit it with fewer features or without by"
	}
}
