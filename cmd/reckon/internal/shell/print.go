package shell

import (
	"bufio"
	"cmp"
	"errors"
	"os"

	"golang.org/x/term"

	"github.com/reckon/reckon/cmd/reckon/internal/display"
	"github.com/reckon/reckon/internal/host"
)

// shownMode is the chosen mode, but for a terminal's table when results go elsewhere.
func (s *Shell) shownMode() mode {
	m := s.mode
	if m.Style == display.Auto && s.redirect != nil {
		m.use("list")
		m.Null, m.Titles = s.mode.Null, s.headers != nil && *s.headers
	}
	return m
}

// currentFormat fits the chosen mode to where results now go.
func (s *Shell) currentFormat() display.Format {
	m := s.shownMode()
	m.Into = display.Name(cmp.Or(m.table, "tab"))
	m.Terminal = s.terminal && s.redirect == nil
	if s.redirect != nil {
		m.Guard = s.guardFor(s.redirect)
	}
	if m.autoScreen || m.Terminal && m.Style == display.Auto && m.Screen == 0 {
		m.Screen = s.screenWidth()
	}
	return m.Format
}

// screenWidth is that of the terminal, or the usual one for anything else.
func (s *Shell) screenWidth() int {
	if file, ok := s.stdout.(*os.File); ok && s.terminal && s.redirect == nil {
		width, _, _ := term.GetSize(int(file.Fd()))
		return width
	}
	return 80
}

// jsonbAsText is a statement whose JSONB values come as JSON text.
type jsonbAsText struct {
	host.Stmt
	conn host.Conn
}

func (j jsonbAsText) Step() ([]host.Value, error) {
	row, err := j.Stmt.Step()
	return j.convert(row), err
}

func (j jsonbAsText) convert(row []host.Value) []host.Value {
	for i, v := range row {
		if v.Kind != host.KindBlob {
			continue
		}
		// The flag 8 asks for strictly valid JSONB. Any other blob stays as it is.
		if text, _ := host.Query(j.conn, "SELECT json(?1) WHERE json_valid(?1, 8)", v); len(text) > 0 {
			row[i] = text[0][0]
		}
	}
	return row
}

// printRows prints row, which may be nil, and those that follow it.
func (s *Shell) printRows(stmt host.Stmt, row []host.Value, printer display.Printer) error {
	if s.terminal && s.redirect == nil {
		printer = livePrinter{printer, s.screen}
	}
	err := display.PrintAll(printer, stmt, row)
	if !errors.Is(err, host.ErrInterrupted) {
		printer.End()
	}
	if err != nil {
		return err
	}
	return s.out().Flush()
}

// livePrinter shows each row as soon as it is printed.
type livePrinter struct {
	display.Printer
	w *bufio.Writer
}

func (p livePrinter) Row(row []host.Value) error { return errors.Join(p.Printer.Row(row), p.w.Flush()) }
