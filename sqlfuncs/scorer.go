package sqlfuncs

import (
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/kinds"
)

const flooredNote = "the equation went further than the history supports, so the estimate stops at the model's floor or ceiling"

// scored is one row's prediction.
type scored struct {
	actual, prediction, low, high, expected, chance float64
	zone                                            int32
	note                                            int32 // position in the scorer's notes
}

// scorer predicts rows and words their notes, each different note once.
type scorer struct {
	*call
	model      predictor
	result     kinds.Result
	regression *regress.Model // nil for clusters and rules
	level      float64
	doubt      string   // about every range
	outside    []string // each input's note
	// notes are those of the rows so far, and noteParts the remarks that each joins.
	notes     []string
	noteParts [][]string
	known     map[string]int32
	// reasons lists, by number, why the current row has a note.
	reasons []byte
	parts   []string
}

// newScorer serves a model that predicts.
func (c *call) newScorer(m *model) *scorer {
	s := &scorer{call: c, model: m.payload.(predictor), result: m.kind.Result(), notes: []string{""}, noteParts: [][]string{nil}, known: map[string]int32{}}
	if s.result == kinds.Number {
		return s
	}
	s.regression = m.payload.(*regress.Model)
	s.outside, s.level = make([]string, len(s.regression.Fields)), s.regression.Level
	if c.opts.Has("level") {
		s.level = c.opts.Number("level")
	}
	s.doubt = s.regression.RangeDoubt(s.level)
	return s
}

// keptScorer returns the scorer of the previous call, if that had the same model and options.
func (c *call) keptScorer(m *model) *scorer {
	kept := &c.lastScorer
	if kept.model != m || kept.options != c.optionsText || len(kept.scorer.notes) > mostNotes {
		*kept = lastScorer{m, c.optionsText, c.newScorer(m)}
	}
	return kept.scorer
}

type lastScorer struct {
	model   *model
	options string
	scorer  *scorer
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
	isLost
	isPooled
	isDoubtful
)

func (s *scorer) score(in *inputs, q question) scored {
	none := math.NaN()
	result := scored{actual: none, low: none, high: none, expected: none, chance: none}
	if s.result == kinds.Number {
		result.prediction, result.note = s.model.Predict(in.row), s.annotate(in, nil)
		result.zone = int32(label(result.prediction).Int())
		return result
	}
	e := s.regression.Estimate(in.row)
	outcomes := e.Outcomes.Given(q.spent)
	result.prediction, result.low, result.high = outcomes.Estimate(), e.Low, e.High
	if s.level != s.regression.Level || !frame.Missing(q.spent) {
		result.low, result.high = outcomes.Range(s.level)
	}
	result.expected, result.chance = outcomes.Mean(), outcomes.Chance(q.limit)
	if s.regression.Classes != nil {
		result.expected = e.Value
	}
	result.zone, result.note = e.Zone, s.annotate(in, &e)
	return result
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
		s.noteParts = append(s.noteParts, slices.Clone(s.parts))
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
	if estimate.Lost {
		s.because(0, isLost, "too many inputs are missing for the equation, so the estimate is the history's median; fit a model on the inputs that you have")
	}
	if estimate.Pooled {
		s.because(0, isPooled, "the group has no model of its own, so the pooled one was used")
	}
	if s.doubt != "" {
		s.because(0, isDoubtful, s.doubt)
	}
}

// fill writes prediction, low, high, zone, note, expected and chance.
func (s *scorer) fill(from *scored, row []host.Value) {
	prediction, zone := host.Real(from.prediction), host.Null
	if s.result == kinds.Number {
		prediction = label(from.prediction)
	}
	if from.zone > 0 {
		zone = host.Integer(from.zone)
	}
	copy(row, []host.Value{
		prediction, host.Real(from.low), host.Real(from.high), zone, host.TextOrNull(s.notes[from.note]), host.Real(from.expected), host.Real(from.chance),
	})
}
