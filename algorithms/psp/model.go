package psp

import (
	"context"
	"errors"
	"math"

	"github.com/reckon/reckon/algorithms/network"
)

// Options say how to fit. The zero Options fit the personal method.
type Options struct {
	// Start is what a short history shrinks toward; nil means the built-in one.
	Start *Personal
	// Networks chooses the published method, to which the rest applies.
	Networks bool
	Network  network.Options
	// Calibrate scales the coding time to the history.
	Calibrate bool
	// HeldOut is the share of rows, up to a half, kept from training to measure
	// accuracy and ranges.
	HeldOut float64
}

// Model is a fitted predictor of one of the two methods.
type Model struct {
	Personal *Personal `json:"personal,omitempty"`
	Networks *Networks `json:"networks,omitempty"`
}

// Estimate is a phase's minutes and their range.
type Estimate struct{ Minutes, Low, High float64 }

// Prediction has an estimate for each phase. The phases add up to the total,
// and one that the history lacks is 0.
type Prediction [Total + 1]Estimate

// Fit learns from a history. The networks need one from ForNetworks.
func Fit(ctx context.Context, h History, o Options) (m *Model, err error) {
	if len(h) == 0 {
		return nil, errors.New("there are no projects to learn from")
	}
	if o.Start == nil {
		o.Start = Start()
	}
	m = new(Model)
	if o.Networks {
		m.Networks, err = fitNetworks(ctx, h, o)
	} else {
		m.Personal, err = fitPersonal(ctx, h, o.Start)
	}
	return m, err
}

// Predict estimates a plan with ranges at the given level, and notes what it assumed.
func (m *Model) Predict(p Plan, level float64) (prediction Prediction, notes []string, err error) {
	return m.PredictIn(ColumnNames, p, level)
}

// PredictIn is Predict with a choice of words for its notes.
func (m *Model) PredictIn(w Wording, p Plan, level float64) (prediction Prediction, notes []string, err error) {
	if err := p.Check(); err != nil {
		return prediction, nil, err
	}
	switch {
	case m.Networks != nil && !(p.LOC > 0):
		return prediction, nil, errors.New("the networks need loc, the planned size, above 0")
	case m.Networks != nil:
		prediction, notes = m.Networks.Spread.around(m.Networks.minutes(p), level), CodeTimeNotes(p)
	case !(p.LOC > 0 || p.Planned > 0):
		return prediction, nil, errors.New("give loc, the planned size, or planned, your own estimate in minutes, above 0")
	default:
		var r Record
		r, notes = m.Personal.record(p.Person)
		prediction, notes = m.Personal.predict(&r, p, level), append(notes, m.Personal.assumptions(&r, p, w)...)
	}
	for _, e := range prediction {
		if !(e.High < math.Inf(1)) {
			return prediction, nil, errors.New("the estimate overflows; check the inputs, or fit the model again")
		}
	}
	return prediction, notes, nil
}

// Validate checks a decoded model.
func (m *Model) Validate() error {
	switch {
	case (m.Personal == nil) == (m.Networks == nil):
		return errors.New("it must hold exactly one method")
	case m.Networks != nil:
		return m.Networks.validate()
	}
	return m.Personal.validate()
}
