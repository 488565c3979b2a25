package tabular

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/format/arff"
	"github.com/reckon/reckon/internal/files/format/delimited"
	"github.com/reckon/reckon/internal/files/format/jsonrows"
	"github.com/reckon/reckon/internal/files/format/parquetfile"
	"github.com/reckon/reckon/internal/files/layout"
	"github.com/reckon/reckon/internal/files/textfile"
	"github.com/reckon/reckon/internal/note"
)

// Formats lists the values of Options.Format.
const Formats = "csv, tsv, xlsx, arff, json, jsonl or parquet"

// NamesData reports whether a path has the extension of one of the formats.
func NamesData(path string) bool {
	_, extension := splitName(path)
	return slices.Contains([]string{"csv", "tsv", "xlsx", "arff", "json", "jsonl", "ndjson", "parquet"}, extension)
}

// records is one pass over the rows of a table.
type records interface {
	// Fields names the columns. A format without a header adds to them as it reads.
	Fields() []cell.Field
	// Next returns a row, whose slice of cells it may reuse, or io.EOF.
	Next() (cell.Row, error)
	// Notes says what has been left out so far.
	Notes() []note.Hint
}

func (f *File) findTables(ctx context.Context) error {
	format, err := f.format(ctx)
	if err != nil {
		return err
	}
	if len(f.options.Sheets) > 0 && format != "xlsx" {
		return note.Refuse(nil, "{} needs a workbook", note.OptSheet.Set())
	}
	t := f.newTable("line")
	switch format {
	case "xlsx":
		return f.findSheets(ctx)
	case "parquet":
		t.rules.Unit, t.rules.DropMidnight = "row", true
		t.open = func(ctx context.Context) (records, error) {
			return parquetfile.NewReader(f.metered(ctx, f.size), f.size)
		}
		err = f.unpack(ctx)
	case "arff":
		t.rules.Decimal = '.'
		t.open = f.asText(func(text io.Reader) (records, error) { return arff.NewReader(text) })
	case "json", "jsonl", "ndjson":
		t.rules.Unit = "record"
		t.open = f.asText(func(text io.Reader) (records, error) { return jsonrows.NewReader(text, format != "json") })
	case "csv", "tsv":
		separator := f.options.Separator
		if separator == 0 && strings.EqualFold(f.options.Format, "tsv") {
			separator = '\t'
		}
		t.open = f.asText(func(text io.Reader) (records, error) {
			r := delimited.NewReader(text, separator, f.options.Quotes)
			t.rules.Separator = r.Separator
			return layout.New(r, t.layout, &t.rules)
		})
	default:
		return note.Refuse(fmt.Errorf("unknown format %q", format), "{} takes "+Formats, note.OptFormat.Set())
	}
	f.Tables = []*Table{t}
	return err
}

func (f *File) newTable(unit string) *Table {
	o := f.options
	return &Table{
		file: f,
		layout: layout.Options{
			HeaderLine: o.HeaderLine, NoHeader: o.NoHeader, KeepRows: o.KeepRows,
			KeepLines: o.KeepLines, DropLines: slices.Sorted(slices.Values(o.DropLines)),
		},
		rules: cell.Rules{Nulls: o.Nulls, Decimal: o.Decimal, Order: o.Order, Languages: o.Language, DayHours: o.DayHours, Unit: unit},
	}
}

func (f *File) asText(read func(text io.Reader) (records, error)) func(context.Context) (records, error) {
	return func(ctx context.Context) (records, error) {
		r, err := f.stream(ctx)
		if err == nil {
			r, err = textfile.Decode(r, f.options.Encoding)
		}
		if err != nil {
			return nil, err
		}
		return read(r)
	}
}

// format goes by the option, the first bytes, the extension and the first text, in that order.
func (f *File) format(ctx context.Context) (string, error) {
	r, err := f.stream(ctx)
	if err != nil {
		return "", err
	}
	start, _ := io.ReadAll(io.LimitReader(r, 64<<10)) // a failure recurs, with its line, when the rows are read
	head := string(start)
	_, extension := splitName(f.name)
	switch {
	case f.size == 0:
		return "", layout.ErrEmpty
	case f.options.Format != "":
		return strings.ToLower(f.options.Format), nil
	case strings.HasPrefix(head, "PK\x03\x04"):
		return "xlsx", nil
	case strings.HasPrefix(head, "PAR1") && (extension == "parquet" || strings.Contains(head, "\x00")):
		return "parquet", nil
	case strings.HasPrefix(head, "\xd0\xcf\x11\xe0"):
		return "", errors.New("it is an old .xls workbook, or one with a password; save it as .xlsx without a password")
	case strings.HasPrefix(head, "SQLite format 3\x00"):
		return "", errors.New("it is a database; the database comes first, as in reckon import work.db projects.csv")
	case NamesData(f.name):
		return extension, nil
	}
	for line := range strings.Lines(head) {
		line = strings.ToLower(cell.Trim(line))
		switch {
		case line == "" || line[0] == '%':
		case strings.HasPrefix(line, "@relation") || strings.HasPrefix(line, "@attribute"):
			return "arff", nil
		case opensJSON(line):
			return "json", nil
		case strings.HasPrefix(line, "<?xml") || strings.HasPrefix(line, "<html") || strings.HasPrefix(line, "<!doctype"):
			return "", errors.New("it is XML or a web page; save its table as .xlsx or .csv")
		default:
			return "csv", nil
		}
	}
	return "csv", nil
}

// opensJSON reports whether a trimmed line starts an object, or an array of objects or arrays.
func opensJSON(line string) bool {
	rest, isArray := strings.CutPrefix(line, "[")
	rest = cell.Trim(rest)
	return line[0] == '{' || isArray && (rest == "" || strings.ContainsAny(rest[:1], "{[]"))
}
