package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// The limits of a source that is read into memory.
const (
	MaxRows      = 10_000_000
	MaxCells     = 60_000_000
	MaxTextBytes = 500_000_000
)

// Request says which columns of a source to read. The zero Request reads all
// but the identifiers. Names match in any letter case.
type Request struct {
	// Targets must exist, and are never features.
	Targets []string
	// Extras must exist, and are read whether or not they are features.
	Extras []string
	// Optional, when not nil, are the only features: those of them that exist.
	Optional []string
	// Features, Ignore, Categorical and ID are the options of those names.
	Features, Ignore, Categorical []string
	ID                            string
	// AsIs keeps identifiers, and takes a column with a stray word as
	// categorical. Table.Doubts then says which they are.
	AsIs bool
	// Identify says that the ids will be shown, so it is worth looking for a column
	// to take them from, and noting when there is none.
	Identify bool
}

// Table is a source in memory.
type Table struct {
	// Features are the columns to learn from, in the source's order.
	Features frame.Frame
	// All holds every column that was read, identifiers included.
	All   frame.Frame
	IDs   IDs
	Notes []note.Note
	// Doubts holds, under AsIs, what a fit would object to in each column.
	Doubts map[string]string
	// Identifiers holds the names of the columns that were found to be such, and
	// Codes of those whose numbers were found to be labels.
	Identifiers, Codes map[string]bool
}

// Column returns a column that was read. It is empty for any other name.
func (t *Table) Column(name string) frame.Column {
	if j := t.All.Index(name); j >= 0 {
		return t.All.Columns[j]
	}
	return frame.Column{}
}

// AsFitted returns All with its Codes as labels, which under AsIs they are not yet.
func (t *Table) AsFitted() frame.Frame {
	f := frame.New(slices.Clone(t.All.Columns)...)
	for j, column := range f.Columns {
		if t.Codes[column.Name] && !column.Categorical {
			f.Columns[j] = asLabels(column, false)
		}
	}
	return f
}

// Numbers returns the values of a column that was read and must be numeric.
func (t *Table) Numbers(name string) ([]float64, error) {
	column := t.Column(name)
	if !column.Categorical {
		return column.Values, nil
	}
	for i, x := range column.Values {
		if frame.Missing(x) {
			continue
		}
		label := column.Levels[int(x)]
		if _, kind := spell(label); kind != number {
			return nil, fmt.Errorf("column %s must hold numbers, but %s holds the text %.40q", column.Name, t.IDs.Place(i), label)
		}
	}
	return nil, failure("select CAST("+column.Name+" AS REAL) in its place", "column %s must hold numbers, but is declared categorical", column.Name)
}

// Read loads a source, which must have at least one row.
func Read(conn host.Conn, source string, request Request) (*Table, error) {
	cursor, err := Open(conn, source)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	positions, err := request.choose(cursor)
	if err != nil {
		return nil, err
	}
	expected, err := cursor.expectedRows()
	if err != nil {
		return nil, err
	}
	if CheckSize(expected, len(positions)) != nil {
		expected = 0 // the rows themselves will tell
	}
	builders := make([]*builder, len(positions))
	for j, at := range positions {
		column := cursor.Columns[at]
		nominal := strings.Contains(strings.ToUpper(column.Type), "NOMINAL")
		builders[j] = newBuilder(column.Name, nominal || named(request.Categorical, column.Name), expected)
	}
	table := &Table{Doubts: map[string]string{}, Identifiers: map[string]bool{}, Codes: map[string]bool{}}
	if err := table.fill(cursor, positions, builders, request.Identify); err != nil {
		return nil, err
	}
	p, names := placer{Table: table, request: request}, cursor.Names()
	onlyInput := len(request.Targets) > 0 && len(builders) == len(request.Targets)+1
	for j, b := range builders {
		declared := declaration{primaryKey: positions[j] == cursor.key, index: namesIndex(b.name, names), onlyInput: onlyInput}
		if err := p.place(b, declared); err != nil {
			return nil, err
		}
	}
	// Whoever orders or groups by a column expects it to repeat.
	table.Notes = slices.DeleteFunc(table.Notes, func(n note.Note) bool {
		return n.Kind == note.Suspect && (request.AsIs || named(request.Extras, n.Column) || named(request.Targets, n.Column))
	})
	p.findings.Condense(manyLeftOut)
	table.Notes = append(table.Notes, p.findings.Notes()...)
	return table, nil
}

func named(names []string, name string) bool { return slices.ContainsFunc(names, equalTo(name)) }

// wants reports whether a column is a feature, unless it proves an identifier.
func (r *Request) wants(name string) bool {
	switch {
	case named(r.Targets, name) || named(r.Ignore, name):
		return false
	case r.Optional != nil:
		return named(r.Optional, name)
	case r.Features != nil:
		return named(r.Features, name)
	default:
		return !strings.EqualFold(r.ID, name)
	}
}

// choose checks the request's names and returns the positions to read.
func (r *Request) choose(cursor *Cursor) ([]int, error) {
	for _, name := range slices.Concat(r.Targets, r.Extras, r.Features, r.Ignore, r.Categorical) {
		if cursor.Index(name) < 0 {
			_, err := cursor.Find(name)
			return nil, err
		}
	}
	for _, name := range r.Features {
		if named(r.Targets, name) {
			return nil, failure("remove it from features", "%s is an outcome to predict, so it cannot also be an input", name)
		}
		if named(r.Ignore, name) {
			return nil, failure("remove it from one", "%s is in both features and ignore", name)
		}
	}
	var positions []int
	for _, name := range cursor.Names() {
		if r.wants(name) || named(r.Targets, name) || named(r.Extras, name) {
			at, err := cursor.Find(name)
			if err != nil {
				return nil, err
			}
			positions = append(positions, at)
		}
	}
	return positions, cursor.UseID(r.ID)
}

// CheckSize refuses a source that has outgrown the limits.
func CheckSize(rows, columns int) error {
	if rows > MaxRows || rows*columns > MaxCells {
		return failure("select fewer columns, or a sample such as WHERE rowid % 10 = 0",
			"the source has more than %d rows or %d cells", MaxRows, MaxCells)
	}
	return nil
}

func (t *Table) fill(cursor *Cursor, positions []int, builders []*builder, identify bool) error {
	rows, ids := 0, &Identifier{cursor: cursor}
	if identify {
		ids = NewIdentifier(cursor, nil)
	}
	for {
		row, err := cursor.Step()
		if err != nil {
			return err
		}
		if row == nil {
			break
		}
		rows++
		bytes := 0
		for j, b := range builders {
			b.add(row[positions[j]])
			bytes += b.bytes
		}
		if err := ids.Add(len(builders), bytes); err != nil {
			return err
		}
	}
	if rows == 0 {
		return failure("check its WHERE clause, or import the data first", "the source has no rows")
	}
	t.All.Rows, t.Features.Rows = rows, rows
	if identify {
		t.IDs, t.Notes = ids.Finish()
	} else {
		t.IDs, t.Notes = ids.ids, ids.repeated()
	}
	return nil
}
