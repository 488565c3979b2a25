package forecast

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/reckon/reckon/internal/files/importer"
	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// openReference imports reference files, by the names of their tables.
func openReference(t *testing.T, encoding string, files map[string]string) *sqltest.DB {
	path := filepath.Join(t.TempDir(), "items.db")
	conn, err := sqlite.Open(path, sqlite.Create)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	for table, file := range files {
		options := importer.Options{Table: table, Encoding: encoding}
		if _, err := importer.Import(t.Context(), conn, options, importer.Input{Path: sqltest.Reference(t, file)}); err != nil {
			t.Fatal(err)
		}
	}
	return sqltest.OpenFile(t, path)
}

func forecast(t *testing.T, db *sqltest.DB, request Request) *Answer {
	t.Helper()
	request.Pace, request.SkipRecord = 1, true
	db.Exec("BEGIN")
	defer db.Exec("ROLLBACK")
	answer, err := Make(db, request)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func TestAccuracyOnTheSyntheticJiraExport(t *testing.T) {
	const truth = 815
	db := openReference(t, "", map[string]string{"jira": "trackers/jira-synthetic.csv"})
	a := forecast(t, db, Request{Table: "jira", Where: "Status = 'To Do'"})
	t.Logf("%d items: %+v", a.Backlog.Items, a.Effort.Left)
	if a.Backlog.Items != 40 || a.Effort.Left.P10 > truth || a.Effort.Left.P90 < truth {
		t.Errorf("want 40 items, and %d hours between p10 and p90", truth)
	}
}

// tally counts how often forecasts from past days held.
type tally struct {
	totals, within, under int
	// A date that is refused is no promise, so it is not counted.
	promises, kept, mostPromises, mostKept int
}

// want checks the least shares of totals within their range, and of dates kept.
func (n tally) want(t *testing.T, within, kept float64) {
	t.Helper()
	if float64(n.within) < within*float64(n.totals) || float64(n.kept+n.mostKept) < kept*float64(n.promises+n.mostPromises) {
		t.Errorf("got %+v, want shares of at least %v within and %v kept", n, within, kept)
	}
}

func keeps(finishes []Finish, actual string, made, kept *int) {
	if date := promise(finishes); date != "" {
		*made++
		if actual <= date {
			*kept++
		}
	}
}

// replay forecasts the items that were open every few months, and compares that with what they took.
func replay(t *testing.T, db *sqltest.DB, table, first, last string, months int) (n tally) {
	for cut := first; cut <= last; cut = db.Text(fmt.Sprintf("SELECT date(?, '+%d months')", months), cut) {
		a := forecast(t, db, Request{Table: table, AsOf: cut})
		open := " FROM " + table + " WHERE state = 'done' AND date(created) <= ?1 AND date(finished) > ?1"
		hours, left := db.Float("SELECT total(actual)"+open, cut), a.Effort.Left
		n.totals++
		if hours >= left.P10 && hours <= left.P90 {
			n.within++
		}
		if hours <= left.P80 {
			n.under++
		}
		s := a.Schedule
		if s == nil {
			continue
		}
		keeps(s.Finishes, db.Text("SELECT date(max(finished))"+open, cut), &n.promises, &n.kept)
		if s.Most != nil {
			most := db.Text(fmt.Sprint("SELECT date(finished)", open, " ORDER BY 1 LIMIT 1 OFFSET ", mostOf(a.Backlog.Items)-1), cut)
			keeps(s.Most, most, &n.mostPromises, &n.mostKept)
		}
	}
	t.Logf("%s: %+v", table, n)
	return n
}

func TestAccuracyOfPlansFromPastDays(t *testing.T) {
	spring := openReference(t, "", map[string]string{"spring": "trackers/jira-spring.csv"})
	replay(t, spring, "spring_items", "2010-06-01", "2015-01-01", 6).want(t, 0.7, 0.6)

	sip := openReference(t, "windows-1252", map[string]string{"info": "raw/Sip-task-info.csv", "dates": "raw/est-act-dates.csv"})
	sip.Exec(`CREATE TABLE sip AS SELECT TaskNumber AS id, Summary AS title, SubCategory AS type, Priority AS priority, 'a' || AssignedToID AS assignee,
		ProjectCode AS project, HoursEstimate AS estimate, HoursActual AS actual, EstimateOn AS created, CompletedOn AS finished, 'done' AS state
		FROM info JOIN dates USING (TaskNumber) WHERE StatusCode IN ('FINISHED', 'COMPLETED', 'RELEASED') GROUP BY TaskNumber`)
	// One task, estimated at 2 hours, stayed open from 2008 to 2013 and took 563. A replay
	// cannot know the time logged on it so far, so it decides every forecast of those years.
	sip.Exec("CREATE VIEW sip_but_one AS SELECT * FROM sip WHERE id <> 10096")
	replay(t, sip, "sip", "2005-07-01", "2014-01-01", 12).want(t, 0.3, 0.3)
	replay(t, sip, "sip_but_one", "2005-07-01", "2014-01-01", 12).want(t, 0.6, 0.6)
}
