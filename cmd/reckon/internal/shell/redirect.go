package shell

import (
	"bufio"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/reckon/reckon/cmd/reckon/internal/display"
	"github.com/reckon/reckon/internal/files/exporter"
	"github.com/reckon/reckon/internal/files/replace"
	"github.com/reckon/reckon/internal/host"
)

// destination is a file or a command that takes results.
type destination interface {
	io.Writer
	Commit() error
	Discard()
}

// redirect is where .once or .output sends results.
type redirect struct {
	to        destination
	w         *bufio.Writer
	once      bool
	guarded   bool // whether it is a file in which formulas are kept from running
	sheets    int
	extension string             // of a file that is not --raw, in lower case
	book      *exporter.Workbook // if the file is one
}

func (s *Shell) once(_ context.Context, args arguments) error   { return s.startRedirect(args, true) }
func (s *Shell) output(_ context.Context, args arguments) error { return s.startRedirect(args, false) }

func (s *Shell) startRedirect(args arguments, once bool) error {
	target := strings.Join(args.words, " ")
	line, piped := strings.CutPrefix(target, "|")
	if !piped && len(args.words) > 1 {
		return errors.New("give one file, in quotes if its name has a space")
	}
	extension := strings.ToLower(filepath.Ext(target))
	r := &redirect{once: once}
	if !piped && !args.has("raw") {
		r.extension = extension
	}
	if err := refuseExtension(r.extension); err != nil {
		return err
	}
	if err := s.endRedirect(nil); err != nil || target == "" || target == "stdout" {
		return err
	}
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
		r.guarded = !args.has("raw") && !strings.HasPrefix(target, "/dev/")
	}
	if err != nil {
		return err
	}
	r.w = bufio.NewWriterSize(r.to, bufferSize)
	if !piped && extension == ".xlsx" {
		r.book, r.w = exporter.NewWorkbook(), s.screen // a workbook takes only rows
	} else if args.has("bom") {
		r.w.WriteString(byteOrderMark)
	}
	s.redirect = r
	return nil
}

// endRedirect completes the file or, after a failure, leaves it as it was.
func (s *Shell) endRedirect(failure error) error {
	r := s.redirect
	s.redirect = nil
	if r == nil {
		return nil
	}
	err := r.w.Flush()
	if r.book != nil {
		defer r.book.Close()
		if err == nil && failure == nil {
			err = s.writeWorkbook(r)
		}
	}
	if err != nil || failure != nil {
		r.to.Discard()
		return err
	}
	return r.to.Commit()
}

// addSheet adds row, which may be nil, and those that follow it to the workbook.
func (r *redirect) addSheet(stmt host.Stmt, names []string, row []host.Value) error {
	if err := r.book.StartSheet("", names); err != nil {
		return err
	}
	r.sheets++
	return display.PrintAll(sheet{r.book}, stmt, row)
}

// sheet is the printer of a workbook's current sheet.
type sheet struct{ *exporter.Workbook }

func (sheet) End() {}

func (s *Shell) writeWorkbook(r *redirect) error {
	if r.sheets == 0 {
		return errors.New("no query followed, so no workbook was written; put the SELECT right after .once")
	}
	err := r.book.Write(r.to)
	for _, text := range r.book.Notes {
		s.db.Note(text)
	}
	return err
}

// stream is a destination that stays open.
type stream struct{ io.Writer }

func (stream) Commit() error { return nil }
func (stream) Discard()      {}
