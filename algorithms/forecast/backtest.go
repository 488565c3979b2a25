package forecast

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// Score says how one method's past forecasts of one horizon fared.
type Score struct {
	// N counts the forecasts. Without any, the other figures are NaN.
	N int
	// Coverage is the share of outcomes within the 80% range, and Kept the share
	// that reached the amount promised with a chance of 85%.
	Coverage, Kept float64
	// Loss is the mean pinball loss of the 5%, 10%, … 95% quantiles.
	Loss float64
}

// Comparison sets this package's forecasts beside those of the usual method,
// which adds up days drawn at random from the last twelve weeks.
type Comparison struct {
	Days       int
	Own, Usual Score
}

// A backtest forecasts from every fourth week that has this much behind it.
const (
	replayWeeks  = 4
	replayAfter  = year / 2
	usualDays    = 12 * week
	replayFewest = 10 // items in the last usualDays
)

// quantiles holds a forecast's 5%, 10%, … 95% quantiles.
type quantiles [19]float64

func level(i int) float64 { return float64(i+1) / 20 }

func (s *Score) add(q *quantiles, actual float64) {
	const p10, p15, p90 = 1, 2, 17
	// Sums of sizes differ in their last digits with the order of adding.
	slack := 1e-9 * actual
	s.N++
	if actual+slack >= q[p10] && actual-slack <= q[p90] {
		s.Coverage++
	}
	if actual+slack >= q[p15] {
		s.Kept++
	}
	for i, x := range q {
		s.Loss += max(level(i)*(actual-x), (1-level(i))*(x-actual)) / float64(len(q))
	}
}

func (s *Score) average() {
	n := float64(s.N)
	s.Coverage, s.Kept, s.Loss = s.Coverage/n, s.Kept/n, s.Loss/n
}

// Backtest replays the history: it forecasts from past days, knowing nothing
// later, and scores the amounts at 14, 28 and 91 days against what was then done.
func Backtest(ctx context.Context, h *History) ([]Comparison, error) {
	results := []Comparison{{Days: 2 * week}, {Days: 4 * week}, {Days: 13 * week}}
	random := rand.New(rand.NewPCG(1, 1))
	for weeks := replayWeeks; len(h.amount)-weeks*week >= replayAfter; weeks += replayWeeks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		past := h.before(weeks)
		m, err := Fit(past)
		if err != nil || sum(last(past.count, usualDays)) < replayFewest {
			continue
		}
		outcomes := h.amount[len(past.amount):]
		if h.NewWork {
			outcomes = past.queues[0].done
		}
		plan := m.Plan(Scenario{})
		usual := resampler{days: last(past.amount, usualDays), random: random}
		for i := range results {
			result := &results[i]
			if result.Days > len(outcomes) {
				break
			}
			actual := sum(outcomes[:result.Days])
			result.Own.add(plan.quantiles(result.Days), actual)
			result.Usual.add(usual.quantiles(result.Days), actual)
		}
	}
	for i := range results {
		results[i].Own.average()
		results[i].Usual.average()
	}
	return results, nil
}

func (p *Plan) quantiles(days int) *quantiles {
	var q quantiles
	for i := range q {
		q[i] = p.Amount(p.AsOf+Day(days), 1-level(i))
	}
	return &q
}

// resampler is the usual method.
type resampler struct {
	days   []float64
	random *rand.Rand
	// totals are the runs so far, each of drawn days.
	totals [1000]float64
	drawn  int
}

// quantiles carries the runs on to a number of days, which must not fall.
func (r *resampler) quantiles(days int) *quantiles {
	for ; r.drawn < days; r.drawn++ {
		for i := range r.totals {
			r.totals[i] += r.days[r.random.IntN(len(r.days))]
		}
	}
	slices.Sort(r.totals[:])
	var q quantiles
	for i := range q {
		q[i] = r.totals[int(math.Round(level(i)*float64(len(r.totals))))]
	}
	return &q
}
