package regress

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
)

// Text describes the model for a person.
func (m *Model) Text() string {
	var text strings.Builder
	var zones []Zone
	if !m.IsEnsemble() {
		zones = m.Zones()
	}
	for _, g := range m.order() {
		e := m.Estimators[g]
		if len(m.Estimators) > 1 && g > 0 {
			fmt.Fprintf(&text, "== Where %s (%d rows) ==\n\n", m.groupCondition(g)[0], e.Rows)
		} else if len(m.Estimators) > 1 {
			fmt.Fprintf(&text, "== For any other %s, the pooled model (%d rows) ==\n\n", m.Fields[m.By].Name, e.Rows)
		}
		if e.Ensemble != nil {
			m.writeEnsemble(&text, e)
		} else {
			leaves := (len(e.Trees[0]) + 1) / 2
			m.writeZones(&text, e, zones[:leaves])
			zones = zones[leaves:]
		}
		if e.Ceiling != nil {
			fmt.Fprintf(&text, "Estimates are kept between %s and %s.\n", spell(e.Floor, 10), spell(*e.Ceiling, 10))
		}
		m.writeErrors(&text, g)
	}
	m.writeWords(&text)
	return text.String()
}

func (m *Model) writeZones(text *strings.Builder, e *Estimator, zones []Zone) {
	if len(zones) > 1 {
		m.writeNode(text, e.Trees[0], 0, "")
		text.WriteString("\n")
	}
	for _, z := range zones {
		fmt.Fprintf(text, "Zone %d (%d rows, error %.1f%%)\n  %s\n\n", z.Number, z.Leaf.Rows, z.Leaf.ErrorPct, m.Equation(z, "\n    "))
	}
	text.WriteString("A zone's error is its training RMSE as a percentage of the target's standard deviation")
	if e.Log {
		text.WriteString(", both on logarithms")
	}
	text.WriteString(".\n")
	var fills []string
	for k := range e.Terms {
		fills = append(fills, m.fillText(&e.Terms[k]))
	}
	if fills != nil {
		text.WriteString("Where an input is missing: " + strings.Join(fills, "; ") + ".\n")
	}
}

func (m *Model) fillText(t *Term) string {
	if t.Scores != nil {
		return "(" + m.TermName(t) + ") is " + spell(t.Fill, 12)
	}
	return name(m.Fields[t.Input].Name) + " is " + spell(t.Invert(t.Fill), 12)
}

func (m *Model) writeNode(text *strings.Builder, tree Tree, at int, indent string) {
	node := &tree[at]
	for _, child := range []int{at + 1, node.Right} {
		text.WriteString(indent + m.Condition(&node.Split, child != node.Right))
		if leaf := &tree[child]; leaf.Right == 0 {
			fmt.Fprintf(text, ": zone %d (%d rows, error %.1f%%)\n", leaf.zone, leaf.Rows, leaf.ErrorPct)
		} else {
			text.WriteString("\n")
			m.writeNode(text, tree, child, indent+"|   ")
		}
	}
}

func (m *Model) writeEnsemble(text *strings.Builder, e *Estimator) {
	text.WriteString("An ensemble")
	if e.Log {
		text.WriteString(" on logarithms, whose exponential is the estimate")
	}
	if e.Odds {
		fmt.Fprintf(text, " for the probability that %s is %s, and not %s", m.Target, m.Classes.Event, m.Classes.Other)
	}
	text.WriteString(":\n  " + strings.Join(e.Ensemble.Members, "\n  ") + "\n\n")
	if e.HalfLife > 0 {
		fmt.Fprintf(text, "Recent rows weigh more, which proved better forward in time: a row counts half as much for every %.0f later rows.\n\n",
			e.HalfLife*float64(e.Rows))
	}
	if !e.Hard && e.Floor > 0 {
		fmt.Fprintf(text, "An estimate that is not above 0 becomes %s.\n\n", exact(e.Floor))
	}
	influence := e.Ensemble.Influence
	order := frame.Sequence(len(influence))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(influence[b], influence[a]) })
	text.WriteString("How much each input moves the estimate:\n")
	for _, j := range order {
		fmt.Fprintf(text, "  %5.1f%%  %s\n", 100*influence[j], m.Fields[j].Name)
	}
	text.WriteString("\npredict_reasons explains a single estimate.\n")
}

func (m *Model) writeErrors(text *strings.Builder, g int) {
	if chances := m.Estimators[g].Chances; chances != nil {
		text.WriteString(chances.text())
		return
	}
	e := m.errors(g)
	if len(e.bands) == 0 {
		text.WriteString("\n")
		return
	}
	middling := Distribution{pool: &e.bands[min(len(e.bands), mostBands)/2].Pool, errors: e, scale: unscaled}
	form := "On %d held-out rows the median miss was %.4g. The %s%% range of a middling estimate runs from %+.4g to %+.4g around it.\n\n"
	miss, unit := e.medianMiss(), 1.0
	if e.Ratio {
		form = "On %d held-out rows the median miss was %.0f%% of the actual value. " +
			"The %s%% range of a middling estimate runs from %.2f to %.2f times it.\n\n"
		miss, unit = 100*miss, max(1e3*e.Least, 1)
		middling.estimate = unit
	}
	low, high := middling.Range(m.Level)
	fmt.Fprintf(text, form, len(e.Residuals), miss, spell(100*m.Level, 6), low/unit, high/unit)
}

// RangeDoubt says why a range at the given level rests on more than the model's
// own misses, or is "" when it does not.
func (m *Model) RangeDoubt(level float64) string {
	switch n := len(m.Estimators[0].Errors.Residuals); {
	case m.Classes != nil:
		return ""
	case n < leastHeldOut:
		return fmt.Sprintf("no range: one needs at least %d training rows", leastHeldOut)
	case n >= RowsFor(level):
		return ""
	case n < min(conformalRows, RowsFor(m.Level)):
		return fmt.Sprintf("with only %d training rows, ranges are wide and assume bell-shaped errors (Student's t)", n)
	default:
		return fmt.Sprintf("%d held-out rows are too few to show a range at level %g, so its ends are extrapolated", n, level)
	}
}
