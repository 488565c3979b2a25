package plot

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/plot/chart"
)

// drawing is a settled request with its data.
type drawing struct {
	Request
	ctx   context.Context
	data  frame.Frame
	notes []string
}

// Data draws columns of data, which must hold those that the request names.
// The notes say what was left out.
func Data(ctx context.Context, data frame.Frame, identifiers map[string]bool, r Request) (svg string, notes []string, err error) {
	if err := r.settle(data, identifiers); err != nil {
		return "", nil, err
	}
	d := &drawing{Request: r, ctx: ctx, data: data}
	draw := d.scatter
	switch r.Kind {
	case "line":
		draw = d.lines
	case "histogram":
		draw = d.histogram
	case "bar":
		draw = d.bars
	}
	f, err := draw()
	if err != nil {
		return "", nil, err
	}
	return f.SVG(), d.notes, ctx.Err()
}

func (d *drawing) column(name string) frame.Column { return d.data.Columns[d.data.Index(name)] }

func (d *drawing) names(names []string) string {
	spelt := make([]string, len(names))
	for i, name := range names {
		spelt[i] = d.column(name).Name
	}
	return strings.Join(spelt, ", ")
}

// account words how many rows are shown, given each pair of columns' count, and
// refuses an empty picture.
func (d *drawing) account(counts []int, columns []string) (string, error) {
	shown, fewest := slices.Max(counts), slices.Min(counts)
	lack := "lack " + strings.ReplaceAll(d.names(columns), ", ", " or ")
	if len(columns) > 2 {
		lack = "lack a value"
	}
	if d.LogX || d.LogY {
		lack += ", or are not above 0 on a log scale"
	}
	if shown == 0 {
		return "", fmt.Errorf("there is nothing to draw: all rows %s; choose other columns or rows", lack)
	}
	caption := chart.Count(shown, "row") + "."
	if left := d.data.Rows - shown; left > 0 {
		note := fmt.Sprintf("%s of %s rows, which %s", chart.Number(float64(left)), chart.Number(float64(d.data.Rows)), lack)
		d.notes, caption = append(d.notes, "left out "+note), caption+" Left out: "+note+"."
	}
	if fewest < shown {
		note := fmt.Sprintf("columns are drawn for fewer rows, as few as %s; the rest %s", chart.Number(float64(fewest)), lack)
		d.notes, caption = append(d.notes, "some "+note), caption+" Some "+note+"."
	}
	return caption, nil
}

// colours returns each row's series and their keys, or nothing without a colour column.
func (d *drawing) colours() (series []uint8, keys []chart.Key) {
	if d.Colour == "" {
		return nil, nil
	}
	names, series := group(d.column(d.Colour), chart.MaxSeries)
	for s, name := range names {
		keys = append(keys, chart.Key{Label: name, Series: s, Line: d.Kind == "line"})
	}
	return series, keys
}

func (d *drawing) addRanges(p *chart.Panel, xs []float64) error {
	if d.Low == "" {
		return nil
	}
	low, high := d.column(d.Low), d.column(d.High)
	if len(low.Levels)+len(high.Levels) > 0 || p.Y.Scale == chart.Names {
		return fmt.Errorf("a range needs numbers in %s, %s and y; choose other columns", low.Name, high.Name)
	}
	ranges(p, xs, low.Values, high.Values, d.Kind == "line")
	return nil
}

func (d *drawing) rangeCaption() string {
	return " Pale blue runs from " + d.Low + " to " + d.High + "."
}

// needsLog reports whether a column gets a logarithmic axis unasked. No row may be
// lost to that, and a diagonal stays straight only if both axes are alike.
func (d *drawing) needsLog(name string) bool {
	names := []string{name}
	if d.Diagonal != nil && *d.Diagonal {
		names = slices.Concat(d.X, d.Y)
	}
	needed := false
	for _, name := range names {
		c := d.column(name)
		if least, _ := frame.Span(c.Values); !d.LogSkewed || c.Categorical || least <= 0 {
			return false
		}
		needed = needed || skewed(c.Values)
	}
	return needed
}

// scatter draws each y against each x.
func (d *drawing) scatter() (*chart.Figure, error) {
	against := d.names(d.X)
	if len(d.X) > 4 {
		against = "the inputs"
	}
	f := d.figure(d.names(d.Y) + " against " + against)
	inputs := head(f, d.X, MaxPanels/len(d.Y), "first inputs")
	columns := f.Columns(len(inputs), 168)
	if len(inputs) == 1 {
		columns = f.Columns(len(d.Y), 220)
	}
	// Each category along x needs a line's room, in what the y axis leaves.
	xs, room := make([]placed, len(inputs)), f.Room()/float64(columns)-80
	if slices.ContainsFunc(d.Y, func(name string) bool { return d.column(name).Categorical }) {
		room *= 0.6
	}
	for j, name := range inputs {
		xs[j] = place(d.column(name), d.LogX || d.needsLog(name), min(max(int(room)/14, 4), 30))
	}
	series, keys := d.colours()
	var panels []*chart.Panel
	var shown []int
	diagonal := d.Diagonal != nil && *d.Diagonal
	for _, name := range d.Y {
		y := place(d.column(name), d.LogY || d.needsLog(name), 8)
		y.axis.Shared = len(inputs) > 1 && !diagonal
		if y.axis.Shared {
			y.axis.Cover(y.values...)
		}
		for _, x := range xs {
			p := &chart.Panel{X: x.axis, Y: y.axis}
			if err := cmp.Or(d.addRanges(p, x.values), d.ctx.Err()); err != nil {
				return nil, err
			}
			shown = append(shown, p.Points(x.values, y.values, series))
			if diagonal {
				p.Diagonal()
			}
			panels = append(panels, p)
		}
		for len(inputs) > 1 && len(panels)%columns > 0 {
			panels = append(panels, nil)
		}
	}
	caption, err := d.account(shown, slices.Concat(inputs, d.Y))
	if err != nil {
		return nil, err
	}
	if d.Low != "" {
		caption += d.rangeCaption()
	}
	f.Caption(caption + densityCaption(slices.Max(shown), len(panels)))
	if keys != nil {
		f.Legend(d.column(d.Colour).Name, keys)
	}
	if len(panels) == 1 {
		f.Plot(panels[0])
	} else {
		f.Panels(panels, columns, max(0.7*f.Room()/float64(columns), 196))
	}
	return f, nil
}

// together reports whether the lines share a panel: by default, if they are few
// and of one magnitude.
func (d *drawing) together() (bool, error) {
	possible := len(d.Y) == 1 || d.Colour == "" && len(d.Y) <= chart.MaxSeries
	if d.Together != nil {
		if *d.Together && !possible {
			return false, fmt.Errorf("one panel can tell apart %d columns, or the colours of one; name fewer in y, or drop together", chart.MaxSeries)
		}
		return *d.Together || len(d.Y) == 1, nil
	}
	var sizes []float64
	for _, name := range d.Y {
		low, high := frame.Span(d.column(name).Values)
		sizes = append(sizes, max(-low, high))
	}
	return len(d.Y) == 1 || possible && slices.Max(sizes) <= 10*slices.Min(sizes), nil
}

func (d *drawing) lines() (*chart.Figure, error) {
	x := place(d.column(d.X[0]), d.LogX, 2)
	if x.axis.Scale == chart.Names {
		return nil, fmt.Errorf("a line needs numbers or ISO dates along x, but %s holds other text; use kind: scatter", x.axis.Label)
	}
	together, err := d.together()
	if err != nil {
		return nil, err
	}
	series, keys := d.colours()
	groups := [][]int{ascending(x.values)}
	if series != nil {
		rows := groups[0]
		groups = make([][]int, len(keys))
		for _, i := range rows {
			groups[series[i]] = append(groups[series[i]], i)
		}
	}
	var panels []*chart.Panel
	var counts []int
	for k, name := range d.Y {
		y := place(d.column(name), d.LogY, 2)
		if y.axis.Scale == chart.Names {
			return nil, fmt.Errorf("a line needs numbers along y, but %s holds text; name it in colour instead", y.axis.Label)
		}
		first := 0
		if together && len(d.Y) > 1 {
			keys, first = append(keys, chart.Key{Label: d.column(name).Name, Series: k, Line: true}), k
			y.axis = axis(d.names(d.Y), chart.Linear)
			if d.LogY {
				y.axis = axis(d.names(d.Y), chart.Log)
			}
		}
		if first == 0 {
			panels = append(panels, &chart.Panel{X: x.axis, Y: y.axis})
		}
		p, shown := panels[len(panels)-1], 0
		if err := cmp.Or(d.addRanges(p, x.values), d.ctx.Err()); err != nil {
			return nil, err
		}
		for s, rows := range groups {
			shown += p.Line(frame.Take(x.values, rows), frame.Take(y.values, rows), first+s)
		}
		counts = append(counts, shown)
	}
	caption, err := d.account(counts, slices.Concat(d.X, d.Y))
	if err != nil {
		return nil, err
	}
	f := d.figure(d.names(d.Y) + " by " + d.names(d.X))
	f.Caption(caption)
	if keys != nil {
		f.Legend(d.Colour, keys)
	}
	if together {
		f.Plot(panels[0])
	} else {
		f.Panels(panels, f.Columns(len(panels), 300), 170)
	}
	return f, nil
}

func (d *drawing) histogram() (*chart.Figure, error) {
	c := d.column(d.X[0])
	x := place(c, d.LogX || d.needsLog(c.Name), 2)
	if x.axis.Scale == chart.Names {
		x.values = c.Values
	}
	values := slices.DeleteFunc(slices.Clone(x.values), func(v float64) bool { return !x.axis.Shows(v) })
	caption, err := d.account([]int{len(values)}, d.X)
	if err != nil {
		return nil, err
	}
	f, rows := d.figure("Distribution of "+c.Name), chart.Axis{Label: "Rows", Scale: chart.Whole}
	f.Caption(caption)
	if x.axis.Scale == chart.Names {
		levels, counts := commonest(c)
		// Levels are numbered as they appear, so they ascend when the query has sorted them.
		levels = head(f, levels, 30, "commonest values")
		if slices.IsSorted(frame.Known(c.Values)) {
			slices.Sort(levels)
		}
		var bars []chart.Bar
		for _, level := range levels {
			bars = append(bars, chart.Bar{Label: c.Levels[level], Value: float64(counts[level]), Text: chart.Number(float64(counts[level]))})
		}
		f.Bars(rows, bars)
		return f, nil
	}
	p := &chart.Panel{X: x.axis, Y: rows}
	p.Bins(bin(values, d.Bins, x.axis.Scale))
	f.Plot(p)
	return f, nil
}

// bin counts values, which it overwrites, in bins of equal width on their scale.
// Without a number of bins it follows Rice's rule, and keeps whole numbers from
// straddling an edge.
func bin(values []float64, bins int, scale chart.Scale) (edges, counts []float64) {
	if scale == chart.Log {
		for i, x := range values {
			values[i] = math.Log(x)
		}
	}
	low, high := frame.Span(values)
	n := cmp.Or(bins, min(int(math.Ceil(2*math.Cbrt(float64(len(values))))), 80))
	width := (high - low) / float64(n)
	switch {
	case scale == chart.Whole && bins == 0 && max(-low, high) < 1e14:
		low, width = low-0.5, max(math.Ceil(width), 1)
		n = int((high-low)/width) + 1
	case width <= 1e-14*max(-low, high, 1e-280):
		width = max(math.Abs(low)/1e6, 1)
		low, n = low-width/2, 1
	}
	edges, counts = make([]float64, n+1), make([]float64, n)
	for _, x := range values {
		counts[min(int((x-low)/width), n-1)]++
	}
	for i := range edges {
		edges[i] = low + float64(i)*width
		if scale == chart.Log {
			edges[i] = math.Exp(edges[i])
		}
	}
	return edges, counts
}
