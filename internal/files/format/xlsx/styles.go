package xlsx

import (
	"strconv"
	"strings"

	"github.com/xuri/nfp"

	"github.com/reckon/reckon/internal/files/cell"
)

// TextFormat is the built-in number format that marks a cell as text.
const TextFormat = 49

// style is what a number format says about the meaning of a cell.
type style struct {
	date, clock, text bool
	// elapsed marks a length of time, whose hours, minutes or seconds stand in brackets.
	elapsed bool
	// padding is the width of a format such as 00000, which shows a code.
	padding int
}

func (b *Book) readStyles(part string) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var sheet struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	if err := b.decode(part, &sheet); err != nil {
		return err
	}
	custom := map[int]style{}
	for _, f := range sheet.Custom {
		custom[f.ID] = parseFormat(f.Code)
	}
	b.styles = nil
	for _, f := range sheet.Cells {
		s, ok := custom[f.ID]
		if !ok {
			s = builtIn(f.ID)
		}
		b.styles = append(b.styles, s)
	}
	return nil
}

// style returns the style at a position, as a cell's attribute spells it.
func (b *Book) style(position string) style {
	if position == "" {
		return style{}
	}
	if i, err := strconv.Atoi(position); err == nil && i >= 0 && i < len(b.styles) {
		return b.styles[i]
	}
	return style{}
}

// builtIn follows ECMA-376 part 1, 18.8.30, with its East Asian dates.
func builtIn(id int) style {
	switch id {
	case 14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58:
		return style{date: true}
	case 18, 19, 20, 21, 32, 33, 45, 47:
		return style{clock: true}
	case 22:
		return style{date: true, clock: true}
	case 46:
		return style{elapsed: true}
	case TextFormat:
		return style{text: true}
	}
	return style{}
}

// parseFormat reads a format's code (ECMA-376 part 1, 18.8.31).
func parseFormat(code string) (s style) {
	// A spreadsheet allows a format 255 characters.
	if len(code) > 1024 {
		return s
	}
	if len(code) > 1 && strings.Trim(code, "0") == "" {
		return style{padding: len(code)}
	}
	parser := nfp.NumberFormatParser()
	var letters string
	for _, section := range parser.Parse(code) {
		for _, item := range section.Items {
			switch item.TType {
			case nfp.TokenTypeElapsedDateTimes:
				return style{elapsed: true}
			case nfp.TokenTypeDateTimes:
				letters += strings.ToLower(item.TValue)
			}
		}
	}
	s.clock = strings.ContainsAny(letters, "hs")
	showsMonth := strings.Contains(letters, "m") && !s.clock // beside hours or seconds, m is minutes
	s.date = strings.ContainsAny(letters, "yd") || showsMonth
	return s
}

// number gives a numeric cell the meaning that its format shows.
func (b *Book) number(text string, s style) cell.Cell {
	if s.date || s.clock || s.elapsed {
		if c, ok := b.serialCell(text, s); ok {
			return c
		}
	}
	if len(text) < s.padding && strings.Trim(text, "0123456789") == "" {
		return cell.Cell{Kind: cell.Loose, Text: strings.Repeat("0", s.padding-len(text)) + text}
	}
	return cell.Cell{Kind: cell.Number, Text: text}
}
