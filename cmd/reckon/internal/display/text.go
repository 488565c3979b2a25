package display

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reckon/reckon/internal/files/lines"
	"github.com/reckon/reckon/internal/note"
)

// Quoting is a way to spell text.
type Quoting uint8

// The spellings of text. QuoteRelaxed is QuoteSQL for text that could be taken for something else.
const (
	QuoteOff Quoting = iota
	QuoteSQL
	QuoteCSV
	QuoteHTML
	QuoteTcl
	QuoteJSON
	QuoteRelaxed
)

// Escape is a way to show control characters, which a terminal would obey.
type Escape uint8

// EscapeAuto is EscapeASCII, except that a List in a file or a pipe keeps its text exact.
const (
	EscapeAuto Escape = iota
	EscapeOff
	EscapeASCII  // as ^[
	EscapeSymbol // as ␛
)

const tclByte = `\%03o`

var htmlEscapes = strings.NewReplacer("<", "&lt;", ">", "&gt;", "&", "&amp;", `"`, "&quot;", "'", "&#39;")

func (f *Format) appendText(dst []byte, text string) []byte {
	if f.Guard != nil {
		text = f.Guard(text)
	}
	switch f.Quote {
	case QuoteJSON:
		return lines.AppendJSON(dst, text)
	case QuoteTcl:
		return lines.AppendBackslashed(dst, text, tclByte)
	case QuoteHTML:
		return append(dst, htmlEscapes.Replace(f.escape(text))...)
	case QuoteSQL:
		return f.appendSQL(dst, text)
	case QuoteRelaxed:
		if f.ambiguous(text) {
			return f.appendSQL(dst, text)
		}
	case QuoteCSV:
		if f.needsCSVQuotes(text) {
			return lines.AppendQuoted(dst, f.escape(text), '"')
		}
	}
	return append(dst, f.escape(text)...)
}

func (f *Format) escape(text string) string {
	if f.Escape < EscapeASCII || isPlain(text) {
		return text
	}
	var out []byte
	for i, c := range []byte(text) {
		switch {
		case c >= ' ', c == '\t', c == '\n', strings.HasPrefix(text[i:], "\r\n"):
			out = append(out, c)
		case f.Escape == EscapeSymbol:
			out = utf8.AppendRune(out, '␀'+rune(c))
		default:
			out = append(out, '^', '@'+c)
		}
	}
	if f.Terminal { // which also obeys the control characters above ASCII
		return note.Printable(string(out))
	}
	return string(out)
}

// needsCSVQuotes reports whether sqlite3 quotes text: if it is empty, or has a
// space, a quote of either kind, the separator or anything but printable ASCII.
func (f *Format) needsCSVQuotes(text string) bool {
	for _, c := range []byte(text) {
		if c <= ' ' || c >= unicode.MaxASCII || c == '"' || c == '\'' {
			return true
		}
	}
	splittable := f.Guard != nil && strings.ContainsAny(text, lines.Separators) && strings.ContainsAny(text, "=+-@")
	return text == "" || splittable || strings.Contains(text, f.Separator)
}

// ambiguous reports whether text without quotes could be taken for NULL, a number or other text.
func (f *Format) ambiguous(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil || text == f.Null || strings.Trim(text, " \t\r\n'") != text
}

// appendSQL spells text as a literal. A script could not carry control
// characters unchanged, and a NUL not at all, so unistr stands for them.
func (f *Format) appendSQL(dst []byte, text string) []byte {
	raw := f.Escape == EscapeOff && !strings.Contains(text, "\x00")
	if raw || !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' }) {
		return lines.AppendQuoted(dst, text, '\'')
	}
	var escaped []byte
	for _, c := range []byte(text) {
		switch {
		case c < ' ':
			escaped = fmt.Appendf(escaped, `\u%04x`, c)
		case c == '\\':
			escaped = append(escaped, c, c)
		default:
			escaped = append(escaped, c)
		}
	}
	return append(lines.AppendQuoted(append(dst, "unistr("...), string(escaped), '\''), ')')
}
