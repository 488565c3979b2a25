package psplog

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"
)

// WriteText prints the project in detail or, without one, the list of projects.
func (r Report) WriteText(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = strings.Map(func(r rune) rune {
				if unicode.IsControl(r) {
					return ' '
				}
				return r
			}, cell)
			if cell == "" {
				cells[i] = "-"
			}
		}
		fmt.Fprintln(out, strings.Join(cells, "\t"))
	}
	state := map[bool]string{false: "open", true: "finished"}
	switch {
	case r.Detail != nil:
		d := r.Detail
		line("project", "state", "loc", "actual loc", "own estimate")
		line(d.Name, state[d.Finished], d.LOC, d.ActualLOC, d.Planned)
		fmt.Fprintln(out)
		line("phase", "predicted", "80% range", "actual", "difference")
		for _, p := range d.Phases {
			line(p.Name, p.Predicted, p.Range, p.Actual, p.Difference)
		}
		if d.Entries != nil {
			fmt.Fprintln(out)
			line("entry", "phase", "started", "minutes", "interrupt", "comment")
		}
		for _, e := range d.Entries {
			line(fmt.Sprint(e.ID), e.Phase, e.Started, e.Minutes, e.Interrupt, e.Comment)
		}
	case r.Others != nil:
		line("No projects yet under this name.")
	case r.Projects == nil:
		line("No projects yet.")
	default:
		line("project", "state", "loc", "actual loc", "own estimate", "predicted", "80% range", "actual", "difference")
		for _, p := range r.Projects {
			line(p.Name, state[p.Finished], p.LOC, p.ActualLOC, p.Planned, p.Predicted, p.Range, p.Actual, p.Difference)
		}
	}
	if r.Timer != nil {
		fmt.Fprintf(out, "\n%s\n", r.Timer)
	}
	return out.Flush()
}
