package shellfuncs

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/reckon/reckon/internal/host"
)

// series starts generate_series(start, stop, step), skipping the values outside low to high.
// Those bounds also stand in for a start or a stop that is not given.
func series(args []host.Value, low, high host.Value) (host.Rows, error) {
	least, most := limit(low, math.MinInt64), limit(high, math.MaxInt64)
	start, stop, step := least, int64(math.MaxUint32), int64(1)
	if high.IsNumber() {
		stop = most
	}
	if len(args) == 0 && low.IsNull() {
		return nil, errors.New("generate_series: the start is missing; call it as generate_series(start, stop, step)")
	}
	for i, given := range []*int64{&start, &stop, &step}[:len(args)] {
		if args[i].IsNull() {
			return host.Listed(nil), nil
		}
		var err error
		if *given, err = whole(args[i]); err != nil {
			return nil, fmt.Errorf("generate_series: %w", err)
		}
	}
	if step >= 0 {
		return count(start, max(start, least), min(stop, most), uint64(max(step, 1)), false), nil
	}
	// Counting down is counting up the complements, which unlike the negatives always exist.
	return count(^start, max(^start, ^most), min(^stop, ^least), -uint64(step), true), nil
}

// limit returns a bound's whole part, which loses none of the values within it, or none if it is not a number.
func limit(bound host.Value, none int64) int64 {
	if !bound.IsNumber() {
		return none
	}
	n, _ := whole(bound)
	return n
}

// count yields those of start, start+step, … that lie from first to last, or their complements.
func count(start, first, last int64, step uint64, complement bool) host.Rows {
	// Distances are unsigned, as one may be past the largest integer.
	skipped := uint64(first - start)
	next, final := skipped/step+min(skipped%step, 1), uint64(last-start)/step
	done := first > last || next > final
	return func(row []host.Value) bool {
		if done {
			return false
		}
		value := start + int64(next*step)
		if complement {
			value = ^value
		}
		row[0] = host.Integer(value)
		done = next == final
		next++
		return true
	}
}

// whole returns the whole part of a number, or of text that spells one.
func whole(v host.Value) (int64, error) {
	text := strings.TrimSpace(v.String())
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, nil
	}
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsNaN(x):
		return 0, fmt.Errorf("%.40q is not a number", text)
	case x >= math.MaxInt64:
		return math.MaxInt64, nil
	default:
		return int64(max(x, math.MinInt64)), nil
	}
}
