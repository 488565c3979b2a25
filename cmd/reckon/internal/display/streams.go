package display

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/reckon/reckon/internal/files/lines"
	"github.com/reckon/reckon/internal/host"
)

// linePrinter prints a line for each value, with the values' own lines under one another.
func (f *Format) linePrinter(w *bufio.Writer, names []string) Printer {
	titles, widest := f.titles(names), 0
	for _, title := range titles {
		widest = max(widest, width(title))
	}
	before := lines.Leads(len(names), "", "\n")
	for i, title := range titles {
		before[i] += strings.Repeat(" ", widest-width(title)) + title + f.Separator
	}
	indent := widest + width(f.Separator)
	newLine := "\n" + strings.Repeat(" ", indent)
	cell := func(dst []byte, v host.Value) []byte {
		start := len(dst)
		dst = f.appendCell(dst, v)
		if v.IsNumber() || f.Screen == 0 && isPlain(dst[start:]) {
			return dst
		}
		text := string(dst[start:])
		parts := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		if f.Screen > indent {
			parts = appendLines(nil, text, f.Screen-indent, !f.MidWord)
		}
		return append(dst[:start], strings.Join(f.limitLines(parts), newLine)...)
	}
	return &lines.Writer{W: w, Between: "\n", RowEnd: "\n", Before: before, Cell: cell}
}

// titles spells the names for a style that limits their length.
func (f *Format) titles(names []string) []string {
	titles, format := make([]string, len(names)), f.forTitles()
	for i, name := range names {
		title := string(format.appendCell(nil, host.Text(name)))
		if f.TitleLimit > 0 {
			title = strings.ReplaceAll(title, "\n", " ")
		}
		if f.TitleLimit > 0 && width(title) > f.TitleLimit {
			title = shorten(title, max(f.TitleLimit-len(ellipsis), 0))
		}
		titles[i] = title
	}
	return titles
}

// limitLines cuts a cell's lines to the limit.
func (f *Format) limitLines(cell []string) []string {
	if f.LineLimit > 0 && len(cell) > f.LineLimit {
		return append(cell[:f.LineLimit], ellipsis)
	}
	return cell
}

func (f *Format) htmlPrinter(w *bufio.Writer, names []string) Printer {
	f.Quote, f.TitleQuote = QuoteHTML, QuoteHTML
	row := func(tag string) *lines.Writer {
		return &lines.Writer{W: w, Before: lines.Leads(len(names), "<TR>\n"+tag, "\n"+tag), RowEnd: "\n</TR>\n", Cell: f.appendCell}
	}
	rows := row("<TD>")
	if f.Titles {
		rows.Opening = row("<TH>").Header(names)
	}
	return rows
}

// inserts prints rows as INSERT statements.
type inserts struct {
	*lines.Writer
	head        string
	size, limit int // of the open statement, if there is one
}

func (f *Format) insertPrinter(w *bufio.Writer, names []string) Printer {
	f.Quote, f.Null = QuoteSQL, "NULL"
	into := f.Into
	if f.Titles {
		into += "(" + NameList(names) + ")"
	}
	row := &lines.Writer{W: w, Before: lines.Leads(len(names), "(", ","), RowEnd: ")", Cell: f.appendCell}
	return &inserts{Writer: row, head: "INSERT INTO " + into + " VALUES", limit: f.MultiInsert}
}

func (p *inserts) Row(row []host.Value) error {
	lead := ",\n  "
	if p.size == 0 {
		lead = p.head
	}
	line := p.AppendRow(append(p.W.AvailableBuffer(), lead...), row)
	p.size += len(line)
	if p.size >= p.limit {
		line, p.size = append(line, ";\n"...), 0
	}
	_, err := p.W.Write(line)
	return err
}

func (p *inserts) End() {
	if p.size > 0 {
		p.W.WriteString(";\n")
	}
}

// counter prints the number of rows, even of none.
type counter struct {
	w      *bufio.Writer
	rows   int
	silent bool
}

func (c *counter) Row([]host.Value) error {
	c.rows++
	return nil
}

func (c *counter) End() {
	if !c.silent {
		fmt.Fprintln(c.w, c.rows)
	}
}
