package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// splitWords splits a dot command as sqlite3 does. Within double quotes, a
// backslash starts an escape, as in C.
func splitWords(line string) []string {
	const space = " \t\r\n"
	var words []string
	for {
		line = strings.TrimLeft(line, space)
		if line == "" {
			return words
		}
		enders, quote := space, line[0]
		if quote == '\'' || quote == '"' {
			enders, line = line[:1], line[1:]
		}
		end := 0
		for ; end < len(line) && strings.IndexByte(enders, line[end]) < 0; end++ {
			if quote == '"' && line[end] == '\\' && end+1 < len(line) {
				end++
			}
		}
		word := line[:end]
		if quote == '"' {
			word = unescape(word)
		}
		words, line = append(words, word), line[min(end+1, len(line)):]
	}
}

func unescape(word string) string {
	var text []byte
	for {
		before, rest, _ := strings.Cut(word, `\`)
		if rest == "" {
			return string(text) + word
		}
		c, size := escaped(rest)
		text, word = append(append(text, before...), c), rest[size:]
	}
}

// escaped returns the byte that follows a backslash, and how many bytes of text spell it.
func escaped(text string) (c byte, size int) {
	digits := func(text, allowed string, most int) string {
		return text[:min(len(text)-len(strings.TrimLeft(text, allowed)), most)]
	}
	if letter := strings.IndexByte("abtnvfr", text[0]); letter >= 0 {
		return '\a' + byte(letter), 1
	}
	if octal := digits(text, "01234567", 3); octal != "" {
		code, _ := strconv.ParseUint(octal, 8, 16)
		return byte(code), len(octal)
	}
	if hex := digits(text[1:], "0123456789abcdefABCDEF", 2); text[0] == 'x' && hex != "" {
		code, _ := strconv.ParseUint(hex, 16, 8)
		return byte(code), 1 + len(hex)
	}
	return text[0], 1
}

// arguments are the words after a dot command's name.
type arguments struct {
	words   []string
	options map[string]string
}

// parseArguments separates options from other words. Each of allowed is a
// name, followed by a space and a word for its value if it takes one.
func parseArguments(words, allowed []string) (arguments, error) {
	args := arguments{options: map[string]string{}}
	for i := 0; i < len(words); i++ {
		name := strings.TrimPrefix(strings.TrimPrefix(words[i], "-"), "-")
		switch {
		case allowed == nil || name == words[i] || name == "":
			args.words = append(args.words, words[i])
		case slices.Contains(allowed, name):
			args.options[name] = ""
		case !slices.ContainsFunc(allowed, func(option string) bool { return strings.HasPrefix(option, name+" ") }):
			return args, fmt.Errorf("unknown option %s", words[i])
		case i+1 == len(words):
			return args, fmt.Errorf("the option %s needs a value", words[i])
		default:
			i++
			args.options[name] = words[i]
		}
	}
	return args, nil
}

// word returns the ith word, or fallback if there are fewer.
func (a arguments) word(i int, fallback string) string {
	if i < len(a.words) {
		return a.words[i]
	}
	return fallback
}

func (a arguments) has(option string) bool {
	_, given := a.options[option]
	return given
}

// count returns a whole-number option, or fallback if it is not given.
func (a arguments) count(option string, fallback int) (int, error) {
	if !a.has(option) {
		return fallback, nil
	}
	return parseCount(a.options[option])
}

func parseCount(word string) (int, error) {
	n, err := strconv.ParseUint(word, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number from 0 to 2147483647", word)
	}
	return int(n), nil
}

func parseSwitch(word string) (bool, error) {
	switch strings.ToLower(word) {
	case "on", "yes", "true":
		return true, nil
	case "off", "no", "false":
		return false, nil
	}
	n, err := strconv.Atoi(word)
	if err != nil {
		return false, fmt.Errorf("%q is neither on nor off", word)
	}
	return n != 0, nil
}

// abbreviated returns the name that word spells or is the start of, if it is
// the start of no other, and otherwise "".
func abbreviated(word string, names []string) string {
	if slices.Contains(names, word) {
		return word
	}
	if matches := withPrefix(names, word); len(matches) == 1 {
		return matches[0]
	}
	return ""
}

// withPrefix returns the names that start with prefix, in any letter case.
func withPrefix(names []string, prefix string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !startsWith(name, prefix) })
}
