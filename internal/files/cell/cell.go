// Package cell turns the cells of a file into SQL values. A Survey gathers
// evidence from a whole column and settles on a Column, which converts them.
package cell

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reckon/reckon/internal/note"
)

// Kind says how much a file's format tells about a cell.
type Kind uint8

// The kinds of cell.
const (
	Null     Kind = iota
	Loose         // typed by a person or written to CSV: may spell anything
	String        // a JSON string: may spell a date, and a number only among numbers
	Exact         // text, whatever it spells
	Number        // a number as programs write it
	Date          // ISO text
	Blob          // bytes
	Int64         // an integer in Bits, with no Text
	Float64       // a real in Bits, with no Text
	Duration      // elapsed time, as h:mm:ss with any minus sign
)

// Cell is one value as a file holds it. The zero Cell is empty.
type Cell struct {
	Text string
	// Bits holds a number as a binary format stores it.
	Bits uint64
	Kind Kind
}

// spelled returns a binary number as text, and any other cell as it is.
func (c Cell) spelled() Cell {
	switch c.Kind {
	case Int64:
		return Cell{Kind: Number, Text: strconv.FormatInt(int64(c.Bits), 10)}
	case Float64:
		return Cell{Kind: Number, Text: strconv.FormatFloat(math.Float64frombits(c.Bits), 'g', -1, 64)}
	default:
		return c
	}
}

// Absent reports whether the cell holds not even space. That is NULL in any column.
func (c Cell) Absent() bool { return c.Kind == Null || c.Kind == Loose && c.Text == "" }

// Blank reports whether the cell shows nothing.
func (c Cell) Blank() bool { return c.Kind == Null || c.Kind == Loose && Trim(c.Text) == "" }

// Row is one record, with the line, sheet row or position at which it starts.
type Row struct {
	Line  int
	Cells []Cell
}

// Field is a column as a file declares it.
type Field struct {
	Name string
	Type Type
	// Unit is what stood beside the numbers of a settled column, such as h or $.
	Unit string
	// Header is the name in the file, of a settled column. Name differs where that is blank or recurs.
	Header string
	// Nested marks a part of another column's value, given again as a column of its own.
	// It is Incidental, yields its name to other columns, and is no evidence about them.
	Nested bool
	// Incidental marks a column that stays text where its reading is ambiguous, rather than fail the import.
	Incidental bool
	// Optional marks a column that is left out if it is empty.
	Optional bool
}

// As is the setting that gives this column a type.
func (f Field) As(name string) note.Setting {
	return note.Setting{Option: note.OptType, Column: f.Name, Value: name}
}

// Type is the type of a column, or a demand on it.
type Type uint8

// The types. Numeric to Hours leave a choice to the survey.
const (
	Any        Type = iota // no demand; as a result, a column that is empty or mixed
	Numeric                // integers or reals; as a result, both, each kept exact
	Padded                 // Numeric, reading 007 as 7
	NotNumeric             // dates or text
	Calendar               // Dates, but none from a serial number
	Hours                  // Real, from durations and from plain numbers
	Integer
	Real
	Dates
	Text
	Nominal // text that is a category even when it is digits
	Bytes
)

// SQL returns the type that a table declares for such a column.
func (t Type) SQL() string {
	return [...]string{
		Numeric: "NUMERIC", Integer: "INTEGER", Real: "REAL", Dates: "TEXT", Text: "TEXT", Nominal: "NOMINAL TEXT", Bytes: "BLOB",
	}[t]
}

func (t Type) String() string {
	return [...]string{"untyped", "number", "number", "text", "date", "hours", "integer", "real", "date", "text", "nominal", "blob"}[t]
}

// IsNumber reports whether the column holds numbers.
func (t Type) IsNumber() bool {
	return t == Numeric || t == Padded || t == Hours || t == Integer || t == Real
}

// Rules are what the user and the file's format say about every column.
type Rules struct {
	// Nulls are further spellings of NULL, in columns of any type.
	Nulls []string
	// Decimal is '.', ',' or 0 to let each column settle it.
	Decimal byte
	// Order is one order of day, month and year, or 0 to let each column settle it.
	Order Order
	// Languages are those that month names may be in, or 0 for any.
	Languages Languages
	// DayHours is the length of a day in a duration, or 0 if it is unknown.
	DayHours float64
	// Separator is that of a delimited file, which hints at its decimal mark.
	Separator byte
	// DropMidnight is for formats that give every date a time: a column whose
	// times are all midnight holds plain dates.
	DropMidnight bool
	// Unit is what a Row's Line counts: "line", "row" or "record".
	Unit string
}

// Place names a row for a message.
func (r *Rules) Place(line int) string { return fmt.Sprintf("%s %d", r.Unit, line) }

// At places a failure in a row.
func (r *Rules) At(line int, cause error) error { return note.At(r.Unit, line, cause) }

// isNull reports whether the cell is empty, or a spelling that the user calls
// NULL. A number matches by value, so that -1 covers -1.0.
func (r *Rules) isNull(c Cell, trimmed string) bool {
	if c.Absent() {
		return true
	}
	return len(r.Nulls) > 0 && slices.ContainsFunc(r.Nulls, func(null string) bool {
		rest, ok := strings.CutPrefix(trimmed, null)
		if !ok || rest == "" {
			return ok
		}
		if _, _, numeric := parsePlain(null, '.'); !numeric {
			return false
		}
		zeros := strings.TrimRight(rest, "0")
		if strings.Contains(null, ".") {
			return zeros == ""
		}
		return zeros == "." || zeros == "," && len(rest) != len(",000")
	})
}

// Trim drops the space around text, with the no-break spaces, zero-width
// spaces and NUL padding that exports leave.
func Trim(text string) string {
	if text == "" || isVisible(text[0]) && isVisible(text[len(text)-1]) {
		return text
	}
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == 0 || r == '\u200b' || r == '\ufeff' })
}

func isVisible(c byte) bool { return '!' <= c && c <= '~' }

// IsMissing reports whether trimmed text stands for no value among numbers and dates.
func IsMissing(text string) bool {
	if len(text) > len("#GETTING_DATA") {
		return false
	}
	switch strings.ToLower(text) {
	case "", "na", "n/a", "n.a.", "n.a", "<na>", "nan", "-nan", "nat", "null", "(null)", "nil", "none", "missing", "(blank)",
		"?", `\n`, "-", "--", "---", "–", "—", ".", "..",
		"#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#error!", "#getting_data":
		return true
	}
	return false
}

// Shape is what a cell looks like, without the help of its column.
type Shape uint8

// The shapes.
const (
	LooksEmpty Shape = iota
	LooksMissing
	LooksNumber
	LooksDate
	LooksWord
)

// ShapeOf classifies text as a delimited file would hold it.
func ShapeOf(text string) Shape { return Cell{Kind: Loose, Text: text}.Shape() }

// Shape classifies the cell.
func (c Cell) Shape() Shape {
	text := Trim(c.Text)
	switch {
	case c.Blank():
		return LooksEmpty
	case c.Kind == Number || parseNumber(text, '.').valid() || parseNumber(text, ',').valid():
		return LooksNumber
	case IsMissing(text):
		return LooksMissing
	}
	if _, infinite := parseInfinity(text); infinite {
		return LooksMissing // no name, and no figure either
	}
	if _, ok := parseDate(text, anyLanguage); ok {
		return LooksDate
	}
	return LooksWord
}

// Figure reads a cell as a number or as hours without the help of its column, and so takes 1,200 at face value.
func (c Cell) Figure() (float64, bool) {
	text := Trim(c.Text)
	for _, decimal := range []byte(".,") {
		if n := parseNumber(text, decimal); n.valid() {
			return n.value.Float(), true
		}
	}
	const usualDay = 8
	d, ok := parseDuration(text)
	return d.hours(usualDay), ok
}

// Quote shows a cell's text in a message.
func Quote(text string) string {
	if utf8.RuneCountInString(text) > 40 {
		return fmt.Sprintf("%.40q…", text)
	}
	return fmt.Sprintf("%q", text)
}
