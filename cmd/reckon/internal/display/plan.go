package display

import (
	"bufio"

	"github.com/reckon/reckon/internal/host"
)

// The columns of EXPLAIN QUERY PLAN that are drawn.
const planID, planParent, planDetail = 0, 1, 3

// plan draws the rows of EXPLAIN QUERY PLAN as a tree.
type plan struct {
	w        *bufio.Writer
	children map[int64][][]host.Value
}

// NewPlanPrinter returns a printer for the rows of EXPLAIN QUERY PLAN.
func NewPlanPrinter(w *bufio.Writer) Printer {
	return &plan{w: w, children: map[int64][][]host.Value{}}
}

func (p *plan) Row(row []host.Value) error {
	parent := row[planParent].Int()
	p.children[parent] = append(p.children[parent], host.CloneAll(row))
	return nil
}

func (p *plan) End() {
	if len(p.children) > 0 {
		p.w.WriteString("QUERY PLAN\n")
		p.print(0, "")
	}
}

func (p *plan) print(parent int64, indent string) {
	steps := p.children[parent]
	delete(p.children, parent)
	for i, step := range steps {
		branch, below := "|--", "|  "
		if i == len(steps)-1 {
			branch, below = "`--", "   "
		}
		p.w.WriteString(indent + branch + step[planDetail].Bytes() + "\n")
		p.print(step[planID].Int(), indent+below)
	}
}
