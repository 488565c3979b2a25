package chart

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Panel is a pair of axes with marks. Set its scales before adding marks.
type Panel struct {
	X, Y  Axis
	marks []func(area)
}

// area is a panel's data area, while it is drawn.
type area struct {
	draw.Canvas
	plot   *plot.Plot
	figure *Figure
	// panels is how many share the figure, and so its budget of marks.
	panels int
}

// at returns a point's place in gonum's coordinates.
func (a area) at(x, y float64) vg.Point {
	return vg.Point{X: a.X(a.plot.X.Norm(x)), Y: a.Y(a.plot.Y.Norm(y))}
}

// layers draws a panel's marks as one of gonum's plotters.
type layers struct {
	area
	marks []func(area)
}

func (l layers) Plot(c draw.Canvas, p *plot.Plot) {
	l.Canvas, l.plot = c, p
	for _, mark := range l.marks {
		mark(l.area)
	}
}

// Columns returns how many of n panels, each at least least pixels wide, go in
// a row, so that the rows are about equally full.
func (f *Figure) Columns(n int, least float64) int {
	most := max(int(f.Room()/least), 1)
	rows := (n + most - 1) / most
	return (n + rows - 1) / rows
}

// Plot adds one panel of a height that suits the figure's width.
func (f *Figure) Plot(p *Panel) { f.Panels([]*Panel{p}, 1, max(0.58*f.width, 290)) }

// Panels adds rows of panels of the given height, with their data areas aligned.
// A nil panel leaves a gap.
func (f *Figure) Panels(panels []*Panel, columns int, height float64) {
	// across is about what an axis's text takes, and deepest the most for upright names.
	const gap, across, deepest = 14, 62, 130
	width := (f.Room() - gap*float64(columns-1)) / float64(columns)
	for row := range slices.Chunk(panels, columns) {
		plots, tall := make([]*plot.Plot, columns), height
		for i, panel := range row {
			if panel == nil {
				continue
			}
			p, side := plot.New(), float64(across)
			p.BackgroundColor = nil
			panel.Y.set(&p.Y, height-across, 0.42*width, true)
			grid := plotter.NewGrid()
			grid.Vertical.Color, grid.Horizontal.Color, grid.Vertical.Width, grid.Horizontal.Width = faint, faint, 1, 1
			if panel.Y.Scale == Names {
				side, grid.Horizontal.Color = min(plainText.widest(panel.Y.Names), 0.42*width)+across/2, nil
			}
			if panel.Y.Shared {
				side /= float64(columns)
				if i > 0 {
					mute(&p.Y)
				}
			}
			panel.X.set(&p.X, width-side-8, deepest, false)
			if p.X.Tick.Label.Rotation != 0 {
				tall = max(tall, height+min(tickText.widest(panel.X.Names), deepest)-12)
			}
			p.Add(grid, layers{area{figure: f, panels: len(panels)}, panel.marks})
			plots[i] = p
		}
		c := f.canvas()
		corners := points(margin, -f.y-8-tall, f.width-margin, -f.y-8)
		c.Min, c.Max = corners[0], corners[1]
		for i, tile := range plot.Align([][]*plot.Plot{plots}, draw.Tiles{Rows: 1, Cols: columns, PadX: gap}, c)[0] {
			if plots[i] != nil {
				plots[i].Draw(tile)
			}
		}
		f.y += tall + gap
	}
}

var guide = draw.LineStyle{Color: ink, Width: 1, Dashes: []vg.Length{4, 3}}

// Cut marks a value of x with a dashed line.
func (p *Panel) Cut(x float64) {
	p.X.Cover(x)
	if p.X.Shows(x) {
		p.marks = append(p.marks, func(a area) {
			at := a.X(a.plot.X.Norm(x))
			a.StrokeLine2(guide, at, a.Min.Y, at, a.Max.Y)
		})
	}
}

// Diagonal gives both axes one span and draws the line y = x. Add it last.
func (p *Panel) Diagonal() {
	p.X.Cover(p.Y.low, p.Y.high)
	p.Y.Cover(p.X.low, p.X.high)
	p.marks = append(p.marks, func(a area) {
		// Many steps, since it curves when only one axis is logarithmic.
		var line []vg.Point
		low, high := max(a.plot.X.Min, a.plot.Y.Min), min(a.plot.X.Max, a.plot.Y.Max)
		for part := 1.0; part > 1e-6; part *= 0.8 {
			line = append(line, a.at(low+part*(high-low), low+part*(high-low)))
		}
		a.StrokeLines(guide, append(line, a.at(low, low)))
	})
}

// Bins adds a histogram: counts[i] values lie between edges i and i+1.
func (p *Panel) Bins(edges, counts []float64) {
	h := &plotter.Histogram{FillColor: palette[0], LineStyle: draw.LineStyle{Color: faint, Width: 0.5}}
	for i, n := range counts {
		if n > 0 {
			h.Bins = append(h.Bins, plotter.HistogramBin{Min: edges[i], Max: edges[i+1], Weight: n})
		}
	}
	p.X.Cover(edges...)
	p.Y.Cover(0, slices.Max(counts))
	p.Y.flush = true
	p.marks = append(p.marks, func(a area) { h.Plot(a.Canvas, a.plot) })
}

// Bar is one row of a bar chart. Text follows the bar.
type Bar struct {
	Label, Text string
	Value       float64
}

// Bars adds a chart of horizontal bars, blue above zero and orange below.
func (f *Figure) Bars(x Axis, bars []Bar) {
	p, slot := &Panel{X: x, Y: Axis{Scale: Names}}, 22.0
	var texts []string
	p.X.Cover(0)
	for _, bar := range bars {
		p.X.Cover(bar.Value)
		p.Y.Names, texts = append(p.Y.Names, bar.Label), append(texts, bar.Text)
	}
	side := plainText.widest(p.Y.Names)
	if side > 0.42*f.Room() {
		side, slot = 0.42*f.Room(), 32
	}
	// Each bar's text starts at its right end, and needs room there.
	share := min((tickText.widest(texts)+10)/(f.Room()-side-20), 0.6)
	p.X.Cover(p.X.high + max(p.X.high-p.X.low, 1e-280)*share/(1-share))
	p.marks = append(p.marks, func(a area) {
		for i, bar := range bars {
			if !p.X.Shows(bar.Value) {
				continue
			}
			b := plotter.BarChart{Values: plotter.Values{bar.Value}, XMin: float64(i), Width: 14, Horizontal: true, Color: palette[0]}
			if bar.Value < 0 {
				b.Color = palette[1]
			}
			b.Plot(a.Canvas, a.plot)
			end := a.at(max(bar.Value, 0), float64(i))
			f.text(float64(end.X)+4, 4-float64(end.Y), 0, bar.Text, tickText)
		}
	})
	f.Panels([]*Panel{p}, 1, slot*float64(len(bars))+64)
}

// Span is a value with a range around it.
type Span struct{ Low, Value, High float64 }

// Spans adds a horizontal range for each of the y axis's names. A value without
// both ends is a lone point.
func (p *Panel) Spans(spans []Span) {
	for i, s := range spans {
		p.X.Cover(s.Low, s.Value, s.High)
		if p.X.Shows(s.Value) {
			p.marks = append(p.marks, func(a area) {
				y := float64(i)
				if p.X.Shows(s.Low) && p.X.Shows(s.High) {
					a.StrokeLines(draw.LineStyle{Color: translucent(0, 0.45), Width: 7}, []vg.Point{a.at(s.Low, y), a.at(s.High, y)})
				}
				a.DrawGlyph(glyphStyle(0, 4, 1), a.at(s.Value, y))
			})
		}
	}
}
