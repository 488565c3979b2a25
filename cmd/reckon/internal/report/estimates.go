package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/kinds"
	"github.com/reckon/reckon/internal/plot/chart"
	"github.com/reckon/reckon/internal/source"
)

// unfoldedRows is the longest list of estimates that is not folded away.
const unfoldedRows = 30

// sayHowToEstimate stands in for the estimates of a report that has no source.
func (b *builder) sayHowToEstimate() {
	columns := "the column loc or planned"
	if p, ok := b.model.Payload.(kinds.Predictor); ok {
		columns = chart.List(frame.Origins(p.Inputs()))
	}
	if columns != "" {
		columns = ", with " + columns
	}
	b.estimates.Say("This report estimates no new rows. To get estimates, put the rows in a table%s, and run:", columns)
	b.estimates.Text = "reckon report DATABASE " + shellWord(b.Name) + " report.html --source TABLE"
}

// shellWord quotes text unless a shell would take it as it is.
func shellWord(text string) string {
	if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// predicted is a row of predict_rows.
type predicted struct{ actual, prediction float64 }

// readNew returns the source's rows to list, and the prediction for every row.
func (b *builder) readNew() (*items, []predicted, error) {
	var all []predicted
	from := fmt.Sprintf("predict_rows(%s, %s)", b.saved, host.QuoteText(b.Source))
	err := host.Each(b.conn, "SELECT actual, prediction FROM "+from, nil, func(row []host.Value) error {
		all = append(all, predicted{document.Number(row[0]), document.Number(row[1])})
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	p := b.model.Payload.(kinds.Predictor)
	s, err := b.read(selection{source: b.Source, fields: p.Inputs(), most: b.Listed})
	if err != nil {
		return nil, nil, err
	}
	// The source is read more than once, and the figures must all be of the same rows.
	same := func(it item, other predicted) bool {
		own := p.Predict(it.inputs)
		return own == other.prediction || math.IsNaN(own) && math.IsNaN(other.prediction)
	}
	if s.count != len(all) || !slices.EqualFunc(s.rows, all[:len(s.rows)], same) {
		return nil, nil, fmt.Errorf("%s gives other rows each time; save them in a table first", sourceName(b.Source))
	}
	b.sql("SELECT * FROM %s", from)
	return s, all, nil
}

// listing is the table of estimates, while it is filled.
type listing struct {
	*document.Table
	items *items
	// remarks are in the order that they came, and about holds the rows of each.
	remarks []string
	about   map[string][]int
}

// newListing starts a table with an id, a name and the given columns. It returns nil for a source with no rows.
func (b *builder) newListing(s *items, columns ...document.Column) *listing {
	if s.count == 0 {
		b.answer("There is nothing to estimate: %s has no rows.", sourceName(b.Source))
		return nil
	}
	columns = slices.Concat([]document.Column{document.Label.Named("Id"), document.Words.Named("Name")}, columns)
	return &listing{Table: document.NewTable("Estimates", columns...), items: s, about: map[string][]int{}}
}

// add appends the next item's row.
func (l *listing) add(values ...host.Value) {
	it := l.items.rows[len(l.Rows)]
	l.Add(slices.Concat([]host.Value{it.id, it.name}, values)...)
}

// total appends a row of totals, which is blank after the given values.
func (l *listing) total(name string, values ...host.Value) {
	row := make([]host.Value, len(l.Columns))
	copy(row, append([]host.Value{host.Null, host.Text(name)}, values...))
	l.Totals = append(l.Totals, row)
}

// remark notes something about the last row.
func (l *listing) remark(text string) {
	if l.about[text] == nil {
		l.remarks = append(l.remarks, text)
	}
	l.about[text] = append(l.about[text], len(l.Rows)-1)
}

// remarkOnGaps notes the last row's inputs that the model could not use.
func (b *builder) remarkOnGaps(l *listing, fields []frame.Field) {
	it := l.items.rows[len(l.Rows)-1]
	for j, x := range it.inputs {
		switch {
		case !frame.Missing(x):
		case source.Absent(it.values[l.items.places[j]]) || !fields[j].Categorical:
			l.remark(b.label(fields[j].Origin()) + " is empty")
		default:
			l.remark(b.label(fields[j].Origin()) + " has a value that the model has not seen, and counts as empty")
		}
	}
}

// numberRemarks says each remark once. It returns them, and adds a column that refers rows to them.
func (l *listing) numberRemarks() (said []string) {
	marks, number := make([][]string, len(l.Rows)), 0
	for _, text := range l.remarks {
		rows := l.about[text]
		if len(rows) == len(l.Rows) {
			said = append(said, "Every row: "+text+".")
			continue
		}
		number++
		said = append(said, fmt.Sprintf("Note %d, on %s: %s.", number, chart.Count(len(rows), "row"), text))
		for _, i := range rows {
			marks[i] = append(marks[i], strconv.Itoa(number))
		}
	}
	l.Columns = append(l.Columns, document.Label.Named("Note"))
	for i := range l.Rows {
		l.Rows[i] = append(l.Rows[i], host.Text(strings.Join(marks[i], ", ")))
	}
	for i := range l.Totals {
		l.Totals[i] = append(l.Totals[i], host.Null)
	}
	return said
}

// show puts a finished listing in the report.
func (b *builder) show(l *listing) {
	section := &b.estimates
	if len(l.Rows) > unfoldedRows {
		section = &b.listing
		section.Heading += " (" + chart.Count(len(l.Rows), "row") + ")"
	}
	if l.items.count > len(l.Rows) {
		section.Say("The first %s of %s are listed; the SQL at the end gives them all.",
			chart.Number(float64(len(l.Rows))), chart.Count(l.items.count, "row"))
	}
	section.Bullets = l.numberRemarks()
	if !slices.ContainsFunc(l.items.rows, func(it item) bool { return !source.Absent(it.name) }) {
		// The column of names is about to go, and the totals' names must not go with it.
		id, name := l.Index("Id"), l.Index("Name")
		for _, row := range l.Totals {
			row[id] = row[name]
		}
	}
	l.DropEmpty()
	section.Tables = []*document.Table{l.Table}
}

// scope words the rows that are estimated, as in "the 8 rows of the table backlog".
func (b *builder) scope(s *items) string {
	return "the " + chart.Count(s.count, "row") + " of " + sourceName(b.Source)
}
