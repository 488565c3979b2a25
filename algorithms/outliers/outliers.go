// Package outliers finds rows that lie far from the rest in some numeric column.
package outliers

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/parallel"
)

// Scale is a column as it is best judged: on logarithms if it is heavy-tailed,
// as effort is, and otherwise as it stands.
type Scale struct {
	Values []float64
	moments.Moments
	// Log says that Values hold ln(x + Shift). Shift is 0 unless there are zeros.
	Log   bool
	Shift float64
	// Flag marks a column of at most two values, of which the rarer is no outlier.
	Flag bool
	// NonZero says that the column is mostly zeros, and Values leave them out.
	NonZero bool
}

// Restore returns a scaled value in the column's own units.
func (s Scale) Restore(x float64) float64 {
	if s.Log {
		return math.Exp(x) - s.Shift
	}
	return x
}

// NewScale returns a numeric column's scale. If logs are allowed, it takes them
// when no value is negative, the skewness exceeds 1, the deviation exceeds half
// the mean, and logarithms at least halve the skewness.
func NewScale(c frame.Column, allowLog bool) (Scale, error) {
	m, err := moments.OfColumn(c)
	plain := Scale{Values: c.Values, Moments: m, Flag: len(moments.Distinct(c.Values, 3)) < 3}
	if err != nil || !allowLog || plain.Flag {
		return plain, err
	}
	isNarrow, hasNegatives := m.StdDev() <= m.Mean/2, slices.ContainsFunc(c.Values, func(x float64) bool { return x < 0 })
	if isNarrow || hasNegatives {
		return plain, nil
	}
	skewness := plain.skewness()
	if skewness <= 1 {
		return plain, nil
	}
	logs := Scale{Values: make([]float64, len(c.Values)), Log: true}
	if slices.Contains(c.Values, 0) {
		// A shift that follows the data keeps the verdict the same in any unit.
		logs.Shift = frame.Median(slices.DeleteFunc(slices.Clone(c.Values), func(x float64) bool { return x == 0 })) / 10
	}
	for i, x := range c.Values {
		logs.Values[i] = math.Log(x + logs.Shift)
	}
	logs.Moments = moments.Of(logs.Values)
	if math.Abs(logs.skewness()) <= skewness/2 {
		return logs, nil
	}
	return plain, nil
}

func (s Scale) skewness() float64 {
	sum, unit := 0.0, 1/math.Sqrt(s.Squares/float64(s.N))
	for _, x := range s.Values {
		if z := (x - s.Mean) * unit; !frame.Missing(z) {
			sum += z * z * z
		}
	}
	return sum / float64(s.N)
}

// Scales returns the scale of each column. That of a category holds its codes,
// and is a Flag.
func Scales(ctx context.Context, columns []frame.Column, allowLog bool) ([]Scale, error) {
	scales := make([]Scale, len(columns))
	return scales, parallel.For(ctx, len(columns), func(j int) (err error) {
		if columns[j].Categorical {
			scales[j] = Scale{Values: columns[j].Values, Flag: true}
			return nil
		}
		scales[j], err = NewScale(columns[j], allowLog)
		return err
	})
}

// Among this many values or fewer, none can lie 3 deviations from their mean.
const tooFew = 10

// WithoutZeros returns the columns' scales with that of each mostly-zero column
// replaced by the scale of its other values. The zeros would shrink the deviation
// until every other value looked far. A column with too few others to compare
// keeps its scale: there, any value is a rarity.
func WithoutZeros(ctx context.Context, columns []frame.Column, scales []Scale, allowLog bool) ([]Scale, error) {
	scales = slices.Clone(scales)
	return scales, parallel.For(ctx, len(columns), func(j int) (err error) {
		c, zeros := columns[j], 0
		for _, x := range c.Values {
			if x == 0 {
				zeros++
			}
		}
		if others := scales[j].N - zeros; scales[j].Flag || zeros <= others || others <= tooFew {
			return nil
		}
		c.Values = slices.Clone(c.Values)
		for i, x := range c.Values {
			if x == 0 {
				c.Values[i] = math.NaN()
			}
		}
		scales[j], err = NewScale(c, allowLog)
		scales[j].NonZero, scales[j].Flag = true, false
		return err
	})
}

// Deviation is one value's signed distance from its column's mean, in sample
// standard deviations.
type Deviation struct {
	Column int
	Z      float64
}

// Outlier is a row with values beyond the threshold, the farthest first.
type Outlier struct {
	Row    int
	Beyond []Deviation
}

// Score is the distance of the row's farthest value.
func (o Outlier) Score() float64 { return math.Abs(o.Beyond[0].Z) }

// Find returns, in order, the rows with a value more than threshold standard
// deviations from its column's mean. It looks once: it does not remove them and
// look again.
func Find(scales []Scale, threshold float64) []Outlier {
	var found []Outlier
	var judged []int
	deviations := make([]float64, len(scales))
	for j, s := range scales {
		deviations[j] = s.StdDev()
		if !s.Flag && deviations[j] > 0 {
			judged = append(judged, j)
		}
	}
	if judged == nil {
		return nil
	}
	for i := range scales[0].Values {
		var beyond []Deviation
		for _, j := range judged {
			if gap := scales[j].Values[i] - scales[j].Mean; math.Abs(gap) > threshold*deviations[j] {
				beyond = append(beyond, Deviation{j, gap / deviations[j]})
			}
		}
		if beyond != nil {
			slices.SortStableFunc(beyond, func(a, b Deviation) int { return cmp.Compare(math.Abs(b.Z), math.Abs(a.Z)) })
			found = append(found, Outlier{i, beyond})
		}
	}
	return found
}
