package lines

import (
	"fmt"
	"strings"
)

// AppendQuoted appends text between two quotes, doubling any within, as CSV and SQL do.
func AppendQuoted(dst []byte, text string, quote byte) []byte {
	dst = append(dst, quote)
	for {
		end := strings.IndexByte(text, quote) + 1
		if end == 0 {
			return append(append(dst, text...), quote)
		}
		dst = append(append(dst, text[:end]...), quote)
		text = text[end:]
	}
}

// AppendJSON appends text as a JSON string.
func AppendJSON(dst []byte, text string) []byte { return AppendBackslashed(dst, text, `\u%04x`) }

// AppendBackslashed appends text in double quotes, with the escapes that JSON
// and C share. Other control characters are written in the given format. Unlike
// jsontext, it leaves bytes that are not UTF-8 as they are.
func AppendBackslashed(dst []byte, text, control string) []byte {
	const escaped, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	dst = append(dst, '"')
	start := 0
	for i := range len(text) {
		c := text[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst, start = append(dst, text[start:i]...), i+1
		if known := strings.IndexByte(escaped, c); known >= 0 {
			dst = append(dst, '\\', letters[known])
		} else {
			dst = fmt.Appendf(dst, control, c)
		}
	}
	return append(append(dst, text[start:]...), '"')
}

// Markdown escapes text so that it shows as itself in a table's cell.
func Markdown(text string) string {
	const special = "\\|`*[]<&~$"
	if !strings.ContainsAny(text, special+"_\r\n") {
		return text
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	inWord := func(i int) bool { return i >= 0 && i < len(text) && IsAlphanumeric(text[i]) }
	var out strings.Builder
	for i := range len(text) {
		c := text[i]
		emphasis := c == '_' && (!inWord(i-1) || !inWord(i+1))
		switch {
		case c == '\n' || c == '\r':
			out.WriteString("<br>")
		case emphasis || strings.IndexByte(special, c) >= 0:
			out.Write([]byte{'\\', c})
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// IsAlphanumeric reports whether c is an ASCII letter or digit.
func IsAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
