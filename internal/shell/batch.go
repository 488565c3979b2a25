package shell

import "strings"

// batch gathers lines of SQL until they make whole statements. It scans each
// byte once, so that a script of any shape is read in linear time.
type batch struct {
	text   strings.Builder
	line   int    // the number of its first line, less one
	closer string // what ends the open string, name or comment
	// pieces are the stretches that end in a semicolon, without the space and
	// comments before them. A trigger spans several.
	pieces []piece
	open   bool // whether the last piece still lacks its semicolon
}

type piece struct{ start, end int }

// add appends text, which must end at the end of a line.
func (b *batch) add(text string) {
	base := b.text.Len()
	b.text.WriteString(text)
	for i := 0; i < len(text); i++ {
		if b.closer != "" {
			skip := strings.Index(text[i:], b.closer)
			if skip < 0 {
				return
			}
			i, b.closer = i+skip+len(b.closer)-1, ""
			continue
		}
		switch c := text[i]; {
		case c == ' ' || c >= '\t' && c <= '\r':
		case c == '-' && strings.HasPrefix(text[i:], "--"):
			b.closer = "\n"
		case c == '/' && strings.HasPrefix(text[i:], "/*"):
			b.closer, i = "*/", i+1
		case c == ';':
			if b.open {
				b.pieces[len(b.pieces)-1].end, b.open = base+i+1, false
			}
		default:
			if !b.open {
				b.pieces, b.open = append(b.pieces, piece{start: base + i}), true
			}
			if c == '\'' || c == '"' || c == '`' {
				b.closer = text[i : i+1]
			} else if c == '[' {
				b.closer = "]"
			}
		}
	}
}

// blank reports whether the batch holds only space and finished comments.
func (b *batch) blank() bool { return len(b.pieces) == 0 && b.closer == "" }

// statements joins the pieces of each trigger. The last statement may be
// unfinished. The function complete is sqlite3_complete.
func (b *batch) statements(complete func(sql string) bool) (statements []piece, finished bool) {
	text, inTrigger := b.text.String(), false
	for _, p := range b.pieces {
		if p.end == 0 {
			p.end = len(text)
		}
		if inTrigger {
			last := &statements[len(statements)-1]
			last.end = p.end
			inTrigger = !startsWith(text[p.start:], "end") || !complete(text[last.start:last.end])
			continue
		}
		statements = append(statements, p)
		inTrigger = (startsWith(text[p.start:], "create") || startsWith(text[p.start:], "explain")) && !complete(text[p.start:p.end])
	}
	return statements, !inTrigger && !b.open && b.closer == ""
}

// ready reports whether the batch ends with a whole statement.
func (b *batch) ready(complete func(sql string) bool) bool {
	if b.open || b.closer != "" {
		return false
	}
	_, finished := b.statements(complete)
	return finished
}

func startsWith(text, word string) bool {
	return len(text) >= len(word) && strings.EqualFold(text[:len(word)], word)
}
