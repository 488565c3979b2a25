package chart

import (
	"fmt"
	"math"
)

// Branch is a node of a tree. One without branches is a tip, which has a name
// and two measures.
type Branch struct {
	Label    string
	Branches []*Branch
	Name     string
	Measures [2]Measure
	// Folded marks a tip that stands for a subtree.
	Folded bool

	depth       int
	lines       []string
	x, y, width float64 // of its box; y is the middle
}

// Measure is a size, drawn as a bar, with its text.
type Measure struct {
	Value float64
	Text  string
}

func (b *Branch) walk(depth int, before, after func(*Branch)) {
	b.depth = depth
	before(b)
	for _, child := range b.Branches {
		child.walk(depth+1, before, after)
	}
	after(b)
}

func (b *Branch) height() float64 { return plainText.height(len(b.lines)) + 8 }

// Tree adds a tree that grows to the right, with a row for each tip under the
// three headings. One too deep for the width becomes an indented outline.
func (f *Figure) Tree(root *Branch, headings [3]string) {
	const pad, link, labelRoom = 6, 18, 150
	var nodes []*Branch
	var levels []float64 // the widest box at each depth
	var largest [2]float64
	var widths [3]float64
	for k, heading := range headings {
		widths[k] = boldText.width(heading)
	}
	root.walk(0, func(b *Branch) {
		if nodes = append(nodes, b); b.depth == len(levels) {
			levels = append(levels, 0)
		}
		b.lines = plainText.wrap(b.Label, labelRoom, 3)
		levels[b.depth] = max(levels[b.depth], plainText.widest(b.lines)+2*pad)
		widths[0] = max(widths[0], plainText.width(b.Name))
		for k, m := range b.Measures {
			largest[k], widths[k+1] = max(largest[k], m.Value), max(widths[k+1], plainText.width(m.Text))
		}
	}, func(*Branch) {})
	starts := []float64{margin}
	for _, width := range levels {
		starts = append(starts, starts[len(starts)-1]+width+link)
	}
	// The bars take what the tree leaves, within reason.
	texts := widths[0] + widths[1] + widths[2] + 4*pad
	bar := min((f.width-margin-starts[len(levels)]-texts)/2-pad, 110)
	outline := bar < 24
	if outline {
		bar = min(max((f.Room()-texts-330)/2, 0), 80)
	}
	columns := [3]float64{f.width - margin - texts - 2*bar}
	columns[1] = columns[0] + widths[0] + 2*pad
	columns[2] = columns[1] + widths[1] + bar + 2*pad
	for k, heading := range headings {
		f.lines(columns[k], f.y+4, []string{heading}, boldText)
	}
	f.y += 24
	indent := min(16, (columns[0]-margin-110)/float64(len(levels)))
	root.walk(0, func(b *Branch) {
		if b.x = starts[b.depth]; outline {
			b.x = margin + indent*float64(b.depth)
			b.lines = plainText.wrap(b.Label, columns[0]-b.x-3*pad, 3)
		}
		if b.width = plainText.widest(b.lines) + 2*pad; outline || b.Branches == nil {
			b.y = f.y + b.height()/2
			if f.y += b.height() + 3; !outline {
				f.y += 7
			}
		}
	}, func(b *Branch) {
		if !outline && b.Branches != nil {
			b.y = (b.Branches[0].y + b.Branches[len(b.Branches)-1].y) / 2
		}
	})
	for _, b := range nodes {
		x, y, elbow := b.x+b.width, b.y, starts[b.depth+1]-link/2
		if outline {
			x, y, elbow = b.x+indent/2, b.y+b.height()/2, b.x+indent/2
		}
		for _, child := range b.Branches {
			fmt.Fprintf(&f.body, `<path d="M%s %sH%sV%sH%s" fill="none" stroke="%s"/>`+"\n", pixel(x), pixel(y), pixel(elbow), pixel(child.y), pixel(child.x), hex(rule))
		}
		fill := faint
		if b.Branches == nil {
			if fill = shade(0.3); b.Folded {
				fill = shade(-0.3)
			}
			f.box(b.x+b.width, b.y, max(columns[0]-pad-b.x-b.width, 0), 1, 0, faint)
			f.text(columns[0], b.y+4, 0, b.Name, plainText)
			for k, m := range b.Measures {
				f.text(columns[k+1]+widths[k+1]-plainText.width(m.Text), b.y+4, 0, m.Text, plainText)
				if length := (bar - pad) * m.Value / largest[k]; length > 0 && m.Value > 0 {
					f.box(columns[k+1]+widths[k+1]+pad, b.y-5, math.Ceil(length), 10, 0, palette[k])
				}
			}
		}
		f.hint(b.Label, func() {
			f.box(b.x, b.y-b.height()/2, b.width, b.height(), 4, fill)
			f.lines(b.x+pad, b.y-b.height()/2+3.5, b.lines, plainText)
		})
	}
}
