package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/regress"
)

const (
	// A standardised coefficient above this suggests collinear columns.
	collinear = 1.5
	// A column stays, collinear or not, when dropping it costs more than this
	// many error variances: a t statistic of about 3.
	needed = 9
	// Shares of variance below this are rounding, and count as equal.
	exactFit = 1e-13
	// WekaRidge is the ridge that Weka always adds.
	WekaRidge = 1e-8
)

// Solver fits equations to moments. It keeps its memory between fits, so each
// goroutine needs its own.
type Solver struct {
	Options
	// Design and Rows are needed under Weka only, whose choices between exact
	// fits turn on errors too small to get from cross-products.
	Design *regress.Design
	Rows   []int32

	m              *Moments
	current, trial *fit
	scale          []float64
	varying        []int
	residuals      []float64
}

// fit is a factor with its solution.
type fit struct {
	factor
	beta []float64
	left float64 // the squared errors, as a share of the target's
}

// Solve returns the least-squares equation over those of the offered terms that
// earn their place, and its sum of squared errors. The moments must cover them.
func (s *Solver) Solve(m *Moments, offered []int) (regress.Equation, float64) {
	target := len(m.Terms)
	if m.Cross(target, target) == 0 {
		return regress.Equation{Intercept: m.Mean(target)}, 0
	}
	if s.current == nil {
		s.current, s.trial = &fit{}, &fit{}
	}
	s.m, s.scale, s.varying = m, zeros(s.scale, target+1), s.varying[:0]
	s.scale[target] = math.Sqrt(m.Cross(target, target))
	for _, term := range offered {
		j, _ := slices.BinarySearch(m.Terms, term)
		if s.scale[j] = math.Sqrt(m.Cross(j, j)); s.scale[j] > 0 {
			s.varying = append(s.varying, j)
		}
	}
	s.current.build(m, s.varying, s.scale, s.ridge(), !s.Weka)
	s.evaluate(s.current)
	if s.Select {
		s.dropCollinear()
		s.dropWeak()
	}
	return s.equation(s.current), s.current.left * m.Cross(target, target)
}

// ridge is the option on the scale of a unit diagonal.
func (s *Solver) ridge() float64 { return s.Ridge / float64(s.m.Rows-1) }

func (s *Solver) evaluate(f *fit) {
	f.beta, f.left = f.solve(f.beta)
	if s.Weka {
		s.residuals = s.Design.Residuals(s.equation(f), s.Rows, zeros(s.residuals, len(s.Rows)))
		f.left = floats.Dot(s.residuals, s.residuals) / s.m.Cross(len(s.m.Terms), len(s.m.Terms))
	} else if s.Ridge > 0 {
		f.left = max(f.left-s.ridge()*floats.Dot(f.beta, f.beta), 0)
	}
}

func (s *Solver) equation(f *fit) regress.Equation {
	target := len(s.m.Terms)
	e := regress.Equation{Intercept: s.m.Mean(target)}
	if p := len(f.columns); p > 0 {
		e.Terms, e.Coefficients = make([]int, p), make([]float64, p)
	}
	for k, j := range f.columns {
		e.Terms[k], e.Coefficients[k] = s.m.Terms[j], f.beta[k]*s.scale[target]/s.scale[j]
		e.Intercept -= e.Coefficients[k] * s.m.Mean(j)
	}
	return e
}

// try fits the current columns without one of them.
func (s *Solver) try(drop int) {
	s.trial.without(&s.current.factor, drop)
	s.evaluate(s.trial)
}

func (s *Solver) accept() { s.current, s.trial = s.trial, s.current }

// extreme returns the position of the strongest column, for sign 1, or of the
// weakest, for -1, skipping those in kept. Ties go to the earliest.
func (s *Solver) extreme(sign float64, kept []int) int {
	best := -1
	for k, beta := range s.current.beta {
		if (best < 0 || sign*(math.Abs(beta)-math.Abs(s.current.beta[best])) > s.tie()) && !slices.Contains(kept, s.current.columns[k]) {
			best = k
		}
	}
	return best
}

// tie is the difference in strength that rounding could explain.
func (s *Solver) tie() float64 {
	if s.Weka {
		return 0
	}
	return 1e-6
}

// dropCollinear removes columns with outsized coefficients. Weka always does;
// otherwise a column stays if the fit needs it, as both do in y = 10(b − a).
func (s *Solver) dropCollinear() {
	var kept []int
	for {
		k := s.extreme(1, kept)
		if k < 0 || math.Abs(s.current.beta[k]) <= collinear+s.tie() {
			return
		}
		s.try(k)
		freedom := float64(s.m.Rows - len(s.current.columns) - 1)
		if s.Weka || (s.trial.left-s.current.left)*freedom <= needed*max(s.current.left, exactFit) {
			s.accept()
		} else {
			kept = append(kept, s.current.columns[k])
		}
	}
}

// dropWeak removes the weakest column for as long as that improves Akaike's
// criterion, with the error variance taken from the fullest fit.
func (s *Solver) dropWeak() {
	n, size := float64(s.m.Rows), float64(len(s.current.columns)+1)
	least := exactFit * n
	if s.Weka {
		least = 0
	}
	full, best := max(s.current.left, least), n+size
	for len(s.current.columns) > 0 {
		s.try(s.extreme(-1, nil))
		score := max(s.trial.left, least)/full*(n-size) + 2*float64(len(s.trial.columns)+1)
		// An exact tie keeps the column, however the score was rounded.
		if better := score < best-max(s.tie(), 1e-13*n); !better {
			return
		}
		best = score
		s.accept()
	}
}

// Forward returns, in ascending order, at most the given number of terms,
// adding each time the one that explains most of what the others leave.
func Forward(m *Moments, most int) []int { return forward(m, most, 0) }

// forward is Forward, which stops at a term that explains fewer error variances than charge.
func forward(m *Moments, most int, charge float64) []int {
	p := len(m.Terms)
	own, withTarget := make([]float64, p), make([]float64, p)
	for j := range p {
		own[j], withTarget[j] = m.Cross(j, j), m.Cross(j, p)
	}
	var chosen []int
	left := m.Cross(p, p)
	var directions [][]float64
	for len(chosen) < most {
		best, gain := -1, -1.0
		for j := range p {
			if own[j] > 1e3*dependent*m.Cross(j, j) {
				if g := withTarget[j] / own[j] * withTarget[j]; g > gain*(1+1e-9)+exactFit*m.Cross(p, p) || best < 0 {
					best, gain = j, g
				}
			}
		}
		left -= gain
		if best < 0 || charge > 0 && gain*float64(m.Rows-len(chosen)-2) < charge*max(left, exactFit*m.Cross(p, p)) {
			break
		}
		direction := make([]float64, p+1)
		for j := range direction {
			direction[j] = m.Cross(best, j)
		}
		for _, earlier := range directions {
			floats.AddScaled(direction, -earlier[best], earlier)
		}
		floats.Scale(1/math.Sqrt(own[best]), direction)
		for j := range p {
			own[j] -= direction[j] * direction[j]
			withTarget[j] -= direction[j] * direction[p]
		}
		chosen, directions = append(chosen, m.Terms[best]), append(directions, direction)
	}
	slices.Sort(chosen)
	return chosen
}
