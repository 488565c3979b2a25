package sqlfuncs_test

import (
	"fmt"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

var flowHistories = []string{"hadoop", "hbase", "hive", "ignite", "digital", "tasks"}

// openFlow gives a table for each of flowHistories, with created, finished and hours.
func openFlow(t *testing.T) *sqltest.DB {
	db := openSiP(t)
	db.Exec("CREATE TABLE tasks AS SELECT EstimateOn AS created, CompletedOn AS finished, hours FROM sip")
	for _, name := range flowHistories[:4] {
		db.LoadCSV(name, sqltest.Reference(t, "flow/"+name+".csv"))
		db.Exec("ALTER TABLE " + name + " RENAME resolved TO finished")
	}
	db.LoadCSV("kanban", sqltest.Reference(t, "flow/7digital.csv"))
	iso := func(column string) string {
		return fmt.Sprintf("date(substr(%s, 7) || '-' || substr(%[1]s, 4, 2) || '-' || substr(%[1]s, 1, 2))", column)
	}
	db.Exec("CREATE TABLE digital AS SELECT " + iso("Prioritised") + " AS created, " + iso("Done") + " AS finished FROM kanban")
	return db
}

func checkPromises(t *testing.T, what string, n, coverage, mostCoverage, kept float64) {
	t.Helper()
	t.Logf("%s: n %.0f, ranges hold %.1f%%, promises kept %.1f%%", what, n, 100*coverage, 100*kept)
	if !(coverage >= 0.76 && coverage <= mostCoverage && kept >= 0.81 && kept <= 0.90) {
		t.Errorf("%s: want 76 to %.0f%%, and 81 to 90%%", what, 100*mostCoverage)
	}
}

func TestAccuracyOfForecastAmounts(t *testing.T) {
	db := openFlow(t)
	for _, c := range []struct {
		options   string
		histories []string
		mostLoss  float64
	}{
		{"{}", flowHistories, 0.95},
		{"{created: created}", flowHistories, 0.3},
		{"{size: hours}", []string{"tasks"}, 0.95},
		{"{size: hours, created: created}", []string{"tasks"}, 0.65},
	} {
		db.Exec("DROP TABLE IF EXISTS scores; CREATE TABLE scores (history, method, days, n, coverage, kept, loss)")
		for _, history := range c.histories {
			db.Rows("INSERT INTO scores SELECT ?1, * FROM forecast_backtest(?1, ?2)", history, c.options)
		}
		const pairs = "FROM scores a JOIN scores b USING (history, days, n) WHERE a.method = 'reckon' AND b.method = 'usual'"
		for _, row := range db.Rows(`SELECT days, sum(n), sum(n * a.coverage) / sum(n), sum(n * a.kept) / sum(n),
			format('usual %.1f%% and %.1f%%, loss %.2f', 100 * sum(n * b.coverage) / sum(n), 100 * sum(n * b.kept) / sum(n), avg(a.loss / b.loss)) ` +
			pairs + " GROUP BY days") {
			checkPromises(t, fmt.Sprintf("%s %s days (%s)", c.options, row[0], row[4]), row[1].Float(), row[2].Float(), 0.86, row[3].Float())
		}
		loss := db.Float("SELECT avg(a.loss / b.loss) " + pairs)
		t.Logf("%s: loss %.3f of the usual method's", c.options, loss)
		if loss > c.mostLoss {
			t.Errorf("%s: want a loss of at most %v", c.options, c.mostLoss)
		}
	}
}

// Every 29 days, it dates a third of the work of the twelve weeks before. With
// created, that is a third of the work that had waited a fortnight or more.
func TestAccuracyOfForecastDates(t *testing.T) {
	db := openFlow(t)
	for _, c := range []struct {
		options, size, counts string
		histories             []string
	}{
		{"", "1", "1", flowHistories},
		{"created: created", "1", "created <= %s", flowHistories},
		{"size: hours", "hours", "1", []string{"tasks"}},
	} {
		counts := func(day string) string {
			if c.counts == "1" {
				return "1"
			}
			return fmt.Sprintf(c.counts, day)
		}
		db.Exec("DROP TABLE IF EXISTS outcomes; CREATE TABLE outcomes (early, promise, late, actual)")
		for _, history := range c.histories {
			db.Exec(fmt.Sprintf("CREATE INDEX IF NOT EXISTS %s_days ON %[1]s (finished, created)", history))
			db.Exec(fmt.Sprintf(`WITH RECURSIVE origins(o) AS (
					SELECT date(min(finished), '+182 days') FROM %[1]s
					UNION ALL SELECT date(o, '+29 days') FROM origins WHERE o < (SELECT date(max(finished), '-1 year') FROM %[1]s)),
				asked AS MATERIALIZED (
					SELECT o, (SELECT round(sum(%[2]s) / 3.0) FROM %[1]s WHERE finished > date(o, '-84 days') AND finished <= o AND %[4]s) AS work FROM origins)
				INSERT INTO outcomes
				SELECT max(date) FILTER (WHERE chance = 0.1), max(date) FILTER (WHERE chance = 0.85), max(date) FILTER (WHERE chance = 0.9),
					(SELECT finished FROM (SELECT finished, sum(%[2]s) OVER (ORDER BY finished) AS done FROM %[1]s WHERE finished > o AND %[5]s)
					WHERE done >= work LIMIT 1)
				FROM asked, forecast_date('%[1]s', work, '{chances: [0.1, 0.85, 0.9], as_of: ' || o || ', %[3]s}') WHERE work >= 3 GROUP BY o`,
				history, c.size, c.options, counts("date(finished, '-14 days')"), counts("o")))
		}
		got := db.Floats(`SELECT count(*), avg(actual BETWEEN early AND ifnull(late, 'never')), avg(actual <= ifnull(promise, 'never'))
			FROM (SELECT early, promise, late, ifnull(actual, 'never') AS actual FROM outcomes WHERE early IS NOT NULL)`)
		// Both end days count whole, which adds about one day's chance to a range of dates.
		checkPromises(t, "{"+c.options+"}", got[0], got[1], 0.87, got[2])
	}
}
