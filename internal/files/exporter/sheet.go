package exporter

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
	"github.com/xuri/excelize/v2"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/format/xlsx"
	"github.com/reckon/reckon/internal/files/scratch"
	"github.com/reckon/reckon/internal/host"
)

// A column's width in characters, before its margin.
const (
	leastWidth = 7
	mostWidth  = 58
	realWidth  = 11 // all that the General format shows
)

// portraitWidth is how many characters fit across an upright page.
const portraitWidth = 100

type styles struct {
	header, text, date, moment, integer, number int
	// printed styles wrap their text, and their sheets print one page wide.
	printed bool
}

func newStyles(file *excelize.File, printed bool) (s styles, err error) {
	add := func(style excelize.Style) int {
		if printed {
			style.Alignment = &excelize.Alignment{Vertical: "top", WrapText: style.NumFmt == xlsx.TextFormat}
			if style.Alignment.WrapText {
				// The indent parts text from a number on its left.
				style.Alignment.Horizontal, style.Alignment.Indent = "left", 1
			}
		}
		id, failure := file.NewStyle(&style)
		err = errors.Join(err, failure)
		return id
	}
	s.header = add(excelize.Style{
		NumFmt: xlsx.TextFormat, Font: &excelize.Font{Bold: true, Family: "Calibri", Size: 11},
		Border: []excelize.Border{{Type: "bottom", Style: 1, Color: "808080"}},
	})
	s.text = add(excelize.Style{NumFmt: xlsx.TextFormat})
	s.date = add(excelize.Style{CustomNumFmt: new("yyyy-mm-dd")})
	s.moment = add(excelize.Style{CustomNumFmt: new("yyyy-mm-dd hh:mm:ss")})
	s.integer = add(excelize.Style{NumFmt: 1})
	s.printed = printed
	if printed {
		s.number = add(excelize.Style{})
	}
	return s, err
}

// sheet holds rows under a bold, frozen header with filters.
//
// Excelize lays out the sheet, but its rows are spelled here and spliced in as
// the file is packed: excelize would cut reals to 15 digits, replace control
// characters, and need the widths before it has seen the rows.
type sheet struct {
	name, wanted string
	columns      []string
	letters      []string
	widths       []int
	styles       styles
	lines        int // rows so far, with the header
	file         *scratch.File
	out          *bufio.Writer
}

func newSheet(name, wanted string, columns []string, styles styles) (s *sheet, err error) {
	s = &sheet{name: name, wanted: wanted, columns: columns, styles: styles, widths: make([]int, len(columns))}
	for i := range columns {
		letters, err := excelize.ColumnNumberToName(i + 1)
		if err != nil {
			return nil, err
		}
		s.letters = append(s.letters, letters)
	}
	if s.file, err = scratch.Create(); err != nil {
		return nil, err
	}
	s.out = bufio.NewWriterSize(s.file, 256<<10)
	return s, nil
}

func (s *sheet) addHeader() error {
	header := make([]host.Value, len(s.columns))
	for i, name := range s.columns {
		header[i], s.widths[i] = host.Text(name), runewidth.StringWidth(name)+2 // for the filter's button
	}
	return s.add(header)
}

func (s *sheet) add(values []host.Value) (err error) {
	s.lines++
	number := strconv.Itoa(s.lines)
	out := append(append(s.out.AvailableBuffer(), `<row r="`...), number...)
	if s.styles.printed {
		out = fmt.Appendf(out, `" customHeight="1" ht="%d`, rowHeight(values))
	}
	out = append(out, `">`...)
	for i, v := range values {
		if v.IsNull() {
			continue
		}
		out = append(append(append(out, `<c r="`...), s.letters[i]...), number...)
		if out, err = s.appendCell(out, v, i); err != nil {
			return fmt.Errorf("sheet %s, cell %s%s: %w", s.name, s.letters[i], number, err)
		}
	}
	_, err = s.out.Write(append(out, "</row>"...))
	return err
}

// rowHeight returns the points that a row needs once its text wraps, since
// LibreOffice does not fit rows as it opens a file. Only a column of the greatest
// width wraps, so the other rows do not matter.
func rowHeight(values []host.Value) int {
	const lineHeight, room = 15, mostWidth - 2
	most := 1
	for _, v := range values {
		lines := 0
		for line := range strings.Lines(v.Bytes()) {
			used := 0
			for word := range strings.SplitAfterSeq(line, " ") {
				width := runewidth.StringWidth(word)
				if used > 0 && used+width > room {
					lines, used = lines+1, 0
				}
				used += width
				for ; used > room; used -= room {
					lines++
				}
			}
			lines++
		}
		most = max(most, lines)
	}
	return min(most*lineHeight+2, excelize.MaxRowHeight)
}

// appendCell completes a cell's element. Text is always a string cell, never a formula.
func (s *sheet) appendCell(out []byte, v host.Value, column int) ([]byte, error) {
	switch size := math.Abs(v.Float()); {
	case v.Kind == host.KindInteger && size >= 1e15, math.IsInf(size, 0):
		return s.appendString(out, v.String(), s.styles.number, column), nil // a spreadsheet keeps 15 digits of a number
	case v.Kind == host.KindInteger && size >= 1e11:
		return s.appendNumber(out, v, s.styles.integer, column, mostWidth), nil
	case v.IsNumber():
		return s.appendNumber(out, v, s.styles.number, column, realWidth+1), nil
	}
	text, err := textOf(v, s.columns[column])
	if err != nil {
		return nil, err
	}
	if len(text) > excelize.TotalCellChars {
		if n := len(utf16.Encode([]rune(text))); n > excelize.TotalCellChars {
			return nil, fmt.Errorf("column %s has %d characters, but a cell holds %d; shorten it with substr(), or write CSV",
				s.columns[column], n, excelize.TotalCellChars)
		}
	}
	if s.lines == 1 {
		return s.appendString(out, text, s.styles.header, column), nil
	}
	// Spreadsheets disagree about the days before March 1900.
	if t, clock, ok := cell.ParseISO(text); ok && text >= "1900-03-01" {
		style := s.styles.date
		if clock {
			style = s.styles.moment
		}
		s.widths[column] = max(s.widths[column], len(text))
		return s.appendNumber(out, host.Real(cell.ToSerial(t)), style, column, 0), nil
	}
	return s.appendString(out, text, s.styles.text, column), nil
}

func appendStyle(out []byte, style int) []byte {
	if style == 0 {
		return out
	}
	return strconv.AppendInt(append(out, `" s="`...), int64(style), 10)
}

func (s *sheet) appendNumber(out []byte, v host.Value, style, column, shown int) []byte {
	out = append(appendStyle(out, style), `"><v>`...)
	start := len(out)
	out = appendNumber(out, v)
	s.widths[column] = max(s.widths[column], min(len(out)-start, shown))
	return append(out, "</v></c>"...)
}

func (s *sheet) appendString(out []byte, text string, style, column int) []byte {
	if s.styles.printed {
		for line := range strings.Lines(text) {
			s.widths[column] = max(s.widths[column], runewidth.StringWidth(line)+2)
		}
	} else if len(text) > s.widths[column] && s.widths[column] < mostWidth {
		s.widths[column] = max(s.widths[column], runewidth.StringWidth(text))
	}
	out = append(appendStyle(out, style), `" t="inlineStr"><is><t`...)
	if strings.ContainsAny(text, " \t\n") {
		out = append(out, ` xml:space="preserve"`...)
	}
	out = append(out, '>')
	for i, r := range text {
		switch {
		case r == '<' || r == '>' || r == '&' || r == '\r':
			out = fmt.Appendf(out, "&#%d;", r)
		case r < ' ' && r != '\t' && r != '\n', r == 0xfffe, r == 0xffff, r == '_' && xlsx.LooksEscaped(text[i:]):
			out = fmt.Appendf(out, "_x%04X_", r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, "</t></is></c>"...)
}

// end lays the sheet out around its rows.
func (s *sheet) end(file *excelize.File) error {
	cells := "A1:" + s.letters[len(s.letters)-1] + strconv.Itoa(s.lines)
	err := errors.Join(s.out.Flush(), file.SetSheetDimension(s.name, cells), file.AutoFilter(s.name, cells, nil),
		file.SetPanes(s.name, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
	for i := 0; i < len(s.widths); {
		// Excelize rebuilds its list at each call, so equal neighbours go together.
		first := i
		for i < len(s.widths) && s.width(i) == s.width(first) {
			i++
		}
		err = errors.Join(err, file.SetColWidth(s.name, s.letters[first], s.letters[i-1], float64(s.width(first))))
	}
	s.out = nil
	if s.styles.printed {
		err = errors.Join(err, s.fitPage(file))
	}
	return err
}

func (s *sheet) width(column int) int { return min(max(s.widths[column], leastWidth), mostWidth) + 2 }

// fitPage prints all columns on one page's width, with the header on every page.
func (s *sheet) fitPage(file *excelize.File) error {
	total := 0
	for i := range s.widths {
		total += s.width(i)
	}
	return errors.Join(fitWidth(file, s.name, total > portraitWidth),
		file.SetDefinedName(&excelize.DefinedName{Name: "_xlnm.Print_Titles", RefersTo: Reference(s.name, "$1:$1"), Scope: s.name}))
}

func fitWidth(file *excelize.File, sheet string, landscape bool) error {
	orientation := "portrait"
	if landscape {
		orientation = "landscape"
	}
	return errors.Join(file.SetSheetProps(sheet, &excelize.SheetPropsOptions{FitToPage: new(true)}),
		file.SetPageLayout(sheet, &excelize.PageLayoutOptions{Orientation: &orientation, FitToWidth: new(1), FitToHeight: new(0)}),
		file.SetHeaderFooter(sheet, &excelize.HeaderFooterOptions{OddHeader: "&L&A"})) // the sheet's name
}

// Reference spells cells of a sheet as a formula does.
func Reference(sheet, cells string) string {
	return "'" + strings.ReplaceAll(sheet, "'", "''") + "'!" + cells
}
