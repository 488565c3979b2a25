package forecast

import "math"

// horizons are the numbers of days ahead at which past forecasts are judged.
var horizons = []int{week, 2 * week, 4 * week, 8 * week, 13 * week, year / 2, year, longestTest}

const (
	longestTest = 2 * year
	// testedDays is how many days' worth of past forecasts judge each horizon.
	testedDays = 2 * year
)

// worth returns a day's part of the work, where an average day has 1.
func (r *record) worth(day int) float64 {
	if r.idle[day] {
		return 0
	}
	return r.rhythm.worth(r.first + Day(day))
}

// paces returns the pace, in items a day, at the end of the record and of each
// earlier week: the mean of exponentially weighted averages with a short, a
// middling and a long memory. Whole weeks are averaged, so weekends do not matter.
func (r *record) paces() []float64 {
	averages := []struct{ halfLife, work, days float64 }{{halfLife: 14}, {halfLife: 45}, {halfLife: 135}}
	paces := make([]float64, len(r.amount)/week)
	day := 0
	for k := len(paces) - 1; k >= 0; k-- {
		var work, days float64
		for ; day < len(r.amount)-k*week; day++ {
			work += r.amount[day]
			days += r.worth(day)
		}
		for i := range averages {
			a := &averages[i]
			kept := math.Exp2(-days / a.halfLife)
			a.work, a.days = kept*a.work+work, kept*a.days+days
			paces[k] += a.work / max(a.days, 1) / float64(len(averages))
		}
		paces[k] = min(paces[k], r.ceiling(day))
	}
	return paces
}

// ceiling returns the highest pace that the eight weeks before a day allow. After
// so long a slowdown, the averages' longer memories would promise a recovery.
func (r *record) ceiling(end int) float64 {
	const recovery, luck = 1.3, 5 // a factor, and a number of items
	var work, days float64
	for day := max(end-8*week, 0); day < end; day++ {
		work += r.amount[day]
		days += r.worth(day)
	}
	return (recovery*work + luck*r.lumpiness) / days
}

// trial is a past forecast with its outcome, in items of the usual size.
type trial struct {
	ago      int // days since it was made
	expected float64
	// total is all the work finished. Of the work that was open, old was finished.
	total, open, old float64
}

// trials replays the forecast from each past week. It returns them by horizon,
// the newest first. queues may be nil.
func (r *record) trials(paces []float64, queues []queue) [][]trial {
	const nothing = 1e-6
	trials := make([][]trial, len(horizons))
	for k := 1; k < len(paces)-1; k++ {
		t := trial{ago: k * week}
		start := len(r.amount) - t.ago
		if r.idle[start-1] {
			continue
		}
		left := math.Inf(1)
		if queues != nil {
			t.open = queues[k].open / r.unit
			left = t.open
		}
		day := 0
		for j, horizon := range horizons {
			if horizon > t.ago {
				break
			}
			// Once the open work has run out, later days say nothing about it.
			for ; day < horizon && left > nothing; day++ {
				t.expected += paces[k] * r.worth(start+day)
				t.total += r.amount[start+day]
				if queues != nil {
					done := queues[k].done[day] / r.unit
					t.old += done * r.weight[start+day]
					left -= done
				}
			}
			if t.expected > 0 {
				trials[j] = append(trials[j], t)
			}
		}
	}
	return trials
}

// miss is a forecast's error: the logarithm of actual over expected, with an
// item added to both so that an outcome of nothing has one too.
func miss(actual, expected, lumpiness float64) float64 {
	return math.Log((actual + lumpiness) / (expected + lumpiness))
}

// usualVariance is that of the miss for a team of which nothing else is known:
// its pace drifts, and its items are finished in clumps.
func usualVariance(expected, lumpiness float64) float64 {
	const drift, clump = 0.3, 3
	return drift*drift + clump*lumpiness/(expected+lumpiness)
}

// lesson is what past forecasts of one horizon teach.
type lesson struct {
	days float64
	// scale is their mean squared miss, as a multiple of usualVariance.
	scale float64
	// bias is the part of their mean miss that is expected to last.
	bias float64
	// rivals is the strength of new work; see contest.
	rivals float64
}

// learn returns a lesson for each horizon that the history can test.
func (r *record) learn(trials [][]trial, newWork bool) []lesson {
	const (
		shortHorizon = 2 * week
		// A horizon has few independent trials, so it starts from the shorter one's
		// scale to the power carried, with the weight of prior such trials.
		prior, carried = 3, 0.7
		lasting        = 0.5
	)
	var lessons []lesson
	var short *rivalry
	previous := lesson{scale: 1}
	for j, horizon := range horizons {
		overlap := float64(horizon / week)
		if j > 0 && float64(len(trials[j])) < overlap/2 {
			break
		}
		rivalry := &rivalry{}
		if newWork {
			rivalry = newRivalry(horizon, trials[j], short)
		}
		if horizon == shortHorizon {
			short = rivalry
		}
		misses, squares, weights := 0.0, prior*math.Pow(previous.scale, carried), float64(prior)
		for _, t := range trials[j] {
			age := t.ago - horizon
			if age >= testedDays {
				break
			}
			actual := t.total
			if newWork {
				actual = contest{open: t.open, rivals: rivalry.known(t.ago)}.effort(t.old)
			}
			e, weight := miss(actual, t.expected, r.lumpiness), math.Exp2(-float64(age)/year)/overlap
			misses += weight * e
			squares += weight * e * e / usualVariance(t.expected, r.lumpiness)
			weights += weight
		}
		previous = lesson{
			days: float64(horizon), scale: squares / weights, bias: lasting * misses / weights,
			rivals: max(rivalry.known(0), previous.rivals),
		}
		lessons = append(lessons, previous)
	}
	return lessons
}
