package arff

import (
	"errors"
	"strings"
)

// lexer is the unread part of a line.
type lexer string

type token struct {
	text   string
	quoted bool
}

func (l *lexer) skipSpace() {
	for *l != "" && ((*l)[0] == ' ' || (*l)[0] == '\t') {
		*l = (*l)[1:]
	}
}

// done reports whether only space or a comment is left.
func (l *lexer) done() bool {
	l.skipSpace()
	return *l == "" || (*l)[0] == '%'
}

func (l *lexer) accept(c byte) bool {
	ok := !l.done() && (*l)[0] == c
	if ok {
		*l = (*l)[1:]
	}
	return ok
}

// skipCommas passes commas, which Weka takes for space.
func (l *lexer) skipCommas() {
	for l.accept(',') {
		continue
	}
}

// stops is a set of characters that end unquoted text, as a comment always does.
type stops [256]bool

func stopsAt(characters string) *stops {
	s := &stops{'%': true}
	for _, c := range []byte(characters) {
		s[c] = true
	}
	return s
}

var (
	// endsWord is Weka's rule. Files written by hand or by script also leave
	// spaces in a value or commas in a name unquoted, and need the others.
	endsWord        = stopsAt(" \t,{}")
	endsValue       = stopsAt(",")
	endsBracedValue = stopsAt(",}")
	endsName        = stopsAt(" \t{")
	endsType        = stopsAt(" \t,[(")
)

// token reads quoted text, or up to one of the stops.
func (l *lexer) token(stop *stops) (token, error) {
	if l.done() {
		return token{}, nil
	}
	rest := string(*l)
	if rest[0] == '\'' || rest[0] == '"' {
		return l.quoted()
	}
	end := 0
	for end < len(rest) && !stop[rest[end]] {
		end++
	}
	*l = lexer(rest[end:])
	return token{text: strings.TrimSpace(rest[:end])}, nil
}

func (l *lexer) quoted() (token, error) {
	rest := string(*l)
	var text []byte
	for i := 1; i < len(rest); i++ {
		c := rest[i]
		if c == rest[0] {
			*l = lexer(rest[i+1:])
			return token{text: string(text), quoted: true}, nil
		}
		if c == '\\' && i+1 < len(rest) {
			i++
			if at := strings.IndexByte(escapeLetters, rest[i]); at >= 0 {
				c = escaped[at]
			} else {
				i--
			}
		}
		text = append(text, c)
	}
	return token{}, errors.New(`a quote is never closed; write a quote inside a value as \'`)
}

// A backslash and one of escapeLetters stand for the same position in escaped.
const (
	escapeLetters = `nrt\'"%`
	escaped       = "\n\r\t\\'\"%"
)

// AppendQuoted writes text as one ARFF value, quoted where it must be.
func AppendQuoted(out []byte, text string) []byte {
	printable := !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
	if printable && text != "" && text != "?" && !strings.ContainsAny(text, escaped+" ,{}") {
		return append(out, text...)
	}
	out = append(out, '\'')
	for i := range len(text) {
		if at := strings.IndexByte(escaped, text[i]); at >= 0 {
			out = append(out, '\\', escapeLetters[at])
		} else {
			out = append(out, text[i])
		}
	}
	return append(out, '\'')
}
