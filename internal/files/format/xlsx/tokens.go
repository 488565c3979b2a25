package xlsx

import (
	"errors"
	"html"
	"io"
	"strings"
	"unicode/utf8"
)

const (
	// maxElement bounds one cell or shared string, in bytes of XML. A cell holds 32,767 characters.
	maxElement = 4 << 20
	// blockSize is how much of a part is unpacked at a time.
	blockSize = 128 << 10
)

var errTooLong = errors.New("a cell is far longer than a spreadsheet allows")

// tokens walks a large part tag by tag. It stands in for encoding/xml, which
// would take three quarters of an import's time, and like that package's
// RawToken it leaves nesting and namespaces unchecked. What it returns are
// slices of the unpacked text.
type tokens struct {
	part   string
	source io.Reader
	block  []byte
	rest   string // unpacked and not yet walked
	spent  int    // bytes since next was called
	err    error

	// name is that of the current tag, without its prefix.
	name       string
	closing    bool
	empty      bool // the tag closes itself, and will come again as a closing tag
	attributes []attribute
	// before is the text between the previous tag and this one, as XML spells it.
	before string
}

type attribute struct{ name, value string }

func (t *tokens) opens(name string) bool { return t.name == name && !t.closing }

func (t *tokens) closes(name string) bool { return t.name == name && t.closing }

// attribute returns an attribute of the tag that has just opened.
func (t *tokens) attribute(name string) string {
	for _, a := range t.attributes {
		if a.name == name {
			return a.value
		}
	}
	return ""
}

// fail ends the walk, unless it has failed already.
func (t *tokens) fail(cause error) {
	if t.err == nil {
		t.err = damaged(t.part, cause)
	}
}

// next moves to the next tag. At a failure it sets err.
func (t *tokens) next() bool {
	t.spent = 0
	return t.advance()
}

// until moves to the next tag inside the named element, all of which shares one budget.
func (t *tokens) until(end string) bool {
	if !t.advance() {
		t.fail(io.ErrUnexpectedEOF)
		return false
	}
	return !t.closes(end)
}

func (t *tokens) advance() bool {
	if t.empty {
		t.closing, t.empty, t.before = true, false, ""
		return true
	}
	for t.err == nil {
		if n := t.scan(t.rest); n > 0 {
			t.rest = t.rest[n:]
			t.spent += n
			return true
		}
		if !t.fill() {
			break
		}
	}
	return false
}

// fill unpacks more of the part, and reports whether there was any.
func (t *tokens) fill() bool {
	if t.spent+len(t.rest) > maxElement {
		t.fail(errTooLong)
		return false
	}
	if t.block == nil {
		t.block = make([]byte, blockSize)
	}
	n := 0
	var err error
	for n < blockSize && err == nil { // io.ReadFull would hide a part that is cut short
		var read int
		read, err = t.source.Read(t.block[n:])
		n += read
	}
	if err != nil && !errors.Is(err, io.EOF) {
		t.fail(err)
	} else if n == 0 && strings.Contains(t.rest, "<") && !strings.HasSuffix(strings.TrimSpace(t.rest), "-->") {
		t.fail(io.ErrUnexpectedEOF)
	}
	var joined strings.Builder
	joined.Grow(len(t.rest) + n)
	joined.WriteString(t.rest)
	joined.Write(t.block[:n])
	t.rest = joined.String()
	return n > 0
}

// scan reads the first tag of text and returns where it ends, or 0 if text does not hold all of it.
func (t *tokens) scan(text string) int {
	for at := 0; ; {
		if at < len(text) && text[at] != '<' {
			gap := strings.IndexByte(text[at:], '<')
			if gap < 0 {
				return 0
			}
			at += gap
		}
		if at+1 >= len(text) {
			return 0
		}
		if mark := text[at+1]; mark != '!' && mark != '?' {
			t.before = text[:at]
			return t.scanTag(text, at+1)
		}
		_, after, found := cutAside(text[at:])
		if !found {
			return 0
		}
		at = len(text) - len(after)
	}
}

// scanTag is scan for a tag whose name or slash is at a position.
func (t *tokens) scanTag(text string, at int) int {
	t.closing = text[at] == '/'
	if t.closing {
		at++
	}
	start := at
	for ; at < len(text) && !endsName[text[at]]; at++ {
		if text[at] == ':' {
			start = at + 1
		}
	}
	t.name, t.attributes = text[start:at], t.attributes[:0]
	for start = at; at < len(text); at++ {
		switch c := text[at]; c {
		case '>':
			t.empty = !t.closing && text[at-1] == '/'
			return at + 1
		case '"', '\'':
			end := at + 1
			for end < len(text) && text[end] != c {
				end++
			}
			t.attributes = append(t.attributes, attribute{attributeName(text[start:at]), text[at+1 : end]})
			at, start = end, end+1
		}
	}
	return 0
}

var endsName = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, '/': true, '>': true}

// attributeName takes the name from what stands before an attribute's value, as in ` r=`.
func attributeName(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	for text != "" && (text[len(text)-1] <= ' ' || text[len(text)-1] == '=') {
		text = text[:len(text)-1]
	}
	return text
}

// cutAside cuts a comment, instruction, declaration or CDATA section from the
// start of text. Only the last stands for any characters.
func cutAside(text string) (characters, after string, found bool) {
	if section, ok := strings.CutPrefix(text, "<![CDATA["); ok {
		return strings.Cut(section, "]]>")
	}
	end := ">"
	if strings.HasPrefix(text, "<!--") {
		end = "-->"
	} else if strings.HasPrefix(text, "<?") {
		end = "?>"
	}
	_, after, found = strings.Cut(text, end)
	return "", after, found
}

// content returns the characters between the tag that has just opened and the next.
func (t *tokens) content() string {
	if !t.advance() {
		return ""
	}
	for i := range len(t.before) {
		if c := t.before[i]; c == '&' || c == '<' || c == '\r' || c >= utf8.RuneSelf {
			return t.decode(t.before)
		}
	}
	return t.before
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode returns the characters that the text between two tags stands for.
func (t *tokens) decode(text string) string {
	if !utf8.ValidString(text) {
		t.fail(errors.New("its text is neither UTF-8 nor UTF-16"))
	}
	text = lineEnds.Replace(text)
	var out strings.Builder
	for {
		plain, _, hasAside := strings.Cut(text, "<")
		if !hasAside {
			return out.String() + html.UnescapeString(plain)
		}
		characters, after, _ := cutAside(text[len(plain):])
		out.WriteString(html.UnescapeString(plain) + characters)
		text = after
	}
}
