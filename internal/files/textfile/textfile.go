// Package textfile reads a file's bytes as UTF-8 text, and as lines.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reckon/reckon/internal/note"
)

// MaxRecord is the most bytes that one record of a text file may hold.
const MaxRecord = 64 << 20

// Decode returns r as UTF-8. A byte order mark overrides the named encoding,
// and "" names UTF-8. Reading fails at the first byte that is not UTF-8.
func Decode(r io.Reader, name string) (io.Reader, error) {
	var decoder transform.Transformer = transform.Nop
	if name != "" {
		found, err := htmlindex.Get(name)
		if err != nil {
			found, _ = ianaindex.IANA.Encoding(name)
		}
		if found == nil {
			const advice = "{} takes names such as windows-1252, latin1, macintosh, utf-16le and shift_jis"
			return nil, note.Refuse(fmt.Errorf("unknown encoding %q", name), advice, note.OptEncoding.Set())
		}
		if found != unicode.UTF8 {
			decoder = found.NewDecoder()
		}
	}
	return transform.NewReader(r, transform.Chain(unicode.BOMOverride(decoder), encoding.UTF8Validator)), nil
}

// Explain names the line at which reading failed, and the way out.
func Explain(line int, err error) error {
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		err = note.Refuse(errors.New("the text is not UTF-8"), "name its encoding, as in {}", note.OptEncoding.To("windows-1252"))
	case errors.Is(err, bufio.ErrTooLong):
		err = fmt.Errorf("a record is longer than the limit of %d MB", MaxRecord>>20)
	}
	return note.At("line", line, err)
}

// Lines reads lines that end with LF, CRLF or CR.
type Lines struct {
	// Number is that of the last line read, from 1.
	Number  int
	scanner *bufio.Scanner
	unended bool
}

// NewLines reads decoded text by lines.
func NewLines(r io.Reader) *Lines {
	l := &Lines{scanner: bufio.NewScanner(r)}
	l.scanner.Buffer(make([]byte, 64<<10), MaxRecord)
	searched := 0
	l.scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		rest := data[searched:]
		end := bytes.IndexByte(rest, '\n')
		if end < 0 {
			end = len(rest)
		}
		if cr := bytes.IndexByte(rest[:end], '\r'); cr >= 0 {
			end = cr
		}
		end += searched
		searched = 0
		switch {
		case bytes.HasPrefix(data[end:], []byte("\r\n")):
			return end + 2, data[:end], nil
		case end < len(data) && (data[end] == '\n' || end+1 < len(data) || atEOF):
			return end + 1, data[:end], nil
		case atEOF && len(data) > 0:
			l.unended = true
			return len(data), data, nil
		}
		searched = end
		return 0, nil, nil
	})
	return l
}

// Next returns the next line without its end, or io.EOF.
func (l *Lines) Next() (string, error) {
	more := l.scanner.Scan()
	if !more || l.unended {
		if err := l.scanner.Err(); err != nil {
			return "", Explain(l.Number+1, err)
		}
	}
	if !more {
		return "", io.EOF
	}
	l.Number++
	if l.Number == 1 && bytes.IndexByte(l.scanner.Bytes(), 0) >= 0 {
		cause := errors.New("it holds NUL bytes, so this is either no text file or UTF-16")
		return "", Explain(1, note.Refuse(cause, "for that, pass {}", note.OptEncoding.To("utf-16le")))
	}
	return l.scanner.Text(), nil
}
