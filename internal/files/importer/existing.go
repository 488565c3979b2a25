package importer

import (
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

// existing is a table that rows are appended to.
type existing struct {
	names []string
	// types and units are what the table asks of a file's columns, by lower-case
	// name. A column that takes any unit is not in units.
	types map[string]cell.Type
	units map[string]string
}

// describe studies a table, given its quoted name, the statement that created it and the user's demands.
func describe(db host.Transactor, table, created string, demanded map[string]cell.Type) (*existing, error) {
	stmt, _, err := db.Prepare("SELECT * FROM " + table)
	if err != nil {
		return nil, err
	}
	columns := stmt.Columns()
	stmt.Close()
	e := &existing{types: map[string]cell.Type{}, units: map[string]string{}}
	for _, column := range columns {
		name, key := host.QuoteName(column.Name), strings.ToLower(column.Name)
		e.names, e.types[key] = append(e.names, column.Name), affinity(column.Type)
		// The answer is NULL for a column with no values.
		dated, err := host.Query(db, "SELECT min(v GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*' AND date(v) IS NOT NULL) FROM (SELECT "+
			name+" AS v FROM "+table+" WHERE "+name+" <> '' LIMIT 1000)")
		if err != nil {
			return nil, err
		}
		if dated[0][0].Int() == 1 && e.types[key] != cell.Nominal {
			e.types[key] = cell.Calendar
		}
		if _, comment, found := strings.Cut(created, name+" "+column.Type+unitOpen); found {
			e.units[key], _, _ = strings.Cut(comment, unitClose)
		} else if !dated[0][0].IsNull() && !demanded[key].IsNumber() {
			e.units[key] = ""
		}
	}
	return e, nil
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

// match checks a file's columns against the table's, and gives them the table's spelling.
func (e *existing) match(columns []cell.Field) (notes []note.Hint, err error) {
	unfilled := slices.Clone(e.names)
	for i, column := range columns {
		at := slices.IndexFunc(unfilled, func(name string) bool { return strings.EqualFold(name, column.Name) })
		if at < 0 {
			return nil, fmt.Errorf("it has no column %s, only %s; rename the file's column, or add one with ALTER TABLE", column.Name, strings.Join(e.names, ", "))
		}
		if err := e.checkUnit(column); err != nil {
			return nil, err
		}
		columns[i].Name = unfilled[at]
		unfilled = slices.Delete(unfilled, at, at+1)
	}
	if len(unfilled) > 0 {
		text := "the file lacks " + strings.Join(unfilled, ", ") + ", left NULL or at the default in the new rows"
		notes = []note.Hint{{Kind: note.LeftOut, Text: text}}
	}
	return notes, nil
}

// checkUnit takes plain numbers to be in the table's unit.
func (e *existing) checkUnit(column cell.Field) error {
	switch unit, bound := e.units[strings.ToLower(column.Name)]; {
	case !bound || column.Unit == "" || strings.EqualFold(column.Unit, unit):
		return nil
	case unit == "":
		cause := fmt.Errorf("column %s is in %s in the file, but the table's numbers came with no unit", column.Name, column.Unit)
		return note.Refuse(cause, "pass {} if they are in "+column.Unit+" too", column.As("number"))
	default:
		cause := fmt.Errorf("column %s is in %s in the file, but in %s in the table", column.Name, column.Unit, unit)
		return note.Refuse(cause, "convert the file, or import it apart with {}", note.OptTable.Set())
	}
}
