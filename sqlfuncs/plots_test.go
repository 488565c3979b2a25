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

	"github.com/reckon/reckon/sqlfuncs/sqltest"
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
			numbers[a.Name.Local], _ = strconv.ParseFloat(a.Value, 64)
			if strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf") {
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
		for _, options := range []string{"{kind: scatter}", "{kind: line}", "{kind: grid}", "{kind: histogram}",
			"{kind: histogram, bins: 7}", "{kind: scatter, diagonal: true}"} {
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
		"{x: a, y: b, colour: c, width: 2400}", "{x: a, y: b, low: c, high: b}",
		"{x: [i, a, b], y: [a, b], colour: c}", "{kind: line, x: i, y: [a, b], colour: c}",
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
	for _, zone := range db.Rows("SELECT zone, printf('%,d', n), printf('%.0f%%', 100 * mdmre) FROM model_zones('small')") {
		small.says(t, fmt.Sprint(zone[0], " ", zone[1], " ", zone[2]))
	}
	zones := int(db.Float("SELECT count(*) FROM model_zones('big')"))
	tips := func(p picture) int {
		return len(slices.DeleteFunc(p.texts, func(text string) bool { return !strings.HasSuffix(text, "%") && text != "–" }))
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
	draw("m5p_fit('SELECT 1 AS x, 4 AS y', 'y')", "tree").says(t, "One equation for y")
	draw("m5p_fit('SELECT *, x % 2 AS odd FROM line', 'y', '{by: odd}')", "tree").says(t, "odd = 1", "pooled")
	draw("psp_fit('programs', '{method: network}')", "learning").says(t, "test network", "held-out rows")
	draw("psp_fit('programs')", "phases").says(t, "code")
}

// inOrder checks that texts follow each other along an axis: 0 across, 1 down.
func (p picture) inOrder(t *testing.T, axis int, texts ...string) {
	t.Helper()
	last := 0.0
	for _, text := range texts {
		if p.at[text][axis] <= last {
			t.Errorf("want %q in order, but %q is at %v in %q", texts, text, p.at[text], p.texts)
		}
		last = p.at[text][axis]
	}
}

// beside checks that a text is on the line of a label.
func (p picture) beside(t *testing.T, label, text string) {
	t.Helper()
	if a, b := p.at[label], p.at[text]; a[1] == 0 || math.Abs(a[1]-b[1]) > 3 {
		t.Errorf("%q is at %v, and %q at %v, in %q", label, a, text, b, p.texts)
	}
}

func TestGroupedModelsNameTheirGroups(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE t AS " + plotRows(200, "i * 7 % 97 AS x, iif(i % 2, 'web', 'app') AS g, 5 + iif(i % 2, 3, 11) * (i * 7 % 97) AS y"))
	for _, method := range []string{"linear", "lms"} {
		model := db.Text("SELECT " + method + "_fit('t', 'y', '{by: g}')")
		groups, table := plotted(t, db, "model_plot", model), plotted(t, db, "model_plot", model, "{kind: coefficients}")
		groups.says(t, "Equations for y, by g", "Each group has", "g = web")
		table.says(t, "g = web g = app any other g (pooled)", "intercept 5 5 ", " x 3 11 ")
		if words := strings.ToLower(fmt.Sprint(groups.texts, table.texts)); strings.Contains(words, "zone") || strings.Contains(words, "tree") {
			t.Errorf("%s speaks of zones or a tree: %s", method, words)
		}
	}
	plotted(t, db, "model_plot", db.Text("SELECT m5p_fit('t', 'y', '{by: g, leaves: constant, min_leaf: 40}')"), "{kind: coefficients}").
		says(t, "g = web Zone 1", "g = web Zone 2")
}

func TestCoefficientBarsAreLabelledWithTheirLength(t *testing.T) {
	db := sqltest.Open(t)
	// a spans 90 and b spans 6.
	db.Exec("CREATE TABLE t AS " + plotRows(91, "i * 5 % 91 AS a, i % 7 AS b, 900 + 2.5 * (i * 5 % 91) - 12 * (i % 7) AS y"))
	p := plotted(t, db, "model_plot", db.Text("SELECT linear_fit('t', 'y', '{features: [a, b]}')"))
	p.beside(t, "2.5 × a", "225")
	p.beside(t, "-12 × b", "-72")
	plotted(t, db, "model_plot", db.Text("SELECT linear_fit('SELECT iif(b < 3, ''p'', ''q'') AS g, iif(b < 3, 1, 38) AS y FROM t', 'y')")).
		beside(t, "37 if g = 'q'", "37")
}

func TestCategoriesKeepTheQuerysOrder(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE t(g, y); INSERT INTO t VALUES ('b', 31), ('a', 11), ('c', 22), ('a', 15), ('c', 24), ('c', 23), (NULL, -7)")
	bars := plotted(t, db, "data_plot", "SELECT g, avg(y) AS mean FROM t GROUP BY 1 ORDER BY 2 DESC")
	bars.says(t, "mean by g")
	bars.inOrder(t, 1, "b", "c", "a", "(missing)")
	for label, mean := range map[string]string{"b": "31", "c": "23", "a": "13", "(missing)": "-7"} {
		bars.beside(t, label, mean)
	}
	plotted(t, db, "data_plot", "SELECT * FROM t ORDER BY y DESC").inOrder(t, 0, "b", "c", "a")
	plotted(t, db, "data_plot", "SELECT g FROM t ORDER BY y DESC").inOrder(t, 1, "b", "c", "a")
	plotted(t, db, "data_plot", "SELECT g FROM t").inOrder(t, 1, "c", "a", "b")
	plotted(t, db, "data_plot", "VALUES (2024, 17), (2023, 19)", "{kind: bar}").beside(t, "2023", "19")
	plotted(t, db, "data_plot", "VALUES (17), (NULL), (19)", "{kind: bar}").beside(t, "row 3", "19")
	plotted(t, db, "data_plot", plotRows(50, "'k' || i AS k, i * i AS v")).says(t, "v by k", "the 40 first rows, of 50")
	db.WantError("SELECT data_plot('t', '{kind: bar, x: y, y: g}')", "numbers in g")
	db.WantError("SELECT data_plot('t', '{kind: bar, log: y}')", "kind: scatter")
	db.WantError("SELECT data_plot('SELECT g FROM t', '{kind: bar}')", "one number for each label")
}

func TestEstimatesWithoutActualValuesAreDrawnInTheirRanges(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE t AS " + plotRows(60, "i * 7 % 97 AS x, 100 + 10 * (i * 7 % 97) + i % 5 * 9 AS y"))
	db.Exec(`CREATE TABLE new(id, x); INSERT INTO new VALUES (71, 10), (72, 90), (73, 30);
		SELECT model_save('m', linear_fit('t', 'y')), model_save('k', kmeans_fit('t', '{k: 2, features: x}'))`)
	const estimates = "SELECT * FROM predict_rows('m', 'new')"
	p := plotted(t, db, "data_plot", estimates)
	p.says(t, "prediction by id", "from low to high")
	p.inOrder(t, 1, "71", "72", "73")
	ends := regexp.MustCompile(`d="M([\d.]+) [\d.]+L([\d.]+) [^>]*stroke-width="7"`).FindAllStringSubmatch(p.source, -1)
	rows := db.Rows("SELECT prediction, low, high FROM (" + estimates + ")")
	if len(p.dots) != 3 || len(ends) != 3 {
		t.Fatalf("%d points and %d ranges, want 3 of each", len(p.dots), len(ends))
	}
	scale := (p.dots[1][0] - p.dots[0][0]) / (rows[1][0].Float() - rows[0][0].Float())
	for i, row := range rows {
		for end := 1; end <= 2; end++ {
			got, _ := strconv.ParseFloat(ends[i][end], 64)
			if want := p.dots[0][0] + scale*(row[end].Float()-rows[0][0].Float()); math.Abs(got-want) > 0.5 {
				t.Errorf("a range of row %d ends at %v, want %v", i+1, got, want)
			}
		}
	}
	if p = plotted(t, db, "data_plot", "SELECT 5 AS prediction, 4 AS low, 7 AS high UNION ALL SELECT 6, NULL, NULL"); len(p.dots) != 2 {
		t.Errorf("an estimate without a range is lost: %v", p.dots)
	}
	plotted(t, db, "data_plot", estimates, "{log: y}").says(t, "prediction against id", "from low to high")
	plotted(t, db, "data_plot", "SELECT * FROM predict_rows('k', 'new')").says(t, "Distribution of prediction")
}
