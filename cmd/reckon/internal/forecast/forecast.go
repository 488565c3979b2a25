// Package forecast goes from a table of work items to a plan: what is open, the
// hours that it will take and when it will be done. Every figure comes from a
// statement that it keeps, so that a user can run the same ones.
package forecast

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/cmd/reckon/internal/flags"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// Request says what to forecast. Dates are written as 2027-06-30, and may be empty.
type Request struct {
	// Name is what the reader knows the items as, such as their file.
	Name string
	// Table holds the items, or has a view of them.
	Table string
	// Where is SQL that picks the backlog from the open items.
	Where string
	// By is a date whose chance is wanted.
	By string
	// FixedScope assumes that the team takes on no new work until the backlog is done.
	FixedScope bool
	// AsOf replays the forecast from an earlier day, or starts it after the last item.
	AsOf, Since string
	// Pace is how many times as fast the team will work.
	Pace float64
	// DaysOff holds a first and a last date for each break.
	DaysOff [][]string
	// Itemise estimates each item too, for a page or a workbook.
	Itemise bool
	// SkipRecord saves the time of replaying the history, where only the figures are wanted.
	SkipRecord bool
	// Doubts are what reading the items left in doubt.
	Doubts []note.Note
}

// Answer is a forecast.
type Answer struct {
	Request
	Backlog Backlog
	// Effort is nil where too little time was logged, and Schedule where there are too few dates.
	Effort   *Effort
	Schedule *Schedule
	// Notes hold whatever is doubtful or missing.
	Notes []note.Note
	// SQL holds the statements behind the figures. They write only temporary tables.
	SQL []string
}

// builder fills an answer.
type builder struct {
	*Answer
	conn host.Conn
	// lastDay is where the dates start from, or empty if the items have none.
	lastDay string
}

// Make forecasts. conn must have reckon's functions, and is left with temporary tables.
func Make(conn host.Conn, request Request) (*Answer, error) {
	b := &builder{Answer: &Answer{Request: request, Notes: slices.Clone(request.Doubts)}, conn: conn}
	for _, step := range []func() error{b.gatherItems, b.pickBacklog, b.findLastDay, b.estimate, b.schedule} {
		if err := step(); err != nil {
			return nil, flags.Error(err)
		}
	}
	note.Sort(b.Notes)
	return b.Answer, nil
}

// run runs a statement and keeps it, under a comment that says what it is for.
func (b *builder) run(comment, sql string) ([][]host.Value, error) {
	b.SQL = append(b.SQL, "-- "+comment+"\n"+sql)
	return host.Query(b.conn, sql)
}

// row runs a query that only informs a choice, and returns its first row.
func (b *builder) row(sql string) ([]host.Value, error) {
	rows, err := host.Query(b.conn, sql)
	if err != nil {
		return nil, err
	}
	return rows[0], nil
}

func (b *builder) note(kind note.Kind, advice, format string, args ...any) {
	b.Notes = append(b.Notes, note.Note{Kind: kind, Text: fmt.Sprintf(format, args...), Advice: advice})
}

// object writes settings as the text of an options object.
func object(settings ...string) string { return "{" + strings.Join(settings, ", ") + "}" }
