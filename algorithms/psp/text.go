package psp

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// Wording is how notes name the amounts.
type Wording [amounts]struct{ some, this string }

// The wordings: by the names of a history's columns, and for people who never see those.
var (
	ColumnNames = Wording{size: {"loc", "loc"}, ownEstimate: {"planned", "planned"}}
	PlainWords  = Wording{size: {"a size", "the planned size"}, ownEstimate: {"an own estimate", "your own estimate"}}
)

// equation names what equation q reads.
func (w Wording) equation(q int) string {
	return [equations]string{
		bySize: w[size].some, byPlan: w[ownEstimate].some, byBoth: "both " + w[size].some + " and " + w[ownEstimate].some,
	}[q]
}

// Text describes the model for a person to read.
func (m *Model) Text() string {
	var text strings.Builder
	if m.Networks != nil {
		m.Networks.describe(&text)
	} else {
		m.Personal.describe(&text)
	}
	return text.String()
}

func (m *Personal) describe(text *strings.Builder) {
	text.WriteString("Personal method. The total in minutes, after n earlier projects, is\n")
	factors := [termCount]string{
		firstAmount + size: "(loc/100)^%.3f", firstAmount + ownEstimate: "(planned/200)^%.3f", experience: "exp(%.3f/(1 + n))",
		firstUsual + size: "(usual loc/100)^%.3f", firstUsual + ownEstimate: "(usual planned/200)^%.3f",
	}
	for j, name := range Ratings {
		factors[firstRating+j] = "exp(%.3f × (" + name + " - 4))"
	}
	for q, e := range m.Equations {
		fmt.Fprintf(text, "\nfrom %s (%d projects):\n  %.1f", ColumnNames.equation(q), e.Rows, math.Exp(e.Coefficients[constant]))
		for j, c := range e.Coefficients {
			if j != constant && c != 0 {
				fmt.Fprintf(text, " × "+factors[j], c)
			}
		}
		within := e.Spreads[veteran][Total][usualLevel]
		fmt.Fprintf(text, " × personal factor\n  80%% range, with a record: × %.2f to × %.2f\n", math.Exp(within.low), math.Exp(within.high))
		for amount, name := range ColumnNames {
			if e.Span != nil && reads(q, amount) {
				fmt.Fprintf(text, "  in proportion to %s outside %s\n", name.this, spell(amount, e.Span.Sloped[amount]))
			}
		}
	}
	fmt.Fprintf(text, "\nPhases: %s\n", m.describeShares(&Record{}))
	const listed = 20
	names := slices.Sorted(maps.Keys(m.People))
	text.WriteString("\nPersonal factors (from loc, planned, both) and phases:\n")
	for _, name := range names[:min(listed, len(names))] {
		r := m.People[name]
		if name == "" {
			name = "(no name)"
		}
		fmt.Fprintf(text, "  %s, n = %d:", name, r.Projects)
		for q, past := range r.Errors {
			fmt.Fprintf(text, " %.2f", math.Exp(past.toward(0, m.Equations[q].Shrink)))
		}
		fmt.Fprintf(text, "; %s\n", m.describeShares(&r))
	}
	if len(names) > listed {
		fmt.Fprintf(text, "  and %d more\n", len(names)-listed)
	}
}

func (m *Personal) describeShares(r *Record) string {
	var parts []string
	percents := m.split(r, 100)
	for phase, percent := range percents[:Total] {
		if percent > 0 {
			parts = append(parts, fmt.Sprintf("%s %.0f%%", Phases[phase], percent))
		}
	}
	return strings.Join(parts, ", ")
}

func (m *Networks) describe(text *strings.Builder) {
	o := m.Options
	fmt.Fprintf(text, "Networks with hidden layers %v, rate %v, momentum %v, bias %v.\n\n", o.Hidden, o.Rate, o.Momentum, o.Bias)
	fmt.Fprintf(text, "code = %.4g × loc × (1.85 + 0.0004 loc + 0.04 familiarity + 0.11 complexity - 0.02 level)\n", m.Scale)
	if m.Other > 0 {
		fmt.Fprintf(text, "other = %.3g × code\n", m.Other)
	}
	for _, r := range m.Ratios {
		last, ranges := r.Epochs[len(r.Epochs)-1], "ranges of equal frequency"
		if r.Published {
			ranges = "the published ranges"
		}
		fmt.Fprintf(text, "\n%s ÷ code, in %s, cut at %.3g\n  after epoch %d, the exact range for %.0f%% of %d training rows",
			Phases[r.Phase], ranges, r.Cuts, len(r.Epochs), 100*last.Accuracy, r.Rows)
		if r.HeldOut > 0 {
			fmt.Fprintf(text, " and %.0f%% of %d held out", 100*last.HeldOut, r.HeldOut)
		}
		text.WriteString("\n")
	}
}
