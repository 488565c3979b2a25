package exporter

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/format/arff"
	"github.com/reckon/reckon/internal/files/lines"
	"github.com/reckon/reckon/internal/host"
)

// maxLabels is the most distinct values for which plain text becomes an ARFF nominal.
const maxLabels = 1000

// content is what a column holds, for the formats that declare types.
type content struct {
	declared                                     string
	integers, reals, texts, blobs, days, moments int
	wide                                         bool            // an integer that a real cannot hold
	labels                                       map[string]bool // nil once there are too many
}

func (t table) contents() []content {
	contents := make([]content, len(t.Columns))
	for i, column := range t.Columns {
		contents[i] = content{declared: strings.ToUpper(column.Type), labels: map[string]bool{}}
	}
	return contents
}

func (c *content) add(v host.Value) {
	switch v.Kind {
	case host.KindInteger:
		c.integers++
		c.wide = c.wide || cell.IsWide(v)
	case host.KindReal:
		c.reals++
	case host.KindBlob:
		c.blobs++
	case host.KindText:
		_, clock, ok := cell.ParseISO(v.Bytes())
		if ok && clock {
			c.moments++
		} else if ok {
			c.days++
		}
		c.texts++
	}
}

func (c *content) nominal() bool { return strings.Contains(c.declared, "NOMINAL") }

func (c *content) count() int { return c.integers + c.reals + c.texts + c.blobs }

// kind is the narrowest type that holds every value, or with no values the declared one.
func (c *content) kind() cell.Type {
	switch n := c.count(); {
	case n == 0 && strings.Contains(c.declared, "INT"):
		return cell.Integer
	case n == 0 && c.declared == "REAL":
		return cell.Real
	case n == 0:
		return cell.Text
	case c.integers == n:
		return cell.Integer
	case c.integers+c.reals == n && !c.wide:
		return cell.Real
	case c.blobs > 0:
		return cell.Bytes
	case c.days == n:
		return cell.Dates
	}
	return cell.Text
}

func (t table) noteMixed(name string, c *content) {
	if c.integers+c.reals > 0 && !c.nominal() {
		t.note("column %s is written as text, because no type of number holds all its values", name)
	}
}

func writeARFF(out *bufio.Writer, t table) error {
	fields, contents := t.distinctFields(), t.contents()
	data := lines.Delimited(out, len(fields), ",", "\n", cells("?", arff.AppendQuoted))
	return t.twice(func(row []host.Value) error {
		for i, v := range row {
			if _, err := textOf(v, fields[i].Name); err != nil {
				return err
			}
			contents[i].add(v)
			contents[i].addLabel(v)
		}
		return nil
	}, func() error {
		fmt.Fprintf(out, "@relation %s\n\n", arff.AppendQuoted(nil, cmp.Or(t.name, "query")))
		for i, field := range fields {
			declaration := contents[i].arffType()
			if declaration != "numeric" {
				t.noteMixed(field.Name, &contents[i])
			}
			fmt.Fprintf(out, "@attribute %s %s\n", arff.AppendQuoted(nil, field.Name), declaration)
		}
		_, err := out.WriteString("\n@data\n")
		return err
	}, data.Row)
}

func (c *content) addLabel(v host.Value) {
	if c.labels == nil || v.IsNull() {
		return
	}
	label := v.Bytes()
	if v.IsNumber() {
		label = string(appendNumber(nil, v))
	}
	if !c.labels[label] {
		c.labels[strings.Clone(label)] = true
	}
	if len(c.labels) > maxLabels && !c.nominal() {
		c.labels = nil
	}
}

// arffType declares repeating text as nominal, since Weka's learners refuse strings.
func (c *content) arffType() string {
	switch n := c.count(); {
	case c.nominal() && n > 0:
	case c.kind().IsNumber() || n > 0 && c.integers+c.reals == n:
		return "numeric"
	case c.kind() == cell.Dates:
		return "date yyyy-MM-dd"
	case n > 0 && c.moments == n:
		return "date 'yyyy-MM-dd HH:mm:ss'"
	case c.labels == nil || len(c.labels) == n:
		return "string"
	}
	list := []byte{}
	for _, label := range slices.Sorted(maps.Keys(c.labels)) {
		list = arff.AppendQuoted(append(list, ','), label)
	}
	return "{" + string(list[1:]) + "}"
}
