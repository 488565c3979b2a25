package note

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Option is a choice that the reader or writer of a file leaves to its caller.
type Option string

// The options.
const (
	OptAppend     Option = "append"
	OptDates      Option = "dates"
	OptDayHours   Option = "day hours"
	OptDecimal    Option = "decimal"
	OptDropLine   Option = "drop line"
	OptEncoding   Option = "encoding"
	OptFormat     Option = "format"
	OptHeaderLine Option = "header line"
	OptKeepLine   Option = "keep line"
	OptKeepRows   Option = "keep rows"
	OptKey        Option = "key"
	OptLanguage   Option = "language"
	OptMap        Option = "map"
	OptNoHeader   Option = "no header"
	OptNoKey      Option = "no key"
	OptNull       Option = "null"
	OptQuotes     Option = "quotes"
	OptRaw        Option = "raw"
	OptReplace    Option = "replace"
	OptSeparator  Option = "separator"
	OptSheet      Option = "sheet"
	OptTable      Option = "table"
	OptType       Option = "type"
)

// Setting is an option, with the value to give it and the column that it applies to, if any.
type Setting struct {
	Option        Option
	Column, Value string
}

// Set returns the option as a setting whose value, if it takes one, is the user's to choose.
func (o Option) Set() Setting { return Setting{Option: o} }

// To returns the option set to a value.
func (o Option) To[T int | string](value T) Setting {
	return Setting{Option: o, Value: fmt.Sprint(value)}
}

// String names the setting for a caller that has no words of its own for it.
func (s Setting) String() string {
	return "[" + strings.Join(strings.Fields(string(s.Option)+" "+s.Column+" "+s.Value), " ") + "]"
}

// Speller chooses the words for a setting, as the command line does for its flags.
type Speller func(Setting) string

// Remedy is advice that may name settings. The zero Remedy is no advice.
type Remedy struct {
	// Words holds {} in the place of each setting.
	Words    string
	Settings []Setting
}

// Advise returns a Remedy, as in Advise("pass {} to leave it out", OptDropLine.To(7)).
func Advise(words string, settings ...Setting) Remedy { return Remedy{words, settings} }

// Uses reports whether the remedy names an option.
func (r Remedy) Uses(option Option) bool {
	return slices.ContainsFunc(r.Settings, func(s Setting) bool { return s.Option == option })
}

// Spell words the remedy.
func (r Remedy) Spell(spell Speller) string {
	var text strings.Builder
	rest := r.Words
	for _, setting := range r.Settings {
		before, after, _ := strings.Cut(rest, "{}")
		text.WriteString(before + spell(setting))
		rest = after
	}
	return text.String() + rest
}

// Hint is a Note about a file, before its caller has chosen the words for the settings in its advice.
type Hint struct {
	Kind   Kind
	Column string
	Text   string
	Remedy Remedy
	// Topic, if any, is shared by hints that say the like of different columns.
	Topic string
	// Likewise names the further columns of a hint that stands for several.
	Likewise []string
}

// Note words the hint.
func (h Hint) Note(spell Speller) Note {
	return Note{Kind: h.Kind, Column: h.Column, Text: h.Text + likewise(h.Likewise), Advice: h.Remedy.Spell(spell)}
}

func (h Hint) String() string { return h.Note(Setting.String).String() }

// Refusal is a failure whose way out may name settings.
type Refusal struct {
	// Cause is nil where the settings themselves are at fault, and the remedy says how.
	Cause  error
	Remedy Remedy
}

// Refuse returns a Refusal, whose remedy is as Advise makes it.
func Refuse(cause error, words string, settings ...Setting) error {
	return &Refusal{cause, Advise(words, settings...)}
}

func (r *Refusal) Error() string { return r.spell(Setting.String) }

func (r *Refusal) Unwrap() error { return r.Cause }

func (r *Refusal) spell(spell Speller) string {
	if r.Cause == nil {
		return r.Remedy.Spell(spell)
	}
	return join(r.Cause.Error(), r.Remedy.Spell(spell))
}

// SpellError returns err with the settings of any Refusal in it worded by spell.
func SpellError(err error, spell Speller) error {
	refusal, ok := errors.AsType[*Refusal](err)
	if !ok {
		return err
	}
	before, after, _ := strings.CutLast(err.Error(), refusal.Error())
	return &spelled{before + refusal.spell(spell) + after, refusal.Cause}
}

// spelled is a Refusal in its final words, with all that its callers put around it.
type spelled struct {
	text  string
	cause error
}

func (s *spelled) Error() string { return s.text }

func (s *spelled) Unwrap() error { return s.cause }

// Located is a failure at a line, row or record of a file.
type Located struct {
	Unit  string
	Line  int
	Cause error
}

// At places a failure, as in At("line", 7, err).
func At(unit string, line int, cause error) error { return &Located{unit, line, cause} }

func (l *Located) Error() string { return fmt.Sprintf("%s %d: %v", l.Unit, l.Line, l.Cause) }

func (l *Located) Unwrap() error { return l.Cause }
