package sqlfuncs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// openTasks makes a table t of synthetic tasks. u, v and w are uniform on 0 to 1, and z is normal.
func openTasks(t *testing.T, n int) *sqltest.DB {
	db := sqltest.Open(t)
	fillRows(db, "t (team, points, estimate, u, v, w, z, hours)", n, func(r *rand.Rand, _ int) string {
		points := []int{1, 2, 3, 5, 8, 13}[r.IntN(6)]
		estimate := math.Ceil(4 * float64(points) * math.Exp(0.3*r.NormFloat64()))
		hours := estimate * math.Exp(0.4*r.NormFloat64())
		return fmt.Sprintf("%d, %d, %.1f, %f, %f, %f, %f, %.2f", 2+r.IntN(6), points, estimate, r.Float64(), r.Float64(), r.Float64(), r.NormFloat64(), hours)
	})
	return db
}

// notedColumns lists the columns of a fit's notes of one kind, or their text where a note has several.
func notedColumns(db *sqltest.DB, fit, kind string) string {
	return db.Text(`SELECT group_concat(coalesce(value ->> 'column', value ->> 'text'))
		FROM json_each(`+fit+", '$.typed_notes') WHERE value ->> 'kind' = ?", kind)
}

func TestWhichLeaksAreLeftOut(t *testing.T) {
	for _, n := range []int{30, 150} {
		t.Run(fmt.Sprint(n, " rows"), func(t *testing.T) { checkWhichLeaksAreLeftOut(t, openTasks(t, n)) })
	}
}

func checkWhichLeaksAreLeftOut(t *testing.T, tasks *sqltest.DB) {
	for name, c := range map[string]struct{ x, y, withheld string }{
		"a copy":                    {x: "hours", withheld: "x"},
		"seconds":                   {x: "hours * 3600", withheld: "x"},
		"days to one decimal":       {x: "round(hours / 8, 1)", withheld: "x"},
		"whole days":                {x: "round(hours / 8)", withheld: "x"},
		"a copy with blanks":        {x: "iif(u < 0.5, NULL, hours)", withheld: "x"},
		"a copy with zeros":         {x: "iif(u < 0.5, 0, hours * 90)", withheld: "x"},
		"a copy with slips":         {x: "iif(rowid % 15, hours, 50 * v)", withheld: "x"},
		"a total with subtasks":     {x: "hours + iif(u < 0.35, 90 * v, 0)", withheld: "x"},
		"a total of many zeros":     {x: "iif(w < 0.4, 0, hours) + iif(u < 0.3, 90 * v, 0)", y: "iif(w < 0.4, 0, hours)", withheld: "x"},
		"a rate":                    {x: "round(hours / points, 1)", withheld: "x"},
		"a percentage, cut off":     {x: "CAST(100 * hours / estimate AS INTEGER)", withheld: "x"},
		"an overrun":                {x: "round(100 * (hours / estimate - 1))", withheld: "x"},
		"a difference":              {x: "estimate - hours", withheld: "x"},
		"time remaining":            {x: "max(estimate - hours, 0)", withheld: "x"},
		"a flag under other labels": {x: "iif(hours > 15, 'late', 'fine')", y: "hours > 15", withheld: "x"},
		"a very good predictor":     {x: "hours * exp(0.05 * z)"},
		"very good whole points":    {x: "points", y: "4 * points * exp(0.04 * z)"},
		"a product with noise":      {x: "0.5 + u", y: "estimate * (0.5 + u) * exp(0.06 * z)"},
		"a line with an offset":     {x: "estimate * u", y: "3 * estimate * u + 20"},
		"often met exactly":         {x: "iif(u < 0.6, hours, estimate)"},
		"a flag that is often set":  {x: "hours > 15 OR u < 0.2", y: "hours > 15"},
		"a cap that is often hit":   {x: "iif(u < 0.9, 10, 12)", y: "min(hours, 10)"},
	} {
		t.Run(name, func(t *testing.T) {
			db, y := tasks.With(t), c.y
			if y == "" {
				y = "hours"
			}
			partners := "points, estimate"
			if c.x == "points" {
				partners = "estimate"
			}
			db.Exec("DROP VIEW IF EXISTS d; CREATE VIEW d AS SELECT team, " + partners + ", " + c.x + " AS x, " + y + " AS y FROM t")
			if got := notedColumns(db, "linear_fit('d', 'y')", "withheld"); got != c.withheld {
				t.Errorf("left out %q, want %q", got, c.withheld)
			}
		})
	}
}

func TestALeakIsOutOfEveryFitUnlessNamed(t *testing.T) {
	db := openTasks(t, 80)
	db.Exec("CREATE TABLE clean AS SELECT team, estimate, hours FROM t; CREATE TABLE leaky AS SELECT 60 * hours AS minutes, * FROM clean")
	for _, query := range []string{
		"SELECT predict(auto_fit('%s', 'hours'), '{team: 3, estimate: 9}')",
		"SELECT predict(linear_fit('%s', 'hours', '{log: [estimate, hours]}'), '{team: 3, estimate: 9}')",
		"SELECT * FROM cross_validate('m5p', '%s', 'hours')",
		"SELECT * FROM compare_methods('%s', 'hours', '{methods: [linear]}')",
		"SELECT * FROM characterize('%s', 'hours')",
		"SELECT * FROM model_rules(rules_fit('%s', 'hours'))",
	} {
		db.Want(fmt.Sprintf(query, "leaky"), db.Text(fmt.Sprintf(query, "clean")))
	}
	const named = "linear_fit('leaky', 'hours', '{features: [team, minutes]}')"
	db.Want("SELECT round(predict("+named+", '{team: 3, minutes: 600}'), 6)", "10")
	if got := notedColumns(db, named, "leak"); got != "minutes" {
		t.Errorf("warned of %q, want minutes", got)
	}
}

func TestAFormulaOfAllTheInputsStillFits(t *testing.T) {
	db := openTasks(t, 60)
	db.Exec("CREATE TABLE d AS SELECT rowid AS id, 1 AS one, team, estimate AS a, round(30 * u) AS b, estimate + round(30 * u) AS y FROM t")
	db.Want("SELECT round(predict(linear_fit('d', 'y', '{ignore: team}'), '{a: 5, b: 7}'), 6)", "12")
	db.Want("SELECT linear_fit('d', 'y') ->> '$.notes[0]' LIKE 'left out a, b: each gives y away: a + b adds up to it%'", "1")

	db.Exec("CREATE TABLE billed AS SELECT iif(u < 0.5, 0, 80) AS rate, iif(u < 0.5, 0, 80) * hours AS amount, hours FROM t")
	db.Want("SELECT linear_fit('billed', 'hours') ->> '$.notes[0]' LIKE 'amount gives hours away: amount ÷ rate reproduces it%'", "1")
}

func TestAWideExportGetsFewNotesWithTheLeakFirst(t *testing.T) {
	db := openTasks(t, 60)
	var columns strings.Builder
	for j := range 40 {
		fmt.Fprintf(&columns, "'comment ' || rowid AS comment_%d, NULL AS blank_%[1]d, 7 AS same_%[1]d, iif(rowid = 3, 1, NULL) AS rare_%[1]d, ", j)
	}
	db.Exec("CREATE TABLE d AS SELECT " + columns.String() + "estimate, hours, hours AS total FROM t")
	for _, fit := range []string{"linear_fit('d', 'hours')", "rules_fit('d', 'hours')"} {
		db.Want("SELECT json_array_length(m, '$.notes') <= 4, m ->> '$.typed_notes[0].column' FROM (SELECT "+fit+" AS m)", "1|total")
	}
	db.Want("SELECT json_array_length(kmeans_fit('d'), '$.notes')", "2")
}

func TestAShareOfTheTargetIsToldFromAnEstimateByItsName(t *testing.T) {
	db := openTasks(t, 120)
	fit := func(name string) string {
		db.Exec(`DROP VIEW IF EXISTS d; CREATE VIEW d AS SELECT team, estimate, share AS ` + name + `, estimate - share AS gap, hours
			FROM (SELECT *, iif(u < 0.7, hours, round(hours * v, 2)) AS share FROM t)`)
		return "linear_fit('d', 'hours')"
	}
	if got := notedColumns(db, fit("own_hours_spent"), "withheld"); got != "own_hours_spent,gap" {
		t.Errorf("left out %q, want own_hours_spent and gap", got)
	}
	if got := notedColumns(db, fit("planned_hours"), "leak"); got != "planned_hours" {
		t.Errorf("warned of %q, want planned_hours", got)
	}
}
