package profile

import (
	"math"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
)

// categoryLeaks finds the categories and flags that determine a target of labels
// or of two values. One that the target determines in turn is a copy.
func categoryLeaks(inputs frame.Frame, target frame.Column, rows []int) []Leak {
	var leaks []Leak
	outcomes := frame.Take(target.Values, rows)
	for j, column := range inputs.Columns {
		values := frame.Take(column.Values, rows)
		isFlag := len(moments.Distinct(values, 3)) < 3
		hasFewLabels := column.Categorical && len(column.Levels)*leakRows <= len(rows)
		if !isFlag && !hasFewLabels || !determines(values, outcomes) {
			continue
		}
		if determines(outcomes, values) {
			leaks = append(leaks, Leak{Column: j, Reason: "is a copy of " + target.Name + " under other labels", Certain: true})
		} else {
			leaks = append(leaks, Leak{Column: j, Reason: "determines " + target.Name})
		}
	}
	return leaks
}

// determines reports whether knowing the group removes nearly every wrong guess at the outcome.
func determines(groups, outcomes []float64) bool {
	wrongAlone := misses(make([]float64, len(groups)), outcomes)
	return wrongAlone >= copyRows && float64(misses(groups, outcomes)) <= (1-reproduces)*float64(wrongAlone)
}

// misses counts the rows whose outcome is not the commonest in their group.
func misses(groups, outcomes []float64) int {
	// The keys are bits, so that a missing value equals another.
	type cell struct{ group, outcome uint64 }
	counts, commonest := map[cell]int{}, map[uint64]int{}
	for i, group := range groups {
		key := cell{math.Float64bits(group), math.Float64bits(outcomes[i])}
		counts[key]++
		commonest[key.group] = max(commonest[key.group], counts[key])
	}
	wrong := len(groups)
	for _, n := range commonest {
		wrong -= n
	}
	return wrong
}
