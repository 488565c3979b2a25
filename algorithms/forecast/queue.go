package forecast

import (
	"math"
	"slices"
	"sort"
)

// queue is the work that was open at the end of one day, and what became of it.
type queue struct {
	open float64
	// done holds how much of it was finished on each following day.
	done []float64
}

// replayQueues returns the queue of AsOf, and of the same weekday in each earlier week.
func (h *History) replayQueues(items []Item) []queue {
	weeks := len(h.amount)/week + 1
	// An item joins the queue of the first of those days on which it exists.
	joining := make([][]int32, weeks)
	for i, item := range items {
		created := item.Created
		if created == Unknown {
			created = min(item.Finished, h.AsOf)
		}
		if created <= h.AsOf && created < item.Finished && item.Finished >= h.first {
			k := min(int(h.AsOf-created)/week, weeks-1)
			joining[k] = append(joining[k], int32(i))
		}
	}
	queues := make([]queue, weeks)
	finishing, unfinished := make([]float64, len(h.amount)), 0.0
	for k := weeks - 1; k >= 0; k-- {
		for _, i := range joining[k] {
			if item := items[i]; item.Finished > h.AsOf {
				unfinished += h.size(item)
			} else {
				finishing[item.Finished-h.first] += h.size(item)
			}
		}
		later := finishing[len(finishing)-k*week:]
		queues[k].open = unfinished + sum(later)
		queues[k].done = append(queues[k].done, later[:min(len(later), longestTest)]...)
	}
	return queues
}

// contest is how open work competes with new work for the team. While R of it
// is left, it gets the share R/(R+rivals) of all that is finished: nearly
// everything when the backlog is long, and little for its last items.
// Quantities are in items of the usual size.
type contest struct{ open, rivals float64 }

// effort returns how much the team finishes in all, by the time that it has
// finished an amount of the open work. An amount above what is open is taken as
// a longer backlog.
func (c contest) effort(amount float64) float64 {
	if c.rivals == 0 {
		return amount
	}
	return amount + c.rivals*depletion(max(c.open, amount), amount)
}

// lastItem is added to what is left, so that the last of it takes a finite time.
const lastItem = 0.5

// depletion is the integral of 1/R while an amount is taken from what is open.
func depletion(open, amount float64) float64 {
	return math.Log((open + lastItem) / (max(open-amount, 0) + lastItem))
}

// amount is the inverse of effort. It errs low, by a part in a billion at most.
func (c contest) amount(effort float64) float64 {
	const tolerance = 1e-10
	if effort <= 0 || c.rivals == 0 {
		return max(effort, 0) * (1 - tolerance)
	}
	// Newton's method cannot overshoot from above where effort curves upwards,
	// within what is open, nor from below where it curves downwards, beyond that.
	x := c.open
	within := effort <= c.effort(c.open)
	for range 100 {
		slope := 1 + c.rivals/(x+lastItem)
		if within {
			slope = 1 + c.rivals/(c.open-x+lastItem)
		}
		step := (effort - c.effort(x)) / slope
		x += step
		if math.Abs(step) <= tolerance*x {
			break
		}
	}
	return x * (1 - tolerance)
}

// rivalry is the strength of new work at one horizon, as it was known on the
// day of each past forecast.
type rivalry struct {
	horizon int
	trials  []trial
	// learnt[i] is from trials[i] and the older ones, as a multiple of the level.
	learnt []float64
	// short, if set, is that of a short horizon, which gives the level. A long
	// horizon's outcomes are old news, and only its ratio to the short one lasts.
	short *rivalry
}

func newRivalry(horizon int, trials []trial, short *rivalry) *rivalry {
	const halfLife, almostNone = 120, 1e-6
	r := &rivalry{horizon: horizon, trials: trials, learnt: make([]float64, len(trials)), short: short}
	var newWork, depleted float64
	for i, t := range slices.Backward(trials) {
		weight := math.Exp2(-float64(t.ago) / halfLife)
		newWork += weight * max(t.total-t.old, 0)
		depleted += weight * max(depletion(t.open, t.old), almostNone) * r.level(t.ago)
		r.learnt[i] = newWork / depleted
	}
	return r
}

func (r *rivalry) level(ago int) float64 {
	if r.short == nil {
		return 1
	}
	return r.short.known(ago) + 1
}

// known returns the strength as it could have been learnt some days ago. For the
// oldest trials, which had none before them, it is that of the oldest few.
func (r *rivalry) known(ago int) float64 {
	const few = 4
	if len(r.trials) == 0 {
		return 0
	}
	ended := sort.Search(len(r.trials), func(i int) bool { return r.trials[i].ago >= ago+r.horizon })
	return r.learnt[min(ended, max(len(r.trials)-few, 0))] * r.level(ago)
}
