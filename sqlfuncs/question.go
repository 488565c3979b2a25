package sqlfuncs

import (
	"fmt"
	"math"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/kinds"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

// Options that put a question to a row's distribution.
var (
	rangeLevelOption = options.Spec{Name: "level", Type: options.Number, Min: levelOption.Min, Max: levelOption.Max,
		Summary: levelOption.Summary + " By default, the fit's."}
	spentOption = options.Spec{Name: "spent", Type: options.Text, Summary: "What is already spent: a number or, with a source, the name of a column. " +
		"Every figure is still the whole outcome, given that it is at least that much."}
	limitOption = options.Spec{Name: "limit", Type: options.Text, Summary: "The budget that chance is about: a number or, with a source, the name of a column."}
)

// question is what is known and asked about one outcome. NaN stands for nothing.
type question struct{ spent, limit float64 }

var noQuestion = question{spent: math.NaN(), limit: math.NaN()}

// asker reads the options spent and limit.
type asker struct {
	// fixed holds those that are numbers. The others are positions in a row, or -1.
	fixed                    question
	spentColumn, limitColumn int
}

// asker resolves spent and limit for a model. Without a cursor they must be numbers.
func (c *call) asker(m *model, cursor *source.Cursor) (a asker, err error) {
	for _, name := range []string{"level", "spent", "limit"} {
		if c.opts.Has(name) && m.kind.Result() != kinds.Amount {
			return a, fmt.Errorf("option %s needs a model that estimates an amount, and this one has no range; remove it", name)
		}
	}
	if a.fixed.spent, a.spentColumn, err = c.numberOrColumn("spent", cursor); err != nil {
		return a, err
	}
	a.fixed.limit, a.limitColumn, err = c.numberOrColumn("limit", cursor)
	return a, err
}

func (c *call) numberOrColumn(option string, cursor *source.Cursor) (number float64, column int, err error) {
	text := c.opts.Text(option)
	number, err = source.Number(host.Text(text))
	switch {
	case err == nil:
		return number, -1, nil
	case cursor == nil:
		return 0, 0, fmt.Errorf("option %s is %.40q, but must be a number; predict_rows takes the name of a column", option, text)
	}
	if column, err = cursor.Find(text); err != nil {
		return 0, 0, fmt.Errorf("option %s must be a number or a column: %w", option, err)
	}
	return math.NaN(), column, nil
}

// about returns the question for one row of the source.
func (a *asker) about(values []host.Value) (q question, err error) {
	q = a.fixed
	if a.spentColumn >= 0 {
		if q.spent, err = source.Number(values[a.spentColumn]); err != nil {
			return q, fmt.Errorf("spent: %w; give a number, or NULL if nothing is spent", err)
		}
	}
	if a.limitColumn >= 0 {
		if q.limit, err = source.Number(values[a.limitColumn]); err != nil {
			return q, fmt.Errorf("limit: %w; give a number, or NULL if there is none", err)
		}
	}
	return q, nil
}
