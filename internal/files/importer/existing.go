package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// unitOpen and unitClose surround a column's unit in CREATE TABLE. SQLite keeps
// the comment, so that a later import can tell hours from days.
const unitOpen, unitClose = " /* in ", " */"

// define spells a column for CREATE TABLE.
func define(column cell.Field) string {
	definition := strings.TrimSpace(host.QuoteName(column.Name) + " " + column.Type.SQL())
	if column.Unit != "" {
		definition += unitOpen + column.Unit + unitClose
	}
	return definition
}

func quoteTable(name string) string { return "main." + host.QuoteName(name) }

// lookUp returns the kind of thing that has a name, such as "table", and the statement that created it. The kind is "" if nothing has.
func lookUp(db host.Conn, name string) (kind, created string, err error) {
	const query = "SELECT type, sql FROM main.sqlite_master WHERE name = ? COLLATE NOCASE AND type <> 'trigger'"
	found, err := host.Query(db, query, host.Text(name))
	if len(found) == 0 {
		return "", "", err
	}
	return found[0][0].String(), found[0][1].String(), nil
}

// storedColumns returns a table's columns, each with its unit and with what its declared type asks for.
func storedColumns(db host.Conn, table string) ([]cell.Field, error) {
	_, created, err := lookUp(db, table)
	if err != nil {
		return nil, err
	}
	stmt, _, err := db.Prepare("SELECT * FROM " + quoteTable(table))
	if err != nil {
		return nil, err
	}
	defer stmt.Close()
	var fields []cell.Field
	for _, column := range stmt.Columns() {
		_, comment, _ := strings.Cut(created, host.QuoteName(column.Name)+" "+column.Type+unitOpen)
		unit, _, _ := strings.Cut(comment, unitClose)
		fields = append(fields, cell.Field{Name: column.Name, Type: affinity(column.Type), Unit: unit})
	}
	return fields, nil
}

// affinity returns what a declared type asks for, by SQLite's rules.
func affinity(declared string) cell.Type {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToUpper(declared), word) })
	}
	switch {
	case has("NOMINAL"):
		return cell.Nominal
	case has("INT", "REAL", "FLOAT", "DOUBLE", "NUM", "DEC"):
		return cell.Numeric
	case has("CHAR", "CLOB", "TEXT"):
		return cell.NotNumeric
	}
	return cell.Any
}

// existing is a table that rows are appended to.
type existing struct {
	names []string
	// columns holds them by lower-case name.
	columns map[string]*stored
}

// stored is a column of an existing table.
type stored struct {
	cell.Field
	// values counts its first values, and undated is set if one of them is no ISO date.
	values  int
	undated bool
}

// sampleValues is how many of a column's values must be dates for it to ask for dates.
const sampleValues = 1000

func (s *stored) isKnown() bool { return s.undated || s.values == sampleValues }

var errEnough = errors.New("every column is known")

// describe studies a table in one pass over its first rows.
func describe(db host.Conn, table string) (*existing, error) {
	fields, err := storedColumns(db, table)
	if err != nil {
		return nil, err
	}
	e := &existing{names: cell.Names(fields), columns: map[string]*stored{}}
	columns := make([]*stored, len(fields))
	for i, field := range fields {
		columns[i] = &stored{Field: field}
		e.columns[strings.ToLower(field.Name)] = columns[i]
	}
	open := len(columns)
	err = host.Each(db, "SELECT * FROM "+quoteTable(table), nil, func(row []host.Value) error {
		for i, v := range row {
			if c := columns[i]; !v.IsNull() && !c.isKnown() && v != host.Text("") {
				c.values, c.undated = c.values+1, !cell.IsISO(v.Bytes())
				if c.isKnown() {
					open--
				}
			}
		}
		if open == 0 {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	for _, c := range columns {
		if c.values > 0 && !c.undated && c.Type != cell.Nominal {
			c.Type = cell.Calendar
		}
	}
	return e, nil
}

// column returns the table's column of that name, or nil.
func (e *existing) column(name string) *stored { return e.columns[strings.ToLower(name)] }

// adjust asks of a file's column what the table's holds, unless the file's format knows better.
func (e *existing) adjust(field *cell.Field) {
	column := e.column(field.Name)
	if column == nil {
		return
	}
	wanted := column.Type
	isStrict := wanted.IsNumber() || wanted == cell.Calendar
	if isStrict && (field.Incidental || field.Nested) {
		return
	}
	conflicts := wanted.IsNumber() && !field.Type.IsNumber() || wanted == cell.Calendar && field.Type != cell.Dates
	if field.Type == cell.Any || conflicts && field.Type != cell.NotNumeric {
		field.Type = wanted
	}
}

// checkUnit takes plain numbers to be in the table's unit. A column that has held nothing takes any.
func (s *stored) checkUnit(column cell.Field, demanded cell.Type) error {
	switch {
	case column.Unit == "" || strings.EqualFold(column.Unit, s.Unit):
		return nil
	case s.Unit != "":
		cause := fmt.Errorf("column %s is in %s in the file, but in %s in the table", column.Name, column.Unit, s.Unit)
		return note.Refuse(cause, "convert the file, or import it apart with {}", note.OptTable.Set())
	case s.values == 0 || demanded.IsNumber():
		return nil
	}
	cause := fmt.Errorf("column %s is in %s in the file, but the table's numbers came with no unit", column.Name, column.Unit)
	return note.Refuse(cause, "pass {} if they are in "+column.Unit+" too", column.As("number"))
}
