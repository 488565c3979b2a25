package shell

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// records reads delimited text as sqlite3's .import does: fields exactly as
// they stand, between any one-byte separators.
type records struct {
	r                 *bufio.Reader
	separator, rowEnd byte
	quotes            bool // whether a field may be quoted
	line              int  // where the last record began
	lines             int  // row ends passed
	text              []byte
	ends              []int // of each field in text
	fields            []string
}

// next returns the following record, or io.EOF. The next call reuses the slice.
func (p *records) next() ([]string, error) {
	p.line, p.text, p.fields = p.lines+1, p.text[:0], p.fields[:0]
	// Quotes are followed byte by byte, since one inside a bare field is text.
	const atStart, bare, quoted, afterQuote = 0, 1, 2, 3
	state, ends := atStart, p.ends[:0]
	for ended := false; !ended; {
		chunk, err := p.r.ReadSlice(p.rowEnd)
		switch {
		case errors.Is(err, io.EOF) && len(chunk) == 0 && state == atStart && len(ends) == 0:
			return nil, io.EOF
		case errors.Is(err, io.EOF):
			chunk = append(bytes.Clone(chunk), p.rowEnd)
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
		for _, c := range chunk {
			switch {
			case state == quoted && c == '"':
				state = afterQuote
			case state == quoted:
				p.text = append(p.text, c)
			case c == p.separator:
				ends, state = append(ends, len(p.text)), atStart
			case c == p.rowEnd:
				if state == bare && p.quotes {
					p.text = bytes.TrimSuffix(p.text, []byte("\r"))
				}
				ends, ended = append(ends, len(p.text)), true
			case c == '"' && state == atStart && p.quotes:
				state = quoted
			case c == '"' && state == afterQuote:
				p.text, state = append(p.text, c), quoted
			case c == '\r' && state == afterQuote:
			case state == afterQuote:
				return nil, errors.New(`text follows a closing quote; write a quote inside a quoted value as ""`)
			default:
				p.text, state = append(p.text, c), bare
			}
		}
		switch {
		case !ended && errors.Is(err, io.EOF):
			return nil, errors.New("a quote is never closed")
		case len(p.text)+8*len(ends) > maxStatement:
			return nil, fmt.Errorf("the row is longer than %d MB; look for an unclosed quote", maxStatement>>20)
		case err == nil:
			p.lines++
		}
	}
	if !utf8.Valid(p.text) || bytes.IndexByte(p.text, 0) >= 0 {
		return nil, errors.New("this is not UTF-8 text; reckon import reads other encodings (--encoding) and formats")
	}
	p.ends = ends
	text, start := string(p.text), 0
	for _, end := range ends {
		p.fields, start = append(p.fields, text[start:end]), end
	}
	return p.fields, nil
}
