package chart

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// These budgets, which a figure's panels share, keep its file under 1 MB.
const (
	mostGlyphs = 6000
	mostCells  = 45_000
	mostRanges = 1500
	mostSteps  = 1400 // of each line
)

// Dense reports whether n points in each of some panels are drawn as shading.
func Dense(n, panels int) bool { return n*panels > mostGlyphs }

func (p *Panel) shows(x, y float64) bool { return p.X.Shows(x) && p.Y.Shows(y) }

// Points adds a scatter plot, and returns how many points the axes can show.
// series, unless nil, holds each point's series.
func (p *Panel) Points(xs, ys []float64, series []uint8) (shown int) {
	for i, x := range xs {
		if p.shows(x, ys[i]) {
			p.X.Cover(x)
			p.Y.Cover(ys[i])
			shown++
		}
	}
	each := func(visit func(x, y float64, series int)) {
		for i, x := range xs {
			switch {
			case !p.shows(x, ys[i]):
			case series == nil:
				visit(x, ys[i], 0)
			default:
				visit(x, ys[i], int(series[i]))
			}
		}
	}
	p.marks = append(p.marks, func(a area) {
		if Dense(shown, a.panels) {
			a.shadePoints(each)
			return
		}
		var scatter plotter.Scatter
		var styles []draw.GlyphStyle
		radius, opacity := vg.Length(3.5), 0.8
		if shown > 600 || a.panels > 2 && shown > 30 {
			radius, opacity = 2.2, 0.6
		}
		each(func(x, y float64, series int) {
			scatter.XYs, styles = append(scatter.XYs, plotter.XY{X: x, Y: y}), append(styles, glyphStyle(series, radius, opacity))
		})
		scatter.GlyphStyleFunc = func(i int) draw.GlyphStyle { return styles[i] }
		scatter.Plot(a.Canvas, a.plot)
	})
	return shown
}

// shadePoints counts points in small squares and fills each that has any, darker
// with the logarithm of its count, so a lone outlier still shows. A square has
// the colour of one of its points, picked at random.
func (a area) shadePoints(each func(func(x, y float64, series int))) {
	const levels = 6
	size := a.Size()
	side := max(3, int(math.Ceil(math.Sqrt(float64(size.X*size.Y)*float64(a.panels)/mostCells))))
	columns, rows := int(size.X)/side+1, int(size.Y)/side+1
	counts, colours := make([]uint32, columns*rows), make([]uint8, columns*rows)
	across := ruler(a.plot.X.Scale, a.plot.X.Min, a.plot.X.Max, float64(size.X)/float64(side))
	down := ruler(a.plot.Y.Scale, a.plot.Y.Max, a.plot.Y.Min, float64(size.Y)/float64(side))
	var random uint64
	each(func(x, y float64, series int) {
		cell := min(max(int(down(y)), 0), rows-1)*columns + min(max(int(across(x)), 0), columns-1)
		random = random*6364136223846793005 + 1442695040888963407
		counts[cell]++
		if uint32(random>>32)%counts[cell] == 0 {
			colours[cell] = uint8(series)
		}
	})
	most := math.Log(float64(slices.Max(counts)) + 1)
	var paths [MaxSeries][levels][]byte
	for cell, n := range counts {
		if n > 0 {
			path := &paths[colours[cell]][int(levels*math.Log(float64(n))/most)]
			*path = strconv.AppendInt(append(*path, 'M'), int64(int(a.Min.X)+cell%columns*side), 10)
			*path = strconv.AppendInt(append(*path, ' '), int64(int(-a.Max.Y)+cell/columns*side+side/2), 10)
			*path = strconv.AppendInt(append(*path, 'h'), int64(side), 10)
		}
	}
	for series := range paths {
		for level := range levels {
			if path := paths[series][level]; path != nil {
				fmt.Fprintf(&a.figure.body, `<path d="%s" stroke="%s" stroke-width="%d" opacity="%.2f" shape-rendering="crispEdges"/>`+"\n",
					path, hex(palette[series]), side, 0.3+0.14*float64(level))
			}
		}
	}
}

// ruler maps from to 0 and to to length. It is gonum's Norm without the work that
// is the same for every point.
func ruler(scale plot.Normalizer, from, to, length float64) func(float64) float64 {
	switch scale.(type) {
	case plot.LogScale:
		start, factor := math.Log(from), length/(math.Log(to)-math.Log(from))
		return func(x float64) float64 { return (math.Log(x) - start) * factor }
	case plot.InvertedScale:
		from, to = to, from
	}
	factor := length / (to - from)
	return func(x float64) float64 { return (x - from) * factor }
}

// Line joins points whose xs ascend, and returns how many the axes can show.
// Where many share a strip of the picture it keeps the least and the greatest,
// so no spike is lost.
func (p *Panel) Line(xs, ys []float64, series int) (shown int) {
	var all plotter.XYs
	for i, x := range xs {
		if p.shows(x, ys[i]) {
			p.X.Cover(x)
			p.Y.Cover(ys[i])
			all = append(all, plotter.XY{X: x, Y: ys[i]})
		}
	}
	p.marks = append(p.marks, func(a area) {
		line := plotter.Line{LineStyle: lineStyle(series)}
		a.strips(len(all), func(i int) float64 { return all[i].X }, func(start, end int) {
			low, high := start, start
			for i := start; i < end; i++ {
				if all[i].Y < all[low].Y {
					low = i
				} else if all[i].Y > all[high].Y {
					high = i
				}
			}
			for _, i := range slices.Compact([]int{min(low, high), max(low, high)}) {
				line.XYs = append(line.XYs, all[i])
			}
		})
		if len(all) > mostSteps {
			line.Dashes, line.Width = nil, 1
		}
		line.Plot(a.Canvas, a.plot)
		if len(all) <= 25 && !Dense(len(all)*MaxSeries, a.panels) {
			(&plotter.Scatter{XYs: all, GlyphStyle: glyphStyle(series, 3, 1)}).Plot(a.Canvas, a.plot)
		}
	})
	return len(all)
}

// strips visits the runs of n ascending values of x that share a narrow strip.
// Few values get a run each.
func (a area) strips(n int, x func(i int) float64, visit func(start, end int)) {
	steps := min(mostSteps/min(a.panels, 4), 5*mostSteps/a.panels)
	strip := func(i int) int { return int(a.plot.X.Norm(x(i)) * float64(steps/2)) }
	for start, end := 0, 0; start < n; start = end {
		first := strip(start)
		for end++; end < n && n > steps && strip(end) == first; {
			end++
		}
		visit(start, end)
	}
}

// Ranges adds a vertical range at each of the ascending xs. With band, or when
// they are many, it shades the area that they cover.
func (p *Panel) Ranges(xs, lows, highs []float64, band bool) {
	var rows []int
	for i, x := range xs {
		if p.X.Shows(x) && !math.IsNaN(lows[i]) && p.Y.Shows(highs[i]) {
			p.X.Cover(x)
			p.Y.Cover(lows[i], highs[i])
			rows = append(rows, i)
		}
	}
	p.marks = append(p.marks, func(a area) {
		// On a logarithmic axis, a range from zero or less runs off the bottom.
		low := func(i int) float64 { return min(max(lows[i], a.plot.Y.Min), a.plot.Y.Max) }
		if !band && len(rows)*a.panels <= mostRanges {
			for _, i := range rows {
				a.StrokeLines(draw.LineStyle{Color: translucent(0, 0.28), Width: 1.2}, []vg.Point{a.at(xs[i], low(i)), a.at(xs[i], highs[i])})
			}
			return
		}
		var below, above []vg.Point
		a.strips(len(rows), func(k int) float64 { return xs[rows[k]] }, func(start, end int) {
			least, most := math.Inf(1), math.Inf(-1)
			for _, i := range rows[start:end] {
				least, most = min(least, low(i)), max(most, highs[i])
			}
			below, above = append(below, a.at(xs[rows[start]], least)), append(above, a.at(xs[rows[start]], most))
		})
		slices.Reverse(above)
		a.FillPolygon(translucent(0, 0.15), append(below, above...))
	})
}
