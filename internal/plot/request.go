package plot

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
)

// DataKinds names every picture of data.
var DataKinds = []string{"scatter", "line", "histogram", "bar", "grid"}

// The limits of a picture of data.
const (
	MaxPanels    = 48
	MaxBins      = 500
	largestValue = 1e150
)

// Request says how to draw data. What it leaves out is chosen from the columns.
type Request struct {
	Look
	Kind              string
	X, Y              []string
	Colour, Low, High string
	LogX, LogY        bool
	// LogSkewed gives a logarithmic axis to each column of a scatter or histogram that needs one.
	LogSkewed bool
	// Diagonal adds the line y = x, and Together puts all lines in one panel.
	// nil leaves them to the data.
	Diagonal, Together *bool
	Bins               int
}

// Named returns the columns that the request names.
func (r *Request) Named() []string {
	return slices.DeleteFunc(slices.Concat(r.X, r.Y, []string{r.Colour, r.Low, r.High}), func(name string) bool { return name == "" })
}

// Complete reports whether the request needs no columns but those it names.
func (r *Request) Complete() bool {
	return len(r.X) > 0 && (len(r.Y) > 0 || r.Kind == "histogram")
}

// settle fills in the kind and the columns. Identifiers are chosen last.
func (r *Request) settle(data frame.Frame, identifiers map[string]bool) error {
	if len(r.X)+len(r.Y) == 0 && data.Index("prediction") >= 0 {
		r.chooseEstimates(data)
	}
	switch {
	case r.Kind == "bar":
		r.chooseBars(data)
	case !r.Complete():
		r.choose(data, identifiers)
	}
	if r.Kind == "" {
		switch {
		case len(r.Y) == 0:
			r.Kind = "histogram"
		case len(r.X)*len(r.Y) > 1:
			r.Kind = "grid"
		case r.suitsBars(data):
			r.Kind = "bar"
		default:
			r.Kind = "scatter"
		}
	}
	return r.check(data)
}

// unnamed returns the columns that the request has not yet used.
func (r *Request) unnamed(columns []frame.Column) []frame.Column {
	named := r.Named()
	return slices.DeleteFunc(slices.Clone(columns), func(c frame.Column) bool { return among(named, c.Name) })
}

func among(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// withoutEstimates returns the columns but those that predict_rows gives with a prediction.
func withoutEstimates(data frame.Frame) []frame.Column {
	estimates := data.Index("prediction") >= 0 && max(data.Index("actual"), data.Index("low")) >= 0
	return slices.DeleteFunc(slices.Clone(data.Columns), func(c frame.Column) bool {
		return estimates && among([]string{"actual", "low", "high", "zone", "note"}, c.Name)
	})
}

// chooseEstimates recognises the columns of cross_validate and predict_rows.
func (r *Request) chooseEstimates(data frame.Frame) {
	values := func(name string) []float64 {
		if j := data.Index(name); j >= 0 {
			return data.Columns[j].Values
		}
		return nil
	}
	has := func(name string) bool { return frame.CountKnown(values(name)) > 0 }
	ranged := has("low") && has("high")
	switch {
	case r.Kind != "" && r.Kind != "scatter" && r.Kind != "bar", values("actual") == nil && !ranged:
		return
	case has("actual") && r.Kind != "bar":
		r.X, r.Y = []string{"prediction"}, []string{"actual"}
		if r.Diagonal == nil {
			r.Diagonal = new(true)
		}
	case r.Kind == "" && !ranged && slices.Equal(frame.Known(values("prediction")), frame.Known(values("zone"))):
		// The prediction numbers a cluster or a rule, and is no amount.
		r.Kind, r.X = "histogram", []string{"prediction"}
	default:
		r.Y = []string{"prediction"}
		if labels := r.unnamed(withoutEstimates(data)); len(labels) > 0 {
			r.X = []string{labelling(labels)}
		}
		if r.Kind == "" && r.refuseBars(data) == nil {
			r.Kind = "bar"
		}
	}
	if r.Low+r.High == "" && ranged {
		r.Low, r.High = "low", "high"
	}
}

// candidates returns the columns left to choose from, and those of them that are
// numbers. Identifiers and empty columns are among them only if they must be.
func (r *Request) candidates(data frame.Frame, identifiers map[string]bool) (free, numbers []string) {
	all := r.unnamed(data.Columns)
	columns := slices.DeleteFunc(slices.Clone(all), func(c frame.Column) bool {
		return identifiers[c.Name] || frame.CountKnown(c.Values) == 0
	})
	enough := len(columns)+len(r.X)+len(r.Y) > 1 || r.Kind == "histogram"
	if len(columns) == 0 || !enough {
		columns = all
	}
	for _, c := range columns {
		free = append(free, c.Name)
		if !c.Categorical {
			numbers = append(numbers, c.Name)
		}
	}
	return free, numbers
}

// chooseTimeline makes a trace of a leading column of days or dates, though it looks like an identifier.
func (r *Request) chooseTimeline(data frame.Frame) {
	if len(data.Columns) < 2 || len(r.X) > 0 || among(r.Named(), data.Columns[0].Name) {
		return
	}
	if r.Kind == "line" || r.Kind == "" && isTimeline(data.Columns[0]) {
		r.Kind, r.X = "line", []string{data.Columns[0].Name}
	}
}

func (r *Request) choose(data frame.Frame, identifiers map[string]bool) {
	r.chooseTimeline(data)
	free, numbers := r.candidates(data, identifiers)
	first := func(names ...[]string) []string {
		all := slices.Concat(names...)
		return all[:min(len(all), 1)]
	}
	without := func(names, others []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
	}
	last := numbers[max(len(numbers)-1, 0):]
	fresh := len(r.X)+len(r.Y) == 0
	twoNumbersAndACategory := len(free) == 3 && slices.Equal(numbers, free[:2])
	switch {
	case r.Kind == "histogram" && len(r.Y) > 0:
		r.X, r.Y = r.Y, nil
	case r.Kind == "histogram" || fresh && len(free) == 1:
		r.X = first(numbers, free)
	case r.Kind == "line" && len(r.Y) == 0:
		r.Y = numbers
	case r.Kind == "line":
	case fresh && r.Kind != "grid" && r.Colour == "" && twoNumbersAndACategory:
		r.X, r.Y, r.Colour = first(numbers), last, free[len(numbers)]
	case fresh && (r.Kind == "scatter" || len(free) == 2):
		if len(numbers) > 1 {
			free = numbers
		}
		r.X = first(free)
		r.Y = first(without(free, r.X))
	case len(r.Y) == 0:
		r.Y = last
		if fresh {
			r.X = without(free, last)
		}
	case r.Kind == "scatter":
		r.X = first(numbers, free)
	default:
		r.X = free
	}
}

// isTimeline reports whether a column holds days, epochs or dates in order.
func isTimeline(c frame.Column) bool {
	values, dates := asTimes(c)
	if !dates {
		values = c.Values
	}
	named := !c.Categorical && slices.Contains([]string{"day", "week", "month", "year", "time", "epoch"}, strings.ToLower(c.Name))
	return (dates || named) && slices.IsSorted(values) && len(slices.Compact(slices.Clone(values))) == len(values)
}

func (r *Request) check(data frame.Frame) error {
	if r.Kind == "bar" {
		if err := r.refuseBars(data); err != nil {
			return err
		}
	}
	switch {
	case r.Kind == "histogram" && (len(r.X) != 1 || len(r.Y) > 0 || r.Colour != ""):
		return errors.New("a histogram shows one column; name it in x, and give no y or colour")
	case r.Kind != "histogram" && r.Kind != "bar" && (len(r.X) == 0 || len(r.Y) == 0):
		return fmt.Errorf("a %s needs two columns; select them, or name them in x and y", r.Kind)
	case r.Kind != "grid" && len(r.X) > 1 || r.Kind == "scatter" && len(r.Y) > 1:
		return fmt.Errorf("a %s cannot show that many columns; name fewer in x and y, or use kind: grid", r.Kind)
	case (r.Low == "") != (r.High == ""):
		return errors.New("a range needs both ends; give low and high")
	case r.Low != "" && (len(r.Y) != 1 || r.Kind == "grid"):
		return errors.New("low and high belong to a scatter, a line or bars with one y; name that column in y")
	case r.Bins > 0 && r.Kind != "histogram":
		return errors.New("bins belongs to a histogram; add kind: histogram")
	case len(r.Y) > MaxPanels:
		return fmt.Errorf("there are %d columns for y, and the limit is %d; name fewer", len(r.Y), MaxPanels)
	}
	for _, name := range r.Named() {
		c := data.Columns[data.Index(name)]
		if at := slices.IndexFunc(c.Values, func(x float64) bool { return math.Abs(x) > largestValue }); at >= 0 {
			return fmt.Errorf("column %s holds %g, beyond the limit of %g; rescale it", c.Name, c.Values[at], largestValue)
		}
	}
	return nil
}
