package forecast

import (
	"math"
	"slices"
)

// Model is what a history teaches about the days after it.
type Model struct {
	// AsOf is the last day of the history.
	AsOf Day
	// Closures and Spells were left out of the pace.
	Closures []Closure
	Spells   []Period
	// Open is the work that exists on AsOf, or 0 without NewWork.
	Open float64

	counted         bool
	unit, lumpiness float64
	rhythm          rhythm
	pace            float64 // items a day
	lessons         []lesson
}

// Fit learns from a history. It fails with ErrTooShort, ErrNoSize or an *IdleError.
func Fit(h *History) (*Model, error) {
	r, err := h.clean()
	if err != nil {
		return nil, err
	}
	paces := r.paces()
	m := &Model{
		AsOf: h.AsOf, Closures: r.closures, Spells: r.spells,
		counted: !h.Sized, unit: r.unit, lumpiness: r.lumpiness, rhythm: r.rhythm, pace: paces[0],
	}
	queues := h.queues
	if h.NewWork {
		m.Open = queues[0].open
	}
	// Where no work has ever waited, nothing shows that new work would go first.
	if !h.NewWork || !slices.ContainsFunc(queues[1:], func(q queue) bool { return q.open > 0 }) {
		queues = nil
	}
	m.lessons = r.learn(r.trials(paces, queues), queues != nil)
	return m, nil
}

// WeeklyPace returns how much the team now finishes in a week, new work included.
func (m *Model) WeeklyPace() float64 { return week * m.pace * m.unit }

// Tested returns the most days ahead at which the history could test forecasts.
func (m *Model) Tested() int { return int(m.lessons[len(m.lessons)-1].days) }

// outlook is the distribution of the work done after some days of ordinary pace.
type outlook struct {
	// most cuts off the upper tail, which would give a month's work a chance of being done tomorrow.
	expected, most float64
	// The miss is centre plus spread times Student's t.
	centre, spread float64
	contest        contest
}

func (m *Model) outlook(days float64) outlook {
	const (
		// widening is the variance added for each factor of e beyond the tested days.
		widening = 0.04
		// The pace is a mean, and the more outcomes vary, the further their median lies below it.
		skew = 0.2
		// toStudent turns a standard deviation into the scale of Student's t.
		toStudent = 0.85
		// No spurt is more than this many times the expected work, plus as many items.
		spurt = 10
	)
	l := m.lessonAt(days)
	expected, most := m.pace*days, 0.0
	if expected > 0 {
		most = spurt * (expected + m.lumpiness)
	}
	variance := l.scale*usualVariance(expected, m.lumpiness) + widening*math.Log(max(days/float64(m.Tested()), 1))
	return outlook{
		expected: expected, most: most, centre: l.bias - skew*variance, spread: toStudent * math.Sqrt(variance),
		contest: contest{open: m.Open / m.unit, rivals: l.rivals},
	}
}

// lessonAt interpolates between the tested horizons. Past the last, new work goes
// on gaining on what is left, since the items that wait longest are the least wanted.
func (m *Model) lessonAt(days float64) lesson {
	const steepest = 0.5
	at := slices.IndexFunc(m.lessons, func(l lesson) bool { return l.days >= days })
	if at == 0 || len(m.lessons) == 1 {
		return m.lessons[0]
	}
	if at < 0 {
		near, far := m.lessons[len(m.lessons)-2], m.lessons[len(m.lessons)-1]
		if near.rivals > 0 {
			slope := math.Log(far.rivals/near.rivals) / math.Log(far.days/near.days)
			far.rivals *= math.Pow(days/far.days, min(slope, steepest))
		}
		return far
	}
	near, far := m.lessons[at-1], m.lessons[at]
	part := (days - near.days) / (far.days - near.days)
	between := func(a, b float64) float64 { return a + part*(b-a) }
	return lesson{days: days, scale: between(near.scale, far.scale), rivals: between(near.rivals, far.rivals), bias: between(near.bias, far.bias)}
}
