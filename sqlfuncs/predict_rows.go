package sqlfuncs

import (
	"math"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

func predictRowsFunctions() []*Function {
	return []*Function{{
		Name: "predict_rows", Group: Predict, Args: []string{"model", "source"}, Options: []options.Spec{idOption}, rows: predictRows,
		Columns: []string{"id", "actual", "prediction", "low", "high", "zone", "note"},
		Summary: "Predicts each row of a source. The id option defaults to the fit's, where the source has that column. actual is the row's own target, where the source has it. " +
			"For k-means and rules, prediction and zone are the cluster or rule, and there is no range.",
		Example: "SELECT * FROM predict_rows('effort', 'backlog')",
	}, {
		Name: "predict_range", Group: Predict, Args: []string{"model", "inputs"}, rows: predictRange,
		Columns: []string{"prediction", "low", "high", "zone", "note"},
		Summary: "Returns one estimate with the range that holds the model's level of actual values. " +
			"low and high are NULL when the model has too few rows, and note says so.",
		Example: "SELECT * FROM predict_range('effort', '{size: 400, lang: 3GL, platform: web, team: 5, experience: 3, reuse: 0.2}')",
	}}
}

const flooredNote = "the equation gave zero or less, so the estimate is the smallest target seen in training"

// scored is one row's prediction.
type scored struct {
	actual, prediction, low, high float64
	zone                          int32
	note                          int32 // position in the scorer's notes
}

// scorer predicts rows and words their notes, each different note once.
type scorer struct {
	*call
	model      predictor
	regression *regress.Model // nil for clusters and rules
	outside    []string       // each input's note
	notes      []string
	known      map[string]int32
	// reasons lists, by number, why the current row has a note.
	reasons []byte
	parts   []string
}

func (c *call) newScorer(p predictor) *scorer {
	s := &scorer{call: c, model: p, notes: []string{""}, known: map[string]int32{}}
	if s.regression, _ = p.(*regress.Model); s.regression != nil {
		s.outside = make([]string, len(s.regression.Fields))
	}
	return s
}

// because adds a part to the current row's note. The number tells parts apart
// more cheaply than their text would.
func (s *scorer) because(field, reason int, text string) {
	s.reasons, s.parts = append(s.reasons, byte(field), byte(field>>8), byte(reason)), append(s.parts, text)
}

// The reasons for a note, after the two kinds of gap.
const (
	isOutside = iota + 2
	isFloored
	isPooled
	lacksRange
)

func (s *scorer) score(in *inputs) scored {
	if s.regression == nil {
		number := s.model.Predict(in.row)
		return scored{math.NaN(), number, math.NaN(), math.NaN(), int32(label(number).Int()), s.annotate(in, nil)}
	}
	e := s.regression.Estimate(in.row)
	return scored{math.NaN(), e.Value, e.Low, e.High, e.Zone, s.annotate(in, &e)}
}

// annotate returns the position of a row's note, and tells the host of a new one.
func (s *scorer) annotate(in *inputs, estimate *regress.Estimate) int32 {
	s.reasons, s.parts = s.reasons[:0], s.parts[:0]
	for _, g := range in.gaps {
		s.because(g.field, g.unseen, in.message(g))
	}
	if estimate != nil {
		s.explain(in, estimate)
	}
	if len(s.parts) == 0 {
		return 0
	}
	note := s.known[string(s.reasons)]
	if note == 0 {
		note = int32(len(s.notes))
		s.known[string(s.reasons)], s.notes = note, append(s.notes, strings.Join(s.parts, "; "))
		for _, part := range s.parts {
			s.tell(part)
		}
	}
	return note
}

func (s *scorer) explain(in *inputs, estimate *regress.Estimate) {
	r := s.regression
	for j, x := range in.row {
		if r.Outside(j, x) {
			if s.outside[j] == "" {
				s.outside[j] = r.Fields[j].Name + " is outside the training range, " +
					host.Real(r.Spans[j][0]).String() + " to " + host.Real(r.Spans[j][1]).String()
			}
			s.because(j, isOutside, s.outside[j])
		}
	}
	if estimate.Floored {
		s.because(0, isFloored, flooredNote)
	}
	if estimate.Pooled {
		s.because(0, isPooled, "the group has no model of its own, so the pooled one was used")
	}
	if frame.Missing(estimate.Low) {
		s.because(0, lacksRange, noRange(r))
	}
}

// fill writes prediction, low, high, zone and note.
func (s *scorer) fill(from *scored, row []host.Value) {
	if row[0] = host.Real(from.prediction); s.regression == nil {
		row[0] = label(from.prediction)
	}
	row[1], row[2], row[4] = host.Real(from.low), host.Real(from.high), host.TextOrNull(s.notes[from.note])
	if from.zone > 0 {
		row[3] = host.Integer(from.zone)
	}
}

func predictRange(c *call) (host.Rows, error) {
	m, r, err := c.regression()
	if err == nil {
		err = c.loadObject(m.inputs, 1)
	}
	if err != nil {
		return nil, err
	}
	s := c.newScorer(r)
	result := s.score(m.inputs)
	return host.Indexed(1, func(_ int, row []host.Value) { s.fill(&result, row) }), nil
}

// predictRows reads the whole source before it returns a row, so that
// INSERT … SELECT into the source's own table comes to an end.
func predictRows(c *call) (host.Rows, error) {
	m, p, err := c.predictor()
	if err != nil {
		return nil, err
	}
	const block = 1 << 12
	var ids source.IDs
	var results [][]scored
	s, target, n := c.newScorer(p), -1, 0
	findTarget := func(cursor *source.Cursor) {
		// The fit's id column goes on identifying rows, in a source that has it.
		_ = cursor.UseID(m.Option("id"))
		if s.regression != nil {
			target = cursor.Index(m.Target)
		}
	}
	err = c.scan(1, newInputs(p.Inputs()), findTarget, func(cursor *source.Cursor, values []host.Value, in *inputs) error {
		result := s.score(in)
		if target >= 0 {
			if actual, err := source.Number(values[target]); err == nil {
				result.actual = actual
			} else {
				c.tell("actual is NULL where " + m.Target + " is not a number")
			}
		}
		if n%block == 0 {
			results = append(results, make([]scored, 0, min(n, block)))
		}
		results[n/block] = append(results[n/block], result)
		ids.Add(cursor.ID())
		n++
		return ids.Check(1, 0)
	})
	return host.Indexed(n, func(i int, row []host.Value) {
		result := &results[i/block][i%block]
		row[0], row[1] = ids.At(i), host.Real(result.actual)
		s.fill(result, row[2:])
	}), err
}
