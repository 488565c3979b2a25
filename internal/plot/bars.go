package plot

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/plot/chart"
)

// mostBars is how many labelled rows a picture of data has.
const mostBars = 40

// chooseBars takes the first number that is not the labels' for the values. A
// source that has only the values is labelled by row.
func (r *Request) chooseBars(data frame.Frame) {
	free := r.unnamed(withoutEstimates(data))
	if len(r.X) == 0 && len(free)+min(len(r.Y), 1) > 1 {
		r.X = []string{labelling(free)}
	}
	if numbers := slices.DeleteFunc(r.unnamed(free), isText); len(r.Y) == 0 && len(numbers) > 0 {
		r.Y = []string{numbers[0].Name}
	}
}

// labelling names the first column of text, or else the first.
func labelling(columns []frame.Column) string {
	return columns[max(slices.IndexFunc(columns, isText), 0)].Name
}

func isText(c frame.Column) bool { return len(c.Levels) > 0 }

// suitsBars reports whether the settled columns give one number for each category.
func (r *Request) suitsBars(data frame.Frame) bool {
	if len(r.X) != 1 || len(r.Y) != 1 || r.refuseBars(data) != nil {
		return false
	}
	x := data.Columns[data.Index(r.X[0])]
	_, dates := asTimes(x)
	return isText(x) && !dates && len(x.Levels) == frame.CountKnown(x.Values) && data.Rows <= len(x.Levels)+1
}

// refuseBars says why the request cannot be drawn as bars, if it cannot.
func (r *Request) refuseBars(data frame.Frame) error {
	switch {
	case len(r.X) > 1 || len(r.Y) != 1:
		return errors.New("a bar chart shows one number for each label; name the labels in x and the number in y")
	case r.Colour != "" || r.LogX || r.LogY || r.Diagonal != nil && *r.Diagonal:
		return errors.New("a bar chart has no colour, log or diagonal; drop the option, or use kind: scatter")
	}
	for _, name := range []string{r.Y[0], r.Low, r.High} {
		if name != "" && isText(data.Columns[data.Index(name)]) {
			return fmt.Errorf("a bar chart needs numbers in %s, which holds text; name the labels in x and the number in y", name)
		}
	}
	return nil
}

// label names a row by its x, or by its number.
func (d *drawing) label(row int) string {
	if len(d.X) == 0 {
		return fmt.Sprint("row ", row+1)
	}
	switch c := d.column(d.X[0]); {
	case frame.Missing(c.Values[row]):
		return missingLabel
	case c.Categorical:
		return c.Levels[int(c.Values[row])]
	default:
		return strconv.FormatFloat(c.Values[row], 'f', -1, 64)
	}
}

// bars draws each row in the source's order: as a bar or, with low and high, as
// a point in its range.
func (d *drawing) bars() (*chart.Figure, error) {
	y := d.column(d.Y[0])
	rows := knownRows(y.Values)
	caption, err := d.account([]int{len(rows)}, d.Y)
	if err != nil {
		return nil, err
	}
	title := y.Name
	if len(d.X) > 0 {
		title += " by " + d.names(d.X)
	}
	if d.Low != "" {
		caption += d.rangeCaption()
	}
	f := d.figure(title)
	f.Caption(caption)
	if len(rows) > mostBars {
		drawn := fmt.Sprintf("drew the first %d of %s", mostBars, chart.Count(len(rows), "row"))
		d.notes = append(d.notes, drawn+"; choose them with ORDER BY, or use kind: scatter")
	}
	var bars []chart.Bar
	var names []string
	var spans []chart.Span
	for _, i := range head(f, rows, mostBars, "first rows") {
		if d.Low == "" {
			bars = append(bars, chart.Bar{Label: d.label(i), Value: y.Values[i], Text: chart.Number(y.Values[i])})
		} else {
			names = append(names, d.label(i))
			spans = append(spans, chart.Span{Low: d.column(d.Low).Values[i], Value: y.Values[i], High: d.column(d.High).Values[i]})
		}
	}
	if d.Low == "" {
		f.Bars(chart.Axis{Label: y.Name}, bars)
	} else {
		spanRows(f, y.Name, names, spans, d.LogSkewed)
	}
	return f, nil
}

// spanRows adds a row for each name, with its value and range. The axis starts
// from zero, unless it may be logarithmic and the values are skewed.
func spanRows(f *chart.Figure, label string, names []string, spans []chart.Span, mayLog bool) {
	var ends []float64
	for _, s := range spans {
		ends = append(ends, s.Low, s.Value, s.High)
	}
	p := &chart.Panel{X: axis(label, chart.Linear), Y: chart.Axis{Scale: chart.Names, Names: names}}
	if mayLog && skewed(ends) {
		p.X = axis(label, chart.Log)
	}
	p.X.Cover(0)
	p.Spans(spans)
	f.Panels([]*chart.Panel{p}, 1, float64(22*len(names)+64))
}
