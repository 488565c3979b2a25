package delimited

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

// Quotes says what a quote at the start of a field means.
type Quotes uint8

// The meanings.
const (
	Careful  Quotes = iota // Standard, but refusing a value that seems to swallow records
	Standard               // it opens a value that may hold separators and line breaks
	None                   // it is text, such as an inch or a ditto mark
)

// checkStray refuses a record of several lines if each of them, with its quotes
// read as text, is a record as wide as the one before. A file that has doubled a
// quote has a writer that escapes them, and so no stray ones.
func (r *Reader) checkStray(first int) error {
	if r.quotes != Careful || r.escapes || r.width < 2 {
		return nil
	}
	typed := slices.Repeat([]bool{true}, r.width) // columns with a number or a date in every line
	records := 0
	for _, line := range r.spanned {
		if cell.Trim(line) == "" {
			continue
		}
		fields := strings.Split(line, string(r.Separator))
		records++
		if len(fields) != r.width {
			return nil
		}
		for i, field := range fields {
			shape := cell.ShapeOf(strings.Trim(field, `"`))
			typed[i] = typed[i] && (shape == cell.LooksNumber || shape == cell.LooksDate)
		}
	}
	// Two lines of prose, such as an address, may hold the right number of commas by chance.
	if r.Separator != '\t' && records < 3 && !slices.Contains(typed, true) {
		return nil
	}
	cause := fmt.Errorf("a quote opens here and closes in line %d, but each of these lines looks like a row", r.lines.Number)
	const advice = "pass {} if quotes are mere text, or {} if it is one value"
	return note.At("line", first, note.Refuse(cause, advice, note.OptQuotes.To("none"), note.OptQuotes.To("standard")))
}
