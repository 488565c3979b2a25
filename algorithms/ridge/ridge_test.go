package ridge

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
)

// draw returns a task of two numbers and a category, whose target comes from 1 + 2a − b/10, plus 1 for level "high".
func draw(n int, target func(signal float64, random *rand.Rand) float64) *regress.Task {
	random := rand.New(rand.NewPCG(1, 1))
	a, b, level, y := make([]float64, n), make([]float64, n), make([]string, n), make([]float64, n)
	for i := range y {
		a[i], b[i], level[i] = random.NormFloat64(), 30*random.Float64(), []string{"low", "high"}[i%2]
		y[i] = target(1+2*a[i]-b[i]/10+float64(i%2), random)
	}
	return regress.NewTask(frame.New(frame.Numbers("a", a), frame.Numbers("b", b), frame.Categories("level", level)), y, regress.Logs{})
}

// The independent answer refits without each row in turn, by QR on the weighted
// rows stacked above the square roots of the penalties.
func TestHeldOutPredictionsEqualRefitsWithoutTheRow(t *testing.T) {
	const n = 25
	r := newRegression(draw(n, func(signal float64, random *rand.Rand) float64 { return signal + math.Pow(random.NormFloat64(), 3) }))
	if err := r.fitAmounts(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := r.solve(); err != nil {
		t.Fatal(err)
	}
	r.beta[0] += r.origin
	dense := func(i int) []float64 {
		row := make([]float64, r.size)
		at, values := r.row(i)
		for k, j := range at {
			row[j] = values[k]
		}
		return row
	}
	for out, got := range r.predictions(true) {
		x, y := mat.NewDense(n+r.size, r.size, nil), mat.NewVecDense(n+r.size, nil)
		for i := range n {
			if root := math.Sqrt(r.weights[i]); i != out {
				x.SetRow(i, floats.ScaleTo(make([]float64, r.size), root, dense(i)))
				y.SetVec(i, root*r.y[i])
			}
		}
		for g, group := range r.groups {
			for j := group.start; j < group.end; j++ {
				x.Set(n+j, j, math.Sqrt(r.penalty(g)))
			}
		}
		var beta mat.VecDense
		if err := beta.SolveVec(x, y); err != nil {
			t.Fatal(err)
		}
		if want := floats.Dot(beta.RawVector().Data, dense(out)); math.Abs(got-want) > 1e-8 {
			t.Errorf("row %d: got %v, want %v", out, got, want)
		}
	}
}

func TestManyRowsRecoverTheCoefficientsThatMadeThem(t *testing.T) {
	amounts := draw(20000, func(signal float64, random *rand.Rand) float64 { return signal + random.NormFloat64() })
	for i := 0; i < len(amounts.Y); i += 501 {
		amounts.Y[i] += 300 // these must not sway it
	}
	classes := draw(20000, func(signal float64, random *rand.Rand) float64 {
		return math.Ceil(1/(1+math.Exp(-signal)) - random.Float64())
	})
	classes.Classes = true
	for _, task := range []*regress.Task{amounts, classes} {
		result, err := Fit(t.Context(), task)
		if err != nil {
			t.Fatal(err)
		}
		c, effects := result.Equation.Coefficients, result.Terms[2].Scores
		got := []float64{result.Equation.Intercept + effects[0], c[0], 10 * c[1], effects[1] - effects[0]}
		if want := []float64{1, 2, -1, 1}; !floats.EqualApprox(got, want, 0.08) {
			t.Errorf("classes %v: got %v, want %v", task.Classes, got, want)
		}
	}
}
