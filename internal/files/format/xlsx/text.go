package xlsx

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// richText joins the runs of a string up to the named closing tag, without their phonetic guides.
func (t *tokens) richText(end string) string {
	runs := make([]string, 0, 4)
	phonetic := false
	for t.until(end) {
		switch {
		case t.name == "rPh":
			phonetic = !t.closing
		case t.opens("t") && !phonetic:
			runs = append(runs, t.content())
		}
	}
	return unescape(strings.Join(runs, ""))
}

// LooksEscaped reports whether text starts like _x000D, so that a writer must escape its underscore.
func LooksEscaped(text string) bool {
	const length = len("_x000D")
	return len(text) >= length && strings.HasPrefix(text, "_x") && strings.Trim(text[len("_x"):length], "0123456789abcdefABCDEF") == ""
}

// cutEscape cuts an escape such as _x000D_ from the start of text.
func cutEscape(text string) (unit uint16, after string, found bool) {
	const length = len("_x000D_")
	if len(text) < length || text[length-1] != '_' || !LooksEscaped(text) {
		return 0, text, false
	}
	code, _ := strconv.ParseUint(text[len("_x"):length-1], 16, 16)
	return uint16(code), text[length:], true
}

// unescape decodes _x000D_, the format's way to write any unit of UTF-16
// (ECMA-376 part 1, 22.9.2.19). An emoji takes two.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	var out strings.Builder
	for text != "" {
		var units []uint16
		for unit, after, found := cutEscape(text); found; unit, after, found = cutEscape(text) {
			units, text = append(units, unit), after
		}
		if units != nil {
			out.WriteString(string(utf16.Decode(units)))
		} else {
			out.WriteByte(text[0])
			text = text[1:]
		}
	}
	return out.String()
}
