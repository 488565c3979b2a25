package report

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/metrics"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot/chart"
)

// event words what a model of two classes gives the chance of, as in "late is yes".
func (r regression) event() string { return r.labelled.Target + " is " + r.m.Classes.Event }

// assessChances gives the verdict on held-out probabilities.
func (r regression) assessChances(how string, o *outcomes) {
	// Below this, a ranking is little better than a coin's.
	const weakRanking = 0.65
	auc, rate := metrics.AUC(o.Actual, o.Prediction), stat.Mean(o.Actual, nil)
	loss, baseLoss := metrics.LogLoss(o.Actual, o.Prediction), stat.Entropy([]float64{rate, 1 - rate})
	events := int(floats.Sum(o.Actual))
	r.tested("%s, it expected %s where %s, and there were %d.", how, chart.Number(floats.Sum(o.Prediction)), r.event(), events)
	if !math.IsNaN(auc) {
		r.tested("given one row where %s and one where it is not, it gave the first the higher chance %s of the time. A coin would score 50%%.",
			r.event(), chart.Share(auc))
		r.pastFigure(chart.Share(auc), "of past pairs put in the right order; a coin gets 50%")
	}
	switch {
	case min(events, len(o.Actual)-events) < fewTests/2:
		r.judge(document.Doubtful, "Take care: there is too little history to say how good this model is.")
	case compare(loss, baseLoss) >= 0:
		r.judge(document.Doubtful, "Of little help: it does no better than giving every row the same chance.")
	case auc < weakRanking:
		r.judge(document.Doubtful, "Rough: it tells the rows apart only a little.")
	default:
		r.judge(document.Sound, "Fit for picking out the likeliest rows.")
	}
	t := calibration(o)
	t.Key = fmt.Sprintf("Where the chances are honest, Said and Happened agree. The log loss, for which less is better, was %.3f, "+
		"against %.3f for giving every row a chance of %s.", loss, baseLoss, chart.Share(rate))
	r.accuracy.Tables = []*document.Table{t}
}

// calibration compares the chances given with what happened, in bands.
func calibration(o *outcomes) *document.Table {
	t := document.NewTable("Validation", document.Words.Named("Chance given"), document.Amount.Named("Rows"),
		document.Share.Named("Said"), document.Share.Named("Happened"))
	t.Chart = document.Bars("Chance given", "Said", "Happened")
	low := 0.0
	for _, high := range []float64{0.1, 0.25, 0.5, 0.75, 0.9, 1} {
		var said, happened []float64
		for i, p := range o.Prediction {
			if p > low && p <= high {
				said, happened = append(said, p), append(happened, o.Actual[i])
			}
		}
		if said != nil {
			band := chart.Share(low) + " to " + chart.Share(high)
			t.Add(host.Text(band), host.Integer(len(said)), host.Real(stat.Mean(said, nil)), host.Real(stat.Mean(happened, nil)))
		}
		low = high
	}
	return t
}

func (r regression) estimateChances(s *items, all []predicted) error {
	l := r.newListing(s, document.Share.Named("Chance"), document.Label.Named("Actual"),
		document.Detail.Named("Main reasons"), document.Detail.Named("Similar past work"))
	if l == nil {
		return nil
	}
	why, err := r.explain(s)
	if err != nil {
		return err
	}
	classes := map[float64]string{0: r.m.Classes.Other, 1: r.m.Classes.Event}
	for i := range s.rows {
		l.add(host.Real(all[i].prediction), host.Text(classes[all[i].actual]), host.Text(why.reasons[i]), host.Text(why.precedents[i]))
		r.remarkOnGaps(l, r.m.Fields)
	}
	expected, likeliest := 0.0, 0
	for i, row := range all {
		expected += row.prediction
		if i < len(s.rows) && row.prediction > all[likeliest].prediction {
			likeliest = i
		}
	}
	count := chart.Number(math.Round(10*expected) / 10)
	r.figure(count+" of "+chart.Number(float64(s.count)), "rows to expect where "+r.event())
	r.answer("Of %s, expect about %s where %s. The likeliest listed is %s, at %s.",
		r.scope(s), count, r.event(), s.rows[likeliest].title(), chart.Share(all[likeliest].prediction))
	l.total("Average", host.Real(expected/float64(s.count)))
	l.Key = fmt.Sprintf("Chance is the probability that %s. The reasons say by how many percentage points each input moves it from %s, "+
		"the chance when nothing is known.", r.event(), chart.Share(why.baseline))
	r.show(l)
	_, err = r.check()
	return err
}
