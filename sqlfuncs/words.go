package sqlfuncs

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/apriori"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/algorithms/words"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

var (
	textOption = options.Spec{Name: "text", Type: options.Names, Summary: "Columns of prose, such as titles, whose words count."}
	tagsOption = options.Spec{Name: "tags", Type: options.Names,
		Summary: "Columns of lists, whose tags each count: a JSON array, or text separated by commas or semicolons."}
)

// A fit takes at most mostTags of a column's tags, each of which leastTagged rows must have.
const (
	mostTags    = 100
	leastTagged = 5
)

// setWordsApart has a request read the columns of text and tags as they are, and not as features.
func (c *call) setWordsApart(request *source.Request) error {
	taken := slices.Concat(request.Targets, request.Extras, request.Ignore)
	for _, name := range slices.Concat(c.opts.Names("text"), c.opts.Names("tags")) {
		is := func(other string) bool { return strings.EqualFold(other, name) }
		isConsequent := slices.ContainsFunc(c.opts.Names("consequent"), is)
		if slices.ContainsFunc(taken, is) && !isConsequent {
			return fmt.Errorf("%s is named in text or tags, and has another part as well; give it one", name)
		}
		taken = append(taken, name)
		request.Features = slices.DeleteFunc(slices.Clone(request.Features), is)
		request.Extras = append(slices.Clip(request.Extras), name)
		request.Ignore, request.Categorical = append(request.Ignore, name), append(request.Categorical, name)
	}
	return nil
}

// addWords puts the columns of text, and one for each common tag, after a history's other inputs.
func (c *call) addWords(h *history) {
	h.X.Columns = slices.Clip(h.X.Columns)
	for _, name := range c.opts.Names("text") {
		column := h.column(name)
		column.Prose = true
		h.X.Columns = append(h.X.Columns, column)
	}
	for _, name := range c.opts.Names("tags") {
		lists := h.column(name)
		common := frame.CommonTags(lists, leastTagged)
		if len(common) == 0 {
			text := fmt.Sprintf("nothing to learn from %s: no tag is on %d rows", lists.Name, leastTagged)
			c.note(note.Note{Kind: note.LeftOut, Column: lists.Name, Text: text})
		} else if len(common) > mostTags {
			c.remark(fmt.Sprintf("took the %d commonest of the %d tags in %s", mostTags, len(common), lists.Name))
		}
		h.X.Columns = append(h.X.Columns, frame.Derive(lists, common[:min(len(common), mostTags)]...)...)
	}
}

// dataFor returns the history as a learner's own fit would see it.
func (h *history) dataFor(l *learner) regress.Data {
	data := h.Data
	if !slices.ContainsFunc(l.options, func(spec options.Spec) bool { return spec.Name == textOption.Name }) {
		data.X.Columns = slices.DeleteFunc(slices.Clone(data.X.Columns), func(c frame.Column) bool { return c.Prose || c.Tag != "" })
	}
	return data
}

// asRead returns a field's values in a table that its fit read.
func asRead(table *source.Table, field frame.Field) frame.Column {
	column := table.Column(field.Origin())
	if field.Words != nil || field.Tag != "" {
		return frame.Derive(column, field)[0]
	}
	return column
}

// tellingWords shows the words that move a text's score most, as in "+migrate -typo".
func tellingWords(model *words.Model, text string) string {
	var shown []string
	for _, e := range model.TellingIn(text, 5) {
		if e.Effect < 0 {
			shown = append(shown, "-"+e.Word)
		} else {
			shown = append(shown, "+"+e.Word)
		}
	}
	return strings.Join(shown, " ")
}

// tagItems returns an item for each tag of a column of lists that enough rows have to matter.
func tagItems(lists frame.Column, support float64) (items []apriori.Item) {
	least := int(support * float64(len(lists.Values)))
	for _, column := range frame.Derive(lists, frame.CommonTags(lists, max(least, 1))...) {
		item := apriori.Item{Name: column.Name}
		for i, has := range column.Values {
			if has == 1 {
				item.Rows = append(item.Rows, int32(i))
			}
		}
		items = append(items, item)
	}
	return items
}

// addUnlikeness adds to each row's distance how unlike the inputs it reads: as much
// as two different categories, for a text or list with nothing in common. It returns
// the columns that it compared.
func (c *call) addUnlikeness(distances []float64, table *source.Table, names []string, values []host.Value) (compared []string) {
	add := func(option string, alike func([]string, string) []float64) {
		for _, name := range c.opts.Names(option) {
			k := slices.IndexFunc(names, func(given string) bool { return strings.EqualFold(given, name) })
			if k < 0 || source.Absent(values[k]) {
				continue
			}
			column := table.Column(name)
			cosines := alike(column.Levels, source.Prose(values[k]))
			for i, level := range column.Values {
				unlike := 1.0
				if !frame.Missing(level) {
					unlike -= cosines[int(level)]
				}
				distances[i] = math.Sqrt(distances[i]*distances[i] + 2*unlike)
			}
			compared = append(compared, names[k])
		}
	}
	add("text", words.Alike)
	add("tags", words.AlikeTags)
	return compared
}
