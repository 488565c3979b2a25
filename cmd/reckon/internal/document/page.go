package document

import (
	_ "embed"
	"html/template"
	"io"
	"slices"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot"
)

// A phone gets its own drawing of each picture, since shrunken text is unreadable.
const phoneWidth = 350

// mostAcross is how many columns fit a phone. A wider table, or one with several columns of words, becomes a card for each row.
const mostAcross = 5

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
)

// WritePage writes the document as one HTML page that needs no other file.
func (d *Document) WritePage(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(style) },
		// chart escapes all the text that it draws.
		"wide":    func(p plot.Picture) template.HTML { return template.HTML(p.SVG(plot.Look{})) },
		"narrow":  func(p plot.Picture) template.HTML { return template.HTML(p.SVG(plot.Look{Width: phoneWidth})) },
		"isEmpty": (*Section).isEmpty,
		"grid":    (*Table).grid,
	}).Parse(layout)
	if err != nil {
		return err
	}
	return page.Execute(w, d)
}

// grid is a table as the page lays it out.
type grid struct {
	Headings []cell
	Rows     []gridRow
	Cards    bool
	// Unlisted counts the rows beyond those that are shown.
	Unlisted int
}

type gridRow struct {
	Class          string
	Cells, Details []cell
}

type cell struct{ Name, Class, Text string }

var classes = map[Format]string{Words: "words", Label: "label", Amount: "number", Share: "number"}

func (t *Table) grid() grid {
	var g grid
	wordy := 0
	for _, c := range t.Columns {
		if c.Format != Detail && !c.SheetOnly {
			g.Headings = append(g.Headings, cell{Name: c.Name, Class: classes[c.Format]})
		}
		if c.Format == Words && !c.SheetOnly {
			wordy++
		}
	}
	g.Cards = len(g.Headings) > mostAcross || wordy > 1
	rows := t.Rows
	if t.Shown > 0 && len(rows) > t.Shown {
		rows, g.Unlisted = rows[:t.Shown], len(rows)-t.Shown
	}
	for i, values := range slices.Concat(rows, t.Totals) {
		row := t.gridRow(values, i >= len(rows))
		if i+1 == t.Highlight {
			row.Class = "own"
		}
		g.Rows = append(g.Rows, row)
	}
	return g
}

func (t *Table) gridRow(values []host.Value, total bool) gridRow {
	var row gridRow
	if total {
		row.Class = "total"
	}
	for j, c := range t.Columns {
		if c.SheetOnly {
			continue
		}
		shown := cell{Name: c.Name, Class: classes[c.Format], Text: c.Format.Text(values[j])}
		if total && values[j].IsNull() {
			shown.Text = ""
		}
		if total && values[j].Kind == host.KindText && c.Format != Detail {
			shown.Name = "" // the total's own name needs no heading on a card
		}
		if c.Format != Detail {
			row.Cells = append(row.Cells, shown)
		} else if shown.Text != "" {
			row.Details = append(row.Details, shown)
		}
	}
	return row
}
