package drift

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
)

// The least gaps that matter.
const (
	// leastShare is of rows that are newly empty, unseen or outside.
	leastShare = 0.1
	// leastRankShift is about half a standard deviation.
	leastRankShift = 0.15
	// leastLabelShift is in one label's share of the rows.
	leastLabelShift = 0.3
)

// keptRows is the size of the sample that shifts are measured on.
const keptRows = 2000

// Inputs gathers new rows, to compare with the training rows.
type Inputs struct {
	inputs []input
	rows   int
	sample [][]float64
	random *rand.Rand
}

// input counts one field's new values. missing includes unseen.
type input struct {
	frame.Field
	Profile
	missing, unseen, outside, zeros int
	// unlearnt counts labels that only rows with no outcome had.
	unlearnt int
}

// NewInputs takes a valid profile for each field.
func NewInputs(fields []frame.Field, profiles []Profile) *Inputs {
	in := &Inputs{random: rand.New(rand.NewPCG(1, 1))}
	for j, field := range fields {
		in.inputs = append(in.inputs, input{Field: field, Profile: profiles[j]})
	}
	return in
}

// Rows returns how many rows were added.
func (in *Inputs) Rows() int { return in.rows }

// Add takes a row, with NaN for a missing value or an unseen label.
func (in *Inputs) Add(row []float64) {
	for j, x := range row {
		switch f := &in.inputs[j]; {
		case frame.Missing(x):
			f.missing++
		case f.Categorical && len(f.Counts) > 0 && f.Counts[int(x)] == 0:
			f.unlearnt++
		case !f.Categorical && (x < f.Min || x > f.Max):
			f.outside++
		}
		if x == 0 {
			in.inputs[j].zeros++
		}
	}
	in.rows++
	if len(in.sample) < keptRows {
		in.sample = append(in.sample, slices.Clone(row))
	} else if at := in.random.IntN(in.rows); at < keptRows {
		copy(in.sample[at], row)
	}
}

// AddUnseen says that the last row's NaN in a field was a label that the model does not know.
func (in *Inputs) AddUnseen(field int) { in.inputs[field].unseen++ }

// Checks returns each field's checks. There must be a row.
func (in *Inputs) Checks() [][]Check {
	const testsOfAField = 6
	risk := inputsRisk / float64(testsOfAField*len(in.inputs))
	checks := make([][]Check, len(in.inputs))
	for j := range in.inputs {
		f := &in.inputs[j]
		var values []float64
		for _, row := range in.sample {
			if !frame.Missing(row[j]) {
				values = append(values, row[j])
			}
		}
		checks[j] = []Check{f.checkMissing(in.rows, risk)}
		switch {
		case f.Categorical:
			checks[j] = append(checks[j], f.checkUnseen(in.rows, risk), f.checkLabels(values, risk))
		case f.Words != nil || f.Tag != "":
			checks[j] = append(checks[j], f.checkNumbers(values, risk))
		default:
			checks[j] = append(checks[j], f.checkZeros(in.rows, risk)...)
			checks[j] = append(checks[j], f.checkOutside(in.rows, risk), f.checkNumbers(values, risk))
		}
	}
	return checks
}

func (f *input) check(measure Measure, value, expected float64) Check {
	return Check{Subject: f.Name, Measure: measure, Value: value, Expected: expected, Verdict: Passed}
}

func (f *input) checkMissing(rows int, risk float64) Check {
	now, then := shareOf(f.missing-f.unseen, rows), shareOf(f.Missing, f.Rows)
	c := f.check(Missing, now.share, then.share)
	filledNow, filledThen := 1-now.share, 1-then.share
	switch {
	case math.Abs(now.exceeds(then)) < critical(risk):
	case filledNow < filledThen/4:
		c.fail("%s is filled in %s of the history but in %s of these rows, so it is probably known only afterwards, "+
			"and the estimates lean on it; fit again without it", f.Name, percent(filledThen), percent(filledNow))
	case filledNow < filledThen*(1-leastShare):
		c.fail("%s is empty in %s of these rows, against %s of the history; fill it in, since the estimates lean on it",
			f.Name, percent(now.share), percent(then.share))
	case filledThen < filledNow/2 && filledNow-filledThen > leastShare:
		c.fail("%s is filled in %s of these rows, but in only %s of the history, so the model knows little about it",
			f.Name, percent(filledNow), percent(filledThen))
	}
	return c
}

// checkZeros looks for an amount that counts down to zero as work is done, as the time
// remaining does, or up from it, as the comments do. A flag of 0 or 1 has no such check.
func (f *input) checkZeros(rows int, risk float64) []Check {
	isFlag := f.Min == 0 && f.Max == 1
	if isFlag || f.Zeros+f.zeros == 0 || len(f.Quantiles) == 0 || f.known() == 0 || f.missing == rows {
		return nil
	}
	now, then := shareOf(f.zeros, rows-f.missing), shareOf(f.Zeros, f.known())
	c := f.check(Zero, now.share, then.share)
	const common = 0.2
	countsDown := then.share > common && now.share < then.share/4
	countsUp := 1-then.share > common && 1-now.share < (1-then.share)/4
	if (countsDown || countsUp) && math.Abs(now.exceeds(then)) > critical(risk) {
		c.fail("%s is 0 in %s of the history but in %s of these rows, so it probably changes as the work is done, "+
			"and the estimates lean on it; fit again without it", f.Name, percent(then.share), percent(now.share))
	}
	return []Check{c}
}

func (f *input) checkUnseen(rows int, risk float64) Check {
	now, then := shareOf(f.unseen+f.unlearnt, rows), f.novelty(f.Field)
	c := f.check(Unseen, now.share, then.share)
	if now.share > then.share+leastShare && now.exceeds(then) > critical(risk) {
		c.fail("in %s of these rows, %s has a value that the history lacks; check its spelling, or fit again on newer rows",
			percent(now.share), f.Name)
	}
	return c
}

func (f *input) checkOutside(rows int, risk float64) Check {
	// A new value is as likely to be the least, or the greatest, as any other was.
	now, then := shareOf(f.outside, rows), shareOf(min(2, f.known()+1), f.known()+1)
	c := f.check(Outside, now.share, then.share)
	if now.share > then.share+leastShare && now.exceeds(then) > critical(risk) {
		c.fail("in %s of these rows, %s lies outside the history's range, %s to %s, so the estimates are guesses; "+
			"check that it means the same before and after the work", percent(now.share), f.Name, brief(f.Min), brief(f.Max))
	}
	return c
}

// unjudged returns the check of a shift that has nothing on one side.
func (f *input) unjudged(values []float64) Check {
	c := Check{Subject: f.Name, Measure: Shift, Value: math.NaN(), Expected: math.NaN(), Verdict: Unjudged}
	c.Note = "the model keeps no record of its values; fit it again to get this check"
	if len(values) == 0 {
		c.Note = "no row has a value that the model knows"
	}
	return c
}

// checkNumbers is Wilcoxon's rank-sum test, with the quantiles for the training values.
func (f *input) checkNumbers(values []float64, risk float64) Check {
	if len(values) == 0 || len(f.Quantiles) == 0 {
		return f.unjudged(values)
	}
	gap := 0.0
	for _, x := range values {
		gap += (f.rank(x) - 0.5) / float64(len(values))
	}
	c := f.check(Shift, frame.Median(values), f.Quantiles[len(f.Quantiles)/2])
	size := math.Abs(gap)
	if size < leastRankShift || score(size, rankVariance, len(values), min(f.known(), sampledRows)) < critical(risk) {
		return c
	}
	way := "lower"
	if gap > 0 {
		way = "higher"
	}
	switch {
	case f.Words != nil:
		c.fail("the wording of %s points to %s outcomes in these rows than in the history", f.Name, way)
	case f.Tag != "":
		c.fail("the share of rows where %s has %s is %s than in the history", f.List, f.Tag, way)
	case brief(c.Value) == brief(c.Expected):
		c.fail("%s runs %s in these rows than in the history", f.Name, way)
	default:
		c.fail("%s runs %s in these rows than in the history: typically %s, against %s", f.Name, way, brief(c.Value), brief(c.Expected))
	}
	return c
}

// checkLabels tests the label whose share has moved most.
func (f *input) checkLabels(values []float64, risk float64) Check {
	if len(values) == 0 || len(f.Counts) == 0 || f.known() == 0 {
		return f.unjudged(values)
	}
	counts := make([]int, len(f.Counts))
	for _, level := range values {
		counts[int(level)]++
	}
	var now, then proportion
	var label string
	for level, n := range counts {
		a, b := shareOf(n, len(values)), shareOf(f.Counts[level], f.known())
		// A label that gained says more than one that lost as much.
		if moved := math.Abs(a.share-b.share) + 1e-9*(a.share-b.share); level == 0 || moved > math.Abs(now.share-then.share) {
			now, then, label = a, b, f.Levels[level]
		}
	}
	c := f.check(Shift, now.share, then.share)
	c.Note = "the share of rows where it is " + label
	if math.Abs(now.share-then.share) > leastLabelShift && math.Abs(now.exceeds(then)) > critical(risk/float64(len(counts))) {
		c.fail("%s is %s in %s of these rows, against %s of the history", f.Name, label, percent(now.share), percent(then.share))
	}
	return c
}

// Influences returns each field's share of how much the new rows' predictions
// would change if that field were as in the training rows. So it counts a field
// that is empty now, and one that hardly varied before. distance says how far
// apart two predictions are.
func (in *Inputs) Influences(predict func(row []float64) float64, distance func(a, b float64) float64) []float64 {
	trials := min(max(4000/max(len(in.inputs), 1), 10), 200)
	shares, total := make([]float64, len(in.inputs)), 0.0
	random := rand.New(rand.NewPCG(2, 2))
	for trial := range trials {
		row := slices.Clone(in.sample[trial*len(in.sample)/trials])
		before := predict(row)
		for j, x := range row {
			row[j] = in.inputs[j].draw(in.inputs[j].Field, random)
			moved := distance(before, predict(row))
			row[j] = x
			shares[j] += moved
			total += moved
		}
	}
	for j := range shares {
		shares[j] /= max(total, math.SmallestNonzeroFloat64)
	}
	return shares
}
