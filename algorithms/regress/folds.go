package regress

import "slices"

// Fold parts a task's rows into those to learn from and those to judge by.
type Fold struct{ Learn, Held []int }

// HeldOut is what a method made of rows before it had learnt from them.
type HeldOut struct {
	Rows []int
	// Sums are on the scale of the task's target, or are log odds.
	Sums []float64
}

// Folds returns the folds by which a method judges its own work, given the
// task's rows in a random order. The held rows, fold after fold, are the first
// in that order. A large table needs only one fold.
func (t *Task) Folds(order []int) []Fold {
	const enoughHeld, mostHeld, mostFolds = 1200, 8000, 5
	n := len(t.Y)
	share := max(min(n/8, mostHeld), 1)
	count := min((enoughHeld+share-1)/share, mostFolds, n)
	held := count * share
	if count == mostFolds || count == n {
		held = n
	}
	if t.Rough && n >= enoughHeld {
		count, held = 1, held/count
	}
	folds := make([]Fold, count)
	for k := range folds {
		start, end := k*held/count, (k+1)*held/count
		folds[k] = Fold{Learn: slices.Concat(order[end:], order[:start]), Held: order[start:end]}
	}
	return folds
}
