package sqlfuncs

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/forest"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/source"
)

// Values beyond this would overflow when squared and summed.
const largestValue = 1e100

// history is a source ready for regression: its rows that have a target, and its
// inputs that do not give the target away.
type history struct {
	regress.Data
	settings regress.Settings
	table    *source.Table
	// rows holds each row's position in the table, or is nil when none was skipped.
	rows []int
}

func (h *history) position(i int) int {
	if h.rows == nil {
		return i
	}
	return h.rows[i]
}

func (h *history) id(i int) host.Value { return h.table.IDs.At(h.position(i)) }

// keep narrows the history to some of its rows.
func (h *history) keep(rows []int) {
	h.Data = h.Take(rows)
	if h.rows != nil {
		rows = frame.Take(h.rows, rows)
	}
	h.rows = rows
}

// keepInputs narrows the history to some of its inputs, given in ascending order.
func (h *history) keepInputs(columns []int) {
	var logged []int
	for at, j := range columns {
		if slices.Contains(h.settings.Logs.Inputs, j) {
			logged = append(logged, at)
		}
	}
	h.X, h.settings.Logs.Inputs = h.X.Select(columns), logged
}

// column returns any column that was read, for the history's rows.
func (h *history) column(name string) frame.Column {
	column := h.table.Column(name)
	if h.rows != nil {
		column.Values = frame.Take(column.Values, h.rows)
	}
	return column
}

// keepKnown drops and counts the rows where a column is missing.
func (c *call) keepKnown(h *history, name string) error {
	column := h.column(name)
	if !slices.ContainsFunc(column.Values, frame.Missing) {
		return nil
	}
	known := slices.DeleteFunc(frame.Sequence(len(h.Y)), func(i int) bool { return frame.Missing(column.Values[i]) })
	if len(known) == 0 {
		return fmt.Errorf("no row has a value of %s; choose another column, or fill it in", column.Name)
	}
	skipped := note.Count(len(h.Y)-len(known), "row")
	c.note(note.Note{Kind: note.Skipped, Column: column.Name, Text: "skipped " + skipped + " with no " + column.Name})
	h.keep(known)
	return nil
}

// history reads the source in argument i and the target that follows it.
func (c *call) history(i int, extras ...string) (*history, error) {
	target, err := c.text(i + 1)
	if err != nil {
		return nil, err
	}
	by := c.opts.Text("by")
	if orderBy := c.opts.Text("order_by"); orderBy != "" {
		extras = append(slices.Clip(extras), orderBy)
	}
	request := source.Request{Targets: []string{target}, Extras: extras}
	if by != "" {
		request.Extras, request.Categorical = append(extras, by), []string{by}
	}
	if slices.ContainsFunc(request.Extras, func(name string) bool { return strings.EqualFold(name, target) }) {
		return nil, fmt.Errorf("%s is the target, so it cannot also group, order or rival the estimates; name another column", target)
	}
	table, err := c.read(i, request)
	if err != nil {
		return nil, err
	}
	y, classes, err := c.target(table, target)
	if err != nil {
		return nil, err
	}
	h := &history{table: table, X: table.Features, Y: y, Classes: classes, Target: table.Column(target).Name}
	if by != "" && h.X.Index(by) < 0 {
		h.X.Columns = append(h.X.Columns, table.Column(by))
	}
	if err := c.keepKnown(h, target); err != nil {
		return nil, err
	}
	if err := c.placeInTime(h); err != nil {
		return nil, err
	}
	for _, column := range append(slices.Clip(h.X.Columns), frame.Numbers(h.Target, h.Y)) {
		if i := slices.IndexFunc(column.Values, func(x float64) bool { return math.Abs(x) > largestValue }); i >= 0 {
			return nil, fmt.Errorf("column %s: %s holds %g, beyond the limit of %g; correct it or rescale the column",
				column.Name, table.IDs.Place(h.position(i)), column.Values[i], largestValue)
		}
	}
	h.settings = regress.Settings{By: by, MinGroup: c.opts.Int("min_group"), Level: c.opts.Number("level"), Grow: forest.Grow, Seed: c.seed()}
	h.settings.Logs, err = h.logs(c.opts.Node("log"))
	if err != nil {
		return nil, err
	}
	kept, err := c.withholdLeaks(h.X, []frame.Column{frame.Numbers(h.Target, h.Y)}, []string{by})
	if err != nil {
		return nil, err
	}
	h.keepInputs(kept)
	c.noteMismatches(h)
	c.addWords(h)
	return h, nil
}
