package xlsx

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"
)

// maxElement bounds one cell or shared string, in bytes of XML. A cell holds
// 32,767 characters.
const maxElement = 4 << 20

// tokens walks a large part tag by tag.
type tokens struct {
	part    string
	source  io.Reader
	budget  *io.LimitedReader
	decoder *xml.Decoder
	token   xml.Token
	text    []byte
	err     error
}

func newTokens(part string, source io.Reader) *tokens {
	budget := &io.LimitedReader{R: source}
	return &tokens{part: part, source: source, budget: budget, decoder: xml.NewDecoder(bufio.NewReaderSize(budget, 64<<10))}
}

// next moves to the next token. At a failure it sets err.
func (t *tokens) next() bool {
	t.budget.N = maxElement
	return t.within()
}

// within is next inside one element, all of which shares a budget.
func (t *tokens) within() bool {
	if t.err != nil {
		return false
	}
	var err error
	if t.token, err = t.decoder.RawToken(); t.budget.N <= 0 {
		err = errors.New("a cell is far longer than a spreadsheet allows")
	}
	if err != nil && !errors.Is(err, io.EOF) {
		t.err = damaged(t.part, err)
	}
	return err == nil
}

func (t *tokens) opens(name string) bool {
	start, ok := t.token.(xml.StartElement)
	return ok && start.Name.Local == name
}

func (t *tokens) closes(name string) bool {
	end, ok := t.token.(xml.EndElement)
	return ok && end.Name.Local == name
}

// attribute returns an attribute of the tag that has just opened.
func (t *tokens) attribute(name string) string {
	start, _ := t.token.(xml.StartElement)
	for _, a := range start.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// appendText adds the characters up to the next tag to t.text.
func (t *tokens) appendText() {
	for t.within() {
		data, ok := t.token.(xml.CharData)
		if !ok {
			return
		}
		t.text = append(t.text, data...)
	}
}

// richText joins the runs of a string up to the named closing tag, without their phonetic guides.
func (t *tokens) richText(end string) string {
	t.text = t.text[:0]
	for phonetic := false; t.within() && !t.closes(end); {
		if phonetic = phonetic && !t.closes("rPh") || t.opens("rPh"); !phonetic && t.opens("t") {
			t.appendText()
		}
	}
	return unescape(string(t.text))
}

// LooksEscaped reports whether text starts like _x000D, so that a writer must escape its underscore.
func LooksEscaped(text string) bool {
	return len(text) >= len("_x000D") && text[:2] == "_x" && strings.Trim(text[2:6], "0123456789abcdefABCDEF") == ""
}

// unescape decodes _x000D_, the format's way to write any character.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if rest := text[i:]; LooksEscaped(rest) && strings.HasPrefix(rest[6:], "_") {
			code, _ := strconv.ParseUint(rest[2:6], 16, 16)
			out.WriteRune(rune(code))
			i += 6
		} else {
			out.WriteByte(text[i])
		}
	}
	return out.String()
}
