package chart

import (
	"fmt"
	"math"
)

// Branch is a node of a tree. One without branches is a tip, which has a name
// and a measure under each of the tree's headings.
type Branch struct {
	Label    string
	Branches []*Branch
	Name     string
	Measures []Measure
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

// flatten numbers the depths, and appends the nodes, each before its branches.
func (b *Branch) flatten(depth int, nodes []*Branch) []*Branch {
	b.depth, nodes = depth, append(nodes, b)
	for _, child := range b.Branches {
		nodes = child.flatten(depth+1, nodes)
	}
	return nodes
}

func (b *Branch) height() float64 { return plainText.height(len(b.lines)) + 8 }

// The spacing of a tree, in pixels.
const (
	treePad   = 6
	linkRoom  = 18
	labelRoom = 150
)

// treeLayout places a tree, and the columns of its tips beside it.
type treeLayout struct {
	*Figure
	nodes []*Branch
	// starts holds where the boxes of each depth start, and last where they end.
	starts   []float64
	name     treeColumn
	measures []treeColumn
	bar      float64
	// outline indents each depth by indent, for a tree too deep to spread out.
	outline bool
	indent  float64
}

// treeColumn has text of some width from x, and for a measure a bar after it.
type treeColumn struct{ x, width, largest float64 }

// Tree adds a tree that grows to the right, with a row for each tip under the
// headings. One too deep for the width becomes an indented outline.
func (f *Figure) Tree(root *Branch, name string, measures ...string) {
	t := &treeLayout{Figure: f, nodes: root.flatten(0, nil)}
	t.measure(name, measures)
	t.placeColumns()
	f.lines(t.name.x, f.y+4, []string{name}, boldText)
	for k, heading := range measures {
		f.lines(t.measures[k].x, f.y+4, []string{heading}, boldText)
	}
	f.y += 24
	t.place(root)
	for _, b := range t.nodes {
		t.draw(b)
	}
}

func (t *treeLayout) measure(name string, measures []string) {
	t.name.width = boldText.width(name)
	for _, heading := range measures {
		t.measures = append(t.measures, treeColumn{width: boldText.width(heading)})
	}
	var widest []float64 // box at each depth
	for _, b := range t.nodes {
		if b.depth == len(widest) {
			widest = append(widest, 0)
		}
		b.lines = plainText.wrap(b.Label, labelRoom, 3)
		widest[b.depth] = max(widest[b.depth], plainText.widest(b.lines)+2*treePad)
		t.name.width = max(t.name.width, plainText.width(b.Name))
		for k, m := range b.Measures {
			column := &t.measures[k]
			column.width = max(column.width, plainText.width(m.Text))
			if m.Value > column.largest {
				column.largest = m.Value
			}
		}
	}
	t.starts = []float64{margin}
	for depth, width := range widest {
		t.starts = append(t.starts, t.starts[depth]+width+linkRoom)
	}
}

// placeColumns gives the bars what the tree leaves, within reason.
func (t *treeLayout) placeColumns() {
	const longestBar, shortestBar, outlineRoom = 110, 24, 330
	depths, bars := len(t.starts)-1, float64(len(t.measures))
	texts := t.name.width
	for _, column := range t.measures {
		texts += column.width + 2*treePad
	}
	t.bar = min((t.width-margin-t.starts[depths]-texts)/bars-treePad, longestBar)
	t.outline = t.bar < shortestBar
	if t.outline {
		t.bar = min(max((t.Room()-texts-outlineRoom)/bars, 0), 80)
	}
	t.name.x = t.width - margin - texts - bars*t.bar
	x := t.name.x + t.name.width
	for k := range t.measures {
		t.measures[k].x = x + 2*treePad
		x = t.measures[k].x + t.measures[k].width + t.bar
	}
	t.indent = min(16, (t.name.x-margin-110)/float64(depths))
}

func (t *treeLayout) place(b *Branch) {
	b.x = t.starts[b.depth]
	if t.outline {
		b.x = margin + t.indent*float64(b.depth)
		b.lines = plainText.wrap(b.Label, t.name.x-b.x-3*treePad, 3)
	}
	b.width = plainText.widest(b.lines) + 2*treePad
	ownRow := t.outline || b.Branches == nil
	if ownRow {
		b.y = t.y + b.height()/2
		t.y += b.height() + 3
		if !t.outline {
			t.y += 7
		}
	}
	for _, child := range b.Branches {
		t.place(child)
	}
	if !ownRow {
		b.y = (b.Branches[0].y + b.Branches[len(b.Branches)-1].y) / 2
	}
}

func (t *treeLayout) draw(b *Branch) {
	x, y, elbow := b.x+b.width, b.y, t.starts[b.depth+1]-linkRoom/2
	if t.outline {
		x, y, elbow = b.x+t.indent/2, b.y+b.height()/2, b.x+t.indent/2
	}
	for _, child := range b.Branches {
		fmt.Fprintf(&t.body, `<path d="M%s %sH%sV%sH%s" fill="none" stroke="%s"/>`+"\n",
			pixel(x), pixel(y), pixel(elbow), pixel(child.y), pixel(child.x), hex(rule))
	}
	fill := faint
	if b.Branches == nil {
		fill = shade(0.3)
		t.drawRow(b)
	}
	if b.Folded {
		fill = shade(-0.3)
	}
	t.hint(b.Label, func() {
		t.box(b.x, b.y-b.height()/2, b.width, b.height(), 4, fill)
		t.lines(b.x+treePad, b.y-b.height()/2+3.5, b.lines, plainText)
	})
}

// drawRow fills a tip's columns.
func (t *treeLayout) drawRow(b *Branch) {
	t.box(b.x+b.width, b.y, max(t.name.x-treePad-b.x-b.width, 0), 1, 0, faint)
	t.text(t.name.x, b.y+4, 0, b.Name, plainText)
	for k, m := range b.Measures {
		column := t.measures[k]
		end := column.x + column.width
		t.text(end-plainText.width(m.Text), b.y+4, 0, m.Text, plainText)
		if m.Value > 0 && t.bar > treePad {
			t.box(end+treePad, b.y-5, math.Ceil((t.bar-treePad)*m.Value/column.largest), 10, 0, palette[k])
		}
	}
}
