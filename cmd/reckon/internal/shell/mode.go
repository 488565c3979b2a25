package shell

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/reckon/reckon/cmd/reckon/internal/display"
)

// The unit and record separators of ASCII.
const asciiSeparator, asciiRowEnd = "\x1f", "\x1e"

// mode is all that .mode sets.
type mode struct {
	name string
	display.Format
	table      string // that insert mode names
	autoScreen bool   // whether the screen is as wide as the terminal
	textJSONB  bool
}

func delimited(separator, rowEnd, null string, quote display.Quoting) display.Format {
	return display.Format{Separator: separator, RowEnd: rowEnd, Null: null, Quote: quote, TitleQuote: quote}
}

// presets hold what choosing a mode sets. It leaves the other options as they are.
var presets = map[string]display.Format{
	"ascii":    delimited(asciiSeparator, asciiRowEnd, "", display.QuoteOff),
	"auto":     {Style: display.Auto, Titles: true},
	"box":      {Style: display.Box, Titles: true},
	"c":        delimited(",", "\n", "NULL", display.QuoteTcl),
	"column":   {Style: display.Column, Titles: true},
	"count":    {Style: display.Count},
	"csv":      delimited(",", "\r\n", "", display.QuoteCSV),
	"html":     {Style: display.HTML, Titles: true, Null: "null", Quote: display.QuoteHTML},
	"insert":   {Style: display.Insert, Null: "NULL", Quote: display.QuoteSQL},
	"jatom":    delimited(",", "\n", "null", display.QuoteJSON),
	"jobject":  {Style: display.JSONLines, Null: "null", Quote: display.QuoteJSON},
	"json":     {Style: display.JSON, Null: "null", Quote: display.QuoteJSON},
	"line":     {Style: display.Line, Separator: ": ", RowEnd: "\n"},
	"list":     delimited("|", "\n", "", display.QuoteOff),
	"markdown": {Style: display.Markdown, Titles: true},
	"off":      {Style: display.Off},
	"psql":     {Style: display.Table, Titles: true, NoBorder: true},
	"qbox":     {Style: display.Box, Titles: true, Null: "NULL", Quote: display.QuoteSQL},
	"quote":    delimited(",", "\n", "NULL", display.QuoteSQL),
	"split":    {Style: display.Split},
	"table":    {Style: display.Table, Titles: true},
	"tabs":     delimited("\t", "\n", "", display.QuoteCSV),
	"tcl":      delimited(" ", "\n", `""`, display.QuoteTcl),
}

// The modes that sqlite3 starts in, for a script and at a terminal.
var startModes = map[string][]string{
	"batch": {"list", "--reset"},
	"tty":   strings.Fields("qbox --reset --limits on --multiinsert 3000 --quote relaxed --sw auto --textjsonb on"),
}

// modeNames lists the modes, without the user's own.
func modeNames() []string {
	return append(slices.Sorted(maps.Keys(presets)), slices.Sorted(maps.Keys(startModes))...)
}

// use changes to a preset.
func (m *mode) use(name string) {
	p := presets[name]
	m.name, m.Style, m.Titles, m.NoBorder = name, p.Style, p.Titles, p.NoBorder
	m.Null, m.Quote, m.TitleQuote, m.Blob = p.Null, p.Quote, p.TitleQuote, display.BlobAuto
	if p.Separator != "" {
		m.Separator, m.RowEnd = p.Separator, p.RowEnd
	}
	if name == "split" {
		m.autoScreen = m.autoScreen || m.Screen == 0
	}
}

// newMode returns a preset with every other option at its default.
func newMode(name string) mode {
	var m mode
	m.use("list")
	m.use(name)
	return m
}

func (s *Shell) useMode(name string) {
	s.mode.use(name)
	if s.headers != nil {
		s.mode.Titles = *s.headers
	}
}

// setHeaders chooses whether this and every later mode prints column names.
func (s *Shell) setHeaders(on bool) { s.mode.Titles, s.headers = on, &on }

// SetFlag applies one of sqlite3's output flags. Later flags override earlier ones.
func (s *Shell) SetFlag(name, value string) error {
	switch name {
	case "header", "noheader":
		s.setHeaders(name == "header")
	case "separator":
		s.leaveAuto()
		s.mode.Separator = value
	case "newline":
		s.mode.RowEnd = value
	case "nullvalue":
		s.mode.Null = value
	case "escape", "screenwidth":
		return s.applyMode([]string{"--" + name, value})
	default:
		s.useMode(name)
	}
	return nil
}

// leaveAuto goes to list mode from a terminal's table, which has no separators.
func (s *Shell) leaveAuto() {
	if s.mode.Style == display.Auto {
		null := s.mode.Null
		s.useMode("list")
		s.mode.Null = null
	}
}

func (s *Shell) setMode(_ context.Context, args arguments) error {
	if len(args.words) == 0 {
		fmt.Fprintln(s.out(), s.mode.describe(false))
		return nil
	}
	before, beforeOnce := s.mode, s.afterOnce
	err := s.applyMode(args.words)
	if err != nil {
		s.mode, s.afterOnce = before, beforeOnce
	}
	return err
}

// applyMode takes the words after .mode, from left to right.
func (s *Shell) applyMode(words []string) error {
	for chosen := false; len(words) > 0; {
		word, rest := words[0], words[1:]
		var err error
		switch {
		case strings.HasPrefix(word, "-"):
			rest, err = s.applyModeOption(strings.TrimLeft(word, "-"), rest)
		case chosen && s.mode.Style == display.Insert:
			s.mode.table = word
		default:
			err = s.chooseMode(word)
			chosen = true
		}
		if err != nil {
			return err
		}
		words = rest
	}
	return nil
}

func (s *Shell) chooseMode(word string) error {
	if tagged, ok := s.taggedModes[word]; ok {
		s.mode = tagged
		return nil
	}
	if words, ok := startModes[word]; ok {
		return s.applyMode(words)
	}
	name := abbreviated(word, slices.Collect(maps.Keys(presets)))
	if older, ok := map[string]string{"columns": "column", "lines": "line", "tab": "tabs"}[word]; ok {
		name = older
	}
	if name == "" {
		return fmt.Errorf("there is no mode %q; the modes are %s", word, strings.Join(modeNames(), ", "))
	}
	s.useMode(name)
	return nil
}

// applyModeOption applies an option, and returns the words that it has not taken.
func (s *Shell) applyModeOption(name string, words []string) ([]string, error) {
	switch name {
	case "list":
		fmt.Fprintln(s.out(), "available modes:", strings.Join(append(modeNames(), slices.Sorted(maps.Keys(s.taggedModes))...), " "))
	case "v", "verbose":
		fmt.Fprintln(s.out(), s.mode.describe(true))
	case "once":
		s.afterOnce = new(s.mode)
	case "reset":
		s.mode = newMode(s.mode.name)
	case "ww":
		s.mode.MidWord = false
	case "noquote":
		s.mode.Quote, s.mode.Null = display.QuoteOff, ""
	default:
		return s.applyModeValue(name, words)
	}
	return words, nil
}

func (s *Shell) applyModeValue(name string, words []string) ([]string, error) {
	if name == "quote" && (len(words) == 0 || strings.HasPrefix(words[0], "-")) {
		words = append([]string{"on"}, words...)
	}
	option := findModeOption(name)
	switch {
	case option == nil && name != "tag":
		return nil, fmt.Errorf("unknown option --%s; .help mode lists them", name)
	case len(words) == 0:
		return nil, fmt.Errorf("the option --%s needs a value", name)
	case name == "tag" && slices.Contains(modeNames(), words[0]):
		return nil, fmt.Errorf("there is a mode %s already; choose another tag", words[0])
	case name == "tag":
		s.taggedModes[words[0]] = s.mode
	default:
		if err := option.set(&s.mode, words[0]); err != nil {
			return nil, fmt.Errorf("--%s: %w", name, err)
		}
	}
	return words[1:], nil
}

func (s *Shell) setNull(_ context.Context, args arguments) error {
	s.mode.Null = args.words[0]
	return nil
}

func (s *Shell) setSeparators(_ context.Context, args arguments) error {
	s.leaveAuto()
	s.mode.Separator, s.mode.RowEnd = args.words[0], args.word(1, s.mode.RowEnd)
	return nil
}

func (s *Shell) setWidths(_ context.Context, args arguments) error {
	return s.mode.setWidths(strings.Join(args.words, ","))
}

func (m *mode) setWidths(list string) error {
	const widest = 10_000
	var widths []int
	for _, word := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		n, err := strconv.Atoi(word)
		if err != nil || n < -widest || n > widest {
			return errors.New("give whole numbers up to 10000, such as 20,0,-8")
		}
		widths = append(widths, n)
	}
	m.Widths = widths
	return nil
}
