package arff

import (
	"errors"
	"fmt"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
)

type attribute struct {
	cell.Field
	labels  map[string]bool
	pattern datePattern
	// omitted is the value where a sparse row leaves it out.
	omitted cell.Cell
}

// readAttribute reads what follows @attribute, where endName ends an unquoted name.
func readAttribute(line lexer, endName *stops) (attribute, error) {
	name, err := line.token(endName)
	if err != nil {
		return attribute{}, err
	}
	a := attribute{Name: name.text}
	line.skipCommas()
	if line.accept('{') {
		err = a.readLabels(line)
	} else {
		err = a.readType(line)
	}
	if err != nil {
		return a, fmt.Errorf("attribute %s: %w", a.Name, err)
	}
	return a, nil
}

// readLabels reads a list whose brace has opened. Weka takes {very high, low}
// for three labels and its author meant two, so the rows may use either.
func (a *attribute) readLabels(line lexer) error {
	a.Type, a.labels = cell.Nominal, map[string]bool{}
	err := a.addLabels(line, endsWord)
	if a.addLabels(line, endsBracedValue) == nil {
		return nil
	}
	return err
}

func (a *attribute) addLabels(line lexer, endLabel *stops) error {
	for line.skipCommas(); !line.accept('}'); line.skipCommas() {
		label, err := line.token(endLabel)
		if err != nil {
			return err
		}
		if label == (token{}) {
			return errors.New("its list of labels has no closing }")
		}
		if len(a.labels) == 0 {
			a.omitted = cell.Cell{Kind: cell.Exact, Text: label.text}
		}
		a.labels[label.text] = true
	}
	return nil
}

func (a *attribute) readType(line lexer) error {
	kind, err := line.token(endsType)
	if err != nil {
		return err
	}
	switch strings.ToLower(kind.text) {
	case "numeric", "real", "integer":
		a.Type, a.omitted = cell.Padded, cell.Cell{Kind: cell.Number, Text: "0"}
	case "string":
		a.Type = cell.Text
	case "date":
		line.skipCommas()
		format, err := line.token(endsValue)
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

func (a *attribute) cell(t token) (cell.Cell, error) {
	switch {
	case !t.quoted && (t.text == "?" || t.text == ""):
		return cell.Cell{}, nil
	case a.Type == cell.Padded && !t.quoted && strings.ContainsAny(t.text, " \t"):
		return cell.Cell{}, fmt.Errorf("attribute %s: %s is not a number; correct it, or write ? for a missing value", a.Name, cell.Quote(t.text))
	case a.Type == cell.Padded:
		return cell.Cell{Kind: cell.Number, Text: t.text}, nil
	case a.Type == cell.Dates:
		iso, ok := a.pattern.parse(t.text)
		if !ok {
			return cell.Cell{}, fmt.Errorf("attribute %s: %s is not a date in the format %q", a.Name, cell.Quote(t.text), a.pattern.source)
		}
		return cell.Cell{Kind: cell.Date, Text: iso}, nil
	case a.Type == cell.Nominal && !a.labels[t.text]:
		return cell.Cell{}, fmt.Errorf("attribute %s: %s is not one of its labels; correct it, or add it to the list in the header",
			a.Name, cell.Quote(t.text))
	}
	return cell.Cell{Kind: cell.Exact, Text: t.text}, nil
}
