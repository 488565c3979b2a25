package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot/chart"
	"github.com/reckon/reckon/internal/source"
)

// mostEstimates is how many rows of a source a report lists.
const mostEstimates = 1000

// listRows starts the table of estimates with each row's id and name, and calls
// visit, if set, for the rest of the row. It returns nil for an empty source.
func (b *builder) listRows(from string, columns []Column, visit func(names []string, row []host.Value) ([]host.Value, error)) (*Table, error) {
	cursor, err := source.Open(b.conn, from)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	names := cursor.Names()
	named := slices.IndexFunc(names, func(name string) bool {
		name = strings.ToLower(name)
		return strings.HasSuffix(name, "name") || slices.Contains([]string{"title", "project", "summary", "task"}, name)
	})
	t, rows := &Table{Name: "Estimates", Columns: slices.Concat([]Column{{"Id", Label}, {"Name", Words}}, columns)}, 0
	for ; ; rows++ {
		row, err := cursor.Step()
		if err != nil {
			return nil, err
		} else if row == nil {
			break
		} else if rows >= mostEstimates {
			continue
		}
		line := []host.Value{cursor.ID().Clone(), host.Null}
		if named >= 0 {
			line[1] = row[named].Clone()
		}
		if visit != nil {
			rest, err := visit(names, row)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", cursor.Place(), err)
			}
			line = append(line, rest...)
		}
		t.add(line...)
	}
	if rows == 0 {
		b.Estimates.say("There is nothing to estimate: %s has no rows.", sourceName(from))
		return nil, nil
	}
	if b.Estimates.say("For %s of %s.", chart.Count(rows, "row"), sourceName(from)); rows > mostEstimates {
		b.Estimates.say("The first %s are listed; the SQL at the end gives them all.", chart.Number(mostEstimates))
	}
	b.Estimates.Tables = []*Table{t}
	return t, nil
}

// predictRows lists a source's rows with some columns of predict_rows.
func (b *builder) predictRows(from, selected string, columns ...Column) (*Table, error) {
	t, err := b.listRows(from, columns, nil)
	if t == nil {
		return nil, err
	}
	sql := fmt.Sprintf("SELECT id, %s FROM predict_rows(%s, %s)", selected, b.saved, host.QuoteText(from))
	predictions, err := host.Query(b.conn, fmt.Sprint(sql, " LIMIT ", mostEstimates))
	if err != nil {
		return nil, err
	}
	// The source ran twice, and names must not land on other rows' estimates.
	if !slices.EqualFunc(t.Rows, predictions, func(a, b []host.Value) bool { return a[0].String() == b[0].String() }) {
		return nil, fmt.Errorf("%s gives other rows each time; save them in a table first", sourceName(from))
	}
	for i, row := range predictions {
		t.Rows[i] = append(t.Rows[i], row[1:]...)
	}
	b.SQL = append(b.SQL, sql)
	return t, nil
}
