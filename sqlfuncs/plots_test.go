package sqlfuncs_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/sqltest"
)

// picture is a parsed SVG.
type picture struct {
	source string
	texts  []string
	// at holds where each text starts; dots, the centres of circles.
	at   map[string][2]float64
	dots [][2]float64
}

// plotted runs a plot function, and checks that it gives sound, inert SVG.
func plotted(t *testing.T, db *sqltest.DB, function string, args ...string) picture {
	t.Helper()
	p := picture{source: db.Text("SELECT "+function+"(?"+strings.Repeat(", ?", len(args)-1)+")", args...), at: map[string][2]float64{}}
	decoder := xml.NewDecoder(strings.NewReader(p.source))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return p
		} else if err != nil {
			t.Fatalf("%s%q: %v", function, args, err)
		}
		element, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		numbers := map[string]float64{}
		for _, a := range element.Attr {
			if numbers[a.Name.Local], _ = strconv.ParseFloat(a.Value, 64); strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf") {
				t.Fatalf("%s%q: %s is %.80s", function, args, a.Name.Local, a.Value)
			}
		}
		switch element.Name.Local {
		case "text":
			var text string
			if err := decoder.DecodeElement(&text, &element); err != nil {
				t.Fatal(err)
			}
			p.texts, p.at[text] = append(p.texts, text), [2]float64{numbers["x"], numbers["y"]}
		case "circle":
			p.dots = append(p.dots, [2]float64{numbers["cx"], numbers["cy"]})
		case "svg", "title", "g", "rect", "path":
		default:
			t.Fatalf("%s%q holds the element %s", function, args, element.Name.Local)
		}
	}
}

func (p picture) says(t *testing.T, parts ...string) {
	t.Helper()
	all := strings.Join(p.texts, " ")
	for _, part := range parts {
		if !strings.Contains(all, part) {
			t.Errorf("the picture lacks %q; it says %.900s", part, all)
		}
	}
}

func plotRows(n int, columns string) string {
	return fmt.Sprintf("WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < %d) SELECT %s FROM s", n, columns)
}

func TestPlotPlacesPointsByItsTicks(t *testing.T) {
	db := sqltest.Open(t)
	for options, rows := range map[string]string{"{}": "(0, 200), (5, 400), (10, 600)", "{log: y}": "(0, 10), (5, 1000), (10, 100000)"} {
		p := plotted(t, db, "data_plot", "VALUES "+rows, options)
		a, b, c := p.dots[0], p.dots[1], p.dots[2]
		if a[0] >= c[0] || a[1] <= c[1] || math.Abs(a[0]+c[0]-2*b[0]) > 0.3 || math.Abs(a[1]+c[1]-2*b[1]) > 0.3 {
			t.Errorf("%s: %v do not rise evenly", options, p.dots)
		}
		tick := map[string]string{"{}": "400", "{log: y}": "1,000"}[options]
		if baseline := p.at[tick][1]; math.Abs(baseline-4-b[1]) > 2 {
			t.Errorf("%s: the label %s is at %v, and its point at %v", options, tick, baseline, b[1])
		}
	}
}

func TestDataPlotChoosesFromTheColumns(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE t AS " + plotRows(40, "i AS id, i * 7 % 23 AS size, i % 5 AS team, 'k' || (i % 3) AS kind, i * 7 % 23 * 9 + i % 4 + 1 AS effort"))
	for _, c := range [][]string{
		{"SELECT size FROM t", "{}", "Distribution of size", "Rows"},
		{"SELECT kind FROM t", "{}", "k1", "14"},
		{"SELECT id, size FROM t", "{kind: histogram}", "Distribution of size"},
		{"SELECT id, size FROM t", "{}", "size against id"},
		{"SELECT size, effort, kind FROM t", "{}", "effort against size", "kind:", "k2"},
		{"t", "{}", "effort against size, team, kind"},
		{"t", "{y: [effort, team]}", "effort, team against size, kind"},
		{"t", "{x: SIZE, color: effort, y: team, title: Mine}", "Mine", "effort:", " to "},
		{"t", "{kind: line, x: id, y: size, colour: kind}", "size by id", "k0"},
		{"SELECT date('2023-06-01', (id * 20) || ' days') AS done, effort FROM t", "{}", "effort by done", "2024-01"},
		{"SELECT * FROM simulate_trace('{}')", "{}", "by day", "newcomers", "due_date"},
		{"SELECT * FROM cross_validate('linear', 't', 'effort')", "{}", "actual against prediction", "from low to high"},
		{"t", "{x: [team, effort], y: id, log: x}", "40 rows", "as few as 32"},
		{"t", "{x: size, y: effort, log: x}", "size (log scale)", "39 rows", "1 of 40"},
	} {
		plotted(t, db, "data_plot", c[0], c[1]).says(t, c[2:]...)
	}
}

func TestDataPlotOfAwkwardColumns(t *testing.T) {
	db := sqltest.Open(t)
	for _, rows := range []string{
		"(5, 7)", "(0, 0), (0, 0)", "(2.5, 1), (2.5, 2)", "(1e-320, 1), (2e-320, 1)", "(1, 1e150), (1e-150, 3)", "(1, 1), (1.0000000000000002, 2)",
		"(1e17, 1), (1e17, 2)", "(3, NULL), (4, 1)", "('2024-01-01', 1)", "('0001-01-01', 1), ('9999-12-31 23:59', 2)",
	} {
		for _, options := range []string{"{kind: scatter}", "{kind: line}", "{kind: grid}", "{kind: histogram}", "{kind: histogram, bins: 7}", "{kind: scatter, diagonal: true}"} {
			plotted(t, db, "data_plot", "VALUES "+rows, options).says(t, "column")
		}
	}
	for sql, want := range map[string]string{
		"'SELECT 1 WHERE 0'":                              "no rows",
		"'SELECT NULL AS a, 1 AS b'":                      "nothing to draw",
		"'SELECT -1 AS a, 1 AS b', '{log: true}'":         "not above 0",
		"'SELECT 1 AS a', '{kind: scatter}'":              "needs two columns",
		"'SELECT 1 AS a', '{x: b}'":                       "b",
		"'SELECT 1 AS a, 2 AS b', '{log: z}'":             "x, y, true or false",
		"'SELECT 1 AS a, 2 AS b', '{x: a, y: b, low: a}'": "both ends",
		"'SELECT ''x'' AS a, 2 AS b', '{kind: line}'":     "kind: scatter",
		"'SELECT 1e200 AS a'":                             "rescale",
	} {
		db.WantError("SELECT data_plot("+sql+")", want)
	}
}

func TestDataPlotStaysSmall(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE t AS " + plotRows(100_000, "i, i * 7919 % 1009 AS a, i * 104729 % 997 AS b, i % 7 AS c, i = 54321 AS spike"))
	for _, options := range []string{
		"{x: a, y: b, colour: c, width: 2400}", "{x: a, y: b, low: c, high: b}", "{x: [i, a, b], y: [a, b], colour: c}", "{kind: line, x: i, y: [a, b], colour: c}",
	} {
		if size := len(plotted(t, db, "data_plot", "t", options).source); size > 1e6 {
			t.Errorf("%s takes %d bytes", options, size)
		}
	}
	// Shading keeps the one high value, at its place on a logarithmic axis.
	shaded := plotted(t, db, "data_plot", "SELECT a, 1 + 999 * spike AS y FROM t", "{log: y}")
	highest := math.Inf(1)
	for _, square := range regexp.MustCompile(`M\d+ (\d+)h3`).FindAllStringSubmatch(shaded.source, -1) {
		y, _ := strconv.ParseFloat(square[1], 64)
		highest = min(highest, y)
	}
	if want := shaded.at["1,000"][1] - 4; math.Abs(highest-want) > 4 {
		t.Errorf("the highest square is at %v, and 1,000 is at %v", highest, want)
	}
	// Thinning keeps the one high value: the line reaches the top tick.
	p := plotted(t, db, "data_plot", "t", "{kind: line, x: i, y: spike}")
	line := p.source[strings.LastIndex(p.source, `<path d="M`)+len(`<path d="M`):]
	top := math.Inf(1)
	for point := range strings.SplitSeq(line[:strings.IndexByte(line, '"')], "L") {
		y, _ := strconv.ParseFloat(strings.Fields(point)[1], 64)
		top = min(top, y)
	}
	if want := p.at["1"][1] - 4; math.Abs(top-want) > 2 {
		t.Errorf("the line peaks at %v, and 1 is at %v", top, want)
	}
}

func TestPlotsKeepMarkupAsText(t *testing.T) {
	db := sqltest.Open(t)
	const name, label = `<b>&amp;'`, `</text>"$x$`
	db.Exec("CREATE TABLE t AS " + plotRows(60, `iif(i % 2, '`+label+`', 'a' || char(1, 10)) AS "`+name+`", i % 7 + 100 * (i % 2) AS "<y>"`))
	db.Exec(`SELECT model_save('tree', m5p_fit('t', '<y>', '{leaves: constant}')), model_save('line', linear_fit('t', '<y>')),
		model_save('k', kmeans_fit('t', '{k: 2}')), model_save('rules', rules_fit('t', '<y>'))`)
	plotted(t, db, "data_plot", "t").says(t, name, label, "<y>")
	for _, model := range []string{"tree", "line", "k", "rules"} {
		plotted(t, db, "model_plot", model).says(t, name, label, "<y>")
	}
}

func TestTreePlotShowsItsZones(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE t AS " + plotRows(9000, "i % 97 AS a, i * 7 % 101 AS b, i % 13 AS c, (i % 97) * (i * 7 % 101) + i % 13 * 300 AS y"))
	db.Exec("SELECT model_save('big', m5p_fit('t', 'y', '{prune: false, leaves: constant}')), model_save('small', m5p_fit('t', 'y', '{min_leaf: 950}'))")
	small := plotted(t, db, "model_plot", "small")
	for _, zone := range db.Rows("SELECT zone, printf('%,d', n), printf('%.0f%%', error_pct) FROM model_zones('small')") {
		small.says(t, fmt.Sprint(zone[0], " ", zone[1], " ", zone[2]))
	}
	zones := int(db.Float("SELECT count(*) FROM model_zones('big')"))
	tips := func(p picture) int {
		return len(slices.DeleteFunc(p.texts, func(text string) bool { return !strings.HasSuffix(text, "%") }))
	}
	big := plotted(t, db, "model_plot", "big")
	big.says(t, "Collapsed below depth", fmt.Sprint("–", zones))
	if n := tips(big); zones < 2000 || n < 12 || n > 24 {
		t.Errorf("%d zones are drawn in %d rows", zones, n)
	}
	if n := tips(plotted(t, db, "model_plot", "big", "{depth: 100}")); n != zones {
		t.Errorf("at full depth, %d zones are drawn in %d rows", zones, n)
	}
	db.WantError("SELECT model_plot('big', '{kind: elbow}')", "no elbow picture", "tree, coefficients, errors")
}

func TestModelPlotOfEveryKind(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE runs AS SELECT * FROM simulate_policies(150)")
	db.Exec("CREATE TABLE line AS " + plotRows(30, "i * 7 % 97 AS x, 3 + 2.5 * (i * 7 % 97) AS y"))
	db.Exec("CREATE TABLE programs AS " + plotRows(30, "100 + 20 * i AS loc, 50 + 9 * i AS code, 10 + i * 7 % 40 AS test"))
	draw := func(fit, kind string) picture {
		return plotted(t, db, "model_plot", db.Text("SELECT "+fit), "{kind: "+kind+"}")
	}
	const mined = "rules_fit('runs', 'schcdt')"
	rule := db.Rows("SELECT printf('Rule 1 %.0f%% confidence %.0f%% support', 100 * confidence, 100 * support), consequent FROM model_rules(" + mined + ")")[0]
	draw(mined, "rules").says(t, rule[0].String(), rule[1].String())
	draw(mined, "intervals").says(t, "Cluster 1", "schcdt, cut at "+db.Text("SELECT min(high) FROM model_bins("+mined+") WHERE feature = 'schcdt'"))
	draw("rules_fit('runs', 'schcdt', '{bins: frequency}')", "intervals").says(t, "Rows by schcdt", "50")
	draw("rules_fit('runs', 'schcdt', '{min_lift: 99}')", "rules").says(t, "No rule passed")
	draw("kmeans_fit('runs')", "elbow").says(t, "Inertia", "10")
	draw("kmeans_fit('VALUES (1), (3), (101), (103), (105)', '{k: 2, features: column1}')", "profiles").says(t, "3 rows", "103 ± 2", "2 ± 1.41")
	draw("linear_fit('line', 'y')", "coefficients").says(t, "2.5", "intercept is 3")
	draw("linear_fit('line', 'y')", "errors").says(t, "Actual y")
	draw("auto_fit('line', 'y')", "influence").says(t, "100%")
	draw("m5p_fit('SELECT 1 AS x, 4 AS y', 'y')", "coefficients").says(t, "always estimated as 4")
	draw("m5p_fit('SELECT 1 AS x, 4 AS y', 'y')", "tree").says(t, "1 zone")
	draw("m5p_fit('SELECT *, x % 2 AS odd FROM line', 'y', '{by: odd}')", "tree").says(t, "odd = 1", "pooled")
	draw("psp_fit('programs', '{method: network}')", "learning").says(t, "test network", "held-out rows")
	draw("psp_fit('programs')", "phases").says(t, "code")
}
