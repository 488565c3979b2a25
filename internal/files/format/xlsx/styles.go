package xlsx

import (
	"fmt"
	"math"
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
	if err := decode(b, part, &sheet); err != nil {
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

// builtIn follows ECMA-376 part 1, 18.8.30, with its East Asian dates.
func builtIn(id int) style {
	clock := id >= 18 && id <= 22 || id >= 45 && id <= 47 || id == 32 || id == 33
	date := id >= 14 && id <= 17 || id == 22 || !clock && (id >= 27 && id <= 36 || id >= 50 && id <= 58)
	return style{date: date, clock: clock, text: id == TextFormat}
}

func parseFormat(code string) (s style) {
	// A spreadsheet allows a format 255 characters.
	if len(code) > 1024 {
		return s
	}
	if len(code) > 1 && strings.Trim(code, "0") == "" {
		return style{padding: len(code)}
	}
	parser := nfp.NumberFormatParser()
	month := false
	for _, section := range parser.Parse(code) {
		for _, item := range section.Items {
			if item.TType == nfp.TokenTypeDateTimes || item.TType == nfp.TokenTypeElapsedDateTimes {
				letters := strings.ToLower(item.TValue)
				s.date = s.date || strings.ContainsAny(letters, "yd")
				s.clock = s.clock || strings.ContainsAny(letters, "hs") || item.TType == nfp.TokenTypeElapsedDateTimes
				month = month || strings.Contains(letters, "m")
			}
		}
	}
	s.date = s.date || month && !s.clock
	return s
}

// number gives a numeric cell the meaning that its format shows.
func (b *Book) number(text string, s style) cell.Cell {
	if s != (style{}) {
		x, err := strconv.ParseFloat(text, 64)
		switch {
		case err != nil || x < 0:
		case s.date:
			if iso, ok := cell.FromSerial(x, b.from1904, s.clock); ok {
				return cell.Cell{Kind: cell.Date, Text: iso}
			}
		case s.clock && x < 1e6:
			seconds := int(math.Round(x * 86400))
			return cell.Cell{Kind: cell.Exact, Text: fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)}
		case len(text) < s.padding && strings.Trim(text, "0123456789") == "":
			return cell.Cell{Kind: cell.Loose, Text: strings.Repeat("0", s.padding-len(text)) + text}
		}
	}
	return cell.Cell{Kind: cell.Number, Text: text}
}
