package dialect_test

import (
	"math"
	"testing"

	f "github.com/reckon/reckon/algorithms/formula"
	"github.com/reckon/reckon/algorithms/words"
	"github.com/reckon/reckon/internal/dialect"
	"github.com/reckon/reckon/internal/host"
)

// typedColumn is two values as import stores them, and a type that an engine would give them.
type typedColumn struct {
	sqlType       string
	first, second host.Value
}

func typedColumns(d dialect.Dialect) []typedColumn {
	day, otherDay, morning := host.Text("2024-01-05"), host.Text("2024-02-29"), host.Text("2024-01-05 10:30:07")
	columns := []typedColumn{
		{"SMALLINT", host.Integer(3), host.Integer(30000)},
		{"BIGINT", host.Integer(-7), host.Integer(int64(5e12))},
		{"DECIMAL(8, 3)", host.Real(2.5), host.Real(3)},
		{"REAL", host.Real(0.7), host.Real(1.1)}, // as 32-bit floats, one is less and one more
		{"FLOAT8", host.Real(1e-7), host.Real(0.1 + 1.0/3)},
		{"VARCHAR(999)", host.Text("12"), host.Text("12.5")},
		{"CHAR(9)", host.Text("a"), host.Text("A")},
		{"DATE", day, otherDay},
		{"TIMESTAMP", day, morning},
	}
	if d != dialect.Spark {
		columns = append(columns, typedColumn{"TIMESTAMPTZ", morning, otherDay})
	}
	return columns
}

// Each column is read as a label, as a list of one tag and, if it holds numbers, as a number at a cut.
func TestEveryColumnType(t *testing.T) {
	for _, e := range engines {
		t.Run(e.name, func(t *testing.T) {
			e.ready(t)
			data := table{names: []string{"id"}, kinds: []host.Kind{host.KindInteger}, types: []string{""},
				rows: [][]host.Value{{host.Integer(1)}, {host.Integer(2)}, {host.Integer(3)}}}
			var checks []check
			for i, c := range typedColumns(e.dialect) {
				name := "c" + host.Integer(i).String()
				data.names, data.kinds, data.types = append(data.names, name), append(data.kinds, c.first.Kind), append(data.types, c.sqlType)
				for row, v := range []host.Value{c.first, c.second, host.Null} {
					data.rows[row] = append(data.rows[row], v)
				}
				add := func(formula f.Expr, want ...float64) {
					checks = append(checks, e.check(t, c.sqlType, formula, want...))
				}
				add(whether(f.In(name, c.first.String())), 1, 0, 0)
				add(whether(f.In(name, c.second.String(), "other")), 0, 1, 0)
				add(whether(f.IsMissing(name)), 0, 0, 1)
				if c.sqlType == "DATE" || c.sqlType == "SMALLINT" {
					add(whether(f.Tagged(name, words.Spellings(c.first.String())...)), 1, 0, 0)
				}
				if !c.first.IsNumber() {
					continue
				}
				add(whether(f.Less(f.Column(name), f.Number(c.first.Float()))), 0, 0, 0)
				add(whether(f.AtMost(f.Column(name), f.Number(c.second.Float()))), 1, 1, 0)
				if c.sqlType != "REAL" { // whose arithmetic is good to its own 7 digits
					add(f.Column(name), c.first.Float(), c.second.Float(), math.NaN())
				}
			}
			e.verify(t, data, checks)
		})
	}
}

func TestTags(t *testing.T) {
	lists := []string{`slow, C++`, `["slow","größe"]`, `["gr\u00f6\u00dfe", "say \"hi\""]`, `slower; it's`, `Slow`, `a*; two words`, ``}
	tags := map[string][]float64{
		"slow": {1, 1, 0, 0, 0, 0, 0, 0}, "C++": {1, 0, 0, 0, 0, 0, 0, 0}, "größe": {0, 1, 1, 0, 0, 0, 0, 0},
		`say "hi"`: {0, 0, 1, 0, 0, 0, 0, 0}, "it's": {0, 0, 0, 1, 0, 0, 0, 0}, "s*": {0, 0, 0, 0, 0, 0, 0, 0},
		"two words": {0, 0, 0, 0, 0, 1, 0, 0},
	}
	data := table{names: []string{"id", "labels"}, kinds: []host.Kind{host.KindInteger, host.KindText}}
	for i, list := range lists {
		data.rows = append(data.rows, []host.Value{host.Integer(i), host.Text(list)})
	}
	data.rows = append(data.rows, []host.Value{host.Integer(len(lists)), host.Null})
	for _, e := range engines {
		t.Run(e.name, func(t *testing.T) {
			e.ready(t)
			var checks []check
			for tag, want := range tags {
				checks = append(checks, e.check(t, tag, whether(f.Tagged("labels", words.Spellings(tag)...)), want...))
			}
			e.verify(t, data, checks)
		})
	}
}

func whether(condition f.Expr) f.Expr { return f.Case(condition, f.Number(1), f.Number(0)) }

func (e engine) check(t *testing.T, name string, formula f.Expr, want ...float64) check {
	text, err := e.dialect.RenderOver("data", formula)
	if err != nil {
		t.Fatal(err)
	}
	return check{name: name, expression: text, want: want}
}
