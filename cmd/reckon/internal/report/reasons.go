package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/analogy"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/plot/chart"
)

// How many reasons and precedents an estimate shows.
const (
	mostReasons    = 3
	mostPrecedents = 3
)

// explanations hold, for each listed row, why its estimate is what it is, and which past rows are most like it.
type explanations struct {
	reasons, precedents []string
	// baseline is the estimate that the reasons start from.
	baseline float64
}

func (r regression) explain(s *items) (*explanations, error) {
	x := &explanations{reasons: make([]string, len(s.rows)), precedents: make([]string, len(s.rows))}
	explainer, past := r.m.Explainer(), r.newPrecedents()
	x.baseline = explainer.Explain(s.rows[0].inputs).Baseline
	return x, parallel.For(r.ctx, len(s.rows), func(i int) error {
		it := s.rows[i]
		x.reasons[i] = r.wordReasons(it, explainer.Explain(it.inputs))
		if past != nil {
			x.precedents[i] = r.wordPrecedents(it, past)
		}
		return nil
	})
}

func (r regression) wordReasons(it item, reasons regress.Reasons) string {
	size := func(j int) float64 { return math.Abs(reasons.Contributions[j]) }
	order := frame.Sequence(len(it.inputs))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size(b), size(a)) })
	var words []string
	for _, j := range order[:min(len(order), mostReasons)] {
		if size(j) <= max(size(order[0])/10, math.Abs(r.m.Predict(it.inputs))/200) {
			break
		}
		field, value := r.labelled.Fields[j], chart.Number(it.inputs[j])
		if field.Categorical {
			value = field.Levels[int(it.inputs[j])]
		}
		change := chart.Number(size(j))
		if r.m.Classes != nil {
			change = chart.Number(math.Round(1000*size(j))/10) + " points"
		}
		sign := "+"
		if reasons.Contributions[j] < 0 {
			sign = "−"
		}
		words = append(words, field.Name+" = "+value+" ("+sign+change+")")
	}
	if words == nil {
		return "nothing sets it apart from a typical row"
	}
	return strings.Join(words, "; ")
}

// precedents are the training rows, ready to be searched.
type precedents struct {
	*items
	search *analogy.Index
}

// newPrecedents returns nil if the training rows cannot be read, which the report says elsewhere.
func (r regression) newPrecedents() *precedents {
	if r.rows == nil || len(r.m.Fields) == 0 {
		return nil
	}
	past, err := r.readPast()
	if err != nil || len(past.rows) == 0 {
		return nil
	}
	x := past.frame(r.m.Fields)
	return &precedents{past, analogy.NewIndex(x, r.m.InfluenceOver(x))}
}

func (r regression) wordPrecedents(it item, past *precedents) string {
	var words []string
	for _, at := range past.search.Nearest(it.inputs, mostPrecedents+1) {
		other := past.rows[at]
		isItself := other.id == it.id && r.m.Predict(other.inputs) == r.m.Predict(it.inputs)
		if isItself || len(words) == mostPrecedents {
			continue
		}
		actual := other.values[past.index(r.m.Target)]
		outcome := actual.String()
		if actual.IsNumber() && r.m.Classes == nil {
			outcome = r.amount(actual.Float())
		}
		name := other.title()
		if other.id.IsNumber() && name == document.Label.Text(other.id) {
			name = "row " + name
		} else if !other.id.IsNumber() && name != document.Label.Text(other.id) {
			name = document.Label.Text(other.id) + " " + name
		}
		words = append(words, name+" ("+outcome+")")
	}
	return strings.Join(words, "; ")
}
