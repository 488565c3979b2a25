package tabular

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/cell"
	"github.com/reckon/reckon/internal/host"
)

// MaxColumns is the widest table that SQLite stores.
const MaxColumns = 2000

// sampleCells is how much of a table is surveyed before its rows are first converted.
const sampleCells = 100_000

var (
	errEmpty = errors.New("it is empty; a table needs at least a header")
	// errResurvey reports a cell that the sample did not prepare for.
	errResurvey = errors.New("the types must come from every row")
)

// Table is a file's table, or one sheet of a workbook.
type Table struct {
	// Sheet is the sheet's name, and Width the most cells in one of its first rows.
	Sheet string
	Width int
	// Expect holds types, by lower-case name, for columns that Options.Types does not name.
	Expect map[string]cell.Type

	file  *File
	rules cell.Rules
	open  func(context.Context) (records, error)
}

// Sink receives a table.
type Sink interface {
	// Start announces the columns. A second call voids the rows given so far.
	Start(columns []cell.Field) error
	// Row takes one row, with its line in the file. The slice is reused.
	Row(line int, values []host.Value) error
}

// String names the table for a message.
func (t *Table) String() string {
	if t.Sheet != "" {
		return t.file.name + " sheet " + t.Sheet
	}
	return t.file.name
}

// Read gives the typed rows to sink, and returns notes on what it guessed or left out.
//
// Types come from every row, yet most files are read once: the types of the
// first rows stand until a cell contradicts them, and only then is the whole
// table surveyed and the sink started again.
func (t *Table) Read(ctx context.Context, sink Sink) (notes []string, err error) {
	defer func() {
		// The libraries that decode binary formats may panic on a damaged file.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s: the file is damaged (%v)", t, cause)
		}
	}()
	for _, limit := range []int{sampleCells, -1} {
		var p *plan
		if p, err = t.survey(ctx, limit); err == nil {
			notes, err = t.convert(ctx, p, sink)
		}
		if !errors.Is(err, errResurvey) {
			break
		}
	}
	if err == nil || ctx.Err() != nil {
		return notes, ctx.Err()
	}
	if strings.HasPrefix(err.Error(), t.rules.Unit+" ") {
		return nil, fmt.Errorf("%s %w", t, err)
	}
	return nil, fmt.Errorf("%s: %w", t, err)
}

// plan is the outcome of a survey.
type plan struct {
	columns []*cell.Column
	keep    []bool // false for an empty column without a name
	whole   bool   // every row was surveyed
	notes   []string
}

// survey reads about limit cells, or with a negative limit all of them. It goes
// on past the limit if the sample leaves a column in doubt.
func (t *Table) survey(ctx context.Context, limit int) (*plan, error) {
	rows, err := t.open(ctx)
	if err != nil {
		return nil, err
	}
	p := &plan{}
	var surveys []*cell.Survey
	var names cell.Namer
	extend := func() error {
		fields := rows.Fields()
		if len(fields) > MaxColumns && slices.ContainsFunc(fields[MaxColumns:], func(f cell.Field) bool { return f.Name != "" }) {
			return fmt.Errorf("it has %d columns, but a table holds at most %d", len(fields), MaxColumns)
		}
		for _, name := range names.Add(fields[len(surveys):]) {
			field := fields[len(surveys)]
			if p.keep = append(p.keep, field.Name != ""); field.Name != "" && name != cell.CleanName(field.Name) {
				p.notes = append(p.notes, fmt.Sprintf("column %d repeats the name %s, and is called %s", len(surveys)+1, cell.CleanName(field.Name), name))
			}
			surveys = append(surveys, cell.NewSurvey(t.demand(name, field.Type), &t.rules))
		}
		return nil
	}
	for seen := 0; !p.whole; {
		row, err := rows.Next()
		if p.whole = errors.Is(err, io.EOF); err != nil && !p.whole {
			return nil, err
		}
		if p.whole || len(row.Cells) > len(surveys) {
			if err := extend(); err != nil {
				return nil, err
			}
		}
		for i, c := range row.Cells {
			surveys[i].Observe(c, row.Line)
		}
		if seen += len(row.Cells); limit >= 0 && seen > limit {
			if err := extend(); err != nil {
				return nil, err
			}
			columns, err := cell.Settle(surveys)
			if limit = -1; err == nil && !slices.ContainsFunc(columns, func(c *cell.Column) bool { return c.Provisional }) {
				break
			}
		}
	}
	for i, s := range surveys {
		if !p.keep[i] && !s.Empty() {
			if p.keep[i] = true; !t.file.options.NoHeader {
				p.notes = append(p.notes, fmt.Sprintf("column %d has no name, and is called %s", i+1, s.Name))
			}
		}
	}
	p.columns, err = cell.Settle(surveys)
	return p, err
}

func (t *Table) demand(name string, declared cell.Type) cell.Field {
	key := strings.ToLower(name)
	if demanded, ok := t.file.options.Types[key]; ok {
		declared = demanded
	} else if expected := t.Expect[key]; declared == cell.Any || expected.IsNumber() && !declared.IsNumber() || expected == cell.Calendar && declared != cell.Dates {
		declared = expected
	}
	return cell.Field{Name: name, Type: declared}
}

func (t *Table) convert(ctx context.Context, p *plan, sink Sink) ([]string, error) {
	var fields []cell.Field
	for i, c := range p.columns {
		if p.keep[i] {
			fields = append(fields, c.Field)
		}
	}
	if len(fields) == 0 {
		return nil, errEmpty
	}
	rows, err := t.open(ctx)
	if err == nil {
		err = sink.Start(fields)
	}
	sums := totals{sums: make([]sum, len(p.columns))}
	values := make([]host.Value, 0, len(fields))
	for err == nil {
		var row cell.Row
		if row, err = rows.Next(); err != nil {
			break
		}
		if values, err = t.convertRow(p, row, values[:0], &sums); err == nil {
			err = sink.Row(row.Line, values)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	notes := slices.Concat(rows.Notes(), p.notes)
	for _, c := range p.columns {
		notes = append(notes, c.Notes()...)
	}
	if g, ok := rows.(*grid); ok && !g.options.KeepRows {
		more, err := sums.check(g, p.columns)
		return append(notes, more...), err
	}
	return notes, nil
}

func (t *Table) convertRow(p *plan, row cell.Row, values []host.Value, sums *totals) ([]host.Value, error) {
	if len(row.Cells) > len(p.columns) {
		if p.whole {
			return nil, errors.New("it changed while it was being read; try again")
		}
		return nil, errResurvey
	}
	sums.line = row.Line
	for i, column := range p.columns {
		var c cell.Cell
		if i < len(row.Cells) {
			c = row.Cells[i]
		}
		v, ok := column.Convert(c)
		if !ok && p.whole {
			return nil, fmt.Errorf("%s: %w", t.rules.Place(row.Line), column.Misfit(c))
		} else if !ok {
			return nil, errResurvey
		}
		if sums.sums[i].add(v); p.keep[i] {
			values = append(values, v)
		}
	}
	return values, nil
}

// Rows is a whole table in memory.
type Rows struct {
	Columns []cell.Field
	Values  [][]host.Value
	// Lines holds each row's line in the file.
	Lines []int
	Notes []string
}

// Start implements Sink.
func (r *Rows) Start(columns []cell.Field) error {
	*r = Rows{Columns: columns}
	return nil
}

// Row implements Sink.
func (r *Rows) Row(line int, values []host.Value) error {
	r.Values, r.Lines = append(r.Values, slices.Clone(values)), append(r.Lines, line)
	return nil
}

// ReadFile reads the first table of a file into memory.
func ReadFile(ctx context.Context, path string, options Options) (*Rows, error) {
	f, err := Open(ctx, path, options)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	rows := &Rows{}
	notes, err := f.Tables[0].Read(ctx, rows)
	rows.Notes = notes
	return rows, err
}
