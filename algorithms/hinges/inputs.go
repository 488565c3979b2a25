package hinges

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/regress"
)

const (
	// Of more terms than this, those that correlate most with the target are kept.
	mostTerms = 64
	// A level needs this many rows to have an indicator.
	levelRows = 20
	// A number is taken on logarithms if that lowers its skewness by this much.
	clearlyLess = 0.5
	// This is added to each term's variance before whitening, lest noise be magnified.
	damping = 0.3
)

// inputs are a table's rows as a network reads them: a 1, and then terms that
// are mixed so that they have equal variance and little correlation. Gradient
// descent is many times faster on those.
type inputs struct {
	terms []regress.Term
	// A row's values are mix × (its terms − means).
	means []float64
	mix   *mat.Dense
	// values holds row after row, each of width numbers.
	values []float32
	width  int
}

func (in *inputs) row(i int) []float32 { return in.values[i*in.width:][:in.width] }

// candidate is a term with its value for each row.
type candidate struct {
	term   regress.Term
	values []float64
	worth  float64
}

// newInputs encodes the columns of x.
func newInputs(x frame.Frame, y []float64) (*inputs, error) {
	var kept []candidate
	for j, column := range x.Columns {
		for _, term := range termsOf(j, column) {
			c := candidate{term: term, values: valuesOf(term, column)}
			c.worth = math.Abs(stat.Correlation(c.values, y, nil))
			if c.worth < 2 { // a constant has no correlation, nor has a column so small that its squares vanish
				kept = append(kept, c)
			}
			if len(kept) > mostTerms {
				least := slices.MinFunc(kept, func(a, b candidate) int { return cmp.Compare(a.worth, b.worth) }).worth
				at := slices.IndexFunc(kept, func(c candidate) bool { return c.worth == least })
				kept = slices.Delete(kept, at, at+1)
			}
		}
	}
	in := &inputs{width: len(kept) + 1}
	in.values = slices.Repeat([]float32{1}, len(y)*in.width)
	if len(kept) == 0 {
		return in, nil
	}
	return in, in.whiten(kept)
}

// termsOf returns an indicator of each common level of a category, or a number
// held within its training values, on logarithms if that makes it less lopsided.
func termsOf(input int, column frame.Column) []regress.Term {
	if column.Categorical {
		return indicators(input, column)
	}
	known := frame.Known(column.Values)
	low, high := frame.Span(known)
	if len(known) == 0 || low == high {
		return nil
	}
	term := regress.Term{Input: input, Limits: []float64{low, high}}
	if low >= 0 {
		logged := regress.Term{Input: input, Limits: term.Limits, Log: true, Smallest: low}
		logs := valuesOf(logged, frame.Numbers("", known))
		if math.Abs(stat.Skew(logs, nil)) < math.Abs(stat.Skew(known, nil))-clearlyLess {
			term, known = logged, logs
		}
	}
	term.Fill = moments.Of(known).Mean
	return []regress.Term{term}
}

func indicators(input int, column frame.Column) []regress.Term {
	counts := make([]int, len(column.Levels))
	for _, level := range frame.Known(column.Values) {
		counts[int(level)]++
	}
	var terms []regress.Term
	for level, n := range counts {
		if n >= max(levelRows, len(column.Values)/(2*mostTerms)) && n < len(column.Values) {
			term := regress.Term{Input: input, Scores: make([]float64, len(counts)), Fill: float64(n) / float64(len(column.Values))}
			term.Scores[level] = 1
			terms = append(terms, term)
		}
	}
	return terms
}

func valuesOf(term regress.Term, column frame.Column) []float64 {
	values := make([]float64, len(column.Values))
	for i, x := range column.Values {
		values[i] = term.Value(x)
	}
	return values
}

// whiten standardises the terms and multiplies them by the inverse square root
// of their correlations.
func (in *inputs) whiten(terms []candidate) error {
	p, n := len(terms), len(terms[0].values)
	deviations, correlations := make([]float64, p), mat.NewSymDense(p, nil)
	for a, c := range terms {
		mean, squares := moments.Spread(c.values)
		in.terms, in.means, deviations[a] = append(in.terms, c.term), append(in.means, mean), math.Sqrt(squares/float64(n))
		floats.AddConst(-mean, c.values)
		floats.Scale(1/deviations[a], c.values)
		for b, other := range terms[:a+1] {
			correlations.SetSym(a, b, floats.Dot(c.values, other.values)/float64(n))
		}
		correlations.SetSym(a, a, 1+damping)
	}
	var root mat.SymDense
	if err := root.PowPSD(correlations, -0.5); err != nil {
		return errors.New("the network's inputs are numerically singular; rescale columns with extreme values")
	}
	in.mix = mat.NewDense(p, p, nil)
	mixed := make([]float64, n)
	for a := range terms {
		clear(mixed)
		for b, c := range terms {
			floats.AddScaled(mixed, root.At(a, b), c.values)
			in.mix.Set(a, b, root.At(a, b)/deviations[b])
		}
		for i, v := range mixed {
			in.values[i*in.width+a+1] = float32(v)
		}
	}
	return nil
}

// equation states weights on a row's values as an equation in the terms.
func (in *inputs) equation(weights []float32, scale float64) regress.Equation {
	e := regress.Equation{Terms: frame.Sequence(len(in.terms)), Coefficients: make([]float64, len(in.terms))}
	for a, weight := range weights[1:] {
		floats.AddScaled(e.Coefficients, scale*float64(weight), in.mix.RawRowView(a))
	}
	e.Intercept = scale*float64(weights[0]) - floats.Dot(e.Coefficients, in.means)
	return e
}
