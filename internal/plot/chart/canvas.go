package chart

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/cmplx"
	"strings"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// canvas lets gonum draw into a figure, whose y is the negative of gonum's.
// gonum's own SVG canvas writes whole documents of a size fixed in advance, and
// names one font, which most readers lack.
type canvas struct {
	figure *Figure
	pen
	saved []pen
}

type pen struct {
	colour color.Color
	width  vg.Length
	dashes []vg.Length
	// A point p, as a complex number, is drawn at origin + turn × p.
	origin, turn complex128
}

// canvas returns an unbounded drawing area.
func (f *Figure) canvas() draw.Canvas {
	far := vg.Length(math.MaxFloat32)
	return draw.Canvas{
		Canvas: &canvas{figure: f, colour: ink, width: 1, turn: 1},
		Min:    vg.Point{X: -far, Y: -far}, Max: vg.Point{X: far, Y: far},
	}
}

// points pairs up coordinates.
func points(xy ...float64) (all []vg.Point) {
	for i := 0; i < len(xy); i += 2 {
		all = append(all, vg.Point{X: vg.Length(xy[i]), Y: vg.Length(xy[i+1])})
	}
	return all
}

func (c *canvas) SetLineWidth(width vg.Length)                { c.width = width }
func (c *canvas) SetLineDash(dashes []vg.Length, _ vg.Length) { c.dashes = dashes }
func (c *canvas) SetColor(colour color.Color)                 { c.colour = colour }
func (c *canvas) Rotate(angle float64)                        { c.turn *= cmplx.Rect(1, angle) }
func (c *canvas) Translate(by vg.Point)                       { c.origin += c.turn * complex(float64(by.X), float64(by.Y)) }
func (c *canvas) Push()                                       { c.saved = append(c.saved, c.pen) }
func (c *canvas) Pop()                                        { c.pen, c.saved = c.saved[len(c.saved)-1], c.saved[:len(c.saved)-1] }

// The plotters in use neither scale nor draw images.
func (c *canvas) Scale(_, _ float64)                  { panic("chart: the canvas cannot scale") }
func (c *canvas) DrawImage(vg.Rectangle, image.Image) { panic("chart: the canvas cannot draw images") }

func (c *canvas) place(p vg.Point) (x, y float64) {
	at := c.origin + c.turn*complex(float64(p.X), float64(p.Y))
	return real(at), -imag(at)
}

func (c *canvas) FillString(face font.Face, at vg.Point, line string) {
	x, y := c.place(at)
	c.figure.text(x, y, -cmplx.Phase(c.turn)*180/math.Pi, line, style{float64(face.Font.Size), face.Font.Weight == xfont.WeightBold, c.colour})
}

func (c *canvas) Fill(path vg.Path) { c.shape(path, fmt.Sprintf(`fill="%s"`, hex(c.colour))) }

func (c *canvas) Stroke(path vg.Path) {
	if c.width <= 0 {
		return
	}
	paint := fmt.Sprintf(`fill="none" stroke="%s" stroke-width="%v"`, hex(c.colour), float64(c.width))
	if len(path) > 2 {
		paint += ` stroke-linejoin="round"`
	}
	if len(c.dashes) > 0 {
		paint += fmt.Sprintf(` stroke-dasharray="%s"`, strings.Trim(fmt.Sprint(c.dashes), "[]"))
	}
	c.shape(path, paint)
}

// shape writes straight segments, or a circle: the only arc that gonum draws.
func (c *canvas) shape(path vg.Path, paint string) {
	if _, _, _, alpha := c.colour.RGBA(); alpha < 0xffff {
		paint += fmt.Sprintf(` opacity="%.2f"`, float64(alpha)/0xffff)
	}
	var steps strings.Builder
	for _, step := range path {
		x, y := c.place(step.Pos)
		switch step.Type {
		case vg.ArcComp:
			fmt.Fprintf(&c.figure.body, `<circle cx="%s" cy="%s" r="%v" %s/>`+"\n", pixel(x), pixel(y), float64(step.Radius), paint)
			return
		case vg.CloseComp:
			steps.WriteString("z")
		case vg.MoveComp:
			steps.WriteString("M" + pixel(x) + " " + pixel(y))
		default:
			steps.WriteString("L" + pixel(x) + " " + pixel(y))
		}
	}
	fmt.Fprintf(&c.figure.body, `<path d="%s" %s/>`+"\n", steps.String(), paint)
}
