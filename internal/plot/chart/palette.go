package chart

import (
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// MaxSeries is how many series can be told apart.
const MaxSeries = 7

// palette is Okabe and Ito's for colour-blind readers, without its yellow, which
// is faint on white. Each series also has its own shape and dashes.
var palette = [MaxSeries]color.NRGBA{
	{0x00, 0x72, 0xb2, 255}, {0xe6, 0x9f, 0x00, 255}, {0x00, 0x00, 0x00, 255}, {0x56, 0xb4, 0xe9, 255},
	{0xd5, 0x5e, 0x00, 255}, {0x00, 0x9e, 0x73, 255}, {0xcc, 0x79, 0xa7, 255},
}

var (
	ink   = color.NRGBA{0x1c, 0x24, 0x2c, 255}
	muted = color.NRGBA{0x55, 0x5f, 0x69, 255}
	rule  = color.NRGBA{0x9a, 0xa3, 0xab, 255}
	faint = color.NRGBA{0xe9, 0xec, 0xef, 255}
)

func hex(c color.Color) string {
	n := color.NRGBAModel.Convert(c).(color.NRGBA)
	return fmt.Sprintf("#%02x%02x%02x", n.R, n.G, n.B)
}

func translucent(series int, opacity float64) color.NRGBA {
	c := palette[series]
	c.A = uint8(255 * opacity)
	return c
}

// shade runs from orange at -1 through white to blue at 1, always pale enough
// to write on.
func shade(strength float64) color.NRGBA {
	c, part := palette[0], 0.04+0.51*min(math.Abs(strength), 1)
	if strength < 0 {
		c, part = palette[1], part*1.3
	}
	mix := func(v uint8) uint8 { return uint8(255 - part*float64(255-v)) }
	return color.NRGBA{mix(c.R), mix(c.G), mix(c.B), 255}
}

func glyphStyle(series int, radius vg.Length, opacity float64) draw.GlyphStyle {
	shapes := [MaxSeries]draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.PyramidGlyph{}, polygon{-.8, -.8, .8, -.8, .8, .8, -.8, .8}, polygon{-1.2, 0, 0, 1.2, 1.2, 0, 0, -1.2},
		polygon{-1.1, .8, 1.1, .8, 0, -1.2}, polygon{-1, -1.1, 1, -1.1, -1, 1.1, 1, 1.1}, polygon{-.8, -1.1, 1.2, 0, -.8, 1.1},
	}
	return draw.GlyphStyle{Color: translucent(series, opacity), Radius: radius, Shape: shapes[series]}
}

// polygon is a filled glyph, given by its corners at radius 1.
type polygon []float64

func (p polygon) DrawGlyph(c *draw.Canvas, s draw.GlyphStyle, at vg.Point) {
	corners := points(p...)
	for i := range corners {
		corners[i] = at.Add(corners[i].Scale(s.Radius))
	}
	c.FillPolygon(s.Color, corners)
}

func lineStyle(series int) draw.LineStyle {
	dashes := [MaxSeries][]vg.Length{nil, {7, 3}, {2, 2}, {9, 2, 2, 2}, {4, 2}, {12, 3}, {2, 2, 2, 5}}
	return draw.LineStyle{Color: palette[series], Width: 1.8, Dashes: dashes[series]}
}
