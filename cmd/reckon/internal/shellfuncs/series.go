package shellfuncs

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/reckon/reckon/internal/host"
)

// series starts generate_series(start, stop, step).
func series(args []host.Value) (host.Rows, error) {
	if len(args) == 0 {
		return nil, errors.New("generate_series: the start is missing; call it as generate_series(start, stop, step)")
	}
	bounds := [3]int64{0, math.MaxUint32, 1}
	for i, arg := range args {
		if arg.IsNull() {
			return host.Listed(nil), nil
		}
		var err error
		if bounds[i], err = whole(arg); err != nil {
			return nil, fmt.Errorf("generate_series: %w", err)
		}
	}
	value, stop, step := bounds[0], bounds[1], bounds[2]
	// Distances are unsigned, as one may be past the largest integer.
	var steps uint64
	switch {
	case value > stop && step >= 0:
		return host.Listed(nil), nil
	case step >= 0:
		step = max(step, 1)
		steps = uint64(stop-value) / uint64(step)
	case value > stop:
		steps = uint64(value-stop) / uint64(-step)
	default:
		// sqlite3 3.40 gives the rising series backwards.
		steps = uint64(stop-value) / uint64(-step)
		value -= int64(steps) * step
	}
	done := false
	return func(row []host.Value) bool {
		if done {
			return false
		}
		row[0] = host.Integer(value)
		value, steps, done = value+step, steps-1, steps == 0
		return true
	}, nil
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
