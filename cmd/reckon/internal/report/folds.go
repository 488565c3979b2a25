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

// split is a source dealt into parts, for methods that cross_validate does not serve.
type split struct {
	// rows is a SELECT of the fit's columns, reckon_row and reckon_part.
	rows string
	// tested is how many parts are held out in turn.
	tested int
}

// others and own return SQL for a source: the rows outside or inside a part,
// whose number is given as SQL.
func (s split) others(part string) string { return s.where("<>", part) }
func (s split) own(part string) string    { return s.where("=", part) }

func (s split) where(test, part string) string {
	return host.QuoteText(s.rows+" WHERE reckon_part "+test+" ") + " || " + part
}

// numbers returns a common table expression of the parts that are held out.
func (s split) numbers() string {
	values := make([]string, s.tested)
	for k := range values {
		values[k] = fmt.Sprintf("(%d)", k)
	}
	return "reckon_parts(part) AS (VALUES " + strings.Join(values, ", ") + ")"
}

// split deals the source, and sets o so that a fit has exactly the given inputs.
// Of many rows, only the first part is held out.
func (b *builder) split(o options, inputs []string) (split, error) {
	if b.rows.All.Rows < 2*parts {
		return split{}, errors.New("there are too few rows to hold any out")
	}
	inner, err := source.Subquery(b.conn, b.fit.Source)
	if err != nil {
		return split{}, err
	}
	var columns, categorical []string
	for _, c := range b.fit.Columns {
		columns = append(columns, host.QuoteName(c.Name))
		if c.Categorical {
			categorical = append(categorical, c.Name)
		}
	}
	for _, key := range []string{"ignore", "id", "categorical"} {
		delete(o, key)
	}
	o.set("features", inputs)
	if categorical != nil {
		o.set("categorical", categorical)
	}
	// The golden ratio deals rows evenly, and falls in step with no pattern in them.
	s := split{tested: parts, rows: fmt.Sprintf("SELECT %s, reckon_row, reckon_part FROM (SELECT *, row_number() OVER () AS reckon_row, "+
		"row_number() OVER () * 40503 %% 65536 * %d / 65536 AS reckon_part FROM %s)", strings.Join(columns, ", "), parts, inner)}
	if b.rows.All.Rows > manyRows {
		s.tested = 1
	}
	return s, nil
}

// explainSplit says how the rows were split to test some things, such as rules.
func (b *builder) explainSplit(s split, things string) {
	if s.tested == 1 {
		b.accuracy.Say("One row in %d was set aside. The %s were found afresh in the others, and tested on those. "+dealt, parts, things)
		return
	}
	b.accuracy.Say("The rows were split into %d parts. For each, %s were found afresh in the others, and tested on that part. "+dealt, parts, things)
}
