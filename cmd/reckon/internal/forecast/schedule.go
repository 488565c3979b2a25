package forecast

import (
	"fmt"
	"math"
	"slices"
	"strings"

	dating "github.com/reckon/reckon/algorithms/forecast"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/cmd/reckon/internal/flags"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/plot"
	"github.com/reckon/reckon/internal/plot/chart"
	"github.com/reckon/reckon/internal/source/flow"
)

// promised is the chance at which a date is worth promising.
const promised = 0.85

// Finish is the date by which work is done with a chance. The date is empty if it is over ten years away.
type Finish struct {
	Chance float64
	Date   string
}

// Schedule is when the backlog will be done.
type Schedule struct {
	// Outlook is the forecast that the dates come from.
	Outlook  plot.Forecast
	Finishes []Finish
	// Chance is that of finishing by the request's date, or NaN.
	Chance float64
	// NewWork is set if new work is assumed to keep arriving. Alone then holds the
	// dates without it, and Most those of all but the last fifth of the items.
	NewWork     bool
	Alone, Most []Finish
	// Record holds the backtest's scores, for the horizons that it could test.
	Record []Record
}

// Record is how one method's past forecasts of one horizon fared.
type Record struct {
	Own            bool
	Days, N        int
	Coverage, Kept float64
}

func promise(finishes []Finish) string {
	return finishes[slices.IndexFunc(finishes, func(f Finish) bool { return f.Chance == promised })].Date
}

// question is one way to ask the forecast functions about the backlog.
type question struct {
	remaining host.Value
	// history and scenario are options, as they are written.
	history, scenario []string
}

func (q question) options() string { return object(slices.Concat(q.history, q.scenario)...) }

func (q question) sql(function string, more ...string) string {
	remaining := q.remaining.String()
	if !q.remaining.IsNumber() {
		remaining = host.QuoteText(remaining)
	}
	args := slices.Concat([]string{"'forecast_items'", remaining}, more, []string{host.QuoteText(q.options())})
	return function + "(" + strings.Join(args, ", ") + ")"
}

// counting asks when the team will have finished as many items as the backlog has.
func (b *builder) counting() question {
	q := question{remaining: host.Integer(b.Backlog.Items)}
	if b.lastDay != "" {
		q.history = append(q.history, "as_of: "+b.lastDay)
	}
	if b.Since != "" {
		q.history = append(q.history, "since: "+b.Since)
	}
	if b.Pace != 1 {
		q.scenario = append(q.scenario, fmt.Sprint("pace: ", b.Pace))
	}
	var breaks []string
	for _, dates := range b.DaysOff {
		breaks = append(breaks, "["+strings.Join(dates, ", ")+"]")
	}
	if breaks != nil {
		q.scenario = append(q.scenario, "days_off: ["+strings.Join(breaks, ", ")+"]")
	}
	return q
}

// alone asks when the backlog is done if the team does nothing else. It goes by
// hours where they are well logged, since the open items may not be of the usual size.
func (b *builder) alone() question {
	q := b.counting()
	if e := b.Effort; e != nil && e.Logged >= wellLogged && e.Left.P90 > 0 {
		// An item's hours count on the day that it is finished, so those already spent are still to count.
		q.remaining = host.Text(fmt.Sprintf("[%.6g, %.6g]", e.Left.P10+e.Spent, e.Left.P90+e.Spent))
		q.history = append(q.history, "size: actual")
	}
	return q
}

// learn reads the history as the functions do, for its notes and pictures.
func (b *builder) learn(q question) (*flow.Forecast, error) {
	values, err := options.Read(slices.Concat(flow.HistoryOptions, flow.ScenarioOptions), q.options())
	if err != nil {
		return nil, err
	}
	items, err := flow.Read(b.conn, "forecast_items", flow.ColumnsOf(values))
	if err != nil {
		return nil, err
	}
	return items.Learn(values)
}

// findLastDay gives every question the same day to start from, whichever columns it reads.
func (b *builder) findLastDay() error {
	b.lastDay = b.AsOf
	if b.AsOf != "" {
		return nil
	}
	items, err := flow.Read(b.conn, "forecast_items", flow.Columns{Finished: "finished", Created: "created"})
	if err != nil {
		return err
	}
	if day, hints := items.LatestDay(); day != nil {
		b.lastDay, b.Notes = day.String(), append(b.Notes, flags.Notes(hints)...)
	}
	return nil
}

// schedule finds the dates.
func (b *builder) schedule() error {
	dated, err := b.row("SELECT count(finished), count(created) FROM forecast_items WHERE state = 'done'")
	if err != nil {
		return err
	}
	finished, created := int(dated[0].Int()), int(dated[1].Int())
	s := &Schedule{NewWork: !b.FixedScope && created > finished/2, Chance: math.NaN()}
	q := b.alone()
	if s.NewWork {
		q = b.counting()
		q.history = append(q.history, "created: created")
	}
	f, err := b.learn(q)
	if err != nil {
		return err
	}
	if s.NewWork && f.Plan != nil {
		byHours, err := b.learn(b.alone())
		if err != nil {
			return err
		}
		if byHours.History.Sized && byHours.Plan != nil && safeDay(byHours, b.alone()) > safeDay(f, q) {
			b.note(note.Guess, "", "the hours of these items take longer than their number would with new work, so the dates go by hours alone")
			s.NewWork, f, q = false, byHours, b.alone()
		}
	}
	if f.Plan == nil {
		reason := f.Notes[0].Note(flags.Spell)
		b.note(note.LeftOut, reason.Advice, "there are no dates: %s", reason.Text)
		return nil
	}
	b.Schedule, b.Notes = s, append(b.Notes, flags.Notes(f.Notes)...)
	if undated := b.Backlog.Done - finished; undated > 0 {
		b.note(note.Skipped, "", "the pace leaves out %s with no finish date", note.Count(undated, "finished item"))
	}
	if created <= finished/2 && !b.FixedScope {
		b.note(note.Guess, "name their column with --map created=COLUMN",
			"without creation dates there is no telling how much new work goes first, so the dates assume that none does")
	}
	if err := b.draw(f, q); err != nil {
		return err
	}
	if err := b.date(f, q); err != nil {
		return err
	}
	return b.replay(q)
}

// safeDay returns the day to promise, or Unknown.
func safeDay(f *flow.Forecast, q question) dating.Day {
	work, err := flow.Work(q.remaining)
	if day, reached := f.Plan.Date(work, promised); reached && err == nil {
		return day
	}
	return dating.Unknown
}

func (b *builder) draw(f *flow.Forecast, q question) (err error) {
	outlook := &b.Schedule.Outlook
	outlook.History, outlook.Plan = f.History, f.Plan
	if f.History.Sized {
		outlook.Unit = "hours"
	}
	if outlook.By, err = flow.Day(host.Text(b.By)); err != nil {
		return err
	}
	outlook.Work, err = flow.Work(q.remaining)
	return err
}

func (b *builder) finishes(comment string, q question) ([]Finish, error) {
	rows, err := b.run(comment, "SELECT chance, date FROM "+q.sql("forecast_date"))
	finishes := make([]Finish, len(rows))
	for i, row := range rows {
		finishes[i] = Finish{Chance: row[0].Float(), Date: row[1].String()}
	}
	return finishes, err
}

func (b *builder) date(f *flow.Forecast, q question) (err error) {
	const farBeyond = 3
	s := b.Schedule
	if s.Finishes, err = b.finishes("The finish dates.", q); err != nil {
		return err
	}
	if day := safeDay(f, q); day == dating.Unknown {
		b.note(note.Suspect, "", "at 85%%, %s", f.OutOfReach(s.Outlook.Work))
	} else if tested := f.Plan.Tested(); int(day-f.Plan.AsOf) > farBeyond*tested {
		b.note(note.Suspect, "", "the dates lie far beyond the %d days that this history can test, so they are only a rough guide", tested)
	} else if untested := f.Untested(day); untested != "" {
		b.note(note.Guess, "", "%s", untested)
	}
	if b.By != "" {
		rows, err := b.run("The chance of the date.", "SELECT "+q.sql("forecast_chance", host.QuoteText(b.By))+" AS chance")
		if err != nil {
			return err
		}
		s.Chance = document.Number(rows[0][0])
		if s.Outlook.By <= f.Plan.AsOf {
			b.note(note.Suspect, "", "%s is not after the history's last day, %s", b.By, f.Plan.AsOf)
		}
	}
	if !s.NewWork || b.Backlog.Items == 0 {
		return nil
	}
	if err := b.noteStragglers(); err != nil {
		return err
	}
	return b.compare(q)
}

// noteStragglers names items that the history says little about, and that decide the last date.
func (b *builder) noteStragglers() error {
	const query = `SELECT ifnull(id, date(created)) FROM forecast_backlog WHERE julianday(?) - julianday(created) > max(90, (
		SELECT julianday(finished) - julianday(created) FROM forecast_items WHERE state = 'done'
		ORDER BY 1 DESC LIMIT 1 OFFSET ? / 100)) ORDER BY created`
	rows, err := host.Query(b.conn, query, host.Text(b.lastDay), host.Integer(b.Backlog.Done))
	if len(rows) > 0 {
		b.note(note.Suspect, "--where can leave out what is no longer wanted",
			"some items have been open longer than 99%% of finished ones were, and may stay so: %s in all, from %.40s on",
			chart.Number(float64(len(rows))), rows[0][0])
	}
	return err
}

// mostOf returns four fifths of a number of items.
func mostOf(items int) int { return items - items/5 }

// compare adds what a reader needs beside dates that new work has put off.
func (b *builder) compare(q question) (err error) {
	const unusual = 1.5
	s := b.Schedule
	if most := mostOf(b.Backlog.Items); most < b.Backlog.Items {
		q.remaining = host.Integer(most)
		if s.Most, err = b.finishes("The dates of all but the last fifth of the items.", q); err != nil {
			return err
		}
	}
	if s.Alone, err = b.finishes("The finish dates if no new work were taken on.", b.alone()); err != nil {
		return err
	}
	if e := b.Effort; e != nil {
		if ratio := (e.Left.Expected + e.Spent) / float64(b.Backlog.Items) / e.Usual; ratio > unusual {
			b.note(note.Suspect, "", "the dates count items, and the open ones are %s times the usual size", chart.Number(math.Round(10*ratio)/10))
		}
	}
	return nil
}

func (b *builder) replay(q question) error {
	if b.SkipRecord {
		return nil
	}
	rows, err := b.run("How such forecasts have fared on this history.",
		"SELECT method, days, n, coverage, kept FROM forecast_backtest('forecast_items', "+host.QuoteText(object(q.history...))+") WHERE n > 0")
	for _, row := range rows {
		method, days, n, coverage, kept := row[0], row[1], row[2], row[3], row[4]
		b.Schedule.Record = append(b.Schedule.Record, Record{
			Own: method.String() == "reckon", Days: int(days.Int()), N: int(n.Int()), Coverage: coverage.Float(), Kept: kept.Float(),
		})
	}
	return err
}
