package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/source"
)

// item is one row of a source.
type item struct {
	// id and name are what people know it by. name may be NULL.
	id, name host.Value
	// sourceID is its id in the results of SQL functions.
	sourceID host.Value
	// values are the source's, with long text cut short, and inputs are those that the model reads.
	values []host.Value
	inputs []float64
}

// title is the best way to refer to the row.
func (it item) title() string {
	if source.Absent(it.name) {
		return document.Label.Text(it.id)
	}
	return document.Words.Text(it.name)
}

// items are some rows of a source.
type items struct {
	columns []string
	// places holds each input's position among the columns.
	places []int
	rows   []item
	// count is the number of rows in the whole source.
	count int
}

func (s *items) index(column string) int {
	return slices.IndexFunc(s.columns, func(name string) bool { return strings.EqualFold(name, column) })
}

// selection says which rows of a source to keep.
type selection struct {
	source string
	fields []frame.Field
	// needed are the columns that a row must have a value in.
	needed []string
	// most is how many to keep: the first or, if last is set, the last.
	most int
	last bool
}

// read loads and names some rows of a source.
func (b *builder) read(want selection) (*items, error) {
	cursor, err := source.Open(b.conn, want.source)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	// The fit's id column goes on identifying rows, in a source that has it.
	hasID := cursor.UseID(cmp.Or(b.fit.Option("id"), "id")) == nil || cursor.Index("id") >= 0
	s, encoder := &items{columns: cursor.Names()}, source.NewEncoder(want.fields)
	for _, field := range want.fields {
		at, err := cursor.Find(field.Origin())
		if err != nil {
			return nil, err
		}
		s.places = append(s.places, at)
	}
	for {
		row, err := cursor.Step()
		if err != nil {
			return nil, err
		}
		if row == nil {
			break
		}
		if slices.ContainsFunc(want.needed, func(name string) bool { return source.Absent(row[s.index(name)]) }) {
			continue
		}
		s.count++
		if s.count > want.most && !want.last {
			continue
		}
		it, err := s.load(encoder, cursor.ID(), row)
		if err != nil {
			return nil, fmt.Errorf("%s, %w", cursor.Place(), err)
		}
		s.rows = append(s.rows[max(len(s.rows)+1-want.most, 0):], it)
	}
	// A text, such as a title, can both inform the model and name a row.
	measures := []string{b.fit.Target}
	for _, field := range want.fields {
		if field.Words == nil {
			measures = append(measures, field.Origin())
		}
	}
	s.name(hasID, measures)
	return s, nil
}

func (s *items) load(encoder *source.Encoder, id host.Value, row []host.Value) (it item, err error) {
	const longest = 200 // bytes of a name
	it = item{id: id.Clone(), values: make([]host.Value, len(row)), inputs: make([]float64, len(s.places))}
	it.sourceID = it.id
	for j, v := range row {
		if text := v.Bytes(); v.Kind == host.KindText && len(text) > longest {
			v = host.Text(strings.ToValidUTF8(text[:longest], "") + "…")
		}
		if v.Kind != host.KindBlob {
			it.values[j] = v.Clone()
		}
	}
	for j, at := range s.places {
		if it.inputs[j], err = encoder.Encode(j, row[at]); err != nil {
			return it, err
		}
	}
	return it, nil
}

// The last words of columns that people quote, and of those that name a row.
var (
	keyWords  = []string{"key", "id", "code", "ref", "no", "nr", "number", "#"}
	nameWords = []string{"name", "title", "summary", "subject"}
	itemWords = []string{"project", "task", "issue", "ticket", "item"}
)

// name gives the rows names and, unless they have a column of ids, better ids than their positions.
// The measures serve as neither.
func (s *items) name(hasID bool, measures []string) {
	key, name, best := -1, -1, 0
	for j, column := range s.columns {
		words := frame.Words(column)
		if among(measures, column) || len(words) == 0 {
			continue
		}
		c, last := s.survey(j), words[len(words)-1]
		isKey := slices.Contains(keyWords, last) || slices.Contains(itemWords, last) && !c.text
		merit := 0
		switch {
		case c.sameAsID && hasID || c.distinct == 0:
		case isKey && c.distinct == len(s.rows):
			if key < 0 && !hasID {
				key = j
			}
		case isKey || !c.text:
		case slices.Contains(nameWords, last) && 2*c.distinct > len(s.rows):
			merit = 4
		case slices.Contains(itemWords, last) && 2*c.distinct > len(s.rows):
			merit = 3
		case c.distinct == len(s.rows) && len(s.rows) > 1:
			merit = 2
		case slices.Contains(nameWords, last):
			merit = 1
		}
		if merit > best {
			name, best = j, merit
		}
	}
	for i := range s.rows {
		it := &s.rows[i]
		if key >= 0 {
			it.id = it.values[key]
		}
		if name >= 0 {
			it.name = it.values[name]
		}
	}
}

// survey says how well a column could name rows.
type survey struct {
	distinct int
	// text says that it holds words, and no dates.
	text, sameAsID bool
}

func (s *items) survey(j int) survey {
	c, seen := survey{text: true, sameAsID: true}, map[host.Value]bool{}
	for _, it := range s.rows {
		v := it.values[j]
		c.sameAsID = c.sameAsID && v == it.id
		if !source.Absent(v) {
			seen[v] = true
			c.text = c.text && v.Kind == host.KindText && !isDate(v)
		}
	}
	c.distinct = len(seen)
	return c
}

// frame returns the rows' inputs by column.
func (s *items) frame(fields []frame.Field) frame.Frame {
	f := frame.Frame{Rows: len(s.rows)}
	for j, field := range fields {
		column := frame.Column{Field: field, Values: make([]float64, len(s.rows))}
		for i, it := range s.rows {
			column.Values[i] = it.inputs[j]
		}
		f.Columns = append(f.Columns, column)
	}
	return f
}
