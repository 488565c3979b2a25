package sqlfuncs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

func totalFunctions() []*Function {
	return []*Function{{
		Name: "predict_total", Group: Predict, Args: []string{"model", "source"}, rows: predictTotal,
		Options: []options.Spec{spentOption, limitOption, seedOption},
		Columns: []string{"n", "expected", "p10", "p50", "p80", "p90", "remaining", "chance", "note"},
		Summary: "Simulates the total of a source's rows from each row's distribution, with the error that all of them share. " +
			"The total stays at or under p80 four times in five. remaining is expected less spent. A number in spent or limit is for the " +
			"whole total, and a column is added up. The figures are NULL for a model of fewer than 3 rows.",
		Example: "SELECT * FROM predict_total('effort', 'backlog', '{limit: 45000}')",
	}}
}

// backlog is the rows of a total.
type backlog struct {
	rows []regress.Distribution
	// whole holds the numbers given for the total, and sums the columns given for its rows.
	whole, sums question
	// noted counts the rows that have each of the scorer's notes.
	noted   []int
	checker *checker
	ids     *source.Identifier
}

func (c *call) readBacklog(m *model, s *scorer) (*backlog, error) {
	b := &backlog{}
	var asked asker
	opened := func(cursor *source.Cursor) (err error) {
		if asked, err = c.asker(m, cursor); err != nil {
			return err
		}
		_ = cursor.UseID(m.Option("id")) // where the source has the fit's id column
		b.ids = source.NewIdentifier(cursor, s.regression.Fields)
		b.whole, asked.fixed = asked.fixed, noQuestion
		if asked.limitColumn < 0 {
			b.sums.limit = b.whole.limit
		}
		b.checker, err = c.newChecker(m, s.regression, cursor)
		return err
	}
	return b, c.scan(1, newInputs(s.regression.Fields), opened, func(cursor *source.Cursor, values []host.Value, in *inputs) error {
		q, err := asked.about(values)
		if err != nil {
			return fmt.Errorf("%s, %w", cursor.Place(), err)
		}
		estimate := s.regression.Estimate(in.row)
		b.rows = append(b.rows, estimate.Outcomes.Given(q.spent))
		if !frame.Missing(q.spent) {
			b.sums.spent += q.spent
		}
		if asked.limitColumn >= 0 {
			b.sums.limit += q.limit
		}
		b.checker.add(values, in)
		at := s.annotate(in, &estimate)
		b.noted = append(b.noted, make([]int, len(s.notes)-len(b.noted))...)
		b.noted[at]++
		return b.ids.Add(1, 0)
	})
}

func predictTotal(c *call) (host.Rows, error) {
	m, r, err := c.regression()
	if err != nil {
		return nil, err
	}
	if r.Classes != nil {
		return nil, errors.New("this model predicts a probability, which has no range; sum(prediction) over predict_rows is the expected count")
	}
	s := c.newScorer(m)
	b, err := c.readBacklog(m, s)
	if err != nil {
		return nil, err
	}
	var total regress.Distribution
	err = c.compute(func(ctx context.Context) (err error) {
		total, err = regress.Sum(ctx, b.rows, c.seed())
		return err
	})
	if !frame.Missing(b.whole.spent) {
		total, b.sums.spent = total.Given(b.whole.spent), b.whole.spent
	}
	notes := slices.Concat(b.repeats(), b.checker.findings(), b.notes(s))
	if c.opts.Has("limit") && frame.Missing(b.sums.limit) {
		notes = append(notes, "chance is NULL, since a row has no limit")
	}
	row := []host.Value{host.Integer(len(b.rows)), host.Real(total.Mean())}
	for _, p := range []float64{0.1, 0.5, 0.8, 0.9} {
		row = append(row, host.Real(total.Quantile(p)))
	}
	row = append(row, host.Real(total.Mean()-b.sums.spent), host.Real(total.Chance(b.sums.limit)), host.TextOrNull(strings.Join(notes, "; ")))
	return host.Listed([][]host.Value{row}), err
}

// repeats warns of rows that share an id, as they are counted more than once.
func (b *backlog) repeats() []string {
	_, notes := b.ids.Finish()
	return note.Strings(slices.DeleteFunc(notes, func(n note.Note) bool { return n.Kind != note.Suspect }))
}

// notes returns the commonest remarks on the rows, each with how many it is about.
func (b *backlog) notes(s *scorer) []string {
	const most = 5
	var remarks []string
	rows := map[string]int{}
	for at, parts := range s.noteParts {
		for _, part := range parts {
			if rows[part] == 0 {
				remarks = append(remarks, part)
			}
			rows[part] += b.noted[at]
		}
	}
	slices.SortStableFunc(remarks, func(a, b string) int { return cmp.Compare(rows[b], rows[a]) })
	remarks = remarks[:min(len(remarks), most)]
	for k, remark := range remarks {
		if remark != s.doubt {
			remarks[k] = fmt.Sprintf("in %d of %s, %s", rows[remark], note.Count(len(b.rows), "row"), remark)
		}
	}
	return remarks
}
