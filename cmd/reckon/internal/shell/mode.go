package shell

import (
	"context"
	"fmt"
	"strings"

	"github.com/reckon/reckon/cmd/reckon/internal/display"
)

const defaultWrap = 60

// The unit and record separators of ASCII.
const asciiSeparator, asciiRowEnd = "\x1f", "\x1e"

var modeNames = []string{"ascii", "auto", "box", "column", "csv", "html", "insert", "json", "line", "list", "markdown", "quote", "table", "tabs"}

// SetFlag applies one of sqlite3's output flags: a mode, header, noheader,
// separator, newline or nullvalue. Later flags override earlier ones.
func (s *Shell) SetFlag(name, value string) {
	switch f := &s.format; name {
	case "header", "noheader":
		f.Headers, s.headersSet = name == "header", true
	case "separator":
		s.leaveAuto()
		f.Separator = value
	case "newline":
		f.RowEnd = value
	case "nullvalue":
		f.Null = value
	case "csv":
		f.Mode, f.Separator = display.CSV, "," // unlike .mode csv, it keeps the row end
	case "ascii", "tabs", "quote":
		s.useMode(name)
	default:
		f.Mode = display.Mode(name)
	}
}

// leaveAuto goes to list mode from a terminal's table, which has no separators.
func (s *Shell) leaveAuto() {
	if s.format.Mode == display.Auto {
		s.format.Mode = display.List
	}
}

func (s *Shell) useMode(name string) {
	f := &s.format
	switch f.Mode = display.Mode(name); name {
	case "ascii":
		f.Mode, f.Separator, f.RowEnd = display.List, asciiSeparator, asciiRowEnd
	case "tabs":
		f.Mode, f.Separator = display.List, "\t"
	case "list":
		f.Separator, f.RowEnd = "|", "\n"
	case "csv":
		f.Separator, f.RowEnd = ",", "\r\n"
	case "quote":
		f.Separator, f.RowEnd = ",", "\n"
	case "line":
		f.RowEnd = "\n"
	case "column":
		f.RowEnd, f.Headers = "\n", f.Headers || !s.headersSet
	}
}

func (s *Shell) setMode(_ context.Context, args arguments) error {
	wrap, err := args.count("wrap", defaultWrap)
	if err != nil {
		return err
	}
	word := args.word(0, "")
	name := abbreviated(word, modeNames)
	switch word {
	case "":
		if args.has("wrap") {
			s.format.Wrap = wrap
		}
		fmt.Fprintln(s.out(), "current output mode:", s.format.Mode)
		return nil
	case "columns", "lines":
		name = strings.TrimSuffix(word, "s")
	case "tab":
		name = "tabs"
	}
	if name == "" {
		return fmt.Errorf("there is no mode %q; the modes are %s", word, strings.Join(modeNames, ", "))
	}
	s.useMode(name)
	s.format.Wrap, s.format.Into = wrap, display.Name(args.word(1, "table"))
	return nil
}

func (s *Shell) setNull(_ context.Context, args arguments) error {
	s.format.Null = args.words[0]
	return nil
}

func (s *Shell) setSeparators(_ context.Context, args arguments) error {
	s.leaveAuto()
	s.format.Separator, s.format.RowEnd = args.words[0], args.word(1, s.format.RowEnd)
	return nil
}
