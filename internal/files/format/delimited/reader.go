// Package delimited reads CSV and its relatives, and recognises their separator.
package delimited

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/textfile"
	"github.com/reckon/reckon/internal/note"
)

// maxFields bounds the memory of one record. It is a sheet's width.
const maxFields = 16384

// unclosed refuses the quote that opens in a line.
func unclosed(line int, how string) error {
	const advice = `close it, and write a quote inside a value as "", or pass {} if quotes are mere text`
	return note.At("line", line, note.Refuse(errors.New("a quote opens here and "+how), advice, note.OptQuotes.To("none")))
}

// Reader reads records as RFC 4180 describes them. Space around a field is
// dropped unless it is quoted, and a quote inside an unquoted field is text.
type Reader struct {
	// Separator stands between fields.
	Separator byte
	lines     *textfile.Lines
	cells     []cell.Cell
	quoted    []byte

	quotes Quotes
	// spanned holds the lines of the current record, and width counts the fields of the last.
	spanned []string
	width   int
	escapes bool // a doubled quote has been read
}

// NewReader reads decoded text. A separator of 0 is recognised from the text.
func NewReader(text io.Reader, separator byte, quotes Quotes) *Reader {
	if separator == 0 {
		head := make([]byte, sniffSize)
		n, err := io.ReadFull(text, head)
		separator = Sniff(string(head[:n]), err != nil, quotes)
		text = io.MultiReader(strings.NewReader(string(head[:n])), text)
	}
	return &Reader{Separator: separator, lines: textfile.NewLines(text), quotes: quotes}
}

// Next returns the next record, or io.EOF. Its slice of cells is reused.
func (r *Reader) Next() (cell.Row, error) {
	line, err := r.lines.Next()
	if err == nil && r.lines.Number == 1 && declaredSeparator(line) != 0 {
		line, err = r.lines.Next()
	}
	if err != nil {
		return cell.Row{}, err
	}
	first, cells, separator := r.lines.Number, r.cells[:0], r.Separator
	r.spanned = append(r.spanned[:0], line)
	for more := true; more; {
		if len(cells) == maxFields {
			return cell.Row{}, note.At("line", first, fmt.Errorf("more than %d fields", maxFields))
		}
		if line != "" && line[0] == separator && separator != ' ' {
			cells, line = append(cells, cell.Cell{Kind: cell.Loose}), line[1:] // most fields of a wide file are empty
			continue
		}
		for line != "" && r.isPadding(line[0]) {
			line = line[1:]
		}
		var text string
		if line != "" && line[0] == '"' && r.quotes != None {
			if text, line, err = r.readQuoted(line[1:]); err != nil {
				return cell.Row{}, err
			}
		} else {
			end := 0
			for end < len(line) && line[end] != separator {
				end++
			}
			text, line = cell.Trim(line[:end]), line[end:]
		}
		cells = append(cells, cell.Cell{Kind: cell.Loose, Text: text})
		more = line != ""
		if more {
			line = line[1:]
		}
	}
	if len(r.spanned) > 1 {
		if err := r.checkStray(first); err != nil {
			return cell.Row{}, err
		}
	}
	r.cells = cells
	if len(cells) > 1 {
		r.width = len(cells)
	}
	return cell.Row{Line: first, Cells: cells}, nil
}

// Notes returns none: the reader leaves nothing out.
func (r *Reader) Notes() []note.Hint { return nil }

// isPadding reports whether c may stand around a field. A run of spaces is one separator.
func (r *Reader) isPadding(c byte) bool { return c == ' ' || c == '\t' && r.Separator != '\t' }

// readQuoted reads from after an opening quote, over as many lines as it takes.
// What is left of the last line is empty or starts with the separator.
func (r *Reader) readQuoted(line string) (text, rest string, err error) {
	opened := r.lines.Number
	r.quoted = r.quoted[:0]
	for {
		before, after, found := strings.Cut(line, `"`)
		switch {
		case !found:
			r.quoted = append(append(r.quoted, line...), '\n')
			if len(r.quoted) > textfile.MaxRecord {
				return "", "", fmt.Errorf("%w; close the quote that opens there", textfile.Explain(opened, bufio.ErrTooLong))
			}
			if line, err = r.lines.Next(); errors.Is(err, io.EOF) {
				return "", "", unclosed(opened, "is never closed")
			} else if err != nil {
				return "", "", err
			}
			r.spanned = append(r.spanned, line)
		case strings.HasPrefix(after, `"`):
			r.quoted, line, r.escapes = append(r.quoted, line[:len(before)+1]...), after[1:], true
		default:
			for after != "" && after[0] != r.Separator && r.isPadding(after[0]) {
				after = after[1:]
			}
			if after != "" && after[0] != r.Separator {
				how := fmt.Sprintf("is not closed at the end of a field (%s follows it in line %d)", cell.Quote(after), r.lines.Number)
				return "", "", unclosed(opened, how)
			}
			if len(r.quoted) > 0 {
				before = string(append(r.quoted, before...))
			}
			return before, after, nil
		}
	}
}
