package regress

import (
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"github.com/reckon/reckon/algorithms/frame"
)

// Split sends a row left or right by one input.
type Split struct {
	Input int `json:"input,omitempty"`
	// Cut sends numbers up to it left.
	Cut float64 `json:"cut,omitempty"`
	// Sides has an L or an R for each level of a categorical input.
	Sides       string `json:"sides,omitempty"`
	MissingLeft bool   `json:"missing_left,omitempty"`
}

// Left reports whether a value of the input goes left.
func (s *Split) Left(x float64) bool {
	switch {
	case frame.Missing(x):
		return s.MissingLeft
	case s.Sides != "":
		return s.Sides[int(x)] == 'L'
	default:
		return x <= s.Cut
	}
}

// Node is a split or a leaf.
type Node struct {
	// Right is the position of a split's right child, and 0 in a leaf. The left
	// child follows its parent.
	Right int `json:"right,omitempty"`
	Split
	Equation
	// Rows counts a leaf's training rows, and ErrorPct is 100 × its unsmoothed
	// training RMSE ÷ the target's deviation. An ensemble leaves both out.
	Rows     int     `json:"rows,omitempty"`
	ErrorPct float64 `json:"error_pct,omitempty"`

	zone int32
}

// Tree lists its nodes depth first, left before right.
type Tree []Node

// Leaf returns the leaf that a row reaches.
func (t Tree) Leaf(row []float64) *Node {
	at := 0
	for node := &t[0]; ; node = &t[at] {
		switch {
		case node.Right == 0:
			return node
		case node.Left(row[node.Input]):
			at++
		default:
			at = node.Right
		}
	}
}

// Estimator predicts a target as the sum of its trees and units.
type Estimator struct {
	// Log says that the sum is the logarithm of the estimate.
	Log bool `json:"log,omitempty"`
	// Odds says that the sum is the log odds of an event, whose probability is the estimate.
	Odds bool `json:"odds,omitempty"`
	// Floor is the least estimate if Hard is set. Otherwise, as in format 1, a
	// positive Floor replaces only an estimate at or below zero.
	Floor float64 `json:"floor,omitempty"`
	Hard  bool    `json:"hard,omitempty"`
	// Steps, if set, turn the sum into a value of the target's own scale.
	Steps *Steps `json:"steps,omitempty"`
	// Ceiling, if set, is the greatest estimate.
	Ceiling *float64 `json:"ceiling,omitempty"`
	Terms   []Term   `json:"terms"`
	Trees   []Tree   `json:"trees"`
	Units   []Unit   `json:"units,omitempty"`
	// Ensemble describes an estimator whose trees are not meant to be read.
	Ensemble *Ensemble `json:"ensemble,omitempty"`
	Rows     int       `json:"rows"`
	Errors   Errors    `json:"errors"`
	// Chances stand in for Errors where the estimate is a probability.
	Chances *Chances `json:"chances,omitempty"`
	// HalfLife, if not 0, is the share of the history over which a row's weight halved with age.
	HalfLife float64 `json:"half_life,omitempty"`
	// HeldOut, if the method sets it, spares the fits that would measure its errors.
	HeldOut *HeldOut `json:"-"`
	// Notes are what the method has to say about its fit.
	Notes []string `json:"-"`

	arranged atomic.Pointer[arranged] // made on first use
}

// Ensemble says what a sum of many trees is made of.
type Ensemble struct {
	Members []string `json:"members"`
	// Influence is each input's share of the variation in the estimates.
	Influence []float64 `json:"influence"`
}

// maxLog keeps the exponential finite and above zero.
const maxLog = 700

// raw turns a sum into an estimate, before any floor.
func (e *Estimator) raw(sum float64) float64 {
	if e.Steps != nil {
		return e.Steps.value(sum)
	}
	if e.Odds {
		return Probability(sum)
	}
	if e.Log {
		return math.Exp(min(max(sum, -maxLog), maxLog))
	}
	return sum
}

// finish turns a row's sum into its estimate, and reports whether it passed the floor or the ceiling.
func (e *Estimator) finish(row []float64, sum float64) (estimate float64, floored bool) {
	if e.Errors.lost(row) {
		return e.Errors.Fallback.Estimate, false
	}
	return e.bound(e.raw(sum))
}

// unbounded returns the estimate for a row, before any floor.
func (e *Estimator) unbounded(row []float64) float64 {
	sum, _ := e.Sum(row)
	return e.raw(sum)
}

// inputs lists, in order, the inputs that the estimate depends on.
func (e *Estimator) inputs() []int {
	used := map[int]bool{}
	for _, tree := range e.Trees {
		for i := range tree {
			if tree[i].Right != 0 {
				used[tree[i].Input] = true
			}
		}
	}
	for equation := range e.equations() {
		for _, k := range equation.Terms {
			used[e.Terms[k].Input] = true
		}
	}
	return slices.Sorted(maps.Keys(used))
}

// Predict returns the estimate for a row.
func (e *Estimator) Predict(row []float64) float64 {
	sum, _ := e.Sum(row)
	estimate, _ := e.finish(row, sum)
	return estimate
}
