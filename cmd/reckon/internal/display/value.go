package display

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
)

// Text spells a value as list mode does, with NULL as "".
func Text(v host.Value) string {
	if v.IsNumber() {
		return string(appendPlain(nil, v, ""))
	}
	return v.Bytes()
}

func appendPlain(dst []byte, v host.Value, null string) []byte {
	switch v.Kind {
	case host.KindInteger:
		return strconv.AppendInt(dst, v.Int(), 10)
	case host.KindReal:
		return sqlite.AppendReal(dst, v.Float())
	case host.KindNull:
		return append(dst, null...)
	default:
		return append(dst, v.Bytes()...)
	}
}

// appendCSV quotes what sqlite3 quotes: empty text, and text with a space, a
// quote of either kind, the separator or anything but printable ASCII.
func appendCSV(dst []byte, text, separator string) []byte {
	plain := text != "" && !strings.Contains(text, separator)
	for i := 0; plain && i < len(text); i++ {
		c := text[i]
		plain = c > ' ' && c < 0x7f && c != '"' && c != '\''
	}
	if plain {
		return append(dst, text...)
	}
	return append(append(append(dst, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

// appendExactReal spells x so that JSON and SQL read it back, which they would not Inf.
func appendExactReal(dst []byte, x float64) []byte {
	switch {
	case math.IsInf(x, 1):
		return append(dst, "9.0e+999"...)
	case math.IsInf(x, -1):
		return append(dst, "-9.0e+999"...)
	default:
		return sqlite.AppendReal(dst, x)
	}
}

func appendJSON(dst []byte, v host.Value) []byte {
	switch v.Kind {
	case host.KindReal:
		return appendExactReal(dst, v.Float())
	case host.KindInteger, host.KindNull:
		return appendPlain(dst, v, "null")
	}
	// encoding/json would escape more than sqlite3 does, and alter blobs.
	dst = append(dst, '"')
	for _, c := range []byte(v.Bytes()) {
		if c >= ' ' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else if i := strings.IndexByte("\"\\\b\f\n\r\t", c); i >= 0 {
			dst = append(dst, '\\', `"\bfnrt`[i])
		} else {
			dst = fmt.Appendf(dst, `\u%04x`, c)
		}
	}
	return append(dst, '"')
}

// appendLiteral spells a value as SQL that gives it back exactly.
func appendLiteral(dst []byte, v host.Value) []byte {
	switch {
	case v.Kind == host.KindReal:
		return appendExactReal(dst, v.Float())
	case v.Kind == host.KindBlob:
		return append(hex.AppendEncode(append(dst, "X'"...), []byte(v.Bytes())), '\'')
	case v.Kind != host.KindText:
		return appendPlain(dst, v, "NULL")
	case strings.Contains(v.Bytes(), "\x00"):
		return append(dst, onOneLine(v.Bytes())...)
	default:
		return append(append(append(dst, '\''), strings.ReplaceAll(v.Bytes(), "'", "''")...), '\'')
	}
}

// onOneLine spells text as SQL with no line end or NUL in it, which a
// script could not carry unchanged.
func onOneLine(text string) string {
	literal := host.QuoteText(text)
	for _, c := range []struct {
		char  byte
		marks []string
	}{{'\r', []string{`\r`, `\015`}}, {'\n', []string{`\n`, `\012`}}, {0, []string{`\z`, `\000`}}} {
		if strings.IndexByte(text, c.char) < 0 {
			continue
		}
		mark := c.marks[0]
		if strings.Contains(text, mark) {
			mark = c.marks[1]
		}
		for i := 0; strings.Contains(text, mark); i++ {
			mark = fmt.Sprintf("(%s%d)", c.marks[0], i)
		}
		literal = fmt.Sprintf("replace(%s,'%s',char(%d))", strings.ReplaceAll(literal, string(c.char), mark), mark, c.char)
	}
	return literal
}

var keywords = sync.OnceValue(sqlite.Keywords)

// Name quotes an identifier only if SQL needs that.
func Name(name string) string {
	odd := func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	if name == "" || unicode.IsDigit(rune(name[0])) || strings.ContainsFunc(name, odd) || slices.Contains(keywords(), strings.ToUpper(name)) {
		return host.QuoteName(name)
	}
	return name
}
