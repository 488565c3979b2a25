package shell

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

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
	if s.afterOnce != nil {
		defer func() { s.mode, s.afterOnce = *s.afterOnce, nil }()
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
		if s.redirect != nil {
			s.noteMismatch(s.redirect.extension, len(names))
		}
		printer := s.currentFormat().NewPrinter(s.out(), names)
		if s.mode.textJSONB {
			readable := jsonbAsText{stmt, s.db}
			return s.printRows(readable, readable.convert(row), printer)
		}
		return s.printRows(stmt, row, printer)
	}
}

func columnNames(stmt host.Stmt) []string {
	var names []string
	for _, column := range stmt.Columns() {
		names = append(names, column.Name)
	}
	return names
}

// startTimer returns a function that prints the time taken since.
func (s *Shell) startTimer() (stop func()) {
	started := time.Now()
	user, system := processTimes()
	return func() {
		userNow, systemNow := processTimes()
		fmt.Fprintf(s.stdout, "Run Time: real %f user %f sys %f\n",
			time.Since(started).Seconds(), (userNow - user).Seconds(), (systemNow - system).Seconds())
	}
}
