package kmeans

import (
	"errors"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/formula"
	"github.com/reckon/reckon/algorithms/frame"
)

// Model assigns rows to clusters. A decoded one is usable after Validate.
type Model struct {
	Summary
	// Axes has one entry for each field.
	Axes []Axis `json:"axes"`
	// Centres holds each cluster's scaled coordinates: the numbers first, then each
	// category's indicators followed by a 0.
	Centres [][]float64 `json:"centres"`
	// Converged is false if the fit ended at its limit of steps.
	Converged bool `json:"converged"`

	space  *space
	packed *centres
}

func (m *Model) prepare() {
	m.space = newSpace(m.Fields, m.Axes)
	m.packed = m.space.pack(m.Centres)
}

// Validate checks a decoded model and readies it for use.
func (m *Model) Validate() error {
	if err := m.Summary.Validate(); err != nil {
		return err
	}
	fits := func(a Axis, field frame.Field) bool { return a.Scale > 0 && len(a.Mean) == max(1, len(field.Levels)) }
	if !slices.EqualFunc(m.Axes, m.Fields, fits) {
		return errors.New("its scales do not match its columns")
	}
	width := newSpace(m.Fields, m.Axes).width
	if len(m.Centres) != len(m.Clusters) || slices.ContainsFunc(m.Centres, func(c []float64) bool { return len(c) != width }) {
		return errors.New("its centres do not match its clusters")
	}
	m.prepare()
	return nil
}

// Inputs are the columns that the model needs.
func (m *Model) Inputs() []frame.Field { return m.Fields }

// Predict returns the number, from 1, of the centre nearest to a row.
func (m *Model) Predict(row []float64) float64 {
	var numberRoom [32]float64
	var codeRoom [16]int32
	var distanceRoom [16]float64
	values, codes, room := numberRoom[:0], codeRoom[:0], distanceRoom[:]
	if len(m.Centres) > len(room) {
		room = m.packed.room()
	}
	for _, j := range m.space.numbers {
		x := (row[j] - m.Axes[j].Mean[0]) * m.Axes[j].Scale
		if math.IsNaN(x) {
			x = 0
		}
		values = append(values, x)
	}
	for _, j := range m.space.categories {
		codes = append(codes, int32(m.space.offsets[j]+m.Axes[j].level(row[j])))
	}
	nearest, _, _ := nearestTwo(m.packed.measure(values, codes, room))
	return float64(nearest + 1)
}

// Formula is Predict as an expression. It does the same arithmetic in the same
// order, so that a row midway between two centres goes the same way.
func (m *Model) Formula() formula.Expr {
	distances := make([]formula.Expr, len(m.Centres))
	for k, centre := range m.Centres {
		var terms []formula.Expr
		for at, j := range m.space.numbers {
			mean := m.Axes[j].Mean[0]
			centred := formula.Sum(formula.Fill(formula.Column(m.Fields[j].Name), mean), formula.Number(-mean))
			gap := formula.Sum(formula.Product(centred, formula.Number(m.Axes[j].Scale)), formula.Number(-centre[at]))
			terms = append(terms, formula.Product(gap, gap))
		}
		for _, j := range m.space.categories {
			terms = append(terms, m.categoryTerm(k, j))
		}
		distances[k] = formula.Sum(terms...)
	}
	return formula.ArgMin(distances...)
}

// categoryTerm is what field j adds to the squared distance from centre k.
func (m *Model) categoryTerm(k, j int) formula.Expr {
	field := m.Fields[j]
	cost := func(level int) float64 { return m.packed.packed[k/lanes][m.space.offsets[j]+level][k%lanes] }
	var arms []formula.Expr
	armOf := map[float64]int{} // levels that cost the same share an arm
	for level, label := range field.Levels {
		if at, seen := armOf[cost(level)]; seen {
			arms[at].Labels = append(arms[at].Labels, label)
			continue
		}
		armOf[cost(level)] = len(arms)
		arms = append(arms, formula.In(field.Name, label), formula.Number(cost(level)))
	}
	return formula.Case(append(arms, formula.Number(cost(len(field.Levels))))...)
}
