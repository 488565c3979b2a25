package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/host"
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
}

// Table is a source in memory.
type Table struct {
	// Features are the columns to learn from, in the source's order.
	Features frame.Frame
	// All holds every column that was read, identifiers included.
	All   frame.Frame
	IDs   IDs
	Notes []string
	// Doubts holds, under AsIs, what a fit would object to in each column.
	Doubts map[string]string
	// Identifiers holds the names of the columns that were found to be such.
	Identifiers map[string]bool
}

// Column returns a column that was read. It is empty for any other name.
func (t *Table) Column(name string) frame.Column {
	if j := t.All.Index(name); j >= 0 {
		return t.All.Columns[j]
	}
	return frame.Column{}
}

// Numbers returns the values of a column that was read and must be numeric.
func (t *Table) Numbers(name string) ([]float64, error) {
	column := t.Column(name)
	for i, x := range column.Values {
		if !column.Categorical {
			break
		}
		if !frame.Missing(x) {
			if _, kind := spell(column.Levels[int(x)]); kind != number {
				return nil, fmt.Errorf("column %s must hold numbers, but %s holds the text %.40q", column.Name, t.IDs.Place(i), column.Levels[int(x)])
			}
		}
	}
	if column.Categorical {
		return nil, fmt.Errorf("column %s must hold numbers, but is declared categorical; select CAST(%[1]s AS REAL) in its place", column.Name)
	}
	return column.Values, nil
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
	builders := make([]*builder, len(positions))
	for j, at := range positions {
		column := cursor.Columns[at]
		nominal := strings.Contains(strings.ToUpper(column.Type), "NOMINAL")
		builders[j] = newBuilder(column.Name, nominal || named(request.Categorical, column.Name))
	}
	table := &Table{Doubts: map[string]string{}, Identifiers: map[string]bool{}}
	if err := table.fill(cursor, positions, builders); err != nil {
		return nil, err
	}
	names := cursor.Names()
	for j, b := range builders {
		if err := table.place(b, request, positions[j] == cursor.key, namesIndex(b.name, names)); err != nil {
			return nil, err
		}
	}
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
			return nil, fmt.Errorf("%s is an outcome to predict, so it cannot also be an input; remove it from features", name)
		}
		if named(r.Ignore, name) {
			return nil, fmt.Errorf("%s is in both features and ignore; remove it from one", name)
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

func (t *Table) fill(cursor *Cursor, positions []int, builders []*builder) error {
	rows := 0
	for {
		row, err := cursor.Step()
		if err != nil {
			return err
		}
		if row == nil {
			break
		}
		rows++
		t.IDs.Add(cursor.ID())
		bytes := 0
		for j, b := range builders {
			b.add(row[positions[j]])
			bytes += b.bytes
		}
		if err := t.IDs.Check(len(builders), bytes); err != nil {
			return err
		}
	}
	if rows == 0 {
		return failure("check its WHERE clause, or import the data first", "the source has no rows")
	}
	t.All.Rows, t.Features.Rows = rows, rows
	return nil
}

// place types a finished column and makes it a feature, or says why not.
func (t *Table) place(b *builder, r Request, primaryKey, isIndex bool) error {
	column := b.finish()
	chosen := r.Features != nil || r.Optional != nil
	essential := named(r.Targets, b.name) || named(r.Extras, b.name)
	if b.blobs {
		if chosen || essential {
			return failure("select numbers or text", "column %s holds BLOBs", b.name)
		}
		t.Notes = append(t.Notes, fmt.Sprintf("left out %s: it holds BLOBs", b.name))
		return nil
	}
	t.All.Columns = append(t.All.Columns, column)
	feature, identifier := r.wants(b.name), ""
	if feature && !chosen && (!essential || !b.declared) {
		identifier = identifies(column, primaryKey, isIndex)
	}
	if column.Categorical && !b.declared {
		if row := firstStray(column); row >= 0 {
			stray := fmt.Sprintf("%s holds %.40q where the rest are numbers", t.IDs.Place(row), column.Levels[int(column.Values[row])])
			if r.AsIs {
				t.Doubts[b.name], identifier = stray, ""
			} else if essential || !isKey(b.name, primaryKey) || identifier == "" {
				return fmt.Errorf("column %s: %s; set it to NULL, or name the column in ignore or categorical", b.name, stray)
			}
		}
	}
	t.Identifiers[b.name] = identifier != ""
	switch {
	case identifier != "" && r.AsIs:
		t.Doubts[b.name] = "treated as an identifier, which fits leave out: " + identifier
	case identifier != "":
		t.Notes = append(t.Notes, fmt.Sprintf("left out %s: %s (to use it as it is, list it with the other inputs in features)", b.name, identifier))
		feature = false
	}
	if feature && !r.AsIs && looksCoded(column) {
		t.Notes = append(t.Notes, b.name+" is named like a code but used as a quantity; if its numbers are labels, name it in categorical")
	}
	if feature {
		t.Features.Columns = append(t.Features.Columns, column)
	}
	return nil
}
