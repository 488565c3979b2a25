package options

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Type is what an option's value must be.
type Type uint8

// The types of option.
const (
	Bool    Type = iota // true, false, 1 or 0
	Integer             // a whole number from Min to Max
	Number              // a number from Min to Max
	Text                // one word or name
	Choice              // one of Choices, in any letter case
	Names               // a list of names, or one name
	Free                // any node: the function checks it
)

// Spec declares one option.
type Spec struct {
	Name string
	Type Type
	// Default is the value as a user would write it, or "" for none. That of a
	// Names or Free option is only shown; the function applies it.
	Default string
	// Min and Max bound a number. Max 0 means the largest 32-bit integer for an
	// Integer, and no bound for a Number.
	Min, Max float64
	Choices  []string
	Summary  string
}

func (s *Spec) upper() float64 {
	switch {
	case s.Max != 0:
		return s.Max
	case s.Type == Integer:
		return math.MaxInt32
	default:
		return math.MaxFloat64
	}
}

// Allowed says in words what the option accepts.
func (s *Spec) Allowed() string {
	bounds := " from " + plain(s.Min) + " up"
	if s.Max != 0 {
		bounds = " from " + plain(s.Min) + " to " + plain(s.Max)
	}
	return [...]string{
		Bool: "true or false", Integer: "a whole number" + bounds, Number: "a number" + bounds, Text: "a name",
		Choice: "one of " + strings.Join(s.Choices, ", "), Names: "a list of names", Free: "as described",
	}[s.Type]
}

func plain(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func (s *Spec) accepts(n Node) bool {
	switch s.Type {
	case Bool:
		_, ok := n.Bool()
		return ok
	case Integer, Number:
		x, ok := n.Number()
		return ok && x >= s.Min && x <= s.upper() && (s.Type == Number || x == math.Trunc(x))
	case Text:
		return n.Shape == Scalar && n.Text != ""
	case Choice:
		return n.Shape == Scalar && slices.Contains(s.Choices, strings.ToLower(n.Text))
	case Names:
		_, ok := n.Names()
		return ok
	default:
		return true
	}
}

// Bool reads true, false, 1 or 0.
func (n Node) Bool() (value, ok bool) {
	text := strings.ToLower(n.Text)
	value = text == "true" || text == "1"
	return value, value || text == "false" || text == "0"
}

// Number reads a finite decimal number.
func (n Node) Number() (value float64, ok bool) {
	value, err := strconv.ParseFloat(n.Text, 64)
	return value, err == nil && strings.Trim(n.Text, "0123456789+-.eE") == "" && !strings.ContainsAny(n.Text, "xX_")
}

// Names reads a list of scalars, or a single one.
func (n Node) Names() (names []string, ok bool) {
	if n.Shape == Scalar {
		return []string{n.Text}, true
	}
	names = []string{}
	for _, item := range n.Items {
		if item.Shape != Scalar {
			return nil, false
		}
		names = append(names, item.Text)
	}
	return names, n.Shape == List
}

// Values are checked options. Reading one that is not declared gives the zero
// value, so that functions with different options can share code.
type Values struct {
	specs []Spec
	given []Node
}

// Defaults returns the values when no option is given.
func Defaults(specs []Spec) Values { return Values{specs: specs} }

// Read parses text, which may be empty, and checks it against specs. An option
// set to null keeps its default.
func Read(specs []Spec, text string) (Values, error) {
	values := Defaults(specs)
	if strings.TrimSpace(text) == "" {
		return values, nil
	}
	object, err := Parse(text)
	if err != nil {
		return Values{}, fmt.Errorf("options: %w", err)
	}
	seen := map[string]bool{}
	for _, item := range object.Items {
		item.Key = strings.ToLower(item.Key)
		spec := values.spec(item.Key)
		switch {
		case spec == nil:
			return Values{}, unknown(item.Key, specs)
		case seen[item.Key]:
			return Values{}, fmt.Errorf("option %s is given twice; keep one", item.Key)
		case item.Shape == Null:
		case !spec.accepts(item):
			return Values{}, fmt.Errorf("option %s is %.60s, but must be %s", item.Key, item.JSON(), spec.Allowed())
		default:
			values.given = append(values.given, item)
		}
		seen[item.Key] = true
	}
	return values, nil
}

func unknown(name string, specs []Spec) error {
	if len(specs) == 0 {
		return fmt.Errorf("unknown option %.60q; this function has no options", name)
	}
	names := make([]string, len(specs))
	for i, spec := range specs {
		names[i] = spec.Name
	}
	return fmt.Errorf("unknown option %.60q; the options are %s", name, strings.Join(names, ", "))
}

func (v Values) spec(name string) *Spec {
	if i := slices.IndexFunc(v.specs, func(s Spec) bool { return s.Name == name }); i >= 0 {
		return &v.specs[i]
	}
	return nil
}

// Has reports whether the user gave the option.
func (v Values) Has(name string) bool {
	return slices.ContainsFunc(v.given, func(n Node) bool { return n.Key == name })
}

// Node returns the option as given, else its default, else a Null node.
func (v Values) Node(name string) Node {
	for _, node := range v.given {
		if node.Key == name {
			return node
		}
	}
	if spec := v.spec(name); spec != nil && spec.Default != "" && spec.Type < Names {
		return Node{Shape: Scalar, Key: name, Text: spec.Default}
	}
	return Node{}
}

// Bool returns a Bool option.
func (v Values) Bool(name string) bool {
	value, _ := v.Node(name).Bool()
	return value
}

// Number returns a Number option.
func (v Values) Number(name string) float64 {
	value, _ := v.Node(name).Number()
	return value
}

// Int returns an Integer option.
func (v Values) Int(name string) int { return int(v.Number(name)) }

// Text returns a Text option.
func (v Values) Text(name string) string { return v.Node(name).Text }

// Choice returns a Choice option in lower case.
func (v Values) Choice(name string) string { return strings.ToLower(v.Text(name)) }

// Names returns a Names option, or nil when it was not given.
func (v Values) Names(name string) []string {
	if names, ok := v.Node(name).Names(); ok {
		return names
	}
	return nil
}

// JSON returns the options that the user gave.
func (v Values) JSON() string { return Node{Shape: Object, Items: v.given}.JSON() }
