package plot

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reckon/reckon/algorithms/forecast"
	"github.com/reckon/reckon/internal/plot/chart"
)

// Forecast is what the pictures of a forecast show.
type Forecast struct {
	History *forecast.History
	Plan    *forecast.Plan
	Work    forecast.Work
	// By is a day to mark, or forecast.Unknown.
	By forecast.Day
	// Unit names the sizes. It is empty where items are counted.
	Unit string
}

// BurnUp draws the work done so far, and the cone of what comes next.
func BurnUp(f Forecast) Picture { return picture("burnup", f, burnUp) }

// ChanceByDate draws the chance of being done by each coming day.
func ChanceByDate(f Forecast) Picture { return picture("chance", f, chanceByDate) }

// End returns the last day to draw: far enough to show the late outcomes, but not
// so far that the likely ones are squeezed.
func (f Forecast) End() forecast.Day {
	const shortest, unreached, stretch = 14, 365, 4
	asOf := f.Plan.AsOf
	days := forecast.Day(unreached)
	if median, ok := f.Plan.Date(f.Work, 0.5); ok {
		days = stretch * (median - asOf)
	}
	if late, ok := f.Plan.Date(f.Work, 0.96); ok {
		days = min(days, late-asOf)
	}
	days = max(days, shortest)
	if f.By != forecast.Unknown && f.By-asOf <= stretch*days {
		days = max(days, (f.By-asOf)*21/20)
	}
	return asOf + min(days, forecast.MaxDays)
}

// marks reports whether By is among the days that are drawn.
func (f Forecast) marks(end forecast.Day) bool { return f.By > f.Plan.AsOf && f.By <= end }

func seconds(day forecast.Day) float64 { return float64(day.Time().Unix()) }

func timeline(first, last forecast.Day) (xs []float64) {
	for day := first; day <= last; day++ {
		xs = append(xs, seconds(day))
	}
	return xs
}

// recent returns the last days of a history: enough to hold as much work as is to
// come, or as many days, and at least six weeks.
func recent(finished []float64, work float64, days int) []float64 {
	const fewest = 42
	shown, total := 0, 0.0
	for shown < len(finished) && (shown < fewest || total < work && shown < days) {
		shown++
		total += finished[len(finished)-shown]
	}
	return finished[len(finished)-shown:]
}

func burnUp(o Forecast, look Look) *chart.Figure {
	asOf, end := o.Plan.AsOf, o.End()
	_, finished := o.History.Finished()
	finished = recent(finished, o.Work.High, int(end-asOf))
	done := []float64{0}
	for i, amount := range finished {
		done = append(done, done[i]+amount)
	}
	first, soFar := asOf-forecast.Day(len(finished)), done[len(finished)]
	// The cone ends at the top of the work, so that its width there is the range of dates.
	edge := func(chance float64) []float64 {
		amounts := o.Plan.Amounts(end, chance)
		for i, amount := range amounts {
			amounts[i] = soFar + min(amount, o.Work.High)
		}
		return amounts
	}
	f := look.figure("Work done, and work to come")
	caption := "The pale cone holds 8 outcomes in 10, and the darker one half. The work is done where they meet the dotted line."
	if o.Work.High > o.Work.Low {
		caption = "The pale cone holds 8 outcomes in 10, and the darker one half. The work ends between the dotted lines."
	}
	if o.History.NewWork {
		caption += " The cone counts only work that already exists."
	}
	p := &chart.Panel{X: chart.Axis{Scale: chart.Time}, Y: chart.Axis{Label: fmt.Sprintf("Done since %s, in %s", first, cmp.Or(o.Unit, "items"))}}
	if o.marks(end) {
		caption += fmt.Sprintf(" The upright line is %s.", o.By)
		p.Cut(seconds(o.By))
	}
	f.Caption(caption)
	f.Legend("", []chart.Key{{Label: "done", Line: true}, {Label: "middle forecast", Series: 1, Line: true}, {Label: "all the work", Series: 2, Line: true}})
	coming, whole := timeline(asOf, end), timeline(first, end)
	p.Ranges(coming, edge(0.9), edge(0.1), true)
	p.Ranges(coming, edge(0.75), edge(0.25), true)
	p.Line(timeline(first, asOf), done, 0)
	middle := edge(0.5)
	if at := slices.Index(middle, soFar+o.Work.High); at >= 0 {
		middle = middle[:at+1]
	}
	p.Line(coming[:len(middle)], middle, 1)
	for _, amount := range slices.Compact([]float64{o.Work.Low, o.Work.High}) {
		// Enough points that the line gets no markers.
		xs := make([]float64, 50)
		for i := range xs {
			xs[i] = whole[i*(len(whole)-1)/(len(xs)-1)]
		}
		p.Line(xs, slices.Repeat([]float64{soFar + amount}, len(xs)), 2)
	}
	f.Plot(p)
	return f
}

func chanceByDate(o Forecast, look Look) *chart.Figure {
	const mostPoints = 200
	asOf, end := o.Plan.AsOf, o.End()
	var xs, chances []float64
	for day := asOf; day <= end; day += (end-asOf)/mostPoints + 1 {
		xs, chances = append(xs, seconds(day)), append(chances, o.Plan.Chance(o.Work, day))
	}
	f := look.figure("The chance of being done by each date")
	p := &chart.Panel{X: chart.Axis{Scale: chart.Time}, Y: chart.Axis{Label: "Chance that all is done", Scale: chart.Percent}}
	caption := "Pick the chance that you need, and read off the date."
	if o.By != forecast.Unknown {
		caption += fmt.Sprintf(" By %s it is %s.", o.By, chart.Share(o.Plan.Chance(o.Work, o.By)))
	}
	if o.marks(end) {
		p.Cut(seconds(o.By))
	}
	f.Caption(caption)
	p.Y.Cover(0, 1)
	p.Line(xs, chances, 0)
	f.Plot(p)
	return f
}
