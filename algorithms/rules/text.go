package rules

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// Coverage is the share of rows that some rule both applies to and gets right.
// No row meets both sides of two rules.
func (m *Model) Coverage() (sum float64) {
	for _, r := range m.Rules {
		sum += r.Support()
	}
	return sum
}

// Text is the model as a person reads it.
func (m *Model) Text() string {
	var text strings.Builder
	if len(m.Rules) == 0 {
		text.WriteString("No rule passed the thresholds.\n")
	} else {
		fmt.Fprintf(&text, "Rules: %d, mined from %d rows, of which %.1f%% meet both sides of a rule (the coverage)\n", len(m.Rules), m.Rows, 100*m.Coverage())
	}
	for i, r := range m.Rules {
		fmt.Fprintf(&text, "\nRule %d\n  if   %s\n  then %s\n  in %d of %d rows: confidence %.1f%%, lift %.2f, support %.1f%%, reverse confidence %.1f%%\n",
			i+1, m.Words(r.If), m.Words(r.Then), r.N, r.Applies, 100*r.Confidence(), r.Lift(), 100*r.Support(), 100*r.ReverseConfidence())
	}
	text.WriteString("\n")
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "Column\tVariance explained\tIntervals")
	for _, a := range m.Attributes {
		share := fmt.Sprintf("%.1f%%", 100*a.Relevance)
		if a.Outcome {
			share = "(outcome)"
		}
		fmt.Fprintf(table, "\n%s\t%s\t%s", a.Name, share, a.intervals())
	}
	_ = table.Flush() // a Builder takes every write
	return text.String()
}

func (a *Attribute) intervals() string {
	switch {
	case a.Categorical:
		return fmt.Sprintf("%d categories", len(a.Levels))
	case len(a.Cuts) == 0:
		return "not cut"
	}
	return strings.Join(a.Labels(), " ")
}
