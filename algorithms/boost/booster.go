package boost

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
)

const (
	// A tree learns from this share of its window.
	rowShare = 0.8
	// Where trees are plentiful and rows are not, each leaf is searched without this share of the columns.
	skippedShare = 0.3
	// A leaf's value is drawn toward zero with the force of this many rows.
	ridgeRows = 1
	// A leaf needs leafRows or, in a small table, one of mostParts of its rows.
	leafRows  = 20
	mostParts = 60
)

// booster is one sequence of trees in the making.
type booster struct {
	Options
	task  *regress.Task
	table table
	// Each tree starts its random numbers afresh, from seed, so that a change in one tree does not change the draws of all the rest.
	seed   uint64
	source rand.PCG
	random *rand.Rand
	// The rows to learn from take turns, a window at a time.
	windows []*window
	turn    int
	held    *window

	intercept float64
	trees     []tree
	grower    grower
}

func newBooster(o Options, task *regress.Task, t table, fold regress.Fold, number int) *booster {
	b := &booster{Options: o, task: task, table: t, held: &window{rows: fold.Held}}
	b.seed, b.random = task.Seed+uint64(number)<<32, rand.New(&b.source)
	b.grower = grower{leaves: o.Leaves, random: b.random, columns: t, sideBytes: make([]int, len(t))}
	b.learnFrom(fold.Learn)
	if o.Trees == 0 && len(b.windows) == 1 {
		b.grower.skipped = int(skippedShare * float64(len(t)))
	}
	b.intercept = o.Loss.start(frame.Take(task.Y, b.windows[0].rows))
	return b
}

// learnFrom sets the rows that the coming trees learn from.
func (b *booster) learnFrom(rows []int) {
	n := len(rows)
	b.windows, b.turn = make([]*window, (n+windowRows-1)/windowRows), 0
	for k := range b.windows {
		b.windows[k] = &window{rows: rows[k*n/len(b.windows) : (k+1)*n/len(b.windows)]}
	}
	b.grower.rows = make([]sums, min(n, windowRows))
}

// advance grows some trees on the next window. Meanwhile the window after it
// catches up with the earlier trees.
func (b *booster) advance(ctx context.Context, count int) error {
	w, next, earlier := b.windows[b.turn%len(b.windows)], b.windows[(b.turn+1)%len(b.windows)], b.trees
	b.turn++
	return parallel.For(ctx, min(len(b.windows), 2), func(job int) error {
		if job == 1 {
			return b.catchUp(ctx, next, earlier)
		}
		err := b.catchUp(ctx, w, b.trees)
		for k := 0; k < count && err == nil; k++ {
			err = b.addTree(ctx, w)
		}
		return err
	})
}

func (b *booster) catchUp(ctx context.Context, w *window, trees []tree) error {
	if w.y == nil {
		w.load(b.task, b.table, b.intercept)
	}
	return w.catchUp(ctx, trees)
}

func (b *booster) addTree(ctx context.Context, w *window) error {
	slopes := b.Loss.measure(w)
	if exact := slopes.steepest < 1e-300; exact {
		b.trees = append(b.trees, tree{{}})
		return nil
	}
	b.source.Seed(b.seed, uint64(len(b.trees)))
	g := &b.grower
	sampled, others := b.sample(w)
	total, squares := slopes.pack(w, sampled, g.rows)
	row := total.curvature() / float64(len(sampled))
	minLeaf := float64(min(max(len(w.rows)/mostParts, 2), leafRows))
	g.window = w
	g.judge = judge{row: row, least: math.Ceil((minLeaf - 0.5) * row), ridge: ridgeRows * row, noise: squares / total.curvature()}
	t, leaves, err := g.grow(ctx, sampled, total)
	if err != nil {
		return err
	}
	for _, l := range leaves {
		t[l.node].value = b.Rate * slopes.step(l.total, g.judge.ridge)
		w.add(t[l.node].value, l.positions)
	}
	w.apply(t, 0, others)
	b.trees = append(b.trees, t)
	w.applied = len(b.trees)
	return nil
}

// sample draws the rows of a window that the next tree learns from.
func (b *booster) sample(w *window) (sampled, others []uint16) {
	threshold := uint64(math.Round(rowShare * 256))
	taken, draws := 0, uint64(0)
	for i := range w.rows {
		if i%8 == 0 {
			draws = b.random.Uint64() // a byte for each of eight rows
		}
		w.positions[taken], w.spare[i-taken] = uint16(i), uint16(i)
		taken += int((draws&255 - threshold) >> 63)
		draws >>= 8
	}
	copy(w.positions[taken:], w.spare)
	if taken == 0 {
		return w.positions, nil
	}
	return w.positions[:taken], w.positions[taken:]
}

// heldError returns the total error of the held-out rows under all the trees so far.
func (b *booster) heldError(ctx context.Context) (float64, error) {
	w, total := b.held, 0.0
	err := b.catchUp(ctx, w, b.trees)
	for i, y := range w.y {
		if w.weights == nil {
			total += b.Loss.of(y, w.scores[i])
		} else {
			total += w.weights[i] * b.Loss.of(y, w.scores[i])
		}
	}
	return total, err
}

// export returns the intercept, as a tree of one leaf, and then the trees that split.
func (b *booster) export() []regress.Tree {
	trees := []regress.Tree{{{Intercept: b.intercept}}}
	for _, t := range b.trees {
		if len(t) == 1 {
			trees[0][0].Intercept += t[0].value
		} else {
			trees = append(trees, b.exportNode(make(regress.Tree, 0, len(t)), t, 0))
		}
	}
	return slices.Clip(trees)
}

func (b *booster) exportNode(out regress.Tree, t tree, at int) regress.Tree {
	n, position := &t[at], len(out)
	if n.sides == nil {
		return append(out, regress.Node{Intercept: n.value})
	}
	out = append(out, regress.Node{Split: b.table[n.column].inputSplit(n.sides)})
	out = b.exportNode(out, t, n.left)
	out[position].Right = len(out)
	return b.exportNode(out, t, n.left+1)
}
