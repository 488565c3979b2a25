package tracker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

// Unit is a unit of time.
type Unit string

// The units.
const (
	Hours   Unit = "hours"
	Minutes Unit = "minutes"
	Seconds Unit = "seconds"
)

// writtenUnits gives the unit that a settled column's Unit stands for.
var writtenUnits = map[string]Unit{"h": Hours, "min": Minutes, "s": Seconds}

// splitUnit parts a name such as Logged:minutes, unless a column has the whole of it.
func splitUnit(name string, columns []string) (column string, unit Unit) {
	column, suffix, _ := strings.CutLast(name, ":")
	unit = Unit(strings.ToLower(suffix))
	if hasColumn(columns, name) || unit != Hours && unit != Minutes && unit != Seconds {
		return name, ""
	}
	return column, unit
}

// plainUnit returns the unit of a column's numbers where the file writes none.
func (e *Export) plainUnit(column string) Unit {
	own := e.format.sources([]string{column})
	if own[Estimate] == nil && own[Actual] == nil && own[otherTime] == nil {
		return cmp.Or(e.mappedUnits[column], Hours)
	}
	return cmp.Or(e.mappedUnits[column], e.format.unit, Hours)
}

// IsTime reports whether the view reads a column as hours.
func (e *Export) IsTime(column string) bool {
	return slices.Contains(e.sources[Estimate], column) || slices.Contains(e.sources[Actual], column)
}

// CheckUnit refuses to append a column of time in another unit than the view takes the table's column to be in.
func (e *Export) CheckUnit(file, table cell.Field) error {
	unit := func(written string) Unit {
		if written == "" {
			return e.plainUnit(file.Name)
		}
		return cmp.Or(writtenUnits[written], Unit(written))
	}
	// Only a tracker's habit or the user's word outweighs the table for plain numbers.
	if unit(file.Unit) == unit(table.Unit) || file.Unit == "" && e.plainUnit(file.Name) == Hours {
		return nil
	}
	cause := fmt.Errorf("column %s is in %s in the file, but in %s in the table", file.Name, unit(file.Unit), unit(table.Unit))
	return note.Refuse(cause, "convert the file, or import it apart with {}", note.OptTable.Set())
}
