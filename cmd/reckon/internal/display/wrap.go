package display

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/reckon/reckon/internal/files/lines"
)

const (
	tabStop  = 8
	ellipsis = "..."
)

// isPlain reports whether text is all printable ASCII.
func isPlain[T string | []byte](text T) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] >= unicode.MaxASCII {
			return false
		}
	}
	return true
}

// width counts the terminal cells that a line takes.
func width(line string) int {
	if isPlain(line) {
		return len(line)
	}
	return runewidth.StringWidth(line)
}

// shorten ends text with an ellipsis after limit cells, if it is wider.
func shorten(text string, limit int) string {
	for i, r := range text {
		limit -= runewidth.RuneWidth(r)
		if limit < 0 {
			return text[:i] + ellipsis
		}
	}
	return text
}

// appendLines splits text into lines of at most limit cells, or of any length
// for 0. Tabs become spaces, and a last line end starts no line.
func appendLines(split []string, text string, limit int, betweenWords bool) []string {
	if text == "" || isPlain(text) && (limit == 0 || len(text) <= limit) {
		return append(split, text)
	}
	for text != "" {
		var line string
		line, text = firstLine(text, limit, betweenWords)
		split = append(split, expandTabs(line))
	}
	return split
}

// firstLine returns as much of text as one line holds, and the rest.
func firstLine(text string, limit int, betweenWords bool) (line, rest string) {
	used := 0
	for i, r := range text {
		if r == '\n' {
			return strings.TrimSuffix(text[:i], "\r"), text[i+1:]
		}
		used = advance(used, r)
		if limit == 0 || used <= limit || i == 0 {
			continue
		}
		end := i
		if betweenWords {
			end = wordEnd(text, i)
		}
		return strings.TrimRight(text[:end], " \t"), strings.TrimLeft(text[end:], " \t")
	}
	return text, ""
}

// advance returns the column that follows r, when that stands in the given column.
func advance(column int, r rune) int {
	if r == '\t' {
		return column + tabStop - column%tabStop
	}
	return column + runewidth.RuneWidth(r)
}

// wordEnd returns where to break text, of which full bytes fill a line: at a
// space in the line's second half, else at the edge of a word there, else at its end.
func wordEnd(text string, full int) int {
	for end := full; end >= max(full/2, 1); end-- {
		if text[end] == ' ' || text[end] == '\t' {
			return end
		}
	}
	for end := full; end >= max(full/2, 1); end-- {
		if utf8.RuneStart(text[end]) && inWord(text[end-1]) != inWord(text[end]) {
			return end
		}
	}
	return full
}

func inWord(c byte) bool { return c > unicode.MaxASCII || lines.IsAlphanumeric(c) }

func expandTabs(line string) string {
	if !strings.Contains(line, "\t") {
		return line
	}
	var out strings.Builder
	column := 0
	for _, r := range line {
		next := advance(column, r)
		if r == '\t' {
			out.WriteString(strings.Repeat(" ", next-column))
		} else {
			out.WriteRune(r)
		}
		column = next
	}
	return out.String()
}
