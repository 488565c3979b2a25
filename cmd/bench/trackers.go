package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// jiraExport is like an export of all fields, with 300 columns. As in real ones, most are the
// repeats of a list or custom fields that few issues fill, and some are first filled far down.
func jiraExport(rows int) dataset {
	const labels, sprints, logs, comments, customs = 10, 20, 60, 50, 144
	header := strings.Split("Summary,Issue key,Issue id,Issue Type,Status,Project key,Priority,Resolution,Assignee,"+
		"Created,Updated,Resolved,Description,Original Estimate,Time Spent,Custom field (Story Points)", ",")
	header = slices.Concat(header, slices.Repeat([]string{"Labels"}, labels), slices.Repeat([]string{"Sprint"}, sprints),
		slices.Repeat([]string{"Log Work"}, logs), slices.Repeat([]string{"Comment"}, comments))
	for i := range customs {
		header = append(header, fmt.Sprintf("Custom field (Field %d)", i))
	}
	return dataset{"jira", rows, strings.Join(header, ","), func(r *rand.Rand, i int) string {
		created := time.Date(2020, 1, 1, 9, 0, 0, 0, time.UTC).Add(time.Duration(i) * 13 * time.Minute)
		const layout = "02/Jan/06 3:04 PM"
		updated := created.Add(time.Duration(r.IntN(900)) * time.Hour).Format(layout)
		status, resolution, resolved := "Done", "Done", updated
		if r.IntN(8) == 0 {
			status, resolution, resolved = "In Progress", "", ""
		}
		var line strings.Builder
		fmt.Fprintf(&line, "Fix the export of report %d,PAY-%d,%d,Story,%s,PAY,Medium,%s,dev%d,%s,%s,%s,",
			r.IntN(5000), i+1, 10000+i, status, resolution, r.IntN(30), created.Format(layout), updated, resolved)
		fmt.Fprintf(&line, "\"As a user, I want report %d to be \"\"right\"\".\n* It opens\n* It adds up\",%d,%d,%d.0",
			i, 3600*r.IntN(16), 900*r.IntN(80), 1+r.IntN(8))
		list := func(columns int, value string) {
			filled := min(columns, int(r.ExpFloat64()*r.ExpFloat64()*1.5))
			line.WriteString(strings.Repeat(","+value, filled) + strings.Repeat(",", columns-filled))
		}
		list(labels, fmt.Sprintf("label%d", r.IntN(40)))
		list(sprints, fmt.Sprintf("PAY Sprint %d", i/1500))
		list(logs, ";"+updated+";dev1;3600")
		list(comments, updated+";dev2;Looks good to me")
		for field := range customs {
			line.WriteByte(',')
			if r.IntN(1+field*field/8) == 0 {
				line.WriteString([]string{"Platform team", "12.5", updated}[field%3])
			}
		}
		return line.String()
	}}
}

func init() {
	const rows, fresh = 200_000, "{dir}/new.db"
	jobs = append(jobs, job{
		name: "import a Jira export of 300 columns", data: jiraExport(rows), before: &command{args: []string{"rm", "-f", fresh}},
		timed: reckon("import", fresh, "{csv}"), peers: []command{sqliteShell("sqlite3 .import", fresh, ".import --csv {csv} t")},
	}, job{
		name: "append a Jira export that updates every issue", data: jiraExport(rows),
		timed: reckon("import", "{db}", "{csv}", "--table", "t", "--append"),
	})
}
