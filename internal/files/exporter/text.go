package exporter

import (
	"bufio"
	"encoding/json"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/host"
)

// Guard puts an apostrophe before text that a spreadsheet would run as a formula.
func Guard(text string) string {
	if text == "" || text[0] >= 'A' && text[0] <= 'z' {
		return text
	}
	start := cell.Trim(text)
	for _, sign := range []string{"=", "+", "-", "@", "＝", "＋", "－", "＠"} {
		if strings.HasPrefix(start, sign) || text[0] == '\t' || text[0] == '\r' {
			return "'" + text
		}
	}
	return text
}

// lineFormat writes each row as one line of a text file.
type lineFormat struct {
	// before holds what precedes each value, and end what follows the last.
	before    []string
	end, null string
	text      func(line []byte, text string) []byte
}

func joined(columns int, first, between string) []string {
	before := make([]string, columns)
	for i := range before {
		before[i] = between
	}
	before[0] = first
	return before
}

func (f lineFormat) header(out *bufio.Writer, names []string) {
	var line []byte
	for i, name := range names {
		line = f.text(append(line, f.before[i]...), name)
	}
	out.Write(append(line, f.end...))
}

func (f lineFormat) row(out *bufio.Writer, columns []host.Column, row []host.Value) error {
	line := out.AvailableBuffer()
	for i, v := range row {
		switch line = append(line, f.before[i]...); v.Kind {
		case host.KindNull:
			line = append(line, f.null...)
		case host.KindInteger, host.KindReal:
			line = appendNumber(line, v)
		default:
			text, err := textOf(v, columns[i].Name)
			if err != nil {
				return err
			}
			line = f.text(line, text)
		}
	}
	_, err := out.Write(append(line, f.end...))
	return err
}

func writeDelimited(out *bufio.Writer, t table, separator byte, options Options) error {
	f := lineFormat{before: joined(len(t.Columns), "", string(separator)), end: "\n"}
	f.text = func(line []byte, text string) []byte {
		if guarded := Guard(text); !options.Raw && len(guarded) != len(text) {
			text = guarded
			if len(t.summary.Notes) == 0 {
				t.note("text that a spreadsheet would run as a formula starts with an apostrophe; --raw writes it as it is")
			}
		}
		// Every likely separator is quoted, since the reader may assume another.
		if text != "" && !strings.ContainsAny(text, "\",;|\t\r\n") && len(cell.Trim(text)) == len(text) {
			return append(line, text...)
		}
		return append(append(append(line, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
	}
	if options.BOM {
		out.WriteString("\ufeff")
	}
	f.header(out, t.Names())
	return t.each(func(row []host.Value) error { return f.row(out, t.Columns, row) })
}

func appendJSON(line []byte, text string) []byte {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		quoted, _ := json.Marshal(text)
		return append(line, quoted...)
	}
	return append(append(append(line, '"'), text...), '"')
}

func writeJSON(out *bufio.Writer, t table, lines bool) error {
	f := lineFormat{before: joined(len(t.Columns), "{", ","), end: "}", null: "null", text: appendJSON}
	for i, field := range t.distinctFields() {
		f.before[i] += string(appendJSON(nil, field.Name)) + ":"
	}
	start, between, end := "[", ",\n", "]\n"
	if lines {
		start, between, end, f.end = "", "", "", "}\n"
	}
	out.WriteString(start)
	gap := ""
	err := t.each(func(row []host.Value) error {
		out.WriteString(gap)
		gap = between
		return f.row(out, t.Columns, row)
	})
	out.WriteString(end)
	return err
}

// MarkdownCell escapes text so that it shows as itself in a table's cell.
func MarkdownCell(text string) string {
	if !strings.ContainsAny(text, "\\|`*_[]<&~$\r\n") {
		return text
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i]|0x20-'a' < 26 || text[i]-'0' < 10)
	}
	var out strings.Builder
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\n' || c == '\r':
			out.WriteString("<br>")
		case strings.IndexByte("\\|`*[]<&~$", c) >= 0, c == '_' && (!inWord(i-1) || !inWord(i+1)):
			out.Write([]byte{'\\', c})
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// writeMarkdown aligns a column to the right if it starts with a number.
func writeMarkdown(out *bufio.Writer, t table) error {
	f := lineFormat{before: joined(len(t.Columns), "| ", " | "), end: " |\n"}
	f.text = func(line []byte, text string) []byte { return append(line, MarkdownCell(text)...) }
	f.header(out, t.Names())
	ruled := false
	rule := func(row []host.Value) {
		for i := 0; i < len(row) && !ruled; i++ {
			if out.WriteString("| ---"); row[i].IsNumber() {
				out.WriteString(":")
			}
			if out.WriteString(" "); i == len(row)-1 {
				out.WriteString("|\n")
			}
		}
		ruled = true
	}
	defer rule(make([]host.Value, len(t.Columns)))
	return t.each(func(row []host.Value) error {
		rule(row)
		return f.row(out, t.Columns, row)
	})
}
