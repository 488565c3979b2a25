package tabular

import (
	"context"
	"errors"
	"fmt"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/layout"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// MaxColumns is the widest table that SQLite stores.
const MaxColumns = 2000

// sampleCells is how much of a table is surveyed before its rows are first converted.
const sampleCells = 100_000

var (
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
	// Adjust, if set, may change what is asked of the columns and of their cells, once it has seen all their names.
	// It is called before each settling of the types, and Options.Types outweighs it.
	Adjust func(columns []cell.Field, rules *cell.Rules)

	file  *File
	rules cell.Rules
	open  func(context.Context) (records, error)
	// layout holds the file's options on that, and what is known about its rows.
	layout layout.Options
	// judged holds the verdict on rows labelled as totals, once a reading has reached one that the survey did not expect.
	judged *layout.Verdict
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
	if _, located := errors.AsType[*note.Located](err); located {
		return nil, fmt.Errorf("%s %w", t, err)
	}
	return nil, fmt.Errorf("%s: %w", t, err)
}
