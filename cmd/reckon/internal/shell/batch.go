package shell

import "strings"

// batch gathers lines of SQL until they make whole statements. It scans each
// byte once, so that a script of any shape is read in linear time.
type batch struct {
	text   strings.Builder
	line   int    // the number of its first line, less one
	closer string // what ends the open string, name or comment
	// A piece is a stretch up to a semicolon, without the space and comments
	// before it. A statement is one piece, and a trigger several.
	starts    []int32 // of each statement
	piece     int     // the start of the last piece
	open      bool    // whether that still lacks its semicolon
	inTrigger bool
	// complete is sqlite3_complete. Without it, triggers are not recognised.
	complete func(sql string) bool
}

// add appends text, which must not end in the middle of a line.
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
				b.endPiece(b.text.String()[:base+i+1])
			}
		default:
			if !b.open {
				b.piece, b.open = base+i, true
				if !b.inTrigger {
					b.starts = append(b.starts, int32(b.piece))
				}
			}
			switch c {
			case '\'', '"', '`':
				b.closer = text[i : i+1]
			case '[':
				b.closer = "]"
			}
		}
	}
}

// endPiece notes whether the semicolon that ends text leaves a trigger open.
func (b *batch) endPiece(text string) {
	piece := text[b.piece:]
	matters := startsWith(piece, "create") || startsWith(piece, "explain")
	if b.inTrigger {
		matters = startsWith(piece, "end")
	}
	b.open = false
	if matters && b.complete != nil {
		b.inTrigger = !b.complete(text[b.starts[len(b.starts)-1]:])
	}
}

// blank reports whether the batch holds only space and finished comments.
func (b *batch) blank() bool { return len(b.starts) == 0 && b.closer == "" }

// ready reports whether the batch ends with a whole statement.
func (b *batch) ready() bool { return len(b.starts) > 0 && !b.open && !b.inTrigger && b.closer == "" }

// statements yields where each statement starts and ends.
func (b *batch) statements(yield func(start, end int) bool) {
	for i, start := range b.starts {
		end := b.text.Len()
		if i+1 < len(b.starts) {
			end = int(b.starts[i+1])
		}
		if !yield(int(start), end) {
			return
		}
	}
}

func startsWith(text, word string) bool {
	return len(text) >= len(word) && strings.EqualFold(text[:len(word)], word)
}
