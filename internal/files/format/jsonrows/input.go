package jsonrows

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"

	"github.com/reckon/reckon/internal/files/textfile"
	"github.com/reckon/reckon/internal/note"
)

// newDecoder leaves repeated keys to the reader, which names the record, and
// lets half a surrogate pair pass as a replacement character.
func newDecoder(text io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// input is the file's text. It counts lines, and stops a record that outgrows the limit.
type input struct {
	text     io.Reader
	newlines int
	lastByte byte
	record   int // bytes read since the last record began
}

func (in *input) Read(p []byte) (int, error) {
	if in.record > textfile.MaxRecord {
		return 0, bufio.ErrTooLong
	}
	n, err := in.text.Read(p)
	if n > 0 {
		in.newlines += bytes.Count(p[:n], []byte("\n"))
		in.lastByte = p[n-1]
		in.record += n
	}
	return n, err
}

// explain words a failure of the decoder that reads in, with its line.
// A refusal of valid JSON is in its words already.
func (in *input) explain(d *jsontext.Decoder, err error) error {
	if _, refused := errors.AsType[*note.Refusal](err); refused {
		return err
	}
	line := in.newlines + 1
	if errors.Is(err, io.ErrUnexpectedEOF) {
		if in.lastByte == '\n' {
			line--
		}
		err = errors.New("the JSON ends before its brackets close; the file may be cut short")
	} else if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		unread := d.UnreadBuffer()
		fault := min(max(syntax.ByteOffset-d.InputOffset(), 0), int64(len(unread)))
		line -= bytes.Count(unread[fault:], []byte("\n"))
		err = fmt.Errorf("not valid JSON (%w); JSON has no comments, code fences, NaN or trailing commas", syntax.Err)
	}
	return textfile.Explain(line, err)
}
