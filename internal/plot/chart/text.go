package chart

import (
	"image/color"
	"strings"
	"unicode"
	"unicode/utf8"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// style is a way to set text. Widths are those of Liberation Sans, which Arial
// and Helvetica share.
type style struct {
	size   float64
	bold   bool
	colour color.Color
}

var (
	titleText = style{16, true, ink}
	boldText  = style{12, true, ink}
	plainText = style{12, false, ink}
	mutedText = style{12, false, muted}
	tickText  = style{11, false, muted}
)

func (s style) font() font.Font {
	f := font.Font{Typeface: "Liberation", Variant: "Sans", Size: vg.Length(s.size)}
	if s.bold {
		f.Weight = xfont.WeightBold
	}
	return f
}

func (s style) height(lines int) float64 { return float64(lines) * (s.size + 3) }

// width measures a line. Scripts beyond Cyrillic come from another font, and
// are given the room of a wide character.
func (s style) width(line string) float64 {
	face, wide := font.DefaultCache.Lookup(s.font(), vg.Length(s.size)), 0.0
	line = strings.Map(func(r rune) rune {
		if r < 0x530 || r >= 0x1e00 && r < 0x2300 {
			return r
		}
		wide += 1.05
		if r > 0xffff {
			wide += 0.25
		}
		return -1
	}, line)
	return float64(face.Width(line)) + wide*s.size
}

// printable replaces what XML cannot hold, and line breaks.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\t':
			return ' '
		case unicode.IsControl(r) || r == 0xfffe || r == 0xffff:
			return utf8.RuneError
		}
		return r
	}, text)
}

// shorten cuts text that no figure has room for, before it is measured.
func shorten(text string) string {
	const most = 800
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// fit returns how many bytes of line fit the room: at least one character.
func (s style) fit(line string, room float64) int {
	if s.width(line) <= room {
		return len(line)
	}
	for i, r := range line {
		room -= s.width(string(r))
		if room < 0 && i > 0 {
			return i
		}
	}
	return len(line)
}

// clip returns text as one line, with an ellipsis if it is too long.
func (s style) clip(text string, room float64) string {
	line := printable(shorten(text))
	if s.width(line) <= room {
		return line
	}
	return line[:s.fit(line, room-s.size)] + "…"
}

// wrap breaks text into at most the given number of lines.
func (s style) wrap(text string, room float64, most int) (lines []string) {
	for rest := printable(shorten(text)); rest != ""; {
		if len(lines) == most-1 {
			return append(lines, s.clip(rest, room))
		}
		end := s.fit(rest, room)
		if end < len(rest) {
			if space := strings.LastIndexByte(rest[:end+1], ' '); space > 0 {
				end = space
			}
		}
		lines, rest = append(lines, rest[:end]), strings.TrimLeft(rest[end:], " ")
	}
	return lines
}

// wrapAll starts a line for each part.
func (s style) wrapAll(parts []string, room float64, most int) (lines []string) {
	for _, part := range parts {
		lines = append(lines, s.wrap(part, room, most)...)
	}
	return lines
}

func (s style) widest(lines []string) (width float64) {
	for _, line := range lines {
		width = max(width, s.width(line))
	}
	return width
}

// apply makes gonum set text in this style.
func (s style) apply(to *text.Style, fitted bool) {
	to.Font, to.Color, to.Handler = s.font(), s.colour, setter{Fonts: font.DefaultCache, style: s, fitted: fitted}
}

// setter is gonum's plain text with our widths and line spacing.
type setter struct {
	text.Plain
	style style
	// fitted text is already wrapped to its axis, and so claims no width. gonum
	// would make room for it near the end of a logarithmic axis.
	fitted bool
}

func (h setter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	width, height, depth = h.Plain.Box("", f)
	if !h.fitted {
		width = vg.Length(h.style.width(line))
	}
	return width, height, depth
}

func (h setter) Draw(c vg.Canvas, lines string, s text.Style, at vg.Point) {
	c.Push()
	defer c.Pop()
	c.SetColor(s.Color)
	c.Translate(at)
	c.Rotate(s.Rotation)
	face := h.Fonts.Lookup(s.Font, s.Font.Size)
	extents := face.Extents()
	y := s.Height(lines)*vg.Length(1+s.YAlign) - extents.Ascent - s.Font.Size*(0.05-0.1*vg.Length(s.YAlign))
	for _, line := range h.Lines(lines) {
		c.FillString(face, vg.Point{X: vg.Length(float64(s.XAlign) * h.style.width(line)), Y: y}, line)
		y -= extents.Height
	}
}
