package plot

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
)

// DataKinds names every picture of data.
var DataKinds = []string{"scatter", "line", "histogram", "grid"}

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
	has := func(name string) bool { return data.Index(name) >= 0 }
	if len(r.X)+len(r.Y) == 0 && has("actual") && has("prediction") && cmp.Or(r.Kind, "scatter") == "scatter" {
		r.X, r.Y = []string{"prediction"}, []string{"actual"}
		if r.Diagonal == nil {
			r.Diagonal = new(true)
		}
		if r.Low+r.High == "" && has("low") && has("high") {
			r.Low, r.High = "low", "high"
		}
	}
	if !r.Complete() {
		r.choose(data, identifiers)
	}
	if r.Kind == "" {
		switch {
		case len(r.Y) == 0:
			r.Kind = "histogram"
		case len(r.X)*len(r.Y) > 1:
			r.Kind = "grid"
		default:
			r.Kind = "scatter"
		}
	}
	return r.check(data)
}

func (r *Request) choose(data frame.Frame, identifiers map[string]bool) {
	named := r.Named()
	var free, numbers []string
	for _, withIdentifiers := range []bool{false, true} {
		free, numbers = nil, nil
		for j, c := range data.Columns {
			if slices.ContainsFunc(named, func(name string) bool { return strings.EqualFold(name, c.Name) }) {
				continue
			}
			// A leading column of days or dates makes a trace, though it looks like an identifier.
			leads := j == 0 && len(data.Columns) > 1 && len(r.X) == 0 && (r.Kind == "line" || r.Kind == "" && isTimeline(c))
			if leads {
				r.Kind, r.X, named = "line", []string{c.Name}, append(named, c.Name)
			} else if withIdentifiers || !identifiers[c.Name] && slices.ContainsFunc(c.Values, func(x float64) bool { return !frame.Missing(x) }) {
				if free = append(free, c.Name); !c.Categorical {
					numbers = append(numbers, c.Name)
				}
			}
		}
		if len(free) > 0 && (len(free)+len(r.X)+len(r.Y) > 1 || r.Kind == "histogram") {
			break
		}
	}
	first := func(names ...[]string) []string {
		all := slices.Concat(names...)
		return all[:min(len(all), 1)]
	}
	without := func(names, others []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
	}
	last := numbers[max(len(numbers)-1, 0):]
	switch fresh := len(r.X)+len(r.Y) == 0; {
	case r.Kind == "histogram" && len(r.Y) > 0:
		r.X, r.Y = r.Y, nil
	case r.Kind == "histogram" || fresh && len(free) == 1:
		r.X = first(numbers, free)
	case r.Kind == "line" && len(r.Y) == 0:
		r.Y = numbers
	case r.Kind == "line":
	case fresh && r.Kind != "grid" && r.Colour == "" && len(free) == 3 && slices.Equal(numbers, free[:2]):
		r.X, r.Y, r.Colour = free[:1], free[1:2], free[2]
	case fresh && (r.Kind == "scatter" || len(free) == 2):
		if len(numbers) > 1 {
			free = numbers
		}
		r.X = first(free)
		r.Y = first(without(free, r.X))
	case len(r.Y) == 0:
		if r.Y = last; fresh {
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
	switch {
	case r.Kind == "histogram" && (len(r.X) != 1 || len(r.Y) > 0 || r.Colour != ""):
		return errors.New("a histogram shows one column; name it in x, and give no y or colour")
	case r.Kind != "histogram" && (len(r.X) == 0 || len(r.Y) == 0):
		return fmt.Errorf("a %s needs two columns; select them, or name them in x and y", r.Kind)
	case r.Kind != "grid" && len(r.X) > 1 || r.Kind == "scatter" && len(r.Y) > 1:
		return fmt.Errorf("a %s cannot show that many columns; name fewer in x and y, or use kind: grid", r.Kind)
	case (r.Low == "") != (r.High == ""):
		return errors.New("a range needs both ends; give low and high")
	case r.Low != "" && (len(r.Y) != 1 || r.Kind == "grid"):
		return errors.New("low and high belong to a scatter or a line with one y; name that column in y")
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
