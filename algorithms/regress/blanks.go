package regress

import (
	"context"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/parallel"
)

const (
	// Blanking makes about blankTrials predictions, for between blankRows and six times as many rows.
	blankTrials = 4000
	blankRows   = 100
	// An input gets a pool of its own when its loss adds this share to the squared residuals.
	tellingLoss = 0.75
	// An input that adds a smaller share than this is not listed.
	slightLoss = 0.005
)

// Blank is what it costs not to know one input. A filled-in mean hides that doubt,
// so it is measured on held-out rows that lack the input, or with it blanked.
type Blank struct {
	Input int `json:"input"`
	// Added is how much the mean squared residual grows.
	Added float64 `json:"added"`
	// Harm adds up over the inputs that a row lacks. Above 1, the row gets the Fallback.
	Harm float64 `json:"harm,omitempty"`
	// Pool, for an input that matters much, is the residuals without it.
	Pool *Pool `json:"pool,omitempty"`
	// Unseen lists, in order, the levels that no training row had. They are as good as missing.
	Unseen []int `json:"unseen,omitempty"`
}

func (b *Blank) lacks(row []float64) bool {
	x := row[b.Input]
	if frame.Missing(x) {
		return true
	}
	_, unseen := slices.BinarySearch(b.Unseen, int(x))
	return unseen
}

func unseenLevels(column frame.Column) []int {
	if !column.Categorical {
		return nil
	}
	seen := make([]bool, len(column.Levels))
	for _, level := range column.Values {
		if !frame.Missing(level) {
			seen[int(level)] = true
		}
	}
	return slices.DeleteFunc(frame.Sequence(len(seen)), func(level int) bool { return seen[level] })
}

// unknowns returns the pool of the costliest input that a row lacks, if it has
// one, and what the others that it lacks add to the mean squared residual.
func (e *Errors) unknowns(row []float64) (pool *Pool, added float64) {
	var lacking, all, pooled float64
	for _, blank := range e.Blanks {
		all += blank.Added
		if !blank.lacks(row) {
			continue
		}
		lacking += blank.Added
		if blank.Pool != nil && blank.Added >= pooled {
			pool, pooled = blank.Pool, blank.Added
		}
	}
	others := lacking - pooled
	if others <= 0 {
		return pool, 0
	}
	// Inputs that stand in for each other cost more together than apart. Whatever
	// the sum misses of Blind is spread so that it is met when all are missing.
	together := (e.Blind - all) * others / (all - pooled) * lacking / all
	return pool, max(others+together, 0)
}

// blanker measures the cost of an estimator's inputs.
type blanker struct {
	*Estimator
	x frame.Frame
	// sample is the misses that are tried, and estimates the estimator's for their rows.
	sample    []miss
	estimates []float64
}

// blanked makes some inputs of a row missing, and returns the row.
func blanked(row []float64, inputs []int) []float64 {
	for _, j := range inputs {
		row[j] = math.NaN()
	}
	return row
}

// without returns the sample's misses had some inputs been missing.
func (b *blanker) without(inputs ...int) []miss {
	misses, row := slices.Clone(b.sample), make([]float64, len(b.x.Columns))
	for k, m := range misses {
		moved := b.Errors.residual(b.Predict(blanked(b.x.Row(m.row, row), inputs)), b.Errors.base(b.estimates[k]))
		misses[k].residual = b.Errors.tidy(m.residual + moved)
	}
	return misses
}

// added is how much larger the squared residuals of some misses are than the sample's.
func (b *blanker) added(misses []miss) float64 {
	return meanSquare(residualsOf(misses)) - meanSquare(residualsOf(b.sample))
}

// measure returns one input's cost. Blanks often mean something, such as work too
// small to estimate, so the history's own speak for themselves where they are many or differ.
func (b *blanker) measure(j int, misses []miss) Blank {
	var lacking []miss
	for _, m := range misses {
		if frame.Missing(b.x.Columns[j].Values[m.row]) {
			lacking = append(lacking, m)
		}
	}
	evidence := b.without(j)
	own, blanked := moments.Of(residualsOf(lacking)), moments.Of(residualsOf(evidence))
	differs := own.N >= 15 && math.Abs(own.Mean-blanked.Mean) > 3*blanked.StdDev()/math.Sqrt(float64(own.N))
	usual := meanSquare(residualsOf(b.sample))
	blank := Blank{Input: j, Added: b.added(evidence), Unseen: unseenLevels(b.x.Columns[j])}
	telling := blank.Added > tellingLoss*usual
	if differs || telling && own.N >= blankRows {
		evidence, telling = lacking, true
		blank.Added = max(b.added(lacking), slightLoss*usual)
	} else if !telling {
		// The usual residuals already hold the loss of the rows that lack the input.
		blank.Added *= 1 - float64(own.N)/float64(len(misses))
	}
	if telling {
		blank.Pool = new(newPool(evidence))
	} else if blank.Added < slightLoss*usual {
		blank.Added = 0
	}
	return blank
}

// measureBlanks sets the estimator's Blanks, Blind and Fallback, for the given inputs.
func (e *Estimator) measureBlanks(ctx context.Context, data Data, inputs []int, misses []miss, zero float64) error {
	x := data.X
	// A tag is there or not, and never unknown.
	inputs = slices.DeleteFunc(slices.Clone(inputs), func(j int) bool { return x.Columns[j].Tag != "" })
	size := min(max(blankTrials/max(len(inputs), 1), blankRows), 6*blankRows)
	b := &blanker{Estimator: e, x: x, sample: spaced(misses, size)}
	row := make([]float64, len(x.Columns))
	for _, m := range b.sample {
		b.estimates = append(b.estimates, e.Predict(x.Row(m.row, row)))
	}
	blanks := make([]Blank, len(inputs))
	err := parallel.For(ctx, len(inputs), func(k int) error {
		blanks[k] = b.measure(inputs[k], misses)
		return nil
	})
	e.Errors.Blanks = slices.DeleteFunc(blanks, func(blank Blank) bool { return blank.Added <= 0 })
	e.Errors.Blind = max(b.added(b.without(inputs...)), 0)
	if err == nil && e.Ceiling != nil && e.Ensemble == nil {
		e.Errors.learnFallback(b, data.Y, zero)
	}
	return err
}

// complete returns the misses of the rows that no blank's pool stands for, or all
// of them where those are too few.
func (e *Errors) complete(x frame.Frame, misses []miss) []miss {
	complete := slices.DeleteFunc(slices.Clone(misses), func(m miss) bool {
		return slices.ContainsFunc(e.Blanks, func(b Blank) bool { return b.Pool != nil && frame.Missing(x.Columns[b.Input].Values[m.row]) })
	})
	if len(complete) < min(len(misses), 3*conformalRows) {
		return misses
	}
	return complete
}
