package regress

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
)

// A row's scales come from two small forests, fitted to the held-out misses below
// and above the estimate. Each round grows scaleParts trees, which each leave out
// a part of the rows. As in a quantile regression forest (Meinshausen, 2006), a
// leaf holds the miss that a tenth of its rows exceed.
const (
	scaleRows     = 300
	scaleRounds   = 6
	scaleParts    = 3
	scaleLeaf     = 25
	scaleLeaves   = 250
	scaleQuantile = 0.9
	leastScale    = 0.15
	// The trees cost time for every row, so they must add this much correlation to the bands.
	scaleWorth = 0.14
	// A category with more levels would make the trees large, and has few rows in each.
	scaleLevels = 200
)

// Grower grows one tree with constant leaves of at least minLeaf rows, as forest.Grow does.
type Grower func(task *Task, minLeaf int, random *rand.Rand) Tree

// scales say how wide a row's misses are beside its pool's, below and above its estimate.
type scales struct{ below, above float64 }

var unscaled = scales{1, 1}

func (s scales) of(residual float64) float64 {
	if residual < 0 {
		return s.below
	}
	return s.above
}

// scaler gives the scales of any row.
type scaler struct {
	once         sync.Once
	trees        struct{ below, above []Tree }
	below, above scorer // laid out on first use
}

func newScaler(below, above []Tree) *scaler {
	s := &scaler{}
	s.trees.below, s.trees.above = below, above
	return s
}

func (s *scaler) of(row []float64) scales {
	s.once.Do(func() { s.below, s.above = newScorer(s.trees.below), newScorer(s.trees.above) })
	return scales{scaleOf(s.below, row), scaleOf(s.above, row)}
}

func scaleOf(trees scorer, row []float64) float64 {
	if len(trees) == 0 {
		return 1
	}
	return max(trees.sum(row), leastScale)
}

// side is the forest of one side of the estimate.
type side struct {
	*fitter
	task *Task
	// misses are positive on this side, and 1 at their scaleQuantile.
	misses []float64
	bands  [][]miss // which part the rows, in order
	trees  []Tree
	// sums add up what the trees that left out each row say of it.
	sums []float64
}

// newSide takes the rows of some bands. sign is -1 for the side below, and 1 for that above.
func (f *fitter) newSide(rows *Task, bands [][]miss, sign float64) *side {
	residuals := residualsOf(slices.Concat(bands...))
	s := &side{fitter: f, task: new(*rows), bands: bands, misses: residuals, sums: make([]float64, len(residuals))}
	floats.Scale(sign, s.misses)
	unit := max(upperQuantile(slices.Clone(s.misses)), meanSize(s.misses)/2, 1e-300)
	floats.Scale(1/unit, s.misses)
	s.task.Y = make([]float64, len(residuals))
	for i, m := range s.misses {
		// A split should follow how often misses are large, and not how large a few are.
		s.task.Y[i] = min(max(m, 0), 1)
	}
	return s
}

// upperQuantile rearranges the values.
func upperQuantile(values []float64) float64 {
	return frame.Nth(values, int(scaleQuantile*float64(len(values)-1)+0.5))
}

func (s *side) grow(learn []int, random *rand.Rand) Tree {
	tree := s.Grow(s.task.Take(learn), max(scaleLeaf, len(s.misses)/scaleLeaves), random)
	row, inLeaf := make([]float64, len(s.task.Terms)), map[*Node][]float64{}
	for _, i := range learn {
		leaf := tree.Leaf(s.task.X.Row(i, row))
		inLeaf[leaf] = append(inLeaf[leaf], s.misses[i])
	}
	for leaf, misses := range inLeaf {
		leaf.Intercept = max(upperQuantile(misses), 0)
	}
	return tree
}

func (s *side) growRound(ctx context.Context, round int) error {
	n := len(s.misses)
	order, trees := frame.Shuffled(n, s.Seed+uint64(round)), make([]Tree, scaleParts)
	err := parallel.For(ctx, scaleParts, func(part int) error {
		start, end := part*n/scaleParts, (part+1)*n/scaleParts
		trees[part] = s.grow(slices.Concat(order[:start], order[end:]), rand.New(rand.NewPCG(s.Seed, uint64(round*scaleParts+part))))
		row := make([]float64, len(s.task.Terms))
		for _, i := range order[start:end] {
			s.sums[i] += trees[part].Leaf(s.task.X.Row(i, row)).Intercept
		}
		return nil
	})
	s.trees = append(s.trees, trees...)
	return err
}

// withinBands returns each row's value less the mean of its band.
func (s *side) withinBands(values []float64) []float64 {
	centred, start := slices.Clone(values), 0
	for _, band := range s.bands {
		own := centred[start : start+len(band)]
		floats.AddConst(-stat.Mean(own, nil), own)
		start += len(band)
	}
	return centred
}

// learn returns the side's trees, and turns sums into each row's scale. There are
// no trees unless they foresee the misses of the rows that they left out.
func (s *side) learn(ctx context.Context, inputs []int) ([]Tree, error) {
	for round := range scaleRounds {
		if err := s.growRound(ctx, round); err != nil {
			return nil, err
		}
		// What is asked for rises, so that a hopeless search ends early.
		asked := max(4/math.Sqrt(float64(len(s.sums))), scaleWorth) * float64(min(4+round, 6)) / 6
		if correlation := stat.Correlation(s.withinBands(s.sums), s.withinBands(s.task.Y), nil); !(correlation >= asked) {
			s.sums = slices.Repeat([]float64{1}, len(s.sums))
			return nil, nil
		}
	}
	// Trust the trees as far as the rows that they left out bear them out.
	_, slope := stat.LinearRegression(s.sums, s.task.Y, nil, false)
	mean := stat.Mean(s.sums, nil)
	// A row is left out of a third of the trees, whose sum is noisier than that of all.
	const steadier = 1.5
	trust := min(steadier*slope*mean/stat.Mean(s.task.Y, nil), 1)
	scale := func(miss float64) float64 { return 1 + trust*(miss*scaleRounds/mean-1) }
	for i, sum := range s.sums {
		s.sums[i] = max(scale(sum/scaleRounds), leastScale)
	}
	for _, tree := range s.trees {
		for i := range tree {
			if node := &tree[i]; node.Right == 0 {
				node.Intercept = math.Round(1e4*scale(node.Intercept)/float64(len(s.trees))) / 1e4
			} else {
				node.Input = inputs[node.Input]
			}
		}
	}
	return s.trees, nil
}

// learnScales sets e.Below and e.Above where the inputs tell wide misses from narrow
// ones, and turns the bands' residuals into those of scale 1.
func (f *fitter) learnScales(ctx context.Context, e *Errors, x frame.Frame, inputs []int, bands [][]miss) (err error) {
	var rows []int
	for _, m := range slices.Concat(bands...) {
		rows = append(rows, m.row)
	}
	inputs = slices.DeleteFunc(slices.Clone(inputs), func(j int) bool { return len(x.Columns[j].Levels) > scaleLevels })
	if f.Grow == nil || len(rows) < scaleRows || len(inputs) == 0 {
		return nil
	}
	task := NewTask(x.Select(inputs).Take(rows), make([]float64, len(rows)), Logs{All: true})
	below, above := f.newSide(task, bands, -1), f.newSide(task, bands, 1)
	if e.Below, err = below.learn(ctx, inputs); err != nil {
		return err
	}
	if e.Above, err = above.learn(ctx, inputs); err != nil {
		return err
	}
	at := 0
	for _, band := range bands {
		edge := tailEdge(residualsOf(band))
		for k := range band {
			band[k].residual = e.tidy(scales{below.sums[at], above.sums[at]}.unstretch(band[k].residual, edge))
			at++
		}
	}
	return nil
}

// stretch scales a residual up to an edge, and carries what lies beyond along
// unchanged. Scaling a rare, huge logarithm would make every mean absurd.
func (s scales) stretch(residual, edge float64) float64 {
	return residual + (s.of(residual)-1)*min(max(residual, -edge), edge)
}

// unstretch is the inverse of stretch.
func (s scales) unstretch(residual, edge float64) float64 {
	return scales{1 / s.below, 1 / s.above}.stretch(residual, s.of(residual)*edge)
}
