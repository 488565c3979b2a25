package layout

import "math"

// tally holds the statistics of a column's numbers over some rows.
type tally struct {
	total, least, most float64
	count              int
}

func (t *tally) add(x float64) {
	if t.count == 0 || x < t.least {
		t.least = x
	}
	if t.count == 0 || x > t.most {
		t.most = x
	}
	t.total += x
	t.count++
}

func (t tally) plus(other tally) tally {
	switch {
	case t.count == 0:
		return other
	case other.count == 0:
		return t
	}
	return tally{t.total + other.total, min(t.least, other.least), max(t.most, other.most), t.count + other.count}
}

// value returns a statistic, or NaN if running sums cannot give it.
func (t tally) value(s statistic) float64 {
	switch s {
	case total:
		return t.total
	case mean:
		return t.total / float64(t.count)
	case count:
		return float64(t.count)
	case least:
		return t.least
	case most:
		return t.most
	default:
		return math.NaN()
	}
}

// gives reports whether the statistic could be shown as the figure.
func (t tally) gives(s statistic, figure float64) bool {
	return t.count > 0 && roundsTo(t.value(s), figure)
}

func roundsTo(x, figure float64) bool {
	return math.Abs(x-figure) <= min(0.5, 0.01*math.Abs(x))+1e-9*math.Abs(x)
}
