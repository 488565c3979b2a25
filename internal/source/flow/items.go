package flow

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/forecast"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/source"
)

// Items are the rows of a source.
type Items struct {
	Columns
	all []forecast.Item
}

// Read loads a source. An unfinished row whose state is "dropped", as in the
// view of a tracker's export, is no longer waiting, and is left out.
func Read(conn host.Conn, text string, columns Columns) (*Items, error) {
	cursor, err := open(conn, text, columns)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	r := rowReader{Columns: columns, finished: cursor.Index(columns.Finished), size: -1, created: -1}
	if columns.Size != "" {
		r.size = cursor.Index(columns.Size)
	}
	if columns.Created != "" {
		r.created = cursor.Index(columns.Created)
	}
	items, state := &Items{Columns: columns}, cursor.Index("state")
	for rows := 0; ; rows++ {
		row, err := cursor.Step()
		switch {
		case err != nil:
			return nil, err
		case row == nil && rows == 0:
			return nil, errors.New("the source has no rows; check its WHERE clause, or import the data first")
		case row == nil:
			return items, nil
		case rows == source.MaxRows:
			return nil, fmt.Errorf("the source has more than %d rows; select the last few years", source.MaxRows)
		}
		item, err := r.read(row)
		if err != nil {
			return nil, fmt.Errorf("%s, %w", cursor.Place(), err)
		}
		dropped := state >= 0 && item.Finished == forecast.Unknown && row[state].Bytes() == "dropped"
		if dropped {
			continue
		}
		if len(items.all) == cap(items.all) {
			items.all = slices.Grow(items.all, len(items.all)) // append would copy five times as much
		}
		items.all = append(items.all, item)
	}
}

// open selects only the columns that are needed, which spares a view from working out the rest.
func open(conn host.Conn, text string, columns Columns) (*source.Cursor, error) {
	whole, err := source.Open(conn, text)
	if err != nil {
		return nil, err
	}
	defer whole.Close()
	named := []struct{ option, name string }{{"finished", columns.Finished}, {"size", columns.Size}, {"created", columns.Created}}
	var selected []string
	for _, column := range named {
		if column.name == "" {
			continue
		}
		if _, err := whole.Find(column.name); err != nil {
			return nil, fmt.Errorf("%w; name the right one in option %s", err, column.option)
		}
		selected = append(selected, host.QuoteName(column.name))
	}
	if whole.Index("id") >= 0 {
		selected = append(selected, "id")
	}
	if whole.Index("state") >= 0 && columns.Created != "" {
		selected = append(selected, "state")
	}
	from, err := source.Subquery(conn, text)
	if err != nil {
		return nil, err
	}
	return source.Open(conn, "SELECT "+strings.Join(selected, ", ")+" FROM "+from)
}

// rowReader holds the columns' positions, or -1 for those not in use.
type rowReader struct {
	Columns
	days                    dayReader
	finished, size, created int
}

func (r *rowReader) read(row []host.Value) (item forecast.Item, err error) {
	item.Created = forecast.Unknown
	if item.Finished, err = r.days.read(row[r.finished]); err != nil {
		return item, fmt.Errorf("column %s: %w", r.Finished, err)
	}
	if r.created >= 0 {
		if item.Created, err = r.days.read(row[r.created]); err != nil {
			return item, fmt.Errorf("column %s: %w", r.Created, err)
		}
	}
	if r.size >= 0 {
		if item.Size, err = amount(row[r.size]); err != nil {
			return item, fmt.Errorf("column %s: %w; give a size, or NULL if it is unknown", r.Size, err)
		}
	}
	return item, nil
}
