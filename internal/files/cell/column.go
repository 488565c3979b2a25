package cell

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// Column converts the cells of a column whose type is settled.
//
// A Column settled on the first rows of a file is also right for the whole
// file, provided that it is not Provisional and Convert accepts every cell.
type Column struct {
	Field
	// Provisional marks a choice that further rows could change unnoticed.
	Provisional bool

	rules     *Rules
	demand    Type
	decimal   byte     // 0 while the column has shown no mark
	allMarked bool     // every number so far has been like 1.234, taken at face value
	outline   *outline // set while the numbers could be versions
	order     Order
	fixedOnly bool // every date so far has shown its order
	dayOnly   bool // every time so far has been midnight
	empty     bool
	strict    bool // text of a typed format, among which a number stays a number

	notes    []note.Hint
	nulls    int
	spelling []string // of those NULLs
	kept     string   // a spelling of NULL that stayed text
}

// hint returns a note that says what the column is or has.
func (c *Column) hint(kind note.Kind, text string, remedy note.Remedy) note.Hint {
	return note.Hint{Kind: kind, Column: c.Name, Text: "column " + c.Name + " " + text, Remedy: remedy}
}

// remark notes a reading that is beyond doubt.
func (c *Column) remark(text string) {
	c.notes = append(c.notes, c.hint(note.Remark, text, note.Remedy{}))
}

// guess notes a reading that an option overrides.
func (c *Column) guess(text string, option note.Option) {
	c.notes = append(c.notes, c.hint(note.Guess, text, note.Advise("{} overrides that", option.Set())))
}

// suspect notes values that may not be what they were meant as.
func (c *Column) suspect(text, advice string, settings ...note.Setting) {
	c.notes = append(c.notes, c.hint(note.Suspect, text, note.Advise(advice, settings...)))
}

// Notes says what was guessed, and what Convert has read as NULL.
func (c *Column) Notes() []note.Hint {
	notes := slices.Clone(c.notes)
	if c.nulls > 0 {
		text := fmt.Sprintf("has %s for missing values, stored as NULL (%d)", strings.Join(c.spelling, ", "), c.nulls)
		notes = append(notes, c.hint(note.Remark, text, note.Remedy{}))
	}
	if c.kept != "" {
		notes = append(notes, c.hint(note.Guess, "is text, so "+Quote(c.kept)+" stays", note.Advise("{} makes it NULL", note.OptNull.To(c.kept))))
	}
	return notes
}

// Convert returns a cell's value, or false if the cell does not fit the column.
func (c *Column) Convert(cell Cell) (host.Value, bool) {
	text := Trim(cell.Text)
	switch {
	case c.rules.isNull(cell, text):
		return host.Null, true
	case c.Type.IsNumber():
		if v, ok := c.number(cell.Kind, text); ok {
			return v, true
		}
	case c.Type == Dates:
		if iso, ok := c.date(cell.Kind, text); ok {
			if !c.dayOnly {
				return host.Text(iso), true
			}
			// A serial number's time of day is not surveyed, and so cannot contradict.
			iso = strings.TrimSuffix(iso, midnight)
			return host.Text(iso), len(iso) == len(time.DateOnly) || cell.Kind == Number
		}
	default:
		return c.text(cell)
	}
	if cell.Kind == Exact || !IsMissing(text) {
		return host.Null, false
	}
	if text != "" {
		if c.nulls++; len(c.spelling) < 5 && !slices.Contains(c.spelling, text) {
			c.spelling = append(c.spelling, text)
		}
	}
	return host.Null, true
}

// Figure reads a cell as a number of this column, whatever its unit, without counting it as a value.
func (c *Column) Figure(cell Cell) (float64, bool) {
	n := c.parse(cell.Kind, Trim(cell.Text))
	return n.value.Float(), n.valid() && c.Type.IsNumber()
}

func (c *Column) parse(kind Kind, text string) number {
	if kind == Number || c.decimal == 0 {
		return parseNumber(text, '.')
	}
	return parseNumber(text, c.decimal)
}

func (c *Column) number(kind Kind, text string) (host.Value, bool) {
	n := c.parse(kind, text)
	if !n.valid() {
		v, infinite := parseInfinity(text)
		return v, infinite && c.Type != Integer
	}
	v := n.value
	explicit := c.demand == Padded || c.demand == Integer || c.demand == Real
	if !n.suits(c.Unit) || !explicit && (n.code || kind == Exact) || c.decimal == 0 && kind != Number && n.marked || c.allMarked && !n.marked && v.Float() != 0 {
		return v, false
	}
	if c.outline != nil && c.outline.observe(n.spelling(kind, text)) {
		return v, false
	}
	switch {
	case c.Type == Real:
		return host.Real(v.Float()), explicit || !IsWide(v)
	case c.Type == Integer && v.Kind == host.KindReal:
		return host.Integer(v.Int()), c.demand == Integer && v.Float() == math.Trunc(v.Float()) && math.Abs(v.Float()) < 1<<53
	}
	return v, true
}

func (c *Column) date(kind Kind, text string) (string, bool) {
	if kind == Date || kind != Exact && isISODay(text) {
		return text, true
	}
	if d, ok := parseDate(text); ok && (kind != Exact || c.demand == Dates || c.demand == Calendar) {
		return d.iso(c.order), d.fixed || d.orders&c.order != 0 && !c.fixedOnly
	}
	if c.demand == Dates {
		return numberAsDate(text)
	}
	return "", false
}

// numberAsDate reads 20240131, or a spreadsheet's serial number from 1927 to
// 2099. Other numbers are likelier to be years, as 2021, or months, as 202103.
func numberAsDate(text string) (string, bool) {
	n := parseNumber(text, '.')
	day := int(n.value.Int())
	if len(text) == len("20240131") && day > 10000000 {
		d := date{parts: [3]int{day / 10000, day / 100 % 100, day % 100}, fixed: true}
		return d.iso(YMD), exists(d.parts)
	}
	if day < 10000 || day > 73050 || n.unit != "" {
		return "", false
	}
	return FromSerial(n.value.Float(), false, false)
}

func (c *Column) text(cell Cell) (host.Value, bool) {
	switch cell.Kind {
	case Blob:
		return host.Blob(cell.Text), !c.empty && (c.Type != Text || c.demand == Text)
	case Number:
		n := parseNumber(cell.Text, '.')
		if v, infinite := parseInfinity(cell.Text); infinite {
			n.value = v
		}
		if n.code || !n.valid() {
			break
		}
		if c.Type == Any {
			return n.value, !c.empty
		}
		return host.Text(n.value.String()), !c.strict
	case Loose:
		if t := cell.Text; c.demand == Any && (t == "NA" || t == "N/A" || t == "NULL" || t == `\N` || t == "#N/A" || t == "?") {
			c.kept = t
		}
	}
	return host.Text(norm.NFC.String(cell.Text)), !c.empty
}

// Misfit explains why Convert refused a cell.
func (c *Column) Misfit(cell Cell) error {
	want, way := "a number", note.Advise("correct it, or pass {}", note.OptNull.To(cell.Text))
	text := Trim(cell.Text)
	_, dated := parseDate(text)
	iso, serial := numberAsDate(text)
	switch n := c.parse(cell.Kind, text); {
	case c.Type == Dates && dated && c.rules.Order != 0:
		want, way = "a date in the order "+c.order.String(), note.Advise("correct it, or keep the column as written with {}", c.As("text"))
	case c.Type == Dates && serial:
		want, way = "a date but a number", note.Advise("pass {} to read it as "+iso, c.As("date"))
	case c.Type == Dates:
		want = "a date"
	case n.valid() && !n.suits(c.Unit):
		want, way = "in the unit of the numbers above it", note.Advise("convert it")
	case c.demand == Integer:
		want = "an integer"
	case n.code:
		want, way = "a number but a code", note.Advise("pass {} to read it as "+n.value.String(), c.As("number"))
	}
	return &note.Refusal{Cause: fmt.Errorf("column %s: %s is not %s", c.Name, Quote(cell.Text), want), Remedy: way}
}
