package importer_test

import (
	"encoding/csv"
	"encoding/json/v2"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/reckon/reckon/internal/files/importer"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
)

// item is a row of the view, as read from the file by other means.
type item struct {
	id, state, created, finished string
	estimate, actual             float64
	labels                       []string
}

// record gives the filled cells under a header.
type record func(header string) []string

func (r record) text(header string) string { return strings.Join(r(header), "") }

func (r record) number(header string) float64 {
	x, _ := strconv.ParseFloat(r.text(header), 64)
	return x
}

func (r record) date(header, layout string) string {
	moment, err := time.Parse(layout, r.text(header))
	if err != nil {
		return ""
	}
	return moment.Format(time.DateTime)
}

func jiraItem(r record) item {
	const layout = "02/Jan/06 3:04 PM"
	states := map[string]string{"To Do": "todo", "In Progress": "doing"}
	it := item{
		id: r.text("Issue key"), state: states[r.text("Status")], created: r.date("Created", layout), labels: r("Labels"),
		estimate: r.number("Original Estimate") / 3600, actual: r.number("Time Spent") / 3600,
	}
	if slices.Contains([]string{"Done", "Fixed", "Complete"}, r.text("Resolution")) {
		it.state, it.finished = "done", r.date("Resolved", layout)
	} else if it.state == "" {
		it.state = "dropped"
	}
	return it
}

func azureItem(r record) item {
	const layout = "1/2/2006 3:04:05 PM"
	states := map[string]string{"New": "todo", "Active": "doing", "Closed": "done", "Removed": "dropped"}
	return item{
		id: r.text("ID"), state: states[r.text("State")], created: r.date("Created Date", layout), finished: r.date("Closed Date", layout),
		estimate: r.number("Original Estimate"), actual: r.number("Completed Work"),
		labels: strings.Fields(strings.ReplaceAll(r.text("Tags"), ";", "")),
	}
}

func readItems(t *testing.T, path string, read func(record) item) (items []item) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(text), "\ufeff"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		items = append(items, read(func(header string) (cells []string) {
			for i, name := range rows[0] {
				if name == header && row[i] != "" {
					cells = append(cells, row[i])
				}
			}
			return cells
		}))
	}
	return items
}

func TestReferenceExports(t *testing.T) {
	data := os.Getenv("RECKON_REFERENCE_DATA")
	if data == "" {
		t.Skip("RECKON_REFERENCE_DATA is not set")
	}
	for name, read := range map[string]func(record) item{"jira-spring": jiraItem, "jira-synthetic": jiraItem, "azure-synthetic": azureItem} {
		t.Run(name, func(t *testing.T) {
			db, err := sqlite.Open(":memory:", sqlite.Create)
			if err != nil {
				t.Fatal(err)
			}
			defer db.Close()
			path := filepath.Join(data, "trackers", name+".csv")
			results, err := importer.Import(t.Context(), db, importer.Options{Table: "t"}, importer.Input{Path: path})
			if err != nil {
				t.Fatal(err)
			}
			if lines := strings.Count(results[0].String(), "\n") + 1 + len(results[0].Notes); lines > 15 {
				t.Errorf("the summary and notes take %d lines", lines)
			}
			got, err := host.Query(db, "SELECT id, state, created, finished, estimate, actual, labels FROM t_items")
			want := readItems(t, path, read)
			if err != nil || len(got) != len(want) {
				t.Fatalf("got %d items and the error %v, want %d", len(got), err, len(want))
			}
			for i, row := range got {
				if !want[i].matches(row) {
					t.Fatalf("got %v, want %v", row, want[i])
				}
			}
		})
	}
}

func (it item) matches(row []host.Value) bool {
	texts, estimate, actual, list := row[:4], row[4], row[5], row[6]
	var labels []string
	sameLabels := json.Unmarshal([]byte(list.Bytes()), &labels) == nil && slices.Equal(labels, it.labels)
	sameHours := math.Abs(estimate.Float()-it.estimate)+math.Abs(actual.Float()-it.actual) < 1e-9 && actual.IsNull() == (it.actual == 0)
	sameTexts := slices.EqualFunc(texts, []string{it.id, it.state, it.created, it.finished}, func(v host.Value, s string) bool { return v.Bytes() == s })
	return sameLabels && sameHours && sameTexts
}
