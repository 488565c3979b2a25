package forecast

import (
	"fmt"
	"strings"

	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/plot/chart"
)

// Hours is a total's mean and percentiles.
type Hours struct {
	Expected float64 `json:"expected"`
	P10      float64 `json:"p10"`
	P50      float64 `json:"p50"`
	P80      float64 `json:"p80"`
	P90      float64 `json:"p90"`
}

func hoursOf(row []host.Value) (h Hours) {
	for j, figure := range []*float64{&h.Expected, &h.P10, &h.P50, &h.P80, &h.P90} {
		*figure = document.Number(row[j])
	}
	return h
}

// Effort is the time that the backlog will take.
type Effort struct {
	// Left is still to spend, on top of Spent.
	Left  Hours
	Spent float64
	// Learnt is how many finished items it learnt from, and Inputs which of their columns.
	Learnt int
	Inputs []string
	// Lingering is set if it also allows for how long the items have been open.
	Lingering bool
	// Usual is the mean hours of a finished item, and Logged the share of them that have any.
	Usual, Logged float64
	// Trial is nil where there are too few items with dates.
	Trial *Trial
	// Items holds each item's row of itemsQuery, if the request was to itemise.
	Items [][]host.Value
}

// Trial is the estimate of the last items to be finished, by a model of those before them.
type Trial struct {
	Items  int
	Total  Hours
	Actual float64
}

func (t *Trial) held() bool { return t.Actual >= t.Total.P10 && t.Actual <= t.Total.P90 }

const (
	// logged picks the items to learn from. Some trackers write 0 where no time was logged.
	logged = "state = 'done' AND actual > 0"
	// fewestLogged of them give an estimate, and only the latest mostLogged are used.
	fewestLogged, mostLogged = 5, 2000
	savedModel               = "(SELECT model FROM forecast_model)"
)

// estimate finds the hours left.
func (b *builder) estimate() error {
	history, err := b.row("SELECT count(*), avg(actual), count(finished) FROM forecast_items WHERE " + logged)
	if err != nil {
		return err
	}
	n, dated := int(history[0].Int()), int(history[2].Int())
	if n < fewestLogged {
		b.note(note.Remark, "", "there are no hours, since time is logged on fewer than %d finished items", fewestLogged)
		return nil
	}
	b.Effort = &Effort{Learnt: min(n, mostLogged), Usual: history[1].Float(), Logged: float64(n) / float64(b.Backlog.Done)}
	if b.Backlog.Items == 0 {
		return nil
	}
	if b.Effort.Logged < wellLogged {
		b.note(note.Suspect, "", "only %s of the finished items have time logged, and the hours assume that the open ones are like those",
			chart.Share(b.Effort.Logged))
	}
	settings, err := b.fit(dated == n)
	if err != nil {
		return err
	}
	if err := b.total(); err != nil {
		return err
	}
	if err := b.itemise(); err != nil || dated < n {
		return err
	}
	return b.try(settings)
}

// wellLogged is the share of finished items with time logged from which their hours stand for all the work.
const wellLogged = 0.8

func (b *builder) total() error {
	rows, err := b.run("The hours still to spend.", `SELECT remaining AS expected,
  p10 - spent AS p10, p50 - spent AS p50, p80 - spent AS p80, p90 - spent AS p90, spent
FROM predict_total(`+savedModel+`, 'forecast_backlog', '{spent: actual}'), (SELECT total(actual) AS spent FROM forecast_backlog)`)
	if err != nil {
		return err
	}
	const spent = 5
	b.Effort.Left, b.Effort.Spent = hoursOf(rows[0]), rows[0][spent].Float()
	findings, err := b.run("How the backlog differs from the history.", "SELECT note FROM model_check("+savedModel+
		", 'SELECT "+strings.Join(b.Effort.modelColumns(), ", ")+" FROM forecast_backlog')\nWHERE NOT ok AND subject <> 'lingered' LIMIT 3")
	for _, finding := range findings {
		b.note(note.Suspect, "", "%s", finding[0])
	}
	return err
}

const estimatesTable = `CREATE TEMP TABLE forecast_estimates AS
SELECT item.rowid AS position, expected - ifnull(item.actual, 0) AS left_expected,
  low - ifnull(item.actual, 0) AS left_low, high - ifnull(item.actual, 0) AS left_high
FROM predict_rows(` + savedModel + `, 'SELECT rowid AS position, * FROM forecast_backlog', '{spent: actual, id: position}') AS estimate
JOIN forecast_backlog AS item ON item.rowid = estimate.id ORDER BY left_expected DESC`

const itemsQuery = `WITH ranked AS (
  SELECT *, row_number() OVER (PARTITION BY id ORDER BY abs(contribution) DESC) AS rank
  FROM explain_rows(` + savedModel + `,
    'SELECT position, item.* FROM forecast_estimates JOIN forecast_backlog AS item ON item.rowid = position
     ORDER BY left_expected DESC LIMIT 200', '{id: position}')
  WHERE feature <> '(baseline)' AND abs(contribution) >= 0.5 ORDER BY id, rank),
reasons AS (
  SELECT id, group_concat(format('%s%s %+.1f', iif(feature LIKE '%=%' AND value = 0, 'not ', ''), feature, contribution), ', ') AS reasons
  FROM ranked WHERE rank <= 3 GROUP BY id)
SELECT item.id, title, state, actual AS spent, left_expected, left_low, left_high, reasons
FROM forecast_estimates AS estimate JOIN forecast_backlog AS item ON item.rowid = estimate.position
LEFT JOIN reasons ON reasons.id = estimate.position ORDER BY left_expected DESC`

func (b *builder) itemise() (err error) {
	if !b.Itemise {
		return nil
	}
	if _, err := b.run("Each item's hours still to spend.", estimatesTable); err != nil {
		return err
	}
	b.Effort.Items, err = b.run("The same, with the main reasons for the 200 largest.", itemsQuery)
	return err
}

// try estimates the last finished items from those just before them: as many as the
// backlog has, but at least 20 and at most a quarter.
func (b *builder) try(settings string) error {
	const fewest, learnt = 20, 1000
	n := min(max(b.Backlog.Items, fewest), b.Effort.Learnt/4)
	if n < fewest/2 || b.SkipRecord {
		return nil
	}
	columns := strings.Join(append([]string{"id"}, b.Effort.Inputs...), ", ")
	if b.Effort.Lingering {
		columns += ", NULL AS lingered" // it was too early to say
	}
	earlier := fmt.Sprintf("SELECT * FROM forecast_history WHERE rowid > %d LIMIT %d", n, learnt)
	latest := fmt.Sprint("FROM forecast_history WHERE rowid <= ", n)
	rows, err := b.run("The same method, tried on the last items to be finished.", fmt.Sprintf(
		"SELECT expected, p10, p50, p80, p90, (SELECT sum(actual) %s) AS actual\nFROM predict_total(auto_fit(%s, 'actual', %s),\n  %s)",
		latest, host.QuoteText(earlier), host.QuoteText(settings), host.QuoteText("SELECT "+columns+" "+latest)))
	if err != nil {
		return err
	}
	const actual = 5
	b.Effort.Trial = &Trial{Items: n, Total: hoursOf(rows[0]), Actual: rows[0][actual].Float()}
	return nil
}
