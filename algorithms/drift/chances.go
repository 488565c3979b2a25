package drift

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/metrics"
)

// The least gaps that matter: in the share of rows with the event, and in the log loss as a share of the record's.
const (
	leastRateGap = 0.05
	leastLossGap = 0.15
)

// ChanceRecord is how a model of two classes fared on the rows that its fit held out.
type ChanceRecord struct {
	Target, Event string
	Rows          int
	LogLoss       float64
}

// Checks compares new outcomes, whose Actual is 1 or 0 and whose Estimate is a
// probability, with the record. The bias is the mean probability less the share of
// events, and the error is the log loss.
func (r ChanceRecord) Checks(outcomes []Outcome) []Check {
	bias := Check{Subject: r.Target, Measure: Bias, Value: math.NaN(), Verdict: Passed}
	loss := Check{Subject: r.Target, Measure: Error, Value: math.NaN(), Expected: r.LogLoss, Verdict: Passed}
	n := len(outcomes)
	if r.Rows == 0 {
		return unjudged("the model learnt from too few rows to know its own errors", bias, loss)
	}
	if n == 0 {
		return unjudged("no row has a value of "+r.Target+" yet", bias, loss)
	}
	var said, happened float64
	losses := make([]float64, n)
	for i, o := range outcomes {
		said += o.Estimate / float64(n)
		happened += o.Actual / float64(n)
		losses[i] = metrics.LogLoss([]float64{o.Actual}, []float64{o.Estimate})
	}
	bias.Value = said - happened
	gap := proportion{min(happened, 1), n}.exceeds(proportion{said, r.Rows})
	if math.Abs(bias.Value) > leastRateGap && isBiased(gap) {
		bias.fail("the model expected %s to be %s in %s of these rows, and it was in %s; fit again on newer rows",
			r.Target, r.Event, percent(said), percent(happened))
	}
	var variance float64
	loss.Value, variance = stat.MeanVariance(losses, nil)
	// A few rows with like losses must not pass for a precise measure.
	variance = max(variance, r.LogLoss/2)
	if loss.Value > r.LogLoss*(1+leastLossGap) && score(loss.Value-r.LogLoss, variance, n, r.Rows) > critical(errorRisk) {
		loss.fail("the chances suit these rows less well than when the model was tested: a log loss of %s, against %s",
			brief(loss.Value), brief(r.LogLoss))
	}
	return []Check{bias, loss}
}
