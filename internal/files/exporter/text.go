package exporter

import (
	"bufio"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/lines"
	"github.com/reckon/reckon/internal/host"
)

// cells returns the spelling of values in a format that writes NULL and text as given.
func cells(null string, appendText func(dst []byte, text string) []byte) lines.Cell {
	return func(dst []byte, v host.Value) []byte {
		switch v.Kind {
		case host.KindNull:
			return append(dst, null...)
		case host.KindInteger, host.KindReal:
			return appendNumber(dst, v)
		default:
			return appendText(dst, v.Bytes())
		}
	}
}

// eachOfText is each for a format that holds only UTF-8.
func (t table) eachOfText(write func(row []host.Value) error) error {
	return t.each(func(row []host.Value) error {
		for i, v := range row {
			if v.Bytes() == "" {
				continue
			}
			if _, err := textOf(v, t.Columns[i].Name); err != nil {
				return err
			}
		}
		return write(row)
	})
}

func writeDelimited(out *bufio.Writer, t table, separator string, options Options) error {
	w := lines.Delimited(out, len(t.Columns), separator, "\n", cells("", func(dst []byte, text string) []byte {
		if !options.Raw && lines.IsFormula(text) {
			text, t.summary.Guarded = "'"+text, true
		}
		// Every likely separator is quoted, since the reader may assume another.
		if text != "" && !strings.ContainsAny(text, `"`+lines.Separators) && len(cell.Trim(text)) == len(text) {
			return append(dst, text...)
		}
		return lines.AppendQuoted(dst, text, '"')
	}))
	if options.BOM {
		out.WriteString("\ufeff")
	}
	out.WriteString(w.Header(t.Names()))
	return t.eachOfText(w.Row)
}

func writeJSON(out *bufio.Writer, t table, layout func(*bufio.Writer, []string, lines.Cell) *lines.Writer) error {
	var names []string
	for _, field := range t.distinctFields() {
		names = append(names, field.Name)
	}
	w := layout(out, names, cells("null", lines.AppendJSON))
	err := t.eachOfText(w.Row)
	if !w.Started() {
		out.WriteString(w.Opening)
	}
	out.WriteString(w.Closing)
	return err
}

func writeMarkdown(out *bufio.Writer, t table) error {
	escape := func(dst []byte, text string) []byte { return append(dst, lines.Markdown(text)...) }
	w := &lines.Writer{W: out, Before: lines.Leads(len(t.Columns), "| ", " | "), RowEnd: " |\n", Cell: cells("", escape)}
	out.WriteString(w.Header(t.Names()))
	err := t.eachOfText(func(row []host.Value) error {
		if !w.Started() {
			w.Opening = markdownRule(row)
		}
		return w.Row(row)
	})
	if !w.Started() {
		out.WriteString(markdownRule(make([]host.Value, len(t.Columns))))
	}
	return err
}

// markdownRule aligns a column to the right if it starts with a number.
func markdownRule(first []host.Value) string {
	var rule strings.Builder
	for _, v := range first {
		if v.IsNumber() {
			rule.WriteString("| ---: ")
		} else {
			rule.WriteString("| --- ")
		}
	}
	return rule.String() + "|\n"
}
