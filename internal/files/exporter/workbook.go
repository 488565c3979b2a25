package exporter

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/reckon/reckon/internal/files/format/xlsx"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/source"
)

// Workbook is an .xlsx file that is written sheet by sheet.
type Workbook struct {
	// MaxCells, if not 0, limits what AddSource takes in all.
	MaxCells    int
	sourceCells int

	Summary
	file   *excelize.File
	styles styles
	sheets []*sheet
	sheet  *sheet // the one that takes rows, or nil
	// capacity is how many rows fit a sheet below its header.
	capacity int
	err      error // from setting up the file
}

// NewWorkbook returns a workbook with no sheets. Close releases it.
func NewWorkbook() *Workbook {
	b := &Workbook{file: excelize.NewFile(), capacity: excelize.TotalRows - 1}
	b.file.SetZipWriter(b.newPacker)
	b.styles, b.err = newStyles(b.file, false)
	b.err = errors.Join(b.err,
		b.file.SetAppProps(&excelize.AppProperties{Application: xlsx.Application}),
		b.file.SetDocProps(&excelize.DocProperties{Creator: xlsx.Application}))
	return b
}

// Close removes the workbook's temporary files.
func (b *Workbook) Close() {
	for _, s := range b.sheets {
		s.file.Discard()
	}
	_ = b.file.Close()
}

func writeWorkbook(conn host.Conn, w io.Writer, sources []Source, summary *Summary) error {
	b := NewWorkbook()
	defer b.Close()
	for _, s := range sources {
		if err := b.AddSource(conn, s.Sheet, s.Text); err != nil {
			return err
		}
	}
	err := b.Write(w)
	*summary = b.Summary
	return err
}

// AddSource adds a sheet with the rows of a table, a view or a SELECT.
func (b *Workbook) AddSource(conn host.Conn, name, text string) error {
	cursor, err := source.Open(conn, text)
	if err != nil {
		return err
	}
	defer cursor.Close()
	if err := b.StartSheet(name, cursor.Names()); err != nil {
		return err
	}
	for {
		row, err := cursor.Step()
		if row == nil {
			return err
		}
		b.sourceCells += len(row)
		if b.MaxCells > 0 && b.sourceCells > b.MaxCells {
			return fmt.Errorf("the sources have more than %d cells; write the file with reckon export, which has no such limit", b.MaxCells)
		}
		if err := b.Row(row); err != nil {
			return err
		}
	}
}

func sheetName(name string, position int) string {
	if name == "" {
		return fmt.Sprintf("Sheet%d", position+1)
	}
	return name
}

// StartSheet ends the current sheet and starts another. A name that a
// spreadsheet would refuse is changed, with a note, and "" is SheetN.
func (b *Workbook) StartSheet(name string, columns []string) error {
	return b.startSheet(sheetName(name, len(b.sheets)), columns, b.styles)
}

// StartPrintedSheet is StartSheet for a table that people read: its text wraps,
// and it prints one page wide. It returns the name that the sheet got.
func (b *Workbook) StartPrintedSheet(name string, columns []string) (string, error) {
	styles, err := newStyles(b.file, true)
	if err = errors.Join(err, b.startSheet(name, columns, styles)); err != nil {
		return "", err
	}
	return b.sheet.name, nil
}

// AddBlankSheet adds a sheet for charts after at least one of cells. It prints
// one page wide. It returns the name that it got.
func (b *Workbook) AddBlankSheet(wanted string) (string, error) {
	name := b.freeName(wanted)
	b.noteName(wanted, name)
	_, err := b.file.NewSheet(name)
	return name, errors.Join(err, fitWidth(b.file, name, false))
}

func (b *Workbook) startSheet(name string, columns []string, styles styles) error {
	if err := b.nextSheet(name, columns, styles); err != nil {
		return err
	}
	b.noteName(name, b.sheet.name)
	return nil
}

func (b *Workbook) noteName(wanted, name string) {
	if name != wanted {
		b.note("the sheet %q is called %q, since a sheet's name is unique, at most 31 characters long and without : \\ / ? * [ ]",
			wanted, name)
	}
}

func (b *Workbook) nextSheet(wanted string, columns []string, styles styles) (err error) {
	if err := b.endSheet(); err != nil {
		return err
	}
	name := b.freeName(wanted)
	if len(b.sheets) == 0 {
		err = b.file.SetSheetName(b.file.GetSheetName(0), name)
	} else {
		_, err = b.file.NewSheet(name)
	}
	if err == nil {
		b.sheet, err = newSheet(name, wanted, slices.Clone(columns), styles)
	}
	if err != nil {
		return fmt.Errorf("sheet %s: %w", name, err)
	}
	b.sheets = append(b.sheets, b.sheet)
	return b.sheet.addHeader()
}

func (b *Workbook) freeName(wanted string) string {
	legal := []rune(strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`:\/?*[]`, r) {
			return '_'
		}
		return r
	}, wanted))
	taken := []string{"History"} // which Excel keeps for itself
	if len(b.sheets) > 0 {
		taken = append(taken, b.file.GetSheetList()...)
	}
	for n, suffix := 1, ""; ; n++ {
		if n > 1 {
			suffix = fmt.Sprintf(" (%d)", n)
		}
		legal = legal[:min(len(legal), excelize.MaxSheetNameLength)]
		for len(utf16.Encode(legal))+len(suffix) > excelize.MaxSheetNameLength {
			legal = legal[:len(legal)-1]
		}
		name := sheetName(strings.Trim(string(legal), "'"), len(b.sheets)) + suffix
		if !slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, name) }) {
			return name
		}
	}
}

// Row adds a row to the current sheet, or to a further one once that is full.
func (b *Workbook) Row(values []host.Value) error {
	if full := b.sheet; full.lines > b.capacity {
		if err := b.nextSheet(full.wanted, full.columns, full.styles); err != nil {
			return err
		}
		b.note("the sheet %s is full, and its rows continue on %s", full.name, b.sheet.name)
	}
	b.Rows++
	return b.sheet.add(values)
}

func (b *Workbook) endSheet() error {
	if s := b.sheet; s != nil && b.err == nil {
		b.sheet = nil
		return s.end(b.file)
	}
	return b.err
}

// Excelize ends the current sheet and returns the file, for the caller to add
// sheets and charts to. The cells of the sheets so far are out of its reach.
func (b *Workbook) Excelize() (*excelize.File, error) { return b.file, b.endSheet() }

// Write completes the workbook and writes it.
func (b *Workbook) Write(w io.Writer) error {
	if err := b.endSheet(); err != nil {
		return err
	}
	// Packing straight into w spares the copy that excelize would hold in memory.
	b.file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return b.newPacker(w) })
	return b.file.Write(io.Discard)
}
