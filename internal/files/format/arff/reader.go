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
)

// maxAttributes bounds the header. No SQLite table is nearly as wide.
const maxAttributes = 16384

type attribute struct {
	cell.Field
	labels  map[string]bool
	pattern datePattern
	// omitted is the value where a sparse row leaves it out.
	omitted cell.Cell
}

// Reader reads the instances of an ARFF file.
type Reader struct {
	lines      *textfile.Lines
	attributes []attribute
	cells      []cell.Cell
	notes      []string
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
		keyword, err := line.token("")
		switch word := strings.ToLower(keyword.text); {
		case err != nil || word == "@relation":
		case word == "@attribute" && len(r.attributes) == maxAttributes:
			err = fmt.Errorf("more than %d attributes", maxAttributes)
		case word == "@attribute":
			err = r.declare(line)
		case word == "@data" && len(r.attributes) > 0:
			r.cells = make([]cell.Cell, len(r.attributes))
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
func (r *Reader) Notes() []string { return r.notes }

// line returns the next line that is neither blank nor a comment.
func (r *Reader) line() (lexer, error) {
	for {
		text, err := r.lines.Next()
		if line := lexer(cell.Trim(text)); err != nil || !line.done() {
			return line, err
		}
	}
}

func (r *Reader) declare(line lexer) error {
	name, err := line.token("{")
	if err != nil {
		return err
	}
	a := attribute{Name: name.text}
	if line.accept('{') {
		err = a.readLabels(line)
	} else {
		err = a.readType(line)
	}
	if err != nil {
		return fmt.Errorf("attribute %s: %w", a.Name, err)
	}
	r.attributes = append(r.attributes, a)
	return nil
}

func (a *attribute) readLabels(line lexer) error {
	a.Type, a.labels = cell.Nominal, map[string]bool{}
	for !line.accept('}') {
		if line.done() {
			return errors.New("its list of labels has no closing }")
		}
		label, err := line.value(true)
		if err != nil {
			return err
		}
		if len(a.labels) == 0 {
			a.omitted = cell.Cell{Kind: cell.Exact, Text: label.text}
		}
		a.labels[label.text] = true
		line.accept(',')
	}
	return nil
}

func (a *attribute) readType(line lexer) error {
	kind, err := line.token("[(")
	if err != nil {
		return err
	}
	switch strings.ToLower(kind.text) {
	case "numeric", "real", "integer":
		a.Type, a.omitted = cell.Padded, cell.Cell{Kind: cell.Number, Text: "0"}
	case "string":
		a.Type = cell.Text
	case "date":
		format, err := line.value(false)
		if err != nil {
			return err
		}
		a.Type = cell.Dates
		a.pattern, err = compileDate(format.text)
		return err
	case "relational":
		return errors.New("a relational attribute does not fit one table; flatten it with Weka's MultiInstanceToPropositional filter")
	default:
		return fmt.Errorf("unknown type %s; the types are numeric, integer, real, string, date and {a, list}", cell.Quote(kind.text))
	}
	return nil
}

// Next returns the next instance, or io.EOF. Its slice of cells is reused.
func (r *Reader) Next() (cell.Row, error) {
	line, err := r.line()
	if err != nil {
		return cell.Row{}, err
	}
	if line.accept('{') {
		err = r.readSparse(&line)
	} else {
		err = r.readDense(&line)
	}
	if line.accept(','); err == nil && !line.done() {
		if !line.accept('{') {
			err = fmt.Errorf("more values than the %d attributes; quote values that contain commas", len(r.attributes))
		} else if r.notes == nil {
			r.notes = []string{fmt.Sprintf("instance weights, as in line %d, are left out", r.lines.Number)}
		}
	}
	if err != nil {
		return cell.Row{}, textfile.Explain(r.lines.Number, err)
	}
	return cell.Row{Line: r.lines.Number, Cells: r.cells}, nil
}

func (r *Reader) readDense(line *lexer) error {
	// Weka also reads values that only space separates.
	spaced := len(r.attributes) > 1 && !line.hasComma()
	for i := range r.attributes {
		if i > 0 && !line.accept(',') && line.done() {
			return fmt.Errorf("%d values, but the header has %d attributes; write ? for a missing value", i, len(r.attributes))
		}
		var t token
		var err error
		if spaced {
			t, err = line.token("")
		} else {
			t, err = line.value(false)
		}
		if err == nil {
			r.cells[i], err = r.attributes[i].cell(t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) readSparse(line *lexer) error {
	for i := range r.attributes {
		r.cells[i] = r.attributes[i].omitted
	}
	for !line.accept('}') {
		if line.done() {
			return errors.New("a sparse row has no closing }")
		}
		index, err := line.token(",}")
		if err != nil {
			return err
		}
		i, err := strconv.Atoi(index.text)
		if err != nil || i < 0 || i >= len(r.attributes) {
			return fmt.Errorf("%s is not the index of an attribute, from 0 to %d", cell.Quote(index.text), len(r.attributes)-1)
		}
		t, err := line.value(true)
		if err == nil {
			r.cells[i], err = r.attributes[i].cell(t)
		}
		if err != nil {
			return err
		}
		line.accept(',')
	}
	return nil
}

func (a *attribute) cell(t token) (cell.Cell, error) {
	switch {
	case !t.quoted && (t.text == "?" || t.text == ""):
		return cell.Cell{}, nil
	case a.Type == cell.Padded:
		return cell.Cell{Kind: cell.Number, Text: t.text}, nil
	case a.Type == cell.Dates:
		iso, ok := a.pattern.parse(t.text)
		if !ok {
			return cell.Cell{}, fmt.Errorf("attribute %s: %s is not a date in the format %q", a.Name, cell.Quote(t.text), a.pattern.source)
		}
		return cell.Cell{Kind: cell.Date, Text: iso}, nil
	case a.Type == cell.Nominal && !a.labels[t.text]:
		return cell.Cell{}, fmt.Errorf("attribute %s: %s is not one of its labels; correct it, or add it to the list in the header", a.Name, cell.Quote(t.text))
	}
	return cell.Cell{Kind: cell.Exact, Text: t.text}, nil
}
