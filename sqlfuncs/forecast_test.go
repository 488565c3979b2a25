package sqlfuncs_test

import (
	"encoding/xml"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// openSteadyTeam gives the table w: two items finished on each weekday of 2023 and
// 2024 up to Friday 27 December, each created three weeks before and taking 4 hours.
func openSteadyTeam(t *testing.T) *sqltest.DB {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE w AS
		WITH RECURSIVE days(d) AS (SELECT '2023-01-02' UNION ALL SELECT date(d, '+1 day') FROM days WHERE d < '2024-12-27')
		SELECT date(d, '-21 days') AS created, d AS finished, 4 AS hours FROM days, (VALUES (1), (2)) WHERE strftime('%w', d) NOT IN ('0', '6')`)
	return db
}

// openRandomTeam gives the table w: a team whose pace wanders, and which picks
// its next item at random from a backlog that keeps growing.
func openRandomTeam(t *testing.T, seed uint64, days int) *sqltest.DB {
	type item struct {
		created, finished string
		hours             float64
	}
	random := rand.New(rand.NewPCG(seed, 0))
	var items, open []*item
	level := 0.0
	for i := range days {
		day := time.Date(2020, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		level = 0.98*level + 0.05*random.NormFloat64()
		for range int(distuv.Poisson{Lambda: max(1+float64(40-len(open))/20, 0.1), Src: random}.Rand()) {
			added := &item{created: day, hours: math.Round(5 * math.Exp(random.NormFloat64()))}
			items, open = append(items, added), append(open, added)
		}
		for range min(len(open), int(distuv.Poisson{Lambda: math.Exp(level), Src: random}.Rand())) {
			at := random.IntN(len(open))
			open[at].finished = day
			open = slices.Delete(open, at, at+1)
		}
	}
	rows := make([]string, len(items))
	for i, it := range items {
		rows[i] = fmt.Sprintf("('%s', nullif('%s', ''), %v)", it.created, it.finished, it.hours)
	}
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE w (created, finished, hours); INSERT INTO w VALUES " + strings.Join(rows, ", "))
	return db
}

var forecastWays = []string{"", "created: created", "size: hours", "size: hours, created: created"}

func TestForecastOfASteadyTeamIsNarrow(t *testing.T) {
	db := openSteadyTeam(t)
	// 40 items take 20 working days, and 160 hours are the same work.
	db.Want("SELECT date, days FROM forecast_date('w', 40, '{chances: 0.5}')", "2025-01-24|28")
	db.Want("SELECT min(date) >= '2025-01-23', max(date) <= '2025-01-28' FROM forecast_date('w', 40, '{chances: [0.1, 0.95]}')", "1|1")
	db.Want("SELECT min(date) >= '2025-01-24', max(date) <= '2025-01-29' FROM forecast_date('w', 160, '{size: hours}')", "1|1")
	db.Want("SELECT min(amount) >= 37, max(amount) FROM forecast_amount('w', '2025-01-24')", "1|40")
	db.Want("SELECT forecast_chance('w', 40, '2025-01-21') < 0.01, forecast_chance('w', 40, '2025-01-29') > 0.99", "1|1")
	// Items are taken in order, so new work delays nothing.
	db.Want("SELECT date FROM forecast_date('w', 20, '{created: created, as_of: 2024-11-01, chances: 0.5}')", "2024-11-15")
}

func TestForecastScenarios(t *testing.T) {
	db := openSteadyTeam(t)
	date := func(options string) string {
		return "SELECT date FROM forecast_date('w', 40, '{chances: 0.5, " + options + "}')"
	}
	db.Want(date("pace: 2"), "2025-01-10")
	db.Want(date("days_off: 2025-01-01"), "2025-01-27")
	db.Want(date("days_off: [2025-01-04, 2024-03-01]"), "2025-01-24")
	db.Want(date("days_off: [2025-01-01, [2025-01-06, 2025-01-10], 2025-01-07]"), "2025-02-03")
	db.Exec("INSERT INTO w SELECT * FROM w WHERE finished >= '2024-12-02'")
	db.Want(date("since: 2024-12-02"), "2025-01-13") // ten working days, and one for so short a history
	// This team's week runs from Sunday to Thursday.
	db.Want(`SELECT DISTINCT strftime('%w', date) < '5' FROM (VALUES (3), (17), (21), (40), (55)),
		forecast_date('SELECT date(finished, ''-1 day'') AS finished FROM w', column1)`, "1")
}

func TestForecastOfARangeOfWork(t *testing.T) {
	db := openSteadyTeam(t)
	// The pace is all but certain, so the dates are those of the range's own ends and middle.
	got := db.Floats("SELECT days FROM forecast_date('w', '[50, 200]', '{chances: [0.1, 0.5, 0.9]}')")
	for i, want := range []float64{35, 70, 140} {
		if math.Abs(got[i]-want) > 3 {
			t.Errorf("got %v days, want about %v", got[i], want)
		}
	}
	db.Want("SELECT forecast_chance('w', json_array(40, 40), '2025-01-24') = forecast_chance('w', 40, '2025-01-24')", "1")
	db.Want("SELECT round(forecast_chance('w', '[0, 100]', '2025-01-31'), 1)", "0.5")
}

func TestForecastFunctionsAgree(t *testing.T) {
	db := openRandomTeam(t, 1, 500)
	db.Exec("CREATE TABLE work AS SELECT column1 AS n FROM (VALUES (1), (2), (7), (20), (21), (33), (90), (400))")
	for _, way := range forecastWays {
		options := "'{" + way + "}'"
		db.Exec("DROP TABLE IF EXISTS d; CREATE TABLE d AS SELECT n, chance, date FROM work, forecast_date('w', n, " + options + ")")
		db.Want("SELECT count(date) > 24 FROM d", "1")
		db.Want(fmt.Sprintf(`SELECT n, chance FROM d
			WHERE forecast_chance('w', n, date, %s) < chance OR forecast_chance('w', n, date(date, '-1 day'), %[1]s) >= chance`, options), "")
		db.Want(fmt.Sprintf(`SELECT n, chance FROM d JOIN forecast_amount('w', date, %s) AS a USING (chance)
			WHERE amount < n AND a.note NOT LIKE 'that is all%%'`, options), "")
		db.Want(fmt.Sprintf("SELECT n, chance FROM d JOIN forecast_amount('w', date(date, '-1 day'), %s) USING (chance) WHERE amount >= n", options), "")
		db.Want("SELECT * FROM d a, d b WHERE a.n <= b.n AND a.chance <= b.chance AND ifnull(a.date, 'never') > ifnull(b.date, 'never')", "")
	}
}

func TestForecastKnowsNothingAfterAsOf(t *testing.T) {
	db := openRandomTeam(t, 2, 700)
	db.Exec(`CREATE TABLE past AS SELECT created, CASE WHEN finished <= '2021-03-03' THEN finished END AS finished, hours
		FROM w WHERE created <= '2021-03-03'`)
	db.Exec("UPDATE w SET finished = '2021-03-04' WHERE finished > '2021-09-01' AND created <= '2021-03-04'")
	for _, way := range forecastWays {
		for _, call := range []string{
			"* FROM forecast_date('%s', 25, %s)", "forecast_chance('%s', 25, '2021-04-20', %s)", "* FROM forecast_backtest('%s', %s)",
		} {
			options := "'{as_of: 2021-03-03, " + way + "}'"
			db.Want("SELECT "+fmt.Sprintf(call, "w", options), db.Text("SELECT "+fmt.Sprintf(call, "past", options)))
		}
	}
}

func TestForecastBacktestReplaysForecastAmount(t *testing.T) {
	db := openRandomTeam(t, 3, 600)
	for _, way := range []string{"", "created: created"} {
		got := db.Floats("SELECT n, coverage, kept FROM forecast_backtest('w', '{as_of: 2021-08-20, " + way + "}') WHERE method = 'reckon' AND days = 28")
		want := db.Floats(`WITH RECURSIVE origins(o) AS (SELECT '2021-07-23' UNION ALL SELECT date(o, '-28 days') FROM origins WHERE o > '2020-07-25'),
			replay AS (
				SELECT min(amount) AS low, max(amount) AS high, max(amount) FILTER (WHERE chance = 0.85) AS promise,
					(SELECT count(*) FROM w WHERE finished > o AND finished <= date(o, '+28 days') AND (?1 = '' OR created <= o)) AS actual
				FROM origins, forecast_amount('w', date(o, '+28 days'), '{chances: [0.1, 0.85, 0.9], as_of: ' || o || ', ' || ?1 || '}') GROUP BY o)
			SELECT count(*), avg(actual BETWEEN low AND high), avg(actual >= promise) FROM replay`, way)
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", way, got, want)
		}
	}
	// Drawing 28 days of 2 (five in seven) or 0 is binomial, with a standard deviation of 4.8.
	// About the true 40, a normal's 19 quantiles have a mean pinball loss of 0.12 of that.
	steady := openSteadyTeam(t)
	steady.Want("SELECT coverage, kept, round(loss, 1) BETWEEN 0.5 AND 0.7 FROM forecast_backtest('w') WHERE method = 'usual' AND days = 28", "1|1|1")
}

// With a backlog of 40 and one item a day picked at random, 40(1 − e^(−t/40)) of
// today's items are done after t days.
func TestForecastWithNewWorkMatchesARandomQueue(t *testing.T) {
	db := openRandomTeam(t, 4, 1200)
	got := db.Float(`SELECT avg(amount / (SELECT count(*) * 1.0 FROM w WHERE created <= o AND ifnull(finished, 'never') > o))
		FROM (SELECT DISTINCT date(created, 'start of month') AS o FROM w WHERE created >= '2021-01-01'),
		forecast_amount('w', date(o, '+40 days'), json_object('created', 'created', 'as_of', o, 'chances', 0.5))`)
	if want := 1 - math.Exp(-1); math.Abs(got-want) > 0.06 {
		t.Errorf("got a share of %.3f, want %.3f", got, want)
	}
	db.Want(`SELECT max(amount) = (SELECT count(*) FROM w WHERE finished IS NULL) FROM forecast_amount('w', '2030-01-01', '{created: created}')`, "1")
}

func TestForecastOfAwkwardHistories(t *testing.T) {
	const median = "SELECT date, note FROM forecast_date('w', 40, '{chances: 0.5, as_of: 2024-12-27, %s}')"
	for _, c := range []struct{ name, change, options, from, to, note string }{
		{"three weeks", "DELETE FROM w WHERE finished < '2024-12-09'", "", "2025-01-23", "2025-01-28", "can test forecasts only 7 days ahead"},
		{"three days", "DELETE FROM w WHERE finished < '2024-12-25'", "", "", "", "at least 5 finished items"},
		{
			"an idle spell", "DELETE FROM w WHERE finished BETWEEN '2024-05-01' AND '2024-12-08'", "",
			"2025-01-24", "2025-01-27", "idle spell from 2024-05-01 to 2024-12-08",
		},
		{"work has stopped", "UPDATE w SET finished = NULL WHERE finished > '2024-08-30'", "", "", "", "nothing was finished in the 119 days after 2024-08-30"},
		{
			"a bulk closure", "INSERT INTO w SELECT '2023-01-01', '2024-12-19', 4 FROM w LIMIT 300", "",
			"2025-01-24", "2025-01-24", "2024-12-19 (302 items)",
		},
		{
			"closing each fortnight", "UPDATE w SET finished = date(julianday(finished) + (2460671.5 - julianday(finished)) % 14)", "",
			"2025-01-24", "2025-01-24", "",
		},
		{
			"finished before created", "UPDATE w SET created = '2026-01-01' WHERE rowid % 100 = 0", "created: created",
			"2025-01-24", "2025-01-31", "10 items finished before being created",
		},
		{"offsets", "UPDATE w SET finished = finished || iif(rowid % 2, 'T23:30:00-08:00', ' 00:10:00+0530')", "", "2025-01-24", "2025-01-24", ""},
		{"a stray year", "INSERT INTO w VALUES (NULL, '0224-03-01', 4), (NULL, '2224-03-01', 4)", "", "2025-01-24", "2025-01-27", ""},
		{"missing sizes", "UPDATE w SET hours = iif(rowid % 4, 1, NULL)", "size: hours", "2025-01-24", "2025-01-27", "260 items whose hours is empty"},
		{"a slip in a size", "UPDATE w SET hours = iif(rowid = 1020, 100, 1)", "size: hours", "2025-01-24", "2025-01-27", "is 100, over ten times"},
		{"no sizes", "UPDATE w SET hours = 0", "size: hours", "", "", "size above zero"},
		{"nothing finished", "UPDATE w SET finished = NULL", "", "", "", "at least 5 finished items"},
	} {
		t.Run(c.name, func(t *testing.T) {
			db := openSteadyTeam(t)
			db.Exec(c.change)
			date, note, _ := strings.Cut(db.Text(fmt.Sprintf(median, c.options)), "|")
			if date < c.from || date > c.to || !strings.Contains(note, c.note) || c.note == "" && note != "" {
				t.Errorf("got %q with the note %q, want from %q to %q with %q", date, note, c.from, c.to, c.note)
			}
		})
	}
}

func TestForecastFollowsATeamThatClosesInBatches(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE n AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 719) SELECT i FROM n;
		CREATE VIEW sprints AS SELECT date('2022-01-07', (i / 10 * 14) || ' days') AS finished FROM n;
		CREATE VIEW months AS SELECT date('2022-01-28', (i / 20) || ' months') AS finished FROM n`)
	db.Want("SELECT DISTINCT days FROM forecast_date('sprints', 7)", "14")
	db.Want("SELECT DISTINCT amount FROM forecast_amount('sprints', (SELECT date(max(finished), '+13 days') FROM sprints))", "0")
	db.Want("SELECT DISTINCT date FROM forecast_date('months', 5)", "2025-01-28")
}

func TestForecastBelievesALastingSlowdown(t *testing.T) {
	db := openSteadyTeam(t)
	db.Exec("INSERT INTO w SELECT w.* FROM w, (VALUES (1), (2), (3), (4)) WHERE finished < '2024-10-25'")
	// At the pace of the last two months, 80 items take 56 days.
	got := db.Floats("SELECT days FROM forecast_date('w', 80, '{chances: [0.1, 0.85]}')")
	if got[0] > 56 || got[1] < 56 {
		t.Errorf("got %v days, want a range around 56", got)
	}
}

func TestForecastNamesWhatItTookForGranted(t *testing.T) {
	db := openRandomTeam(t, 7, 300)
	db.Want("SELECT DISTINCT note LIKE 'only % of that work is open%' FROM forecast_date('w', 100, '{created: created}')", "1")
	db.Want("SELECT DISTINCT note LIKE '%two single days%' FROM forecast_date('w', 9, '{days_off: [2021-01-01, 2021-01-20]}')", "1")
	db.Want("SELECT forecast_chance('w', 40, '2020-10-27', '{as_of: 2020-10-26}')", "0")
	want := db.Text("SELECT date FROM forecast_date('w', 9)")
	db.Exec("INSERT INTO w VALUES (NULL, date('now', '+10 days'), 1)")
	db.Want("SELECT date FROM forecast_date('w', 9)", want)
}

func TestForecastAtTheEdges(t *testing.T) {
	db := openSteadyTeam(t)
	const fresh = "'{as_of: 2024-12-27}'"
	db.Want("SELECT DISTINCT date, days, note FROM forecast_date('w', 0, "+fresh+")", "2024-12-27|0|nothing remains")
	db.Want("SELECT DISTINCT date, days, note FROM forecast_date('w', 52000, "+fresh+")",
		"||no date within ten years is that likely, at the present pace of 10 a week")
	db.Want("SELECT DISTINCT date, note FROM forecast_date('w', NULL, "+fresh+")", "|remaining is NULL")
	db.Want("SELECT DISTINCT amount, note FROM forecast_amount('w', '2124-01-01', "+fresh+")", "|the date is more than ten years ahead")
	db.Want("SELECT DISTINCT amount FROM forecast_amount('w', '2020-01-01')", "0")
	db.Want(`SELECT forecast_chance('w', 0, '2025-01-01'), forecast_chance('w', 1, '2020-01-01'), forecast_chance('w', NULL, '2025-01-01'),
		forecast_chance('w', 1, NULL), forecast_chance('w', 52000, '2030-01-01') < 0.001`, "1|0|||1")
	db.Want("SELECT DISTINCT note FROM forecast_date('w', 3)", "the history ends on 2024-12-27, over a week ago")
	db.Want("SELECT DISTINCT n, coverage FROM forecast_backtest('w', '{since: 2024-10-01}')", "0|")
	db.Exec("INSERT INTO w VALUES (NULL, '2224-03-01', 4)")
	db.Want("SELECT min(date), note LIKE 'took 1 date in the future%' FROM forecast_date('w', 40)", "2025-01-24|1")
}

func TestForecastLeavesDroppedItemsOut(t *testing.T) {
	db := openRandomTeam(t, 5, 400)
	const dates = "SELECT * FROM forecast_date('w', 30, '{created: created}')"
	want := db.Text(dates)
	db.Exec("ALTER TABLE w ADD state; INSERT INTO w SELECT created, NULL, hours, 'dropped' FROM w WHERE rowid % 5 = 0")
	db.Want(dates, want)
}

func TestForecastRefusals(t *testing.T) {
	db := openSteadyTeam(t)
	for call, part := range map[string]string{
		"'w', -1":                                          "remaining: -1 is not from 0",
		"'w', 'lots'":                                      "80% range",
		"'w', '[9, 3]'":                                    "low ≤ high",
		"'w', 3, '{chances: [85]}'":                        "between 0 and 1",
		"'w', 3, '{pace: 0}'":                              "from 0.01 to 100",
		"'w', 3, '{as_of: 2024-02-30}'":                    "must be a date",
		"'w', 3, '{since: 2030-01-01}'":                    "since: 2030-01-01 leaves none",
		"'w', 3, '{size: points}'":                         "option size",
		"'SELECT * FROM w WHERE 0', 3":                     "no rows",
		"'SELECT 1700000000 AS finished', 3":               "unixepoch",
		"'SELECT ''1/2/24'' AS finished', 3":               `row 1, column finished: "1/2/24" is not a date`,
		"'SELECT *, -hours AS h FROM w', 3, '{size: h}'":   "column h: -4",
		"'w', 3, '{days_off: [[2025-02-01, 2025-01-01]]}'": "[first, last]",
	} {
		db.WantError("SELECT * FROM forecast_date("+call+")", "forecast_date: ", part)
	}
	db.WantError("SELECT forecast_chance('w', 3, 2025-06-30)", "date: the number 1989 is not a date")
}

func TestForecastChanceReadsTheHistoryOnce(t *testing.T) {
	db := openSteadyTeam(t)
	// The source gives other rows each time that it is read.
	db.Want(`SELECT count(DISTINCT forecast_chance('SELECT finished FROM w WHERE random() > 0 OR finished = ''2024-12-27''', 20 + 0 * rowid, '2025-01-24'))
		FROM w`, "1")
}

func TestForecastPlot(t *testing.T) {
	db := openRandomTeam(t, 6, 300)
	db.Exec(`ALTER TABLE w RENAME hours TO "<b>h"`)
	for call, want := range map[string]string{
		"30":                                   "in items",
		"0":                                    "in items",
		"1e9, '9999-01-01'":                    "in items",
		"'[200, 300]', '{size: \"<b>h\"}'":     "in &lt;b&gt;h",
		"30, '2020-12-01', '{kind: chance}'":   fmt.Sprintf("it is %.0f%%", 100*db.Float("SELECT forecast_chance('w', 30, '2020-12-01')")),
		"30, '{created: created, width: 320}'": `width="320"`,
	} {
		svg := db.Text("SELECT forecast_plot('w', " + call + ")")
		if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil || !strings.Contains(svg, want) || strings.Contains(svg, "NaN") {
			t.Errorf("%s: got error %v and %.300s, want a picture with %q", call, err, svg, want)
		}
	}
	db.WantError("SELECT forecast_plot('SELECT * FROM w LIMIT 2', 3)", "at least 5 finished items")
}
