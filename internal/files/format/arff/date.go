package arff

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/reckon/reckon/internal/files/cell"
)

// datePattern is a format of Java's SimpleDateFormat. Files also write the year
// as YYYY and the day as DD, which Java would read as something else.
type datePattern struct {
	source string
	parts  []datePart
	clock  bool
}

// datePart is a run of one pattern letter, or literal text if letter is 0.
type datePart struct {
	letter byte
	text   string
}

func isLetter(r rune) bool { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' }

// span returns the length of the start of text whose characters are all in a class.
func span(text string, in func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, in))
}

func compileDate(format string) (datePattern, error) {
	p := datePattern{source: cmp.Or(format, "yyyy-MM-dd'T'HH:mm:ss")}
	for rest := p.source; rest != ""; {
		part := datePart{text: rest[:1]}
		switch c := rest[0]; {
		case c == '\'':
			part.text, rest, _ = strings.Cut(rest[1:], "'")
			part.text = cmp.Or(part.text, "'")
		case !isLetter(rune(c)) || c == 'T':
			rest = rest[1:]
		case strings.IndexByte("yYMdDHhmsSaEzZX", c) < 0:
			return p, fmt.Errorf("the letter %c of the date format %q is not supported; declare the attribute as string", c, format)
		default:
			n := span(rest, func(r rune) bool { return r == rune(c) })
			part, rest = datePart{c, rest[:n]}, rest[n:]
			if c == 'Y' {
				part.letter = 'y'
			} else if c == 'D' && strings.Contains(format, "M") {
				part.letter = 'd'
			}
			p.clock = p.clock || c == 'H' || c == 'h'
		}
		p.parts = append(p.parts, part)
	}
	return p, nil
}

// parse returns the ISO spelling of text.
func (p datePattern) parse(text string) (iso string, ok bool) {
	field := [128]int{'y': 1970, 'M': 1, 'd': 1, 'D': 1}
	zone := ""
	for i, part := range p.parts {
		n := span(text, isLetter)
		switch letter := part.letter; {
		case letter == 0:
			n, ok = len(part.text), strings.HasPrefix(text, part.text)
		case letter == 'E':
			ok = n > 0
		case letter == 'a':
			ok = n == len("pm")
			if strings.EqualFold(text[:n], "pm") {
				field['a'] = 12
			}
		case letter == 'M' && len(part.text) >= 3:
			field['M'], ok = cell.Month(text[:n]), true
		case letter == 'z' || letter == 'Z' || letter == 'X':
			n = span(text, func(r rune) bool { return r != ' ' })
			zone, ok = cell.Zone(text[:n])
		default:
			n = span(text, func(r rune) bool { return r >= '0' && r <= '9' })
			if i+1 < len(p.parts) && p.parts[i+1].letter != 0 {
				n = min(n, len(part.text))
			}
			field[letter], _ = strconv.Atoi(text[:n])
			ok = n > 0 && n <= len("yyyy")
			if letter == 'y' && n == len("yy") && len(part.text) <= len("yy") {
				field['y'] = cell.FullYear(field['y'])
			}
		}
		if !ok {
			return "", false
		}
		text = text[n:]
	}
	hour := field['H']
	if hour == 0 {
		// Files write hh for the 24-hour clock too, when they have no AM or PM.
		hour = field['h']
		if strings.Contains(p.source, "a") {
			hour = hour%12 + field['a']
		}
	}
	t := time.Date(field['y'], time.Month(field['M']), field['d'], hour, field['m'], field['s'], field['S']*1e6, time.UTC)
	dayExists := int(t.Month()) == field['M'] && t.Day() == field['d']
	timeExists := t.Hour() == hour && t.Minute() == field['m'] && t.Second() == field['s']
	ok = text == "" && dayExists && timeExists
	return cell.ISO(t.AddDate(0, 0, field['D']-1), p.clock || zone != "") + zone, ok
}
