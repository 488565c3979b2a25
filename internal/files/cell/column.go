package cell

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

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
	hours     bool     // the numbers are written as durations
	// watchesClock is set while the text could all be times of day.
	watchesClock bool
	languages    Languages
	order        Order
	fixedOnly    bool // every date so far has shown its order
	dayOnly      bool // every time so far has been midnight
	empty        bool
	strict       bool // text of a typed format, among which a number stays a number

	notes    []note.Hint
	nulls    int
	spelling []string // of those NULLs
	kept     string   // a spelling of NULL that stayed text
}

// hint returns a note that says what the column is or has.
func (c *Column) hint(kind note.Kind, topic, text string, remedy note.Remedy) note.Hint {
	return note.Hint{Kind: kind, Column: c.Name, Topic: topic, Text: "column " + c.Name + " " + text, Remedy: remedy}
}

func (c *Column) add(kind note.Kind, topic, text string, remedy note.Remedy) {
	c.notes = append(c.notes, c.hint(kind, topic, text, remedy))
}

// remark notes a reading that is beyond doubt.
func (c *Column) remark(topic, text string) { c.add(note.Remark, topic, text, note.Remedy{}) }

// guess notes a reading that an option overrides.
func (c *Column) guess(text string, option note.Option) {
	c.add(note.Guess, string(option), text, note.Advise("{} overrides that", option.Set()))
}

// staysText notes values that cannot be computed with, although they may be meant so.
func (c *Column) staysText(because string, remedy note.Remedy) {
	c.add(c.textKind(), "stays text", "stays text, because "+because, remedy)
}

// textKind says how much it matters that the column stays text.
func (c *Column) textKind() note.Kind {
	if c.Incidental || c.Nested {
		return note.Remark
	}
	return note.Suspect
}

// correct advises on a cell that does not fit. One with a figure, such as the band 5-8, says too much to be made NULL.
func correct(text string) note.Remedy {
	if strings.ContainsFunc(text, unicode.IsDigit) {
		return note.Advise("if it is a mistake, correct it in the file")
	}
	return note.Advise("correct it, or pass {}", note.OptNull.To(text))
}

// Notes says what was guessed, and what Convert has read as NULL.
func (c *Column) Notes() []note.Hint {
	notes := slices.Clone(c.notes)
	if c.nulls > 0 {
		text := fmt.Sprintf("has %s for missing values, stored as NULL (%d)", strings.Join(c.spelling, ", "), c.nulls)
		notes = append(notes, c.hint(note.Remark, "missing", text, note.Remedy{}))
	}
	if c.kept != "" {
		remedy := note.Advise("{} makes it NULL", note.OptNull.To(c.kept))
		notes = append(notes, c.hint(note.Guess, "keeps "+c.kept, "is text, so "+Quote(c.kept)+" stays", remedy))
	}
	return notes
}

// Convert returns a cell's value, or false if the cell does not fit the column.
func (c *Column) Convert(cell Cell) (host.Value, bool) {
	switch asStored := len(c.rules.Nulls) == 0 && c.Unit == ""; {
	case asStored && cell.Kind == Int64 && c.Type == Integer:
		return host.Integer(int64(cell.Bits)), true
	case asStored && cell.Kind == Float64 && c.Type == Real && !math.IsNaN(math.Float64frombits(cell.Bits)):
		return host.Real(math.Float64frombits(cell.Bits)), true
	}
	cell = cell.spelled()
	text := Trim(cell.Text)
	switch {
	case c.rules.isNull(cell, text):
		return host.Null, true
	case c.hours:
		if v, ok := c.duration(cell.Kind, text); ok {
			return v, true
		}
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
	c.countNull(text)
	return host.Null, true
}

func (c *Column) countNull(spelling string) {
	if spelling == "" {
		return
	}
	c.nulls++
	if len(c.spelling) < 5 && !slices.Contains(c.spelling, spelling) {
		c.spelling = append(c.spelling, spelling)
	}
}

// Figure reads a cell as a number of this column, whatever its unit, without counting it as a value.
func (c *Column) Figure(cell Cell) (float64, bool) {
	text := Trim(cell.Text)
	if c.hours {
		v, ok := c.duration(cell.Kind, text)
		return v.Float(), ok
	}
	n := c.parse(cell.Kind, text)
	return n.value.Float(), n.valid() && c.Type.IsNumber()
}

// duration reads a cell as hours. A plain number is hours too if that is demanded, or if it is zero.
func (c *Column) duration(kind Kind, text string) (host.Value, bool) {
	if d, ok := parseDuration(text); ok {
		return host.Real(d.hours(c.rules.DayHours)), d.form&(dayUnit|weekUnit) == 0 || c.rules.DayHours > 0
	}
	n := c.parse(kind, text)
	plain := n.valid() && (n.unit == "" || n.unit == "h") && !c.meetsFirstMark(kind, n)
	return host.Real(n.value.Float()), plain && (c.demand != Any || text == "0")
}

// meetsFirstMark reports whether n has a decimal mark, in a column that was settled on numbers without any.
func (c *Column) meetsFirstMark(kind Kind, n number) bool {
	return c.decimal == 0 && kind != Number && n.marked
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
	isText := !explicit && (n.code || kind == Exact)
	firstUnmarked := c.allMarked && !n.marked && v.Float() != 0
	if !n.suits(c.Unit) || isText || c.meetsFirstMark(kind, n) || firstUnmarked {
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
	if d, ok := parseDate(text, c.languages); ok && (kind != Exact || c.demand == Dates || c.demand == Calendar) {
		inOrder := d.fixed || d.orders&c.order != 0 && !c.fixedOnly
		return d.iso(c.order), inOrder && !d.twoMonths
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
		d := date{first: day / 10000, middle: day / 100 % 100, last: day % 100, fixed: true}
		return d.iso(YMD), d.in(YMD).exists()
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
		if c.demand == Any && isUsualNull(cell.Text) {
			c.kept = cell.Text
		}
	}
	if c.watchesClock {
		if d, _ := parseDuration(Trim(cell.Text)); d.form&pastDay != 0 {
			return host.Null, false
		}
	}
	return host.Text(norm.NFC.String(cell.Text)), !c.empty
}

func isUsualNull(text string) bool {
	switch text {
	case "NA", "N/A", "NULL", `\N`, "#N/A", "?":
		return true
	}
	return false
}

// Misfit explains why Convert refused a cell.
func (c *Column) Misfit(cell Cell) error {
	cell = cell.spelled()
	want, way := "a number", correct(cell.Text)
	text := Trim(cell.Text)
	_, dated := parseDate(text, c.languages)
	iso, serial := numberAsDate(text)
	switch n := c.parse(cell.Kind, text); {
	case c.Type == Dates && dated && c.rules.Order != 0:
		want, way = "a date in the order "+c.order.String(), note.Advise("correct it, or keep the column as written with {}", c.As("text"))
	case c.Type == Dates && serial:
		want, way = "a date but a number", note.Advise("pass {} to read it as "+iso, c.As("date"))
	case c.Type == Dates:
		want = "a date"
	case c.hours:
		want = "a duration"
	case n.valid() && !n.suits(c.Unit):
		want, way = "in the unit of the numbers above it", note.Advise("convert it")
	case c.demand == Integer:
		want = "an integer"
	case n.code:
		want, way = "a number but a code", note.Advise("pass {} to read it as "+n.value.String(), c.As("number"))
	}
	return &note.Refusal{Cause: fmt.Errorf("column %s: %s is not %s", c.Name, Quote(cell.Text), want), Remedy: way}
}
