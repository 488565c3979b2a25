package source

import (
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// So many of the columns that are named as identifiers are tried as one.
const mostCandidates = 4

// Identifier gathers the ids of a cursor's rows. A view or query has no rowid, so
// unless it has an id or a primary key, only its values can tell which column
// identifies its rows.
type Identifier struct {
	cursor     *Cursor
	ids        IDs
	candidates []candidate
}

// candidate is a column that is named as an identifier.
type candidate struct {
	position int
	named    naming
	ids      IDs
}

// NewIdentifier starts gathering ids, once the cursor has been told of any UseID.
// A model's inputs describe rows, and are never taken to identify them.
func NewIdentifier(cursor *Cursor, inputs []frame.Field) *Identifier {
	r := &Identifier{cursor: cursor}
	if cursor.idColumn >= 0 {
		return r
	}
	for position, column := range cursor.Columns {
		isInput := slices.ContainsFunc(inputs, func(f frame.Field) bool { return equalTo(column.Name)(f.Origin()) })
		if named := namingOf(column.Name); named >= namedAsLabel && !isInput {
			r.candidates = append(r.candidates, candidate{position: position, named: named})
		}
	}
	// Of Issue key and Issue id, people quote the one that stands first.
	rank := func(c candidate) int { return int(min(c.named, namedAsKey)) }
	slices.SortStableFunc(r.candidates, func(a, b candidate) int { return rank(b) - rank(a) })
	r.candidates = r.candidates[:min(len(r.candidates), mostCandidates)]
	return r
}

// Add records the cursor's current row. It refuses a source that has outgrown the
// limits, given how many columns and bytes of text are kept beside the ids.
func (r *Identifier) Add(columns, bytes int) error {
	r.ids.Add(r.cursor.ID())
	for k := len(r.candidates) - 1; k >= 0; k-- {
		c := &r.candidates[k]
		value := r.cursor.row[c.position]
		// Numbers under a name such as code are more likely a measure.
		unfit := Absent(value) || value.Kind == host.KindBlob || c.named == namedAsLabel && value.IsNumber()
		if unfit {
			r.candidates = slices.Delete(r.candidates, k, k+1)
			continue
		}
		c.ids.Add(value)
		bytes += c.ids.bytes
	}
	return r.ids.Check(columns, bytes)
}

// Finish returns the ids, with a note if they repeat, are a guess or are only positions.
func (r *Identifier) Finish() (IDs, []note.Note) {
	if r.cursor.idColumn >= 0 || r.ids.count == 0 {
		return r.ids, r.repeated()
	}
	best, fewest := -1, r.ids.count/10+1
	for k := 0; k < len(r.candidates) && fewest > 0; k++ {
		if repeats := r.candidates[k].ids.repeats(); repeats < fewest {
			best, fewest = k, repeats
		}
	}
	if best < 0 {
		return r.ids, []note.Note{{
			Kind: note.Guess, Text: "id is only each row's position in the source, and no rowid",
			Advice: "to join on it, select rowid AS id in the source, or name a column in option id",
		}}
	}
	c := r.candidates[best]
	name := r.cursor.Columns[c.position].Name
	n := note.Note{Kind: note.Guess, Column: name, Text: "id holds the source's " + name, Advice: "join on that, or name another column in option id"}
	return c.ids, append(repeatNotes(name, r.ids.count-fewest, r.ids.count), n)
}

// repeated notes the repeats in the column that the cursor takes its ids from, if it has one.
func (r *Identifier) repeated() []note.Note {
	c := r.cursor
	if c.idColumn < 0 || c.idColumn >= len(c.Columns) {
		return nil
	}
	return repeatNotes(c.Columns[c.idColumn].Name, r.ids.count-r.ids.repeats(), r.ids.count)
}

// repeatNotes warns of an identifier that has fewer values than rows.
func repeatNotes(name string, values, rows int) []note.Note {
	if values == rows {
		return nil
	}
	return []note.Note{{
		Kind: note.Suspect, Column: name,
		Text:   fmt.Sprintf("%s repeats (%s in %d rows), so fits, joins and totals count some more than once", name, note.Count(values, "value"), rows),
		Advice: "keep one row for each, or in a validation name it in fold_by",
	}}
}

// repeats counts the ids that equal an earlier one. NULL equals nothing.
func (ids *IDs) repeats() int {
	keys, seed := slices.Clone(ids.integers), maphash.MakeSeed()
	for _, id := range ids.others {
		if !id.IsNull() {
			keys = append(keys, int64(maphash.String(seed, id.String())))
		}
	}
	slices.Sort(keys)
	return len(keys) - len(slices.Compact(keys))
}
