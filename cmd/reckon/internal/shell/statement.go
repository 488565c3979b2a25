package shell

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/reckon/reckon/cmd/reckon/internal/display"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/schema"
)

// runBatch runs each statement of a batch, up to the first that fails.
func (s *Shell) runBatch(ctx context.Context, b *batch) error {
	if s.timer {
		defer s.startTimer()()
	}
	text, failedAt := b.text.String(), 0
	err := s.step(func() error {
		for start, end := range b.statements {
			for sql := text[start:end]; strings.TrimSpace(sql) != ""; {
				failedAt = end - len(sql)
				if ctx.Err() != nil {
					return host.ErrInterrupted
				}
				wasOpen := s.db.InTransaction()
				stmt, tail, err := s.db.Compile(sql)
				if offset := s.db.ErrorOffset(); err != nil && offset >= 0 && offset < len(sql) {
					failedAt += offset
					return fmt.Errorf("%w\n%s", err, pointAt(text, failedAt))
				}
				if stmt == nil && err == nil {
					break
				}
				if err == nil {
					err = s.runLocked(stmt, strings.TrimSuffix(sql, tail))
				}
				if err != nil {
					return s.tellRollback(wasOpen, err)
				}
				sql = tail
			}
		}
		return nil
	})
	if err != nil {
		return &placedError{line: b.line + 1 + strings.Count(text[:failedAt], "\n"), err: err}
	}
	return nil
}

// runLocked runs and closes a statement, under the write lock if it may come to need that.
func (s *Shell) runLocked(stmt *sqlite.Stmt, sql string) error {
	locked, err := schema.LockForSaves(s.db, sql)
	if err == nil {
		err = s.runStatement(stmt)
	}
	stmt.Close()
	if locked {
		return cmp.Or(err, schema.CommitSaves(s.db))
	}
	return err
}

// pointAt shows the line of text around offset, with a mark under it.
func pointAt(text string, offset int) string {
	const reach = 50
	before := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	after, _, _ := strings.Cut(text[offset:], "\n")
	before = strings.ToValidUTF8(before[max(len(before)-reach, 0):], "")
	after = strings.ToValidUTF8(after[:min(len(after), reach/2)], "")
	return "  " + strings.ReplaceAll(before+after, "\t", " ") + "\n  " + strings.Repeat(" ", utf8.RuneCountInString(before)) + "^"
}

func (s *Shell) runStatement(stmt *sqlite.Stmt) error {
	if err := s.bindParameters(stmt); err != nil {
		return err
	}
	// The columns are read after the first step, which may compile anew.
	row, err := stmt.Step()
	names := columnNames(stmt)
	switch {
	case err != nil || len(names) == 0 && row == nil:
		return err
	case s.redirect != nil && s.redirect.book != nil:
		return s.redirect.addSheet(stmt, names, row)
	case stmt.IsQueryPlan():
		return s.printRows(stmt, row, display.NewPlanPrinter(s.out()))
	default:
		format := s.currentFormat()
		if s.redirect != nil {
			s.noteMismatch(s.redirect.extension, format, len(names))
		}
		return s.printRows(stmt, row, format.NewPrinter(s.out(), names))
	}
}

func columnNames(stmt host.Stmt) []string {
	var names []string
	for _, column := range stmt.Columns() {
		names = append(names, column.Name)
	}
	return names
}

// currentFormat fits the chosen format to where results now go.
func (s *Shell) currentFormat() display.Format {
	format := s.format
	if s.redirect != nil {
		if format.Mode == display.Auto {
			format.Mode = display.List
		}
		if format.Mode == display.CSV || format.Mode == display.List && (s.redirect.extension == ".csv" || s.redirect.extension == ".tsv") {
			format.Guard = s.redirect.guard
		}
	} else if file, ok := s.stdout.(*os.File); ok && s.terminal {
		format.Screen, _, _ = term.GetSize(int(file.Fd()))
	}
	return format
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

// startTimer returns a function that prints the time taken since.
func (s *Shell) startTimer() (stop func()) {
	started := time.Now()
	user, system := processTimes()
	return func() {
		userNow, systemNow := processTimes()
		fmt.Fprintf(s.stdout, "Run Time: real %.3f user %f sys %f\n",
			time.Since(started).Seconds(), (userNow - user).Seconds(), (systemNow - system).Seconds())
	}
}
