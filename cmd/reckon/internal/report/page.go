package report

import (
	_ "embed"
	"html/template"
	"io"
	"os"
	"strings"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot"
)

// IsPage reports whether the file at path was written by WritePage.
func IsPage(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, 200))
	return strings.Contains(string(start), `<meta name="generator" content="reckon report">`)
}

// A phone gets its own drawing of each picture, since shrunken text is unreadable.
const phoneWidth = 350

// mostLines is how much of the model's text a page holds.
const mostLines = 2000

//go:embed page.html
var layout string

// WritePage writes the report as one HTML page that needs no other file.
func (r *Report) WritePage(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		// chart escapes all the text that it draws.
		"wide":   func(p plot.Picture) template.HTML { return template.HTML(p.SVG(plot.Look{})) },
		"narrow": func(p plot.Picture) template.HTML { return template.HTML(p.SVG(plot.Look{Width: phoneWidth})) },
		"cell":   func(c Column, v host.Value) string { return c.Format.text(v) },
		"class": func(c Column) string {
			return [...]string{Words: "words", Label: "label", Amount: "number", Share: "number"}[c.Format]
		},
		"next":    func(i int) int { return i + 1 },
		"short":   func(text string) bool { return strings.Count(text, "\n") <= 120 },
		"excerpt": excerpt,
	}).Parse(layout)
	if err != nil {
		return err
	}
	return page.Execute(w, r)
}

func excerpt(text string) string {
	lines := strings.SplitAfterN(strings.TrimSpace(text), "\n", mostLines+1)
	if len(lines) > mostLines {
		lines[mostLines] = "… model_text gives the rest."
	}
	return strings.Join(lines, "")
}
