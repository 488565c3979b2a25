package tabular

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/format/xlsx"
	"github.com/reckon/reckon/internal/files/layout"
)

func hasSheet(names []string, name string) bool {
	return slices.ContainsFunc(names, func(sheet string) bool { return strings.EqualFold(sheet, name) })
}

func (f *File) findSheets(ctx context.Context) error {
	if err := f.unpack(ctx); err != nil {
		return err
	}
	book, err := xlsx.Open(f.metered(ctx, f.size), f.size)
	if err != nil {
		return err
	}
	names, chosen := book.Sheets(), f.options.Sheets
	for _, name := range chosen {
		if !hasSheet(names, name) {
			return fmt.Errorf("there is no sheet %q; the sheets are %s", name, strings.Join(names, ", "))
		}
	}
	for i, name := range names {
		if len(chosen) > 0 && !hasSheet(chosen, name) {
			continue
		}
		t := f.sheetTable(book, i)
		width, height, err := book.Extent(i)
		if err != nil {
			return fmt.Errorf("sheet %s: %w", name, err)
		} else if width > 0 {
			t.Width, t.Remark = width, width == 1 && height == 1 && !book.Exact
			f.Tables = append(f.Tables, t)
		}
	}
	if len(f.Tables) == 0 {
		return layout.ErrEmpty
	}
	return nil
}

func (f *File) sheetTable(book *xlsx.Book, sheet int) *Table {
	t := f.newTable("row")
	t.Sheet, t.rules.DropMidnight = book.Sheets()[sheet], !book.Exact
	if book.Exact {
		t.layout.KeepRows, t.layout.KeepBlank, t.layout.HeaderLine = true, true, max(1, t.layout.HeaderLine)
	}
	t.open = func(context.Context) (records, error) {
		f.read.Store(0)
		rows, err := book.Rows(sheet)
		if err != nil {
			return nil, err
		}
		return layout.New(rows, t.layout, &t.rules)
	}
	return t
}
