// Package arff reads Weka's attribute-relation file format, dense and sparse.
package arff

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/textfile"
	"github.com/reckon/reckon/internal/note"
)

// maxAttributes bounds the header. No SQLite table is nearly as wide.
const maxAttributes = 16384

// Reader reads the instances of an ARFF file.
type Reader struct {
	lines      *textfile.Lines
	attributes []attribute
	cells      []cell.Cell
	notes      []note.Hint
	// afterData is the rest of the @data line, where the first row may stand.
	afterData lexer
}

// NewReader reads the header from decoded text.
func NewReader(text io.Reader) (*Reader, error) {
	r := &Reader{lines: textfile.NewLines(text)}
	for {
		line, err := r.line()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("there is no @data line; an ARFF file lists each @attribute, then @data and its rows")
		} else if err != nil {
			return nil, err
		}
		keyword, err := line.token(endsWord)
		line.skipCommas()
		switch word := strings.ToLower(keyword.text); {
		case err != nil || word == "@relation":
		case word == "@attribute" && len(r.attributes) == maxAttributes:
			err = fmt.Errorf("more than %d attributes", maxAttributes)
		case word == "@attribute":
			err = r.declare(line)
		case word == "@data" && len(r.attributes) > 0:
			r.cells, r.afterData = make([]cell.Cell, len(r.attributes)), line
			return r, nil
		default:
			err = fmt.Errorf("expected @attribute, found %s", cell.Quote(keyword.text))
		}
		if err != nil {
			return nil, textfile.Explain(r.lines.Number, err)
		}
	}
}

// Fields returns the attributes.
func (r *Reader) Fields() []cell.Field {
	fields := make([]cell.Field, len(r.attributes))
	for i, a := range r.attributes {
		fields[i] = a.Field
	}
	return fields
}

// Notes says what has been left out.
func (r *Reader) Notes() []note.Hint { return r.notes }

// line returns the next line that is neither blank nor a comment.
func (r *Reader) line() (line lexer, err error) {
	line, r.afterData = r.afterData, ""
	for err == nil && line.done() {
		var text string
		text, err = r.lines.Next()
		line = lexer(cell.Trim(text))
	}
	return line, err
}

func (r *Reader) declare(line lexer) error {
	a, err := readAttribute(line, endsWord)
	if err != nil {
		a, err = readAttribute(line, endsName)
	}
	r.attributes = append(r.attributes, a)
	return err
}

// Next returns the next instance, or io.EOF. Its slice of cells is reused.
func (r *Reader) Next() (cell.Row, error) {
	line, err := r.line()
	if err != nil {
		return cell.Row{}, err
	}
	if err := r.readInstance(line); err != nil {
		return cell.Row{}, textfile.Explain(r.lines.Number, err)
	}
	return cell.Row{Line: r.lines.Number, Cells: r.cells}, nil
}

// readInstance reads a row as Weka does, where a space separates as a comma
// does, or else with values that only commas end. A dense row that fits both
// ways has an empty value, as in "New York,,3", so there the commas come first.
func (r *Reader) readInstance(line lexer) error {
	if line.accept('{') {
		if r.readSparse(line, endsWord) == nil {
			return nil
		}
		return r.readSparse(line, endsBracedValue)
	}
	byCommas := r.readDense(line, endsValue)
	if byCommas == nil {
		return nil
	}
	byWords := r.readDense(line, endsWord)
	if byWords == nil || !strings.Contains(string(line), ",") {
		return byWords
	}
	return byCommas
}

func (r *Reader) readDense(line lexer, endValue *stops) error {
	for i := range r.attributes {
		afterComma := i > 0 && line.accept(',')
		if endValue == endsWord {
			line.skipCommas()
			afterComma = false
		}
		if !afterComma && line.done() {
			return fmt.Errorf("%s, but the header has %d attributes; write ? for a missing value", note.Count(i, "value"), len(r.attributes))
		}
		if err := r.readValue(&line, i, endValue); err != nil {
			return err
		}
	}
	return r.readEnd(line)
}

// readSparse reads pairs of an index and a value, after the opening brace.
func (r *Reader) readSparse(line lexer, endValue *stops) error {
	for i := range r.attributes {
		r.cells[i] = r.attributes[i].omitted
	}
	for line.skipCommas(); !line.accept('}'); line.skipCommas() {
		if line.done() {
			return errors.New("a sparse row has no closing }")
		}
		index, err := line.token(endsWord)
		if err != nil {
			return err
		}
		i, err := strconv.Atoi(index.text)
		if err != nil || i < 0 || i >= len(r.attributes) {
			return fmt.Errorf("%s is not the index of an attribute, from 0 to %d", cell.Quote(index.text), len(r.attributes)-1)
		}
		if endValue == endsWord {
			line.skipCommas()
		}
		if err := r.readValue(&line, i, endValue); err != nil {
			return err
		}
	}
	return r.readEnd(line)
}

func (r *Reader) readValue(line *lexer, i int, endValue *stops) error {
	t, err := line.token(endValue)
	if err != nil {
		return err
	}
	if t == (token{}) && endValue == endsWord {
		return fmt.Errorf("attribute %s has no value; write ? for a missing one", r.attributes[i].Name)
	}
	r.cells[i], err = r.attributes[i].cell(t)
	return err
}

// readEnd reads what follows the values: nothing, or a weight in braces.
func (r *Reader) readEnd(line lexer) error {
	line.skipCommas()
	switch {
	case line.done():
	case !line.accept('{'):
		return fmt.Errorf("more values than the %d attributes; quote values that contain commas", len(r.attributes))
	case r.notes == nil:
		r.notes = []note.Hint{{Kind: note.LeftOut, Text: fmt.Sprintf("instance weights, as in line %d, are left out", r.lines.Number)}}
	}
	return nil
}
