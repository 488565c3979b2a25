package exporter

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/mattn/go-runewidth"
	"github.com/xuri/excelize/v2"

	"github.com/reckon/reckon/internal/cell"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/xlsx"
)

// widthRows is how many rows settle the widths of the columns, which a sheet states first.
const widthRows = 200

type styles struct{ header, text, date, moment, integer int }

func newStyles(file *excelize.File) (s styles, err error) {
	add := func(style excelize.Style) int {
		id, failure := file.NewStyle(&style)
		err = errors.Join(err, failure)
		return id
	}
	s.header = add(excelize.Style{
		NumFmt: xlsx.TextFormat, Font: &excelize.Font{Bold: true},
		Border: []excelize.Border{{Type: "bottom", Style: 1, Color: "808080"}},
	})
	s.text = add(excelize.Style{NumFmt: xlsx.TextFormat})
	s.date = add(excelize.Style{CustomNumFmt: new("yyyy-mm-dd")})
	s.moment = add(excelize.Style{CustomNumFmt: new("yyyy-mm-dd hh:mm:ss")})
	s.integer = add(excelize.Style{NumFmt: 1})
	return s, err
}

// sheet streams rows under a bold, frozen header with filters.
type sheet struct {
	book         *Workbook
	name, wanted string
	columns      []string
	rows         int
	first        [][]host.Value // rows that wait for the stream to open
	stream       *excelize.StreamWriter
	written      int
	cells        []any
	altered      bool
}

func (s *sheet) add(values []host.Value) error {
	if s.rows++; s.stream != nil {
		return s.write(values)
	}
	if s.first = append(s.first, host.CloneAll(values)); len(s.first) < widthRows {
		return nil
	}
	return s.open()
}

func (s *sheet) open() (err error) {
	if s.stream, err = s.book.file.NewStreamWriter(s.name); err != nil {
		return err
	}
	header := make([]host.Value, len(s.columns))
	// The writer lists each width ahead of the last, and Excel wants them in order.
	for i := len(s.columns) - 1; i >= 0; i-- {
		header[i] = host.Text(s.columns[i])
		width := runewidth.StringWidth(s.columns[i]) + 2 // for the filter's button
		for _, row := range s.first {
			text := row[i].String()
			if row[i].Kind == host.KindReal {
				text = text[:min(len(text), 11)] // all that the General format shows
			}
			width = max(width, runewidth.StringWidth(text[:min(len(text), 256)]))
		}
		err = errors.Join(err, s.stream.SetColWidth(i+1, i+1, float64(min(max(width+2, 9), 60))))
	}
	err = errors.Join(err, s.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
	for _, row := range append([][]host.Value{header}, s.first...) {
		if err == nil {
			err = s.write(row)
		}
	}
	s.first = nil
	return err
}

func (s *sheet) write(values []host.Value) error {
	s.written++
	s.cells = s.cells[:0]
	for i, v := range values {
		c, err := s.cell(v, i)
		if err != nil {
			return fmt.Errorf("sheet %s, cell %s: %w", s.name, s.place(i), err)
		}
		s.cells = append(s.cells, c)
	}
	return s.stream.SetRow("A"+strconv.Itoa(s.written), s.cells)
}

func (s *sheet) place(column int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, s.written)
	return name
}

// cell returns what excelize takes for a value. Text is always a string cell, never a formula.
func (s *sheet) cell(v host.Value, column int) (any, error) {
	style := s.book.styles
	switch size := math.Abs(v.Float()); {
	case v.IsNull():
		return nil, nil
	case v.Kind == host.KindInteger && size >= 1e15, math.IsInf(size, 0):
		return v.String(), nil // a spreadsheet keeps 15 digits of a number
	case v.Kind == host.KindInteger && size >= 1e11:
		return excelize.Cell{StyleID: style.integer, Value: v.Int()}, nil
	case v.Kind == host.KindInteger:
		return v.Int(), nil
	case v.Kind == host.KindReal:
		return v.Float(), nil
	}
	text, err := textOf(v, s.columns[column])
	if err != nil {
		return nil, err
	}
	if len(text) > excelize.TotalCellChars {
		if n := len(utf16.Encode([]rune(text))); n > excelize.TotalCellChars {
			return nil, fmt.Errorf("column %s has %d characters, but a cell holds %d; shorten it with substr(), or write CSV", s.columns[column], n, excelize.TotalCellChars)
		}
	}
	if !s.altered && strings.ContainsFunc(text, isIllegalInXML) {
		s.altered = true
		s.book.Notes = append(s.book.Notes, fmt.Sprintf("sheet %s: control characters, as in cell %s, are written as \ufffd", s.name, s.place(column)))
	}
	if s.written == 1 {
		return excelize.Cell{StyleID: style.header, Value: text}, nil
	}
	// Spreadsheets disagree about the days before March 1900.
	if t, clock, ok := cell.ParseISO(text); ok && text >= "1900-03-01" {
		days := float64(t.Unix()-time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).Unix()) / 86400
		if clock {
			return excelize.Cell{StyleID: style.moment, Value: days}, nil
		}
		return excelize.Cell{StyleID: style.date, Value: days}, nil
	}
	return excelize.Cell{StyleID: style.text, Value: text}, nil
}

func isIllegalInXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff
}

func (s *sheet) end() error {
	if s.stream == nil {
		if err := s.open(); err != nil {
			return err
		}
	}
	cells := "A1:" + s.place(len(s.columns)-1)
	return errors.Join(s.book.file.AutoFilter(s.name, cells, nil), s.stream.Flush())
}
