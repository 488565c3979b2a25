package drift

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
)

const (
	// quantiles is how many of a number's values a profile keeps. It is odd, so that one is the median.
	quantiles = 21
	// sampledRows is the most rows that they are taken from.
	sampledRows = 1000
)

// Profile is what a model keeps of one input's training values. An early model
// has no Quantiles or Counts.
type Profile struct {
	Rows    int `json:"rows"`
	Missing int `json:"missing,omitzero"`
	// Zeros counts the rows where a number is 0.
	Zeros int `json:"zeros,omitzero"`
	// Min and Max bound a number, and Quantiles are evenly spaced among its values.
	Min       float64   `json:"min,omitzero"`
	Max       float64   `json:"max,omitzero"`
	Quantiles []float64 `json:"quantiles,omitempty"`
	// Counts holds the rows of each of a category's levels.
	Counts []int `json:"counts,omitempty"`
}

// Describe profiles a column.
func Describe(column frame.Column) Profile {
	known := frame.CountKnown(column.Values)
	p := Profile{Rows: len(column.Values), Missing: len(column.Values) - known}
	if column.Categorical {
		p.Counts = make([]int, len(column.Levels))
		for _, level := range column.Values {
			if !frame.Missing(level) {
				p.Counts[int(level)]++
			}
		}
		return p
	}
	if known == 0 {
		return p
	}
	p.Min, p.Max = frame.Span(column.Values)
	for _, x := range column.Values {
		if x == 0 {
			p.Zeros++
		}
	}
	sample := column.Values
	if p.Missing > 0 {
		sample = frame.Known(sample)
	}
	if known > sampledRows {
		random, rows := rand.New(rand.NewPCG(1, 1)), make([]int, sampledRows)
		for k := range rows {
			rows[k] = random.IntN(known)
		}
		sample = frame.Take(sample, rows)
	}
	order := frame.Order(sample)
	for k := range quantiles {
		p.Quantiles = append(p.Quantiles, sample[order[(2*k+1)*len(order)/(2*quantiles)]])
	}
	return p
}

// Validate checks a decoded profile of a field.
func (p *Profile) Validate(field frame.Field) error {
	countsFit := len(p.Counts) == 0 || len(p.Counts) == len(field.Levels)
	isNegative := func(n int) bool { return n < 0 }
	if p.Rows < 1 || min(p.Missing, p.Zeros) < 0 || p.Missing > p.Rows || p.Zeros > p.known() || !countsFit || slices.ContainsFunc(p.Counts, isNegative) {
		return errors.New("its record of " + field.Name + " does not add up")
	}
	return nil
}

func (p *Profile) known() int { return p.Rows - p.Missing }

// rank returns the share of the training values below x, with half of those equal to it.
func (p *Profile) rank(x float64) float64 {
	below, _ := slices.BinarySearch(p.Quantiles, x)
	through, _ := slices.BinarySearch(p.Quantiles, math.Nextafter(x, math.Inf(1)))
	return float64(below+through) / float64(2*len(p.Quantiles))
}

// novelty is the chance that a new row has a label that none so far had: the
// share of labels seen just once (Good, 1953), or at most the labels per row.
func (p *Profile) novelty(field frame.Field) proportion {
	rare := len(field.Levels)
	if len(p.Counts) > 0 {
		rare = 0
		for _, n := range p.Counts {
			if n == 1 {
				rare++
			}
		}
	}
	return shareOf(min(rare, p.Rows), p.Rows)
}

// draw returns a value like those of the training rows.
func (p *Profile) draw(field frame.Field, random *rand.Rand) float64 {
	at := random.IntN(p.Rows) - p.Missing
	switch {
	case at < 0 || field.Categorical && len(field.Levels) == 0:
		return math.NaN()
	case len(p.Quantiles) > 0 && !field.Categorical:
		return p.Quantiles[at*len(p.Quantiles)/p.known()]
	case !field.Categorical:
		return p.Min + (p.Max-p.Min)*random.Float64()
	}
	for level, n := range p.Counts {
		at -= n
		if at < 0 {
			return float64(level)
		}
	}
	return float64(random.IntN(len(field.Levels)))
}
