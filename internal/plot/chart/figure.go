// Package chart draws SVG figures: gonum plots, shaded tables and trees, under
// a title and a legend. It knows nothing of models or SQL.
package chart

import (
	"fmt"
	"html"
	"image/color"
	"math"
	"strconv"
	"strings"
)

// The widths that a figure may have, in pixels.
const (
	DefaultWidth = 720
	MinWidth     = 320
	MaxWidth     = 2400
)

const margin = 12

// Figure is a picture that grows downwards as parts are added. Its coordinates
// are pixels from the top left.
type Figure struct {
	title string
	width float64
	y     float64 // where the next part starts
	body  strings.Builder
}

// New starts a figure with its title.
func New(title string, width int) *Figure {
	f := &Figure{title: title, width: float64(width), y: margin}
	f.paragraph(title, titleText, 3)
	return f
}

// Room is the width between the margins.
func (f *Figure) Room() float64 { return f.width - 2*margin }

// Caption adds a few lines that say how to read the figure.
func (f *Figure) Caption(text string) { f.paragraph(text, mutedText, 8) }

func (f *Figure) paragraph(text string, s style, most int) {
	lines := s.wrap(text, f.Room(), most)
	f.lines(margin, f.y, lines, s)
	f.y += s.height(len(lines)) + 4
}

// Key is an entry of a legend. Series counts from 0.
type Key struct {
	Label  string
	Series int
	Line   bool
}

// Legend adds keys in rows. It stands above the plots, where it hides no data.
func (f *Figure) Legend(title string, keys []Key) {
	const swatch, gap, row = 26, 14, 20
	x := float64(margin)
	if title != "" {
		title = boldText.clip(title, f.Room()/2) + ":"
		f.lines(x, f.y+2, []string{title}, boldText)
		x += boldText.width(title) + gap/2
	}
	for _, key := range keys {
		label := plainText.clip(key.Label, min(240, f.Room()-swatch))
		width := swatch + plainText.width(label)
		if x+width > f.width-margin {
			x, f.y = margin, f.y+row
		}
		c, y := f.canvas(), f.y+row/2
		if key.Line {
			c.StrokeLines(lineStyle(key.Series), points(x, -y, x+swatch-4, -y))
		} else {
			c.DrawGlyphNoClip(glyphStyle(key.Series, 4, 1), points(x+swatch-11, -y)[0])
		}
		f.lines(x+swatch, f.y+2, []string{label}, plainText)
		x += width + gap
	}
	f.y += row + 2
}

// SVG returns the finished figure. It has no ids, scripts or links, so a page
// can hold several.
func (f *Figure) SVG() string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]v" height="%[2]v" viewBox="0 0 %[1]v %[2]v" role="img" `+
		`font-family="Liberation Sans,Arial,Helvetica,sans-serif"><title>%s</title>`+"\n"+
		`<rect width="%[1]v" height="%[2]v" fill="#fff"/>`+"\n%[4]s</svg>\n",
		f.width, math.Ceil(f.y+margin/2), escape(f.title), f.body.String())
}

// lines writes text downwards from top.
func (f *Figure) lines(x, top float64, lines []string, s style) {
	for i, line := range lines {
		f.text(x, top+s.height(i)+s.size, 0, line, s)
	}
}

// text writes one line that starts at a point of its baseline.
func (f *Figure) text(x, y, degrees float64, line string, s style) {
	if strings.TrimSpace(line) == "" {
		return
	}
	fmt.Fprintf(&f.body, `<text x="%s" y="%s" font-size="%v" fill="%s"`, pixel(x), pixel(y), s.size, hex(s.colour))
	if s.bold {
		f.body.WriteString(` font-weight="bold"`)
	}
	if degrees != 0 {
		fmt.Fprintf(&f.body, ` transform="rotate(%s %s %s)"`, pixel(degrees), pixel(x), pixel(y))
	}
	if strings.Contains(line, "  ") {
		f.body.WriteString(` xml:space="preserve"`)
	}
	f.body.WriteString(">" + escape(line) + "</text>\n")
}

func (f *Figure) box(x, y, width, height, corner float64, fill color.Color) {
	fmt.Fprintf(&f.body, `<rect x="%s" y="%s" width="%s" height="%s" rx="%v" fill="%s"/>`+"\n",
		pixel(x), pixel(y), pixel(width), pixel(height), corner, hex(fill))
}

// hint gives what draw adds a tooltip, for text that may have been cut short.
func (f *Figure) hint(text string, draw func()) {
	f.body.WriteString("<g><title>" + escape(shorten(text)) + "</title>")
	draw()
	f.body.WriteString("</g>\n")
}

func escape(text string) string { return html.EscapeString(printable(text)) }

func pixel(x float64) string { return strconv.FormatFloat(math.Round(x*10)/10+0, 'f', -1, 64) }
