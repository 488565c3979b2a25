package report

import (
	"errors"
	"fmt"
	"strings"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/source"
)

// parts is how many parts the rows of clusters and rules are split into.
const parts = 5

// fold is one held-out part: SQL that fits the others, and a source of its rows.
type fold struct{ fit, heldOut string }

// folds splits the source, for methods that cross_validate does not serve. Each
// fit gets o, and exactly the given inputs. Many rows get only the first fold.
func (b *builder) folds(o options, inputs []string) ([]fold, error) {
	if b.rows.All.Rows < 2*parts {
		return nil, errors.New("there are too few rows to hold any out")
	}
	inner, err := source.Subquery(b.conn, b.fit.Source)
	if err != nil {
		return nil, err
	}
	var columns, categorical []string
	for _, c := range b.fit.Columns {
		if columns = append(columns, host.QuoteName(c.Name)); c.Categorical {
			categorical = append(categorical, c.Name)
		}
	}
	for _, key := range []string{"ignore", "id", "categorical"} {
		delete(o, key)
	}
	if o.setNames("features", inputs...); categorical != nil {
		o.setNames("categorical", categorical...)
	}
	// The golden ratio deals rows evenly, and falls in step with no pattern in them.
	part := func(test string, k int) string {
		return fmt.Sprintf("SELECT %s FROM (SELECT *, row_number() OVER () * 40503 %% 65536 * %d / 65536 AS reckon_part FROM %s) WHERE reckon_part %s %d",
			strings.Join(columns, ", "), parts, inner, test, k)
	}
	var folds []fold
	for k := range parts {
		if folds = append(folds, fold{b.refit(part("<>", k), o), part("=", k)}); b.rows.All.Rows > manyRows {
			break
		}
	}
	return folds, nil
}

// explainFolds says how the rows were split, and records the first fold's SQL.
func (b *builder) explainFolds(folds []fold, what, sql string) {
	if len(folds) == 1 {
		b.Accuracy.say("One row in %d was set aside. %s were found afresh in the others, and tested on those.", parts, what)
	} else {
		b.Accuracy.say("The rows were split into %d parts. For each, %s were found afresh in the others, and tested on that part.", parts, strings.ToLower(what))
	}
	b.SQL = append(b.SQL, fmt.Sprintf("-- Held-out part 0; the parts are 0 to %d.\n%s", parts-1, sql))
}
