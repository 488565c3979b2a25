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
	"github.com/reckon/reckon/algorithms/words"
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
		x.reasons[i] = r.wordReasons(s, it, explainer.Explain(it.inputs))
		if past != nil {
			x.precedents[i] = r.wordPrecedents(s, it, past)
		}
		return nil
	})
}

func (r regression) wordReasons(s *items, it item, reasons regress.Reasons) string {
	size := func(j int) float64 { return math.Abs(reasons.Contributions[j]) }
	order := frame.Sequence(len(it.inputs))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size(b), size(a)) })
	var parts []string
	for _, j := range order[:min(len(order), mostReasons)] {
		if size(j) <= max(size(order[0])/10, math.Abs(r.m.Predict(it.inputs))/200) {
			break
		}
		change := chart.Number(size(j))
		if r.m.Classes != nil {
			change = chart.Number(math.Round(1000*size(j))/10) + " points"
		}
		sign := "+"
		if reasons.Contributions[j] < 0 {
			sign = "−"
		}
		parts = append(parts, r.wordInput(s, it, j)+" ("+sign+change+")")
	}
	if parts == nil {
		return "nothing sets it apart from a typical row"
	}
	return strings.Join(parts, "; ")
}

// wordInput says what a row has in input j, which is not missing.
func (r regression) wordInput(s *items, it item, j int) string {
	field, x := r.labelled.Fields[j], it.inputs[j]
	switch {
	case field.Categorical:
		return field.Name + " = " + field.Levels[int(x)]
	case field.Tag != "" && x == 1:
		return field.List + " has " + field.Tag
	case field.Tag != "":
		return field.List + " lacks " + field.Tag
	case field.Words == nil:
		return field.Name + " = " + chart.Number(x)
	}
	telling := field.Words.TellingIn(it.values[s.places[j]].String(), 1)
	if len(telling) == 0 {
		return "the wording of " + field.Name
	}
	return "the wording of " + field.Name + ", such as “" + telling[0].Word + "”"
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

// prose joins the texts that the model reads in a row.
func (r regression) prose(s *items, it item) (text string) {
	for j, field := range r.m.Fields {
		if field.Words != nil {
			text += " " + it.values[s.places[j]].String()
		}
	}
	return text
}

// nearest returns the positions of the past rows most like one. Texts of the same score
// may be about anything, so of the rows that are near, those that read alike come first.
func (r regression) nearest(s *items, it item, past *precedents) []int {
	const shortList = 40
	query := r.prose(s, it)
	if query == "" {
		return past.search.Nearest(it.inputs, mostPrecedents+1)
	}
	near := past.search.Nearest(it.inputs, shortList)
	texts := make([]string, len(near))
	for k, at := range near {
		texts[k] = r.prose(past.items, past.rows[at])
	}
	likeness, order := words.Alike(texts, query), frame.Sequence(len(near))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(likeness[b], likeness[a]) })
	return frame.Take(near, order)
}

func (r regression) wordPrecedents(s *items, it item, past *precedents) string {
	var parts []string
	for _, at := range r.nearest(s, it, past) {
		other := past.rows[at]
		isItself := other.id == it.id && r.m.Predict(other.inputs) == r.m.Predict(it.inputs)
		if isItself || len(parts) == mostPrecedents {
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
		parts = append(parts, name+" ("+outcome+")")
	}
	return strings.Join(parts, "; ")
}
