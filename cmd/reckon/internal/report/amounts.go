package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/metrics"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot"
	"github.com/reckon/reckon/internal/plot/chart"
)

func (r regression) estimate() error {
	s, all, err := r.readNew()
	if err != nil {
		return err
	}
	if r.m.Classes != nil {
		return r.estimateChances(s, all)
	}
	amount := func(heading string) document.Column { return document.Amount.Named(r.withUnit(heading)) }
	mean := amount("Expected")
	mean.SheetOnly = true
	l := r.newListing(s, amount("Estimate"), document.Amount.Named("Low"), document.Amount.Named("High"), mean, document.Amount.Named("Actual"),
		document.Detail.Named("Main reasons"), document.Detail.Named("Similar past work"))
	if l == nil {
		return nil
	}
	why, err := r.explain(s)
	if err != nil {
		return err
	}
	var names []string
	var spans []chart.Span
	var finished outcomes
	for i, it := range s.rows {
		e := r.m.Estimate(it.inputs)
		l.add(host.Real(e.Value), host.Real(e.Low), host.Real(e.High), host.Real(e.Outcomes.Mean()), host.Real(all[i].actual),
			host.Text(why.reasons[i]), host.Text(why.precedents[i]))
		r.remarkOnRow(l, it, e)
		names, spans = append(names, it.title()), append(spans, chart.Span{Low: e.Low, Value: e.Value, High: e.High})
		if !frame.Missing(all[i].actual) {
			finished.add([]host.Value{host.Real(all[i].actual), host.Real(e.Value), host.Real(e.Low), host.Real(e.High), it.id})
		}
	}
	r.estimates.Pictures = []plot.Picture{plot.Estimates(r.labelled.Target, names, spans)}
	l.Key = fmt.Sprintf("Each estimate is a typical outcome, and Low to High should hold the actual value %s of the time. "+
		"The reasons say how far each input moves it from %s, the estimate when nothing is known. "+
		"Similar past work is the nearest in the inputs that matter most, with its actual value.", chart.Share(r.m.Level), r.amount(why.baseline))
	contradicted, err := r.check()
	if err != nil {
		return err
	}
	if err := r.addUp(l, all); err != nil {
		return err
	}
	if contradicted && finished.Actual != nil {
		r.reportFinished(&finished)
	}
	r.show(l)
	return nil
}

// remarkOnRow notes what makes the last row's estimate less sure.
func (r regression) remarkOnRow(l *listing, it item, e regress.Estimate) {
	r.remarkOnGaps(l, r.m.Fields)
	for j, x := range it.inputs {
		if r.m.Outside(j, x) && r.m.Fields[j].Words == nil {
			low, high := frame.Span(r.m.Spans[j])
			l.remark(fmt.Sprintf("%s is outside the history's range, %s to %s", r.labelled.Fields[j].Name, chart.Number(low), chart.Number(high)))
		}
	}
	if e.Floored {
		l.remark("the equation gave a value beyond what the history supports, so the estimate is held at that limit")
	}
	if e.Pooled {
		l.remark("its group has no model of its own, so the one for all rows was used")
	}
	if doubt := r.m.RangeDoubt(r.m.Level); doubt != "" {
		l.remark(doubt)
	}
}

// totalName is "total effort", or just "total" where the unit says the same.
func (r regression) totalName() string {
	if target := r.label(r.m.Target); !strings.EqualFold(target, r.Unit) {
		return "total " + target
	}
	return "total"
}

// addUp gives the answer for all the rows together.
func (r regression) addUp(l *listing, all []predicted) error {
	var added, actual float64
	for _, row := range all {
		added += row.prediction
		actual += row.actual // NaN unless every row has one
	}
	totals, err := host.Query(r.conn, r.sql("SELECT expected, p10, p80, p90 FROM predict_total(%s, %s)", r.saved, host.QuoteText(r.Source)))
	if err != nil {
		return err
	}
	expected, p10, p80, p90 := totals[0][0], totals[0][1], totals[0][2], totals[0][3]
	l.total("Sum of the estimates", host.Real(added), host.Null, host.Null, expected, host.Real(actual))
	if expected.IsNull() {
		r.figure(r.amount(added), "the sum of the estimates")
		r.answer("For %s, the estimates of %s add up to %s. There is too little history for a range.", r.scope(l.items), r.label(r.m.Target), r.amount(added))
		return nil
	}
	l.total("Total to expect", expected, p10, p90)
	total, span := r.totalName(), chart.Number(p10.Float())+" to "+r.amount(p90.Float())
	if r.discredited {
		r.answer("Taken at face value, the model gives %s a %s of %s, in a range from %s.",
			r.scope(l.items), total, r.amount(expected.Float()), span)
	} else {
		r.figure(r.amount(expected.Float()), total+" to expect")
		r.figure(span, "where the total should fall, 8 times in 10")
		r.answer("For %s, expect a %s of %s. Eight times in ten it should lie between %s and %s. "+
			"A budget of %s should be enough four times in five.", r.scope(l.items), total,
			r.amount(expected.Float()), chart.Number(p10.Float()), r.amount(p90.Float()), r.amount(p80.Float()))
	}
	if !math.IsNaN(actual) {
		r.answer("These rows already have actual values, which add up to %s.", r.amount(actual))
	}
	switch {
	case chart.Number(added) == chart.Number(expected.Float()):
	case expected.Float() > added:
		r.estimates.Say("The estimates add up to %s, which is less than the total to expect: each is a typical outcome, "+
			"and overruns tend to outweigh savings.", r.amount(added))
	default:
		r.estimates.Say("The estimates add up to %s, which is more than the total to expect: on held-out rows, "+
			"the model's estimates ran high on average.", r.amount(added))
	}
	return nil
}

// reportFinished says how the model did on the new rows that have an actual value.
func (r regression) reportFinished(finished *outcomes) {
	r.because("On the %s with an actual value, it typically missed by %s.",
		chart.Count(len(finished.Actual), "new row"), chart.Share(finished.measure(metrics.MdMRE)))
	r.because("Its ranges, meant to hold %s of actual values, held %s of those.", chart.Share(r.m.Level), chart.Share(finished.coverage()))
}
