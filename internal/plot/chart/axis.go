package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Scale is what an axis measures.
type Scale uint8

// The scales.
const (
	Linear  Scale = iota
	Whole         // counts, with no ticks between them
	Percent       // fractions, labelled as percentages
	Log           // positive numbers
	Time          // seconds since 1970, in UTC
	Names         // positions in the axis's Names
)

// Axis is one side of a panel. It spans the values that it has been shown.
type Axis struct {
	Label string
	Scale Scale
	Names []string
	// Shared leaves the text of a y axis to the first panel of its row.
	Shared bool

	low, high float64
	seen      bool
	// flush starts the axis at its least value, for bars that stand on it.
	flush bool
}

// Cover widens the axis to hold values, passing over those it cannot show.
func (a *Axis) Cover(values ...float64) {
	for _, x := range values {
		switch {
		case !a.Shows(x):
		case !a.seen:
			a.low, a.high, a.seen = x, x, true
		case x < a.low:
			a.low = x
		case x > a.high:
			a.high = x
		}
	}
}

// Shows reports whether a value has a place on the axis.
func (a *Axis) Shows(x float64) bool { return math.Abs(x) < 1e300 && (a.Scale != Log || x > 1e-300) }

// span returns the ends, with some air, and apart even for a constant.
func (a *Axis) span() (low, high float64) {
	if a.Scale == Names {
		return -0.6, float64(len(a.Names)) - 0.4
	}
	low, high = a.low, a.high
	if !a.seen {
		low, high = 1, 1
	}
	if a.Scale == Log {
		air := math.Exp(min(0.03*(math.Log(high)-math.Log(low)), 10))
		if air < 1+1e-12 {
			air = 2
		}
		return low / air, high * air
	}
	air := 0.03 * (high - low)
	switch size := max(math.Abs(low), math.Abs(high)); {
	case a.Scale == Time && high-low < 5:
		air = 24 * 3600
	case size < 1e-290 || a.Scale == Whole && air == 0 && size < 1e12:
		air = 1
	case air < 1e-14*size:
		air = size / 10
	}
	if a.flush {
		return low, high + air
	}
	return low - air, high + air
}

// set styles a gonum axis that is about length pixels long. Labels of names may
// take up to depth pixels across it.
func (a *Axis) set(to *plot.Axis, length, depth float64, vertical bool) {
	to.Min, to.Max = a.span()
	plainText.apply(&to.Label.TextStyle, true)
	tickText.apply(&to.Tick.Label, false)
	to.Label.Text = strings.Join(plainText.wrap(a.Label, length, 2), "\n")
	to.Label.Padding, to.Padding, to.Tick.Length = 5, 0, 4
	to.Color, to.Tick.Color, to.Width, to.Tick.Width = rule, rule, 1, 1
	if a.Scale == Log {
		to.Scale = plot.LogScale{}
	}
	if a.Scale == Names {
		to.Tick.Marker = a.nameTicks(to, length, depth, vertical)
		return
	}
	// Take the densest ticks whose labels keep clear of each other.
	var ticks []plot.Tick
	for count := min(max(length/45, 6), 9); count > 0.5; count *= 0.8 {
		ticks = a.ticks(to.Min, to.Max, count)
		crowded := false
		for i := 1; i < len(ticks); i++ {
			need := 21.0
			if !vertical {
				need = 9 + (tickText.width(ticks[i-1].Label)+tickText.width(ticks[i].Label))/2
			}
			crowded = crowded || length*(to.Norm(ticks[i].Value)-to.Norm(ticks[i-1].Value)) < need
		}
		if !crowded {
			break
		}
	}
	to.Tick.Marker = plot.ConstantTicks(ticks)
}

// mute removes an axis's text. gonum keeps the grid line of a blank tick, but not
// of an empty one.
func mute(axis *plot.Axis) {
	ticks := axis.Tick.Marker.Ticks(axis.Min, axis.Max)
	for i := range ticks {
		ticks[i].Label = " "
	}
	axis.Label.Text, axis.Tick.Marker = "", plot.ConstantTicks(ticks)
}

func (a *Axis) nameTicks(to *plot.Axis, length, depth float64, vertical bool) (ticks plot.ConstantTicks) {
	slot, lines := length/(float64(len(a.Names))+0.2), 1
	if vertical {
		to.Scale, to.Tick.Length = plot.InvertedScale{Normalizer: plot.LinearScale{}}, vg.Length(0)
		lines = min(max(int(slot/14), 1), 2)
		plainText.apply(&to.Tick.Label, false)
	} else if tickText.widest(a.Names) > slot-5 && slot < 70 {
		to.Tick.Label.Rotation, to.Tick.Label.XAlign, to.Tick.Label.YAlign = math.Pi/2, draw.XRight, draw.YCenter
	} else {
		depth = slot - 5
	}
	s := style{size: float64(to.Tick.Label.Font.Size)}
	for i, name := range a.Names {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: strings.Join(s.wrap(name, depth, lines), "\n")})
	}
	return ticks
}

// ticks returns at most about count ticks at round values.
func (a *Axis) ticks(low, high, count float64) (ticks []plot.Tick) {
	switch {
	case a.Scale == Time:
		return timeTicks(low, high, count)
	case a.Scale == Log && high > 8*low:
		return logTicks(low, high, count)
	}
	step := roundStep((high - low) / count)
	if a.Scale == Whole {
		step = max(step, 1)
	}
	for i := range 20 {
		x := (math.Ceil(low/step) + float64(i)) * step
		if x > high {
			break
		}
		digits := int(math.Log10(max(math.Abs(x), step)/step)) + 2
		label := spell(x, digits, step >= 1e5)
		if a.Scale == Percent {
			label = spell(100*x, digits, false) + "%"
		} else if a.Scale == Whole && low > 1900 && high < 2100 {
			label = strconv.Itoa(int(x)) // years
		}
		ticks = append(ticks, plot.Tick{Value: x, Label: label})
	}
	return ticks
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that reaches step.
func roundStep(step float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(step))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= step {
			return factor * power
		}
	}
	return 10 * power
}

func logTicks(low, high, count float64) (ticks []plot.Tick) {
	decades, factors := math.Log10(high)-math.Log10(low), []float64{1}
	if 3*decades <= count+1 {
		factors = []float64{1, 2, 5}
	} else if 2*decades <= count+1 {
		factors = []float64{1, 3}
	}
	stride := int(math.Ceil(decades / (count + 1)))
	for power := int(math.Floor(math.Log10(low))); math.Pow10(power) <= high; power++ {
		if power%stride != 0 {
			continue
		}
		for _, factor := range factors {
			if x := factor * math.Pow10(power); x >= low && x <= high {
				ticks = append(ticks, plot.Tick{Value: x, Label: spell(x, 2, x >= 1e5)})
			}
		}
	}
	return ticks
}

func timeTicks(low, high, count float64) (ticks []plot.Tick) {
	const day, month = 24 * 3600, 30.44 * 24 * 3600
	add := func(t time.Time, layout string) {
		if x := float64(t.Unix()); x >= low && x <= high {
			ticks = append(ticks, plot.Tick{Value: x, Label: t.Format(layout)})
		}
	}
	want := (high - low) / count
	steps := []float64{1, 5, 15, 60, 300, 900, 3600, 3 * 3600, 6 * 3600, day, 2 * day, 7 * day, 14 * day}
	if at, _ := slices.BinarySearch(steps, want); at < len(steps) {
		step, layout := steps[at], time.DateOnly
		if step < 60 {
			layout = time.TimeOnly
		} else if step < day {
			layout = "Jan 2 15:04"
		}
		for x := math.Ceil(low/step) * step; x <= high; x += step {
			add(time.Unix(int64(x), 0).UTC(), layout)
		}
		return ticks
	}
	months, layout := 12*int(max(roundStep(want/month/12), 1)), "2006"
	if want <= 6*month {
		months, layout = []int{1, 2, 3, 6, 6, 6}[min(int(want/month), 5)], "2006-01"
	}
	first, last := time.Unix(int64(low), 0).UTC().Year(), time.Unix(int64(high), 0).UTC().Year()
	for m := 12 * first / months * months; m < 12*(last+1); m += months {
		add(time.Date(0, time.Month(m+1), 1, 0, 0, 0, 0, time.UTC), layout)
	}
	return ticks
}
