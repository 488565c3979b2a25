package simulator

import (
	"errors"
	"fmt"
	"math"
)

// Stocks is the state of a project on one day.
type Stocks struct {
	Day                    float64
	Newcomers, Experienced float64 // people
	Developed, Tested      float64 // tasks
	Rework, Escaped        float64 // errors awaiting rework, and those QA missed
	DueDate, Effort        float64
}

// Outcome is how a project ended.
type Outcome struct {
	Effort, Days float64
	// Errors is the number of errors that enter testing, for each task.
	Errors float64
}

// ErrUnfinished marks a project still running after five times its planned days.
var ErrUnfinished = errors.New("the project did not finish")

const (
	patience = 5     // multiples of the planned days
	done     = 0.995 // of the tasks tested
)

// Run simulates the project in Euler steps. If visit is not nil it sees the
// stocks at the start of each step, and then at the finish.
func (p *Project) Run(visit func(Stocks)) (Outcome, error) {
	if err := p.check(); err != nil {
		return Outcome{}, err
	}
	s := Stocks{Experienced: p.startingTeam(), DueDate: p.DaysEstimate}
	waiting, goal := p.AddPeople, done*p.TrueSize
	for step := 0; ; step++ {
		s.Day = float64(step) * p.Step
		if s.Day >= p.AddDay {
			s.Newcomers, waiting = s.Newcomers+waiting, 0
		}
		if visit != nil {
			visit(s)
		}
		if s.Day >= patience*p.DaysEstimate {
			return Outcome{}, fmt.Errorf("%w in %g days, five times days_est, with %.0f%% of its tasks tested; "+
				"raise days_est, effort_est or max_team, or lower communication", ErrUnfinished, s.Day, 100*s.Tested/p.TrueSize)
		}
		rates := p.rates(&s)
		if s.Tested+rates.Tested*p.Step >= goal {
			s.advance(&rates, (goal-s.Tested)/rates.Tested)
			if visit != nil {
				visit(s)
			}
			return Outcome{Effort: s.Effort, Days: s.Day, Errors: s.Escaped / p.TrueSize}, nil
		}
		s.advance(&rates, p.Step)
	}
}

func (s *Stocks) advance(rates *Stocks, days float64) {
	s.Day += days
	s.Newcomers += rates.Newcomers * days
	s.Experienced += rates.Experienced * days
	s.Developed += rates.Developed * days
	s.Tested += rates.Tested * days
	s.Rework += rates.Rework * days
	s.Escaped += rates.Escaped * days
	s.DueDate += rates.DueDate * days
	s.Effort += rates.Effort * days
}

// least and most spare the built-in functions' care for NaN and signed zeros,
// which would lie on the longest chain of each step.
func least(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

func most(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

func clip(x float64) float64 { return most(0, least(x, 1)) }

// missRate is ln(0.45)/0.15: QA misses 45% of errors when it gets 15% of the labour.
const missRate = -0.7985076962177716 / 0.15

// rates returns each stock's change for one day. docs/simulator.md says where
// each constant comes from.
func (p *Project) rates(s *Stocks) Stocks {
	// What the managers see.
	team, built := s.Newcomers+s.Experienced, s.Developed/p.TrueSize
	progress := (0.8*s.Developed + 0.2*s.Tested) / p.TrueSize
	size := p.SizeEstimate + (p.TrueSize-p.SizeEstimate)*built*built*built
	remaining := (1 - progress) * ((1-progress*progress)*size*(p.EffortEstimate/p.SizeEstimate) + progress*s.Effort)
	daysLeft := most(s.DueDate-s.Day, 2)
	need := remaining / (p.Duty * daysLeft)
	pressure := clip(need/team - 1)

	// Whom they hire and release.
	byTime := clip((daysLeft/(p.HiringDelay+p.AssimilationDelay) - 0.3) / 1.2)
	byDeadline := 0.3 * clip((s.DueDate/(p.MaxExtension*p.DaysEstimate)-0.86)/0.14)
	ceiling := least(2.5*s.Experienced, p.MaxTeam)
	sought := least(need, team+most(byTime, byDeadline)*most(least(need, ceiling)-team, 0))
	hired := most(sought-team, 0) / p.HiringDelay
	released := most(team-sought, 0) / (p.TransferDelay * team)
	assimilated := s.Newcomers / p.AssimilationDelay

	// Where the labour goes: training, talk, rework, development, then testing.
	labour := most(p.Duty*(s.Experienced+0.5*s.Newcomers)-0.25*s.Newcomers, 0.1*p.Duty*team)
	labour *= most(1-p.Communication*team*team, 0.1) * (1 + 0.1*pressure)
	reworked := least(s.Rework/10, labour*(0.5/0.4))
	labour -= 0.4 * reworked
	qa := p.QAShare * (1 - 0.2*pressure)
	productivity := 0.56 * (1 - qa)
	developed := least(productivity*labour, (p.TrueSize-s.Developed)/2)
	labour = most(labour-developed/productivity, 0)
	tested := least(labour/(0.38+0.8*s.Escaped/most(s.Developed, 1)), (s.Developed-s.Tested)/2)

	made := 0.82 * developed * (1 + s.Newcomers/team) * (1 + 0.4*pressure)
	escaped := made * math.Exp(missRate*qa)
	return Stocks{
		Newcomers:   hired - assimilated - released*s.Newcomers,
		Experienced: assimilated - s.Experienced/1075 - released*s.Experienced,
		Developed:   developed,
		Tested:      tested,
		Rework:      made - escaped - reworked,
		Escaped:     escaped,
		DueDate:     (s.Day + remaining/(p.Duty*sought) - s.DueDate) / 5,
		Effort:      p.Duty * team,
	}
}
