package tabular

import (
	"math"

	"github.com/reckon/reckon/internal/host"
)

// tally holds the statistics of a column's numbers over some rows.
type tally struct {
	total, least, most float64
	count              int
}

func (t *tally) add(v host.Value) {
	if !v.IsNumber() {
		return
	}
	x := v.Float()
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

// gives reports whether the statistic could be shown as the figure.
func (t tally) gives(s statistic, figure float64) bool {
	x := [...]float64{total: t.total, mean: t.total / float64(t.count), count: float64(t.count), least: t.least, most: t.most, unchecked: math.NaN()}[s]
	return t.count > 0 && math.Abs(x-figure) <= min(0.5, 0.01*math.Abs(x))+1e-9*math.Abs(x)
}
