package layout

import (
	"fmt"
	"slices"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

func (g *Grid) readHeader() error {
	if g.options.NoHeader {
		g.width = len(g.head[0].Cells)
		g.fields = make([]cell.Field, g.width)
		return nil
	}
	if g.options.HeaderLine == 0 {
		if err := g.skipTitles(); err != nil {
			return err
		}
	}
	header := g.head[0]
	names := namesOf(header)
	g.headers = g.head[:1]
	if joined := g.joinedNames(0); joined != nil {
		names, header, g.headers = joined, g.head[1], g.head[:2]
		text := "the names join " + g.rules.Place(g.head[0].Line) + " and " + g.rules.Place(header.Line)
		g.guess(text, "{} takes only the lower", note.OptHeaderLine.To(header.Line))
	}
	g.head, g.width = g.head[len(g.headers):], len(header.Cells)
	for _, name := range names {
		g.fields = append(g.fields, cell.Field{Name: name})
	}
	if n := takeCensus(header); n.filled < 2 || n.words == 0 {
		g.headers = nil // a row of data could equal it
	}
	if g.delimited() {
		g.allowOtherWidth(header)
	}
	return g.skipUnits()
}

// repeatsHeader finds the header among the data, as where files or printed pages were joined.
func (g *Grid) repeatsHeader(row gridRow) bool {
	for _, header := range g.headers {
		if sameTexts(header, row) {
			return !g.keeps(row.Line)
		}
	}
	return false
}

func (g *Grid) skipTitles() error {
	at := g.findHeader()
	if at > 0 && g.joinedNames(at-1) != nil {
		at--
	} else if at == 0 && g.joinedNames(0) == nil {
		var err error
		if at, err = g.findBelowPairs(); err != nil {
			return err
		}
	}
	if at > 0 {
		g.guess("the header is "+g.rules.Place(g.head[at].Line),
			"what stands above it, from "+cell.Quote(firstText(g.head[0]))+", is left out ({} overrides that)", note.OptHeaderLine.Set())
		g.head = g.head[at:]
	}
	header := g.head[0]
	if g.startsWithData() {
		return g.refuse(header.Line, "it looks like data, not a header", "pass {}, or {} if it does name the columns",
			note.OptNoHeader.Set(), note.OptHeaderLine.To(header.Line))
	}
	if takeCensus(header).data() > 0 {
		g.guess(g.rules.Place(header.Line)+" is the header although it holds numbers or dates", "{} reads it as data", note.OptNoHeader.Set())
	}
	return nil
}

// startsWithData reports whether the first row is mostly figures, and either has no words or is shaped like the next.
func (g *Grid) startsWithData() bool {
	n := takeCensus(g.head[0])
	likeNext := len(g.head) > 1 && sameShapes(g.head[0], g.head[1])
	return n.data() > 0 && n.data() >= n.words && (n.words == 0 || likeNext)
}

func sameShapes(a, b gridRow) bool {
	return slices.EqualFunc(a.Cells, b.Cells, func(x, y cell.Cell) bool {
		return x.Shape() == y.Shape() || min(x.Shape(), y.Shape()) <= cell.LooksMissing
	})
}

// allowOtherWidth accepts records that agree with each other in width, but not with the header. The
// cause may be a separator that ends only the header or only the records, or a last column that the writer never fills.
func (g *Grid) allowOtherWidth(header gridRow) {
	if len(g.head) == 0 {
		return
	}
	width := len(g.head[0].Cells)
	shared := min(width, g.width)
	filledBeyond := func(row gridRow) bool {
		return slices.ContainsFunc(row.Cells[shared:], func(c cell.Cell) bool { return !c.Blank() })
	}
	if slices.ContainsFunc(g.head, func(row gridRow) bool { return len(row.Cells) != width || filledBeyond(row) }) {
		return
	}
	if filledBeyond(header) {
		// One short row may be a file that was cut off, and very short ones may have another separator.
		if len(g.head) < 2 || 2*width <= g.width {
			return
		}
		lacking := slices.DeleteFunc(namesOf(header)[width:], func(name string) bool { return name == "" })
		text := fmt.Sprintf("every row has %s and the header %d, so the last, %s, is left NULL",
			note.Count(width, "field"), g.width, note.List(lacking))
		g.notes = append(g.notes, note.Hint{Kind: note.Guess, Text: text})
	}
	g.width = width
}
