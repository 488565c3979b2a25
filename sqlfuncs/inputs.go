package sqlfuncs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

// inputs turns named SQL values into a row of a model's fields.
type inputs struct {
	*source.Encoder
	row []float64
	// texts holds, borrowed, what each field with words was scored from.
	texts []string
	// gaps lists the fields that the last row had no usable value for.
	gaps []gap
	// messages holds each field's note for a NULL, then for an unseen category.
	messages [][2]string
	objects  objectReader
}

type gap struct {
	field  int
	unseen int // 1 for an unseen category, 0 for NULL
}

func newInputs(fields []frame.Field) *inputs {
	in := &inputs{Encoder: source.NewEncoder(fields), row: make([]float64, len(fields)), texts: make([]string, len(fields))}
	for _, field := range fields {
		known := ""
		if len(field.Levels) <= 12 {
			known = " (it knows " + note.List(field.Levels) + ")"
		}
		in.messages = append(in.messages, [2]string{
			field.Name + " is missing (NULL or empty)", field.Name + " has a value that the model has not seen, treated as missing" + known,
		})
	}
	return in
}

func (in *inputs) message(g gap) string { return in.messages[g.field][g.unseen] }

// match returns the position among names of each field, ignoring case.
func (in *inputs) match(names []string) ([]int, error) {
	positions := make([]int, len(in.Fields))
	var absent []string
	for j, field := range in.Fields {
		is := func(name string) bool { return strings.EqualFold(name, field.Origin()) }
		if positions[j] = slices.IndexFunc(names, is); positions[j] < 0 {
			absent = append(absent, field.Origin())
		} else if slices.ContainsFunc(names[positions[j]+1:], is) {
			return nil, fmt.Errorf("column %s is given twice; keep one", field.Origin())
		}
	}
	if absent != nil {
		return nil, fmt.Errorf("the model also needs %s; give NULL for a value that is unknown (in a source, NULL AS name), "+
			"or fit again with it in ignore", note.List(slices.Compact(absent)))
	}
	return positions, nil
}

// load fills the row from the values at the positions that match returned.
func (in *inputs) load(values []host.Value, positions []int) error {
	in.gaps = in.gaps[:0]
	for j, at := range positions {
		x, err := in.Encode(j, values[at])
		if err != nil {
			return err
		}
		in.row[j] = x
		if in.Fields[j].Words != nil {
			in.texts[j] = source.Prose(values[at])
		}
		if frame.Missing(x) {
			g := gap{field: j, unseen: 1}
			if source.Absent(values[at]) {
				g.unseen = 0
			}
			in.gaps = append(in.gaps, g)
		}
	}
	return nil
}

// objectReader reads inputs objects, each into the memory of the last.
type objectReader struct {
	parser options.Parser
	names  []string
	values []host.Value
}

// read takes the names and values of the object in a call's argument i.
func (r *objectReader) read(c *call, i int) error {
	text, err := c.text(i)
	if err != nil {
		return err
	}
	object, err := r.parser.Parse(text)
	if err != nil {
		return fmt.Errorf("inputs: %w", err)
	}
	r.names, r.values = r.names[:0], r.values[:0]
	for k := range object.Items {
		item, value := &object.Items[k], host.Null
		switch item.Shape {
		case options.Scalar:
			value = host.Text(item.Text)
		case options.List, options.Object:
			value = host.Blob(item.JSON()) // an error if the model needs a number or a label
		case options.Null:
		}
		r.names, r.values = append(r.names, item.Key), append(r.values, value)
	}
	return nil
}

// object returns the names and values of the inputs object in argument i.
func (c *call) object(i int) (names []string, values []host.Value, err error) {
	var r objectReader
	err = r.read(c, i)
	return r.names, r.values, err
}

// pairBinding remembers where a list of names put a model's fields.
type pairBinding struct {
	in        *inputs
	names     []string
	positions []int
	told      [][2]bool
}

// loadNamed fills in's row from values, and notes its gaps. The name of
// values[k*stride] is name(k), for k below count.
func (c *call) loadNamed(in *inputs, count int, name func(k int) string, values []host.Value, stride int) error {
	at := slices.IndexFunc(c.pairs, func(b *pairBinding) bool {
		if b.in != in || len(b.names) != count {
			return false
		}
		for k, known := range b.names {
			if known != name(k) {
				return false
			}
		}
		return true
	})
	if at < 0 {
		b := &pairBinding{in: in, told: make([][2]bool, len(in.Fields))}
		for k := range count {
			b.names = append(b.names, strings.Clone(name(k)))
		}
		var err error
		if b.positions, err = in.match(b.names); err != nil {
			return err
		}
		for j := range b.positions {
			b.positions[j] *= stride
		}
		c.pairs, at = remember(c.pairs, b, 32), 0
	}
	if err := in.load(values, c.pairs[at].positions); err != nil {
		return err
	}
	c.tellGaps(in, c.pairs[at].told)
	return nil
}

func (c *call) tellGaps(in *inputs, told [][2]bool) {
	for _, g := range in.gaps {
		if !told[g.field][g.unseen] {
			told[g.field][g.unseen] = true
			c.tell(in.message(g))
		}
	}
}

// loadObject fills in's row from the inputs object in argument i.
func (c *call) loadObject(in *inputs, i int) error {
	r := &in.objects
	if err := r.read(c, i); err != nil {
		return err
	}
	return c.loadNamed(in, len(r.names), func(k int) string { return r.names[k] }, r.values, 1)
}

// scan visits each row of the source in argument i, loaded into in. opened, if
// not nil, first sees the source's columns.
func (c *call) scan(i int, in *inputs, opened func(*source.Cursor) error, visit func(*source.Cursor, []host.Value, *inputs) error) error {
	text, err := c.text(i)
	if err != nil {
		return err
	}
	cursor, err := source.Open(c.conn, text)
	if err != nil {
		return err
	}
	defer cursor.Close()
	positions, err := in.match(cursor.Names())
	if err != nil {
		return err
	}
	if opened != nil {
		if err := opened(cursor); err != nil {
			return err
		}
	}
	if err := cursor.UseID(c.opts.Text("id")); err != nil {
		return err
	}
	told := make([][2]bool, len(in.Fields))
	for {
		values, err := cursor.Step()
		if values == nil {
			return err
		}
		if err := in.load(values, positions); err != nil {
			return fmt.Errorf("%s, %w", cursor.Place(), err)
		}
		c.tellGaps(in, told)
		if err := visit(cursor, values, in); err != nil {
			return err
		}
	}
}
