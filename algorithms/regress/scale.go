package regress

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
)

// A row's scale comes from a small forest fitted to the sizes of the held-out
// misses. Each round grows scaleParts trees, which each leave out a part of the rows.
const (
	scaleRows   = 300
	scaleRounds = 6
	scaleParts  = 3
	scaleLeaf   = 15
	scaleLeaves = 300
	leastScale  = 0.25
	// A category with more levels would make the trees large, and has few rows in each.
	scaleLevels = 200
)

// Grower grows one tree with constant leaves of at least minLeaf rows, as forest.Grow does.
type Grower func(task *Task, minLeaf int, random *rand.Rand) Tree

// scale returns how wide a row's misses are beside those of its band.
func (e *Errors) scale(row []float64) float64 {
	if len(e.Scale) == 0 {
		return 1
	}
	sum := 0.0
	for _, tree := range e.Scale {
		sum += tree.Leaf(row).Intercept
	}
	return max(sum, leastScale)
}

// scaler learns the sizes of misses, which average 1 in each band.
type scaler struct {
	*fitter
	task  *Task
	trees []Tree
	// sums add up what the trees that left out each row say of it.
	sums []float64
}

func (s *scaler) growRound(ctx context.Context, round int) error {
	n := len(s.task.Y)
	order, trees := frame.Shuffled(n, s.Seed+uint64(round)), make([]Tree, scaleParts)
	err := parallel.For(ctx, scaleParts, func(part int) error {
		start, end := part*n/scaleParts, (part+1)*n/scaleParts
		random := rand.New(rand.NewPCG(s.Seed, uint64(round*scaleParts+part)))
		trees[part] = s.Grow(s.task.Take(slices.Concat(order[:start], order[end:])), max(scaleLeaf, n/scaleLeaves), random)
		row := make([]float64, len(s.task.Terms))
		for _, i := range order[start:end] {
			s.sums[i] += trees[part].Leaf(s.task.X.Row(i, row)).Intercept
		}
		return nil
	})
	s.trees = append(s.trees, trees...)
	return err
}

// surely reports whether the trees foresee the sizes by at least the given number of standard errors.
func (s *scaler) surely(errors float64) bool {
	return stat.Correlation(s.sums, s.task.Y, nil)*math.Sqrt(float64(len(s.sums))) > errors
}

// learnScale sets e.Scale where the inputs tell wide misses from narrow ones
// better than the estimate alone, and turns the bands' residuals into those of scale 1.
func (f *fitter) learnScale(ctx context.Context, e *Errors, x frame.Frame, inputs []int, bands [][]miss) error {
	var rows []int
	var sizes []float64
	for _, band := range bands {
		usual := max(meanSize(residualsOf(band)), math.SmallestNonzeroFloat64)
		for _, m := range band {
			rows, sizes = append(rows, m.row), append(sizes, math.Abs(m.residual)/usual)
		}
	}
	inputs = slices.DeleteFunc(slices.Clone(inputs), func(j int) bool { return len(x.Columns[j].Levels) > scaleLevels })
	if f.Grow == nil || len(rows) < scaleRows || len(inputs) == 0 {
		return nil
	}
	s := &scaler{fitter: f, task: NewTask(x.Select(inputs).Take(rows), sizes, Logs{All: true}), sums: make([]float64, len(rows))}
	for round := range scaleRounds {
		// The evidence asked for rises, so that a hopeless search ends early.
		if err := s.growRound(ctx, round); err != nil || !s.surely(float64(min(2+round, 4))) {
			return err
		}
	}
	// Trust the trees as far as the rows that they left out bear them out.
	_, slope := stat.LinearRegression(s.sums, sizes, nil, false)
	trust := min(slope*scaleRounds, 1)
	shrunk := func(size float64) float64 { return 1 + trust*(size-1) }
	for _, tree := range s.trees {
		for i := range tree {
			if node := &tree[i]; node.Right == 0 {
				node.Intercept = math.Round(1e4*shrunk(node.Intercept)/float64(len(s.trees))) / 1e4
			} else {
				node.Input = inputs[node.Input]
			}
		}
	}
	e.Scale = s.trees
	at := 0
	for _, band := range bands {
		edge := tailEdge(residualsOf(band))
		for k := range band {
			band[k].residual = e.tidy(unstretch(band[k].residual, max(shrunk(s.sums[at]/scaleRounds), leastScale), edge))
			at++
		}
	}
	return nil
}
