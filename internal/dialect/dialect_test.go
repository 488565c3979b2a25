package dialect_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	f "github.com/reckon/reckon/algorithms/formula"
	"github.com/reckon/reckon/internal/dialect"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

func TestSpelling(t *testing.T) {
	e := f.Case(f.In("os", `a\'b`), f.Number(1), f.Sum(f.Number(2), f.Product(f.Number(-0.5), f.Fill(f.Column("x y"), 3))))
	for d, want := range map[dialect.Dialect]string{
		dialect.SQLite: `CASE WHEN nullif([x y], '') <> CAST([x y] AS NUMERIC) THEN json_extract('{}', 'not a number in x y: ' || [x y]) ELSE ` +
			`CASE WHEN [os] COLLATE BINARY = 'a\''b' THEN 1 ELSE (2 - 0.5 * coalesce(CAST(nullif([x y], '') AS REAL), 3)) END END`,
		dialect.Postgres: `CASE WHEN CAST("os" AS text) = E'a\\''b' THEN 1 ELSE (2.0 - 0.5 * ` +
			`coalesce(nullif(CAST(replace(replace(CAST("x y" AS text), 'true', '1'), 'false', '0') AS float8), 'NaN'), 3.0)) END`,
		dialect.DuckDB: `CASE WHEN CAST("os" AS VARCHAR) = 'a\''b' THEN 1 ELSE (2E0 - 0.5E0 * coalesce(nullif(CAST("x y" AS DOUBLE), 'NaN'), 3E0)) END`,
		dialect.Spark:  "CASE WHEN CAST(`os` AS STRING) = 'a\\\\\\'b' THEN 1 ELSE (2E0 - 0.5E0 * coalesce(nanvl(CAST(`x y` AS DOUBLE), NULL), 3E0)) END",
		dialect.Excel:  `=IF(EXACT([@[os]],"a\'b"),1,2-0.5*IF([@[x y]]="",3,0+[@[x y]]))`,
	} {
		if got, err := d.Render(e); got != want {
			t.Errorf("%s: %v\ngot  %s\nwant %s", d, err, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	nested := f.Column("x")
	for range 200 {
		nested = f.Exp(nested)
	}
	for _, d := range []dialect.Dialect{dialect.SQLite, dialect.Postgres, dialect.DuckDB, dialect.Spark, dialect.Excel} {
		for name, e := range map[string]f.Expr{"nests": nested, "characters": f.In("x", strings.Repeat("y", 17<<20))} {
			if _, err := d.Render(e); !errors.Is(err, dialect.ErrTooLarge) || !strings.Contains(err.Error(), name) {
				t.Errorf("%s: got error %v, want one about %s", d, err, name)
			}
		}
		for _, e := range []f.Expr{f.Number(math.Inf(1)), f.Column("a\x00b")} {
			if text, err := d.Render(e); err == nil {
				t.Errorf("%s: got %q, want an error", d, text)
			}
		}
	}
}

func TestAbsentColumnIsAnErrorInSQLite(t *testing.T) {
	text, _ := dialect.SQLite.Render(f.Fill(f.Column("sise"), 1))
	sqltest.Open(t).WantError("SELECT "+text+" FROM (SELECT 1 AS size)", "no such column")
}

func TestWordInANumericColumnIsAnErrorInSQLite(t *testing.T) {
	text, _ := dialect.SQLite.Render(f.Fill(f.Column("size"), 1))
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE t(size TEXT); INSERT INTO t VALUES (''), (NULL), (' 12 '), ('007'), ('-1.5e3'), ('+.5'), ('9007199254740993')`)
	db.Want("SELECT "+text+" FROM t", "1\n1\n12\n7\n-1500\n0.5\n9007199254740992")
	for _, word := range []string{"n/a", "1,200", "12 days", " ", "0x10"} {
		db.Rows("UPDATE t SET size = ?", word)
		db.WantError("SELECT "+text+" FROM t", "not a number in size: "+word)
	}
}

// The deepest nest of each kind that the dialect accepts must parse.
func TestSQLiteAcceptsWhatIsWithinTheLimit(t *testing.T) {
	one, yes := f.Number(1), f.Any(f.In(code, "7"), f.All())
	var checks []check
	for name, wrap := range map[string]func(f.Expr) f.Expr{
		"call":  func(e f.Expr) f.Expr { return f.Least(one, e) },
		"sum":   func(e f.Expr) f.Expr { return f.Sum(f.Number(0), e) },
		"floor": func(e f.Expr) f.Expr { return f.PositiveOr(e, 2) },
		"first": func(e f.Expr) f.Expr { return f.Least(e, one) },
		"fill":  func(e f.Expr) f.Expr { return f.Fill(e, -1) },
		"test": func(e f.Expr) f.Expr {
			return f.Case(f.Any(), one, f.All(f.All(), f.Less(f.Number(0), e)), one, f.Number(2))
		},
		"case": func(e f.Expr) f.Expr { return f.Case(f.Any(), one, yes, f.Product(one, e), one) },
	} {
		c := check{name: name, want: []float64{1, 1}}
		for e := f.Least(one, f.Fill(f.Column(size), 1)); ; e = wrap(e) {
			text, err := dialect.SQLite.Render(e)
			if err != nil {
				break
			}
			c.expression = text
		}
		checks = append(checks, c)
	}
	verifyInSQLite(t, projects(2, false), checks)
}

// SQLite 3.40 reads some decimals as the neighbouring float.
func TestValueOnABoundStaysOnItsSide(t *testing.T) {
	data, r := table{names: []string{"id", "x"}}, rand.New(rand.NewPCG(3, 4))
	var checks []check
	var bounds []float64
	for len(bounds) < 8 {
		x := float64(r.IntN(1e9)) / 1e7
		if text, _ := dialect.SQLite.Render(f.Less(f.Column("x"), f.Number(x))); !strings.HasSuffix(text, strconv.FormatFloat(x, 'f', -1, 64)) {
			bounds, data.rows = append(bounds, x), append(data.rows, []host.Value{host.Integer(len(bounds)), host.Real(x)})
		}
	}
	for _, bound := range bounds {
		x, b := f.Column("x"), f.Number(bound)
		for _, e := range []f.Expr{f.Less(x, b), f.AtMost(x, b), f.Less(b, x), f.AtMost(b, x)} {
			c := check{name: "bound"}
			c.expression, _ = dialect.SQLite.Render(e)
			for _, row := range data.rows {
				c.want = append(c.want, evaluate(e, func(string) host.Value { return row[1] }))
			}
			checks = append(checks, c)
		}
	}
	verifyInSQLite(t, data, checks)
}

func verifyInSQLite(t *testing.T, data table, checks []check) {
	for _, e := range engines {
		if e.dialect == dialect.SQLite {
			t.Run(e.name, func(t *testing.T) {
				e.ready(t)
				e.verify(t, data, checks)
			})
		}
	}
}
