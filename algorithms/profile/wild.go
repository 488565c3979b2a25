package profile

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/frame"
)

// Wild is a value so far from the others that it is probably a slip, such as
// minutes among hours or a lost decimal point.
type Wild struct {
	Row int
	// Times is its ratio to what it was judged against.
	Times float64
}

const (
	// More far values than this, or than one in wildRows, are a kind of their own and no slips.
	mostWild = 5
	wildRows = 20
	// A wild value lies this many robust standard deviations out, on logarithms.
	wildDeviations = 3.5
)

// WildValues finds the few values of a numeric column that dwarf all the others,
// largest first. Times is the ratio to the largest of those others.
func WildValues(column frame.Column) []Wild {
	if column.Categorical {
		return nil
	}
	const leastGap = 10
	top := largest(column.Values, mostWild+1)
	for count := len(top) - 1; count > 0; count-- {
		last, next := column.Values[top[count-1]], column.Values[top[count]]
		if next <= 0 || last < leastGap*next {
			continue
		}
		logs := positiveLogs(column.Values)
		centre, deviation := robustSpread(logs)
		if len(logs) < copyRows || count > max(1, len(logs)/wildRows) || math.Log(last)-centre < wildDeviations*deviation {
			continue
		}
		wild := make([]Wild, count)
		for k, row := range top[:count] {
			wild[k] = Wild{Row: row, Times: column.Values[row] / next}
		}
		return wild
	}
	return nil
}

// largest returns the rows of at most count of the largest known values, largest first.
func largest(values []float64, count int) []int {
	var rows []int
	least := math.Inf(-1)
	for i, x := range values {
		if x <= least || frame.Missing(x) {
			continue
		}
		at := len(rows)
		for at > 0 && values[rows[at-1]] < x {
			at--
		}
		rows = slices.Insert(rows, at, i)
		if len(rows) >= count {
			rows, least = rows[:count], values[rows[count-1]]
		}
	}
	return rows
}

// positiveLogs returns the logarithms of a sample of the positive values.
func positiveLogs(values []float64) []float64 {
	var logs []float64
	for _, i := range sample(values, sampleRows) {
		if values[i] > 0 {
			logs = append(logs, math.Log(values[i]))
		}
	}
	return logs
}

// robustSpread returns the median, and the standard deviation that the median
// distance from it suggests.
func robustSpread(values []float64) (centre, deviation float64) {
	centre = frame.Median(values)
	distances := make([]float64, len(values))
	for i, x := range values {
		distances[i] = math.Abs(x - centre)
	}
	const normalRatio = 1.4826
	return centre, normalRatio * frame.Median(distances)
}

// Mismatch is a row whose target is far from what its most telling input suggests.
// One of the two values is probably a slip, though neither need stand out alone.
type Mismatch struct {
	// Times is the ratio of the target to what the input suggests.
	Wild
	Column int
}

// Mismatches finds the few rows whose target is over a hundred times more or less
// than its most telling input suggests, and far more so than in any other row.
func Mismatches(inputs frame.Frame, target []float64) []Mismatch {
	rows := sample(target, sampleRows)
	y := logsAt(target, rows)
	column, best := -1, 0.5
	for j, input := range inputs.Columns {
		if input.Categorical {
			continue
		}
		// Ranks are not swayed by the very rows in question.
		if r := rankCorrelation(logsAt(input.Values, rows), y); r > best {
			column, best = j, r
		}
	}
	if column < 0 {
		return nil
	}
	values := inputs.Columns[column].Values
	intercept, slope := robustLine(logsAt(values, rows), y)
	residuals, sizes := make([]float64, len(target)), make([]float64, len(target))
	for i := range target {
		residuals[i] = logarithm(target[i]) - intercept - slope*logarithm(values[i])
		sizes[i] = math.Abs(residuals[i])
	}
	const leastTimes, leastGap = 100, 5
	top := largest(sizes, min(mostWild, max(1, len(target)/wildRows))+1)
	for count := len(top) - 1; count > 0; count-- {
		last, next := sizes[top[count-1]], sizes[top[count]]
		if last < math.Log(leastTimes) || last-next < math.Log(leastGap) {
			continue
		}
		found := make([]Mismatch, count)
		for k, row := range top[:count] {
			found[k] = Mismatch{Row: row, Times: math.Exp(residuals[row]), Column: column}
		}
		return found
	}
	return nil
}

func logsAt(values []float64, rows []int) []float64 {
	logs := frame.Take(values, rows)
	for k, x := range logs {
		logs[k] = logarithm(x)
	}
	return logs
}

// robustLine fits y on x by least squares, over the rows where both are known and
// neither is among the most extreme twentieth at either end.
func robustLine(x, y []float64) (intercept, slope float64) {
	rows := slices.DeleteFunc(frame.Sequence(len(x)), func(i int) bool { return frame.Missing(x[i] + y[i]) })
	x, y = frame.Take(x, rows), frame.Take(y, rows)
	weights, trimmed := slices.Repeat([]float64{1}, len(rows)), max(1, len(rows)/wildRows)
	for _, values := range [][]float64{x, y} {
		order := frame.Order(values)
		for k := range trimmed {
			weights[order[k]], weights[order[len(order)-1-k]] = 0, 0
		}
	}
	return stat.LinearRegression(x, y, weights, false)
}
