package cell

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/reckon/reckon/internal/note"
)

// durations is the evidence that a column holds lengths of time.
type durations struct {
	count, strays int
	forms         form
	declared      bool // the file's format calls some of them durations
	// first is the first of them, inDays the first with days or weeks, and stray the first cell that is none.
	first, inDays, stray witness
}

func (e *durations) observe(kind Kind, text string, line int) {
	if e.strays > 100 && e.strays > e.count {
		return
	}
	d, ok := parseDuration(text)
	switch {
	case ok && kind != Exact:
		e.count++
		e.forms |= d.form
		e.declared = e.declared || kind == Duration
		e.first.see(line, text)
		if d.form&(dayUnit|weekUnit) != 0 {
			e.inDays.see(line, text)
		}
	case kind == Exact || text != "0" && !IsMissing(text):
		e.strays++
		e.stray.see(line, text)
	}
}

func (e *durations) pure() bool { return e.count > 0 && e.strays == 0 }

func (e *durations) has(f form) bool { return e.forms&f != 0 }

var (
	durationWords = strings.Fields(`duration durations spent effort estimate estimated estimation elapsed hours hrs h worked logged
		tracked remaining billable billed overtime actual actuals total dauer aufwand stunden arbeitszeit durée duree heures estimé passé
		duración duracion duração durata duur horas ore uren`)
	momentWords = strings.Fields(`start started begin end ended finish finished stop stopped at from until since in out arrival
		departure open opens opening close closes closing due deadline clock timestamp zone timezone offset utc
		beginn ende von bis uhrzeit début fin inicio`)
	// otherWords name what only looks like a duration.
	otherWords = strings.Fields("ratio split code id version")
)

// nameHas reports whether a name such as "Time spent (h)" or timeSpent has one of the words.
func nameHas(name string, words []string) bool {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	parts := strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(words, part) })
}

// namesMoment reports whether the column's name is that of a time of day. In "Duration in hours" it is not.
func (s *Survey) namesMoment() bool {
	return nameHas(strings.ReplaceAll(s.Name, " in ", " "), momentWords)
}

// namesMinutes reports whether the column's name says that 1:30 is a minute and a half.
func (s *Survey) namesMinutes() bool {
	hasMinutes := nameHas(s.Name, []string{"ss", "min", "mins", "minutes", "sec", "secs", "seconds"})
	return s.durations.has(shortClock) && hasMinutes && !nameHas(s.Name, []string{"h", "hh", "hours"})
}

// meansHours reports whether the cells that look like durations are. Their form
// must prove it, or else their column's name: 09:30 may be a time of day, and 3D a code.
func (s *Survey) meansHours() bool {
	e := &s.durations
	named := nameHas(s.Name, durationWords)
	switch {
	case e.declared:
		return true
	case e.count == 0 || nameHas(s.Name, otherWords) || s.namesMinutes():
		return false
	case e.has(anyClock):
		return !s.namesMoment() && (named || e.has(longClock) && e.has(pastDay))
	case e.forms&^capital == bareM:
		return false
	case named:
		return true
	}
	return e.has(hourUnit) && !e.has(capital) && !s.namesMoment()
}

// demandsHours reports whether a column that must be numbers has them as durations.
func (s *Survey) demandsHours() bool {
	onlyDurations := s.durations.pure() && !s.allQuantities()
	return s.Type == Hours || s.Type.IsNumber() && s.Type != Integer && onlyDurations
}

// mayProveDurations reports whether a later 2h could show cells such as 45m to be durations.
func (s *Survey) mayProveDurations() bool {
	return s.durations.pure() && !s.durations.has(anyClock|hourUnit|capital)
}

func (s *Survey) settleHours(c *Column) error {
	e := &s.durations
	c.Type, c.Unit, c.hours = Real, "h", true
	if e.inDays.seen() && s.rules.DayHours == 0 {
		cause := fmt.Errorf("column %s: %s counts days or weeks, and the file does not say how long a day is", s.Name, s.cite(e.inDays))
		return note.Refuse(cause, "pass {} for working days or {} for whole ones, or keep it as written with {}",
			note.OptDayHours.To(8), note.OptDayHours.To(24), s.As("text"))
	}
	if e.count == 0 {
		return nil
	}
	d, _ := parseDuration(e.first.text)
	text := fmt.Sprintf("holds durations, stored as hours: %s is %.4g", s.cite(e.first), d.hours(s.rules.DayHours))
	if e.has(weekUnit) {
		text += fmt.Sprintf(", and a week has %g days", daysInWeek(s.rules.DayHours))
	}
	c.add(note.Guess, "durations", text, note.Advise("{} keeps them as written", s.As("text")))
	return nil
}

// explainDurations says why a column that is mostly like durations stays text, and reports whether it is such a column.
func (s *Survey) explainDurations(c *Column) bool {
	e := &s.durations
	switch {
	case e.count == 0 || e.strays > e.count || s.Type != Any || s.Nested:
		return false
	case e.strays > 0 && !s.meansHours():
		return false
	case e.strays > 0 && ShapeOf(e.stray.text) == LooksNumber:
		c.staysText(s.cite(e.stray)+" has no unit, unlike "+s.cite(e.first), note.Advise("{} reads plain numbers as hours", s.As("hours")))
	case e.strays > 0:
		c.staysText(s.cite(e.stray)+" is not a duration", correct(e.stray.text))
	case s.namesMoment() || s.namesMinutes() || e.has(capital):
	default:
		c.watchesClock = e.has(anyClock) && !e.has(pastDay)
		text := "stays text, because " + s.cite(e.first) + " need not be a duration"
		c.add(note.Guess, "like durations", text, note.Advise("{} converts it to hours", s.As("hours")))
	}
	return true
}
