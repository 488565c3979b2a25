package tabular

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// MaxColumns is the widest table that SQLite stores.
const MaxColumns = 2000

// sampleCells is how much of a table is surveyed before its rows are first converted.
const sampleCells = 100_000

var (
	errEmpty = errors.New("it is empty; a table needs at least a header")
	// errResurvey reports a cell that the sample did not prepare for.
	errResurvey = errors.New("the types must come from every row")
	// errJudged reports that the rows of data are not those that were surveyed.
	errJudged = errors.New("the types must come from the rows of data")
)

// Table is a file's table, or one sheet of a workbook.
type Table struct {
	// Sheet is the sheet's name, and Width the most cells in one of its first rows.
	Sheet string
	Width int
	// Remark marks a sheet of a single cell.
	Remark bool
	// Expect holds types, by lower-case name, for columns that Options.Types does not name.
	Expect map[string]cell.Type

	file  *File
	rules cell.Rules
	open  func(context.Context) (records, error)
	// layout holds the file's options, with its DropLines in order, and what is known about its rows.
	layout Options
	// judged holds the verdict on rows labelled as totals, once a reading has reached one that the survey did not expect.
	judged *totals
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
// table surveyed and the sink started again. A table with subtotals is read
// again without them, so that their labels and figures shape no type.
func (t *Table) Read(ctx context.Context, sink Sink) (notes []note.Hint, err error) {
	defer func() {
		// The libraries that decode binary formats may panic on a damaged file.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s: the file is damaged (%v)", t, cause)
		}
	}()
	for limit := sampleCells; ; {
		var p *plan
		if p, err = t.survey(ctx, limit); err == nil {
			notes, err = t.convert(ctx, p, sink)
		}
		if errors.Is(err, errResurvey) && limit >= 0 {
			limit = -1
		} else if !errors.Is(err, errJudged) {
			break
		}
	}
	if err == nil || ctx.Err() != nil {
		return notes, ctx.Err()
	}
	if _, located := errors.AsType[*note.Located](err); located || strings.HasPrefix(err.Error(), t.rules.Unit+" ") {
		return nil, fmt.Errorf("%s %w", t, err)
	}
	return nil, fmt.Errorf("%s: %w", t, err)
}

// plan is the outcome of a survey.
type plan struct {
	columns []*cell.Column
	keep    []bool // false for an empty column without a name
	whole   bool   // every row was surveyed
	notes   []note.Hint
}

func (p *plan) remark(column, text string) {
	p.notes = append(p.notes, note.Hint{Kind: note.Remark, Column: column, Text: text})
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
				p.remark(name, fmt.Sprintf("column %d repeats the name %s, and is called %s", len(surveys)+1, cell.CleanName(field.Name), name))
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
				p.remark(s.Name, fmt.Sprintf("column %d has no name, and is called %s", i+1, s.Name))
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
