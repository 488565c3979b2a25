package shell

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reckon/reckon/cmd/reckon/internal/display"
)

// modeOption is an option of .mode that takes a value.
type modeOption struct {
	name, summary string
	modeValue
}

// modeValue reads and writes a setting as it is typed.
type modeValue struct {
	usage string
	set   func(m *mode, word string) error
	// get is nil for a setting that another option shows.
	get func(m *mode) string
}

// The words for each value of display's settings, in order.
var (
	quoteWords  = []string{"off", "sql", "csv", "html", "tcl", "json", "relaxed"}
	blobWords   = []string{"auto", "text", "sql", "hex", "tcl", "json", "size"}
	escapeWords = []string{"auto", "off", "ascii", "symbol"}
)

func modeOptions() []modeOption {
	return []modeOption{
		{"align", "Align columns left, centre or right, as in LCR", modeValue{"LETTERS", (*mode).setAlign, (*mode).align}},
		{"border", "Draw a table's outer border", unlessValue(func(m *mode) *bool { return &m.NoBorder })},
		{"blob-quote", "How blobs are spelled", choiceValue(blobWords, func(m *mode) *display.BlobQuoting { return &m.Blob })},
		{"charlimit", "Cut text after N characters", unshown(countValue(func(m *mode) *int { return &m.CharLimit }))},
		{"colsep", "The text between columns", textValue(func(m *mode) *string { return &m.Separator })},
		{"escape", "How control characters show", choiceValue(escapeWords, func(m *mode) *display.Escape { return &m.Escape })},
		{"limits", "Set the line, character and title limits", modeValue{"L,C,T|on|off", (*mode).setLimits, (*mode).limits}},
		{"linelimit", "Cut a cell after N lines", unshown(countValue(func(m *mode) *int { return &m.LineLimit }))},
		{"multiinsert", "Let rows share an INSERT of up to N bytes", countValue(func(m *mode) *int { return &m.MultiInsert })},
		{"null", "The text for NULL", textValue(func(m *mode) *string { return &m.Null })},
		{"quote", "How text is spelled", modeValue{strings.Join(quoteWords, "|"), (*mode).setQuote, (*mode).quote}},
		{"rowsep", "The text after a row", textValue(func(m *mode) *string { return &m.RowEnd })},
		{"sw", "Fit a table to a screen this wide", modeValue{"N|auto", (*mode).setScreen, (*mode).screen}},
		{"tablename", "The table that insert mode names", textValue(func(m *mode) *string { return &m.table })},
		{"textjsonb", "Show JSONB as JSON text", modeValue{"on|off", (*mode).setTextJSONB, func(m *mode) string { return onOff(m.textJSONB) }}},
		{"titlelimit", "Cut column names to N characters", unshown(countValue(func(m *mode) *int { return &m.TitleLimit }))},
		{"titles", "Print column names, or spell them as --quote does", modeValue{"on|off|sql|…", (*mode).setTitles, (*mode).titles}},
		{"widths", "Fix the columns' widths; negative aligns right", modeValue{"N,N…", (*mode).setWidths, (*mode).widths}},
		{"wrap", "Break cells at N characters", countValue(func(m *mode) *int { return &m.Wrap })},
		{"wordwrap", "Break them between words", unlessValue(func(m *mode) *bool { return &m.MidWord })},
	}
}

func findModeOption(name string) *modeOption {
	if short, ok := map[string]string{"screenwidth": "sw", "title": "titles", "width": "widths"}[name]; ok {
		name = short
	}
	for _, option := range modeOptions() {
		if option.name == name {
			return &option
		}
	}
	return nil
}

// describe returns the command that would set the mode: with all options, or those that differ from its preset.
func (m *mode) describe(all bool) string {
	words, preset := []string{".mode", m.name}, newMode(m.name)
	if presets[m.name].Separator == "" { // it makes no use of them
		preset.Separator, preset.RowEnd = m.Separator, m.RowEnd
	}
	for _, option := range modeOptions() {
		if option.get != nil && (all || option.get(m) != option.get(&preset)) {
			words = append(words, "--"+option.name, option.get(m))
		}
	}
	return strings.Join(words, " ")
}

func textValue(field func(*mode) *string) modeValue {
	set := func(m *mode, word string) error {
		*field(m) = word
		return nil
	}
	return modeValue{"TEXT", set, func(m *mode) string { return strconv.Quote(*field(m)) }}
}

func countValue(field func(*mode) *int) modeValue {
	set := func(m *mode, word string) (err error) {
		*field(m), err = parseCount(word)
		return err
	}
	return modeValue{"N", set, func(m *mode) string { return strconv.Itoa(*field(m)) }}
}

// unlessValue is a switch that is on unless the field is true.
func unlessValue(field func(*mode) *bool) modeValue {
	set := func(m *mode, word string) error {
		on, err := parseSwitch(word)
		*field(m) = !on
		return err
	}
	return modeValue{"on|off", set, func(m *mode) string { return onOff(!*field(m)) }}
}

func choiceValue[T ~uint8](words []string, field func(*mode) *T) modeValue {
	set := func(m *mode, word string) error { return choose(field(m), word, words) }
	return modeValue{strings.Join(words, "|"), set, func(m *mode) string { return words[*field(m)] }}
}

func unshown(v modeValue) modeValue { return modeValue{usage: v.usage, set: v.set} }

func choose[T ~uint8](setting *T, word string, words []string) error {
	i := slices.Index(words, strings.ToLower(word))
	if i < 0 {
		return fmt.Errorf("%q is not one of %s", word, strings.Join(words, ", "))
	}
	*setting = T(i)
	return nil
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

func (m *mode) align() string { return strconv.Quote(m.Align) }

func (m *mode) setAlign(word string) error {
	m.Align = strings.ToUpper(word)
	if strings.Trim(m.Align, "LCR") != "" {
		return errors.New("give L, C or R for each column")
	}
	return nil
}

// usualLimits are those that "on" stands for.
const usualLimits, noLimits = "5,300,20", "0,0,0"

func (m *mode) limits() string {
	switch limits := fmt.Sprintf("%d,%d,%d", m.LineLimit, m.CharLimit, m.TitleLimit); limits {
	case usualLimits, noLimits:
		return onOff(limits == usualLimits)
	default:
		return limits
	}
}

func (m *mode) setLimits(word string) (err error) {
	if limits, ok := map[string]string{"on": usualLimits, "off": noLimits}[word]; ok {
		word = limits
	}
	words, limits := strings.Split(word, ","), []*int{&m.LineLimit, &m.CharLimit, &m.TitleLimit}
	if len(words) < 2 || len(words) > len(limits) {
		return errors.New("give on, off, or the most lines, characters and title characters, as in " + usualLimits)
	}
	for i := 0; i < len(words) && err == nil; i++ {
		*limits[i], err = parseCount(words[i])
	}
	return err
}

func (m *mode) quote() string { return quoteWords[m.Quote] }

func (m *mode) setQuote(word string) error {
	if word == "on" {
		word, m.Null = "sql", "NULL"
	}
	return choose(&m.Quote, word, quoteWords)
}

func (m *mode) screen() string {
	if m.autoScreen {
		return "auto"
	}
	return strconv.Itoa(m.Screen)
}

func (m *mode) setScreen(word string) (err error) {
	m.autoScreen, m.Screen = word == "auto", 0
	if word != "auto" && word != "off" {
		m.Screen, err = parseCount(word)
	}
	return err
}

func (m *mode) setTextJSONB(word string) (err error) {
	m.textJSONB, err = parseSwitch(word)
	return err
}

func (m *mode) titles() string {
	if m.Titles && m.TitleQuote != presets[m.name].TitleQuote {
		return m.titleQuoteWord()
	}
	return onOff(m.Titles)
}

func (m *mode) titleQuoteWord() string {
	if m.TitleQuote == display.QuoteOff {
		return "plain"
	}
	return quoteWords[m.TitleQuote]
}

func (m *mode) setTitles(word string) error {
	m.Titles = word != "off"
	switch word {
	case "on", "off":
		return nil
	case "plain":
		word = "off"
	}
	return choose(&m.TitleQuote, word, quoteWords)
}

func (m *mode) widths() string {
	if m.Widths == nil {
		return `""`
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(m.Widths), "[]"), " ", ",")
}
