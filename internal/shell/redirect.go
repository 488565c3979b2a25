package shell

import (
	"bufio"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/reckon/reckon/internal/replace"
)

// destination is a file or a command that takes results.
type destination interface {
	io.Writer
	Commit() error
	Discard()
}

// redirect is where .once or .output sends results.
type redirect struct {
	to    destination
	w     *bufio.Writer
	once  bool
	guard func(text string) string // for CSV, or nil
	book  *workbook                // if the file is one
}

func (s *Shell) once(_ context.Context, args arguments) error   { return s.startRedirect(args, true) }
func (s *Shell) output(_ context.Context, args arguments) error { return s.startRedirect(args, false) }

func (s *Shell) startRedirect(args arguments, once bool) error {
	target := strings.Join(args.words, " ")
	line, piped := strings.CutPrefix(target, "|")
	if !piped && len(args.words) > 1 {
		return errors.New("give one file, in quotes if its name has a space")
	}
	if err := s.endRedirect(nil); err != nil || target == "" || target == "stdout" {
		return err
	}
	r := &redirect{once: once}
	var err error
	switch {
	case piped:
		r.to, err = s.startPipe(line)
	case target == "stderr":
		r.to = stream{s.stderr}
	case target == "off":
		r.to = stream{io.Discard}
	default:
		r.to, err = replace.Create(s.db, target)
		if !args.has("raw") && !strings.HasPrefix(target, "/dev/") {
			r.guard = s.guardFormula
		}
	}
	if err != nil {
		return err
	}
	r.w = bufio.NewWriterSize(r.to, bufferSize)
	if !piped && strings.EqualFold(filepath.Ext(target), ".xlsx") {
		r.book, r.w = newWorkbook(), s.screen // a workbook takes only rows
	} else if args.has("bom") {
		r.w.WriteString(byteOrderMark)
	}
	s.redirect = r
	return nil
}

// endRedirect completes the file or, after a failure, leaves it as it was.
func (s *Shell) endRedirect(failure error) error {
	r := s.redirect
	if s.redirect = nil; r == nil {
		return nil
	}
	err := r.w.Flush()
	if r.book != nil {
		defer r.book.close()
		if err == nil && failure == nil {
			err = r.book.write(r.to)
		}
	}
	if err != nil || failure != nil {
		r.to.Discard()
		return err
	}
	return r.to.Commit()
}

// stream is a destination that stays open.
type stream struct{ io.Writer }

func (stream) Commit() error { return nil }
func (stream) Discard()      {}
