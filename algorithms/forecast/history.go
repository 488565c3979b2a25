// Package forecast says when work will be done, from the dates on which earlier
// work was finished. It makes the same forecast from each of the history's past
// weeks, and takes the width of its ranges from how far those missed.
package forecast

import (
	"errors"
	"math"
	"slices"
)

// Item is one piece of work.
type Item struct {
	// Created and Finished may be Unknown. An item that is not finished is open.
	Created, Finished Day
	// Size is zero or more, or NaN for an item of the usual size.
	Size float64
}

// Options say how to read a history.
type Options struct {
	// AsOf is the last day of history. Later dates count as not yet known.
	AsOf Day
	// Since, if set, is the first day to learn from.
	Since *Day
	// Sized adds up the items' sizes. Otherwise they are counted.
	Sized bool
	// NewWork expects new work to keep arriving and to take its usual share of
	// the team. Forecasts then count only the work that exists on AsOf.
	NewWork bool
}

// The reasons that a history gives no forecast, besides an *IdleError.
var (
	ErrTooShort = errors.New("a forecast needs at least 5 finished items, spread over more than a week")
	ErrNoSize   = errors.New("no recently finished item has a size above zero")
)

const (
	fewestItems = 5
	// longestHistory keeps a stray date in a far century from costing memory.
	longestHistory = 20 * year
)

// History is work items added up by day. Its slices start at the day first.
type History struct {
	Options
	first Day
	// amount, count and squares hold each day's finished work, its items, and
	// the sum of their squared sizes.
	amount, count, squares []float64
	// usualSize stands in for a size that is not known.
	usualSize float64
	// Slips are sizes so far above all the others that they count as not known.
	Slips []float64
	// queues is empty without NewWork. queues[k] is from k weeks before AsOf.
	queues []queue
}

// NewHistory adds up items, which may be in any order.
func NewHistory(items []Item, options Options) *History {
	h := &History{Options: options, first: firstDay(items, options), usualSize: 1}
	days := max(int(h.AsOf-h.first)+1, 0)
	h.amount, h.count, h.squares = make([]float64, days), make([]float64, days), make([]float64, days)
	if h.Sized {
		h.Slips = h.findSlips(items)
		h.usualSize = h.meanSize(items)
	}
	for _, item := range items {
		if h.learnsFrom(item) {
			day, size := item.Finished-h.first, h.size(item)
			h.amount[day] += size
			h.count[day]++
			h.squares[day] += size * size
		}
	}
	if h.NewWork {
		h.queues = h.replayQueues(items)
	}
	return h
}

// firstDay returns the day after the first finish, since the time that the
// first items took is not on record.
func firstDay(items []Item, options Options) Day {
	earliest := options.AsOf
	for _, item := range items {
		earliest = min(earliest, item.Finished)
	}
	first := max(earliest+1, options.AsOf-longestHistory)
	if options.Since != nil {
		first = max(first, *options.Since)
	}
	return first
}

func (h *History) learnsFrom(item Item) bool {
	return item.Finished >= h.first && item.Finished <= h.AsOf
}

// findSlips returns up to three sizes that are ten times any other, the largest first.
func (h *History) findSlips(items []Item) []float64 {
	const most, standsOut, among = 3, 10, 20
	var largest [most + 1]float64
	sized := 0
	for _, item := range items {
		if !h.learnsFrom(item) || !(item.Size > 0) {
			continue
		}
		sized++
		for i, size := 0, item.Size; i <= most && size > largest[most]; i++ {
			largest[i], size = max(largest[i], size), min(largest[i], size)
		}
	}
	for n := most; n > 0 && sized >= among; n-- {
		if largest[n-1] > standsOut*largest[n] {
			return largest[:n]
		}
	}
	return nil
}

func (h *History) isSized(item Item) bool {
	return !math.IsNaN(item.Size) && !slices.Contains(h.Slips, item.Size)
}

func (h *History) meanSize(items []Item) float64 {
	var sum, n float64
	for _, item := range items {
		if h.learnsFrom(item) && h.isSized(item) {
			sum += item.Size
			n++
		}
	}
	return sum / max(n, 1)
}

func (h *History) size(item Item) float64 {
	if !h.Sized || !h.isSized(item) {
		return h.usualSize
	}
	return item.Size
}

// Finished returns the work finished on each day, from the day first to AsOf.
// The caller must not change it.
func (h *History) Finished() (first Day, amounts []float64) { return h.first, h.amount }

// before returns the history as it stood some weeks before AsOf.
func (h *History) before(weeks int) *History {
	past := *h
	days := len(h.amount) - weeks*week
	past.AsOf -= Day(weeks * week)
	past.amount, past.count, past.squares = h.amount[:days], h.count[:days], h.squares[:days]
	if h.NewWork {
		past.queues = h.queues[weeks:]
	}
	return &past
}

func sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}

// last returns the last n values, or all where there are fewer.
func last(values []float64, n int) []float64 { return values[max(len(values)-n, 0):] }
