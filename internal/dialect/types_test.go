package dialect_test

import (
	"math"
	"testing"

	f "github.com/reckon/reckon/algorithms/formula"
	"github.com/reckon/reckon/internal/dialect"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// Engines load a CSV file's yes and no as booleans, and may hold NaN for NULL.
func TestTypesThatSQLiteLacks(t *testing.T) {
	data := table{names: []string{"id", "flag", "x"}, kinds: []host.Kind{host.KindInteger, booleanKind, host.KindReal}, rows: [][]host.Value{
		{host.Integer(1), host.Text("true"), host.Text("NaN")}, {host.Integer(2), host.Text("false"), host.Real(2)}, {host.Integer(3), host.Null, host.Null},
	}}
	either := func(yes, no string) f.Expr {
		return f.Case(f.In("flag", yes), f.Number(1), f.In("flag", no), f.Number(2), f.Number(3))
	}
	for _, e := range engines {
		if e.dialect == dialect.SQLite {
			continue
		}
		t.Run(e.name, func(t *testing.T) {
			e.ready(t)
			var checks []check
			add := func(formula f.Expr, want ...float64) {
				text, err := e.dialect.RenderOver("data", formula)
				if err != nil {
					t.Fatal(err)
				}
				checks = append(checks, check{name: "types", expression: text, want: want})
			}
			add(either("True", "False"), 1, 2, 3)
			add(either("1", "0"), 1, 2, 3)
			add(f.Column("flag"), 1, 0, math.NaN())
			if e.dialect != dialect.Excel {
				add(either("yes", "no"), 1, 2, 3)
				add(f.Column("x"), math.NaN(), 2, math.NaN())
				add(f.Case(f.IsMissing("x"), f.Number(1), f.Number(0)), 1, 0, 1)
			}
			e.verify(t, data, checks)
		})
	}
}

func TestTableMayNameItsSchema(t *testing.T) {
	text, _ := dialect.SQLite.RenderOver("main.b", f.Column("x"))
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE b AS SELECT 7 AS x")
	db.Want("SELECT "+text+" FROM b, (SELECT 8 AS x)", "7")
}
