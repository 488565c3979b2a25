package words

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
)

// Tags returns the different tags of a list: a JSON array, or text separated by
// commas or semicolons.
func Tags(list string) []string {
	var tags []string
	var items []jsontext.Value
	if strings.HasPrefix(strings.TrimSpace(list), "[") && json.Unmarshal([]byte(list), &items) == nil {
		for _, item := range items {
			switch item.Kind() {
			case '"':
				tag, _ := jsontext.AppendUnquote(nil, item) // Unmarshal has checked it
				tags = append(tags, string(tag))
			case '0', 't', 'f':
				tags = append(tags, string(item))
			}
		}
	} else {
		tags = strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(","+TagMarks, r) })
	}
	for i, tag := range tags {
		tags[i] = strings.Trim(tag, " ")
	}
	slices.Sort(tags)
	return slices.DeleteFunc(slices.Compact(tags), func(tag string) bool { return strings.Trim(Flatten(tag), ",") == "" })
}

// TagMarks are the characters that part tags as a comma does.
const TagMarks = `;[]"`

// Flatten returns a list without its spaces, with a comma for each of the TagMarks
// and at both ends. A list has a tag when this holds one of the tag's Spellings,
// which is a test that SQL and spreadsheets can repeat exactly.
func Flatten(list string) string {
	return "," + strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return -1
		case strings.ContainsRune(TagMarks, r):
			return ','
		default:
			return r
		}
	}, list) + ","
}

// Spellings returns a tag as it stands in a flattened list: plainly, and with JSON's escapes.
func Spellings(tag string) []string {
	quoted, _ := jsontext.AppendQuote(nil, tag) // it replaces what is not UTF-8
	escaped := string(quoted[1 : len(quoted)-1])
	var ascii strings.Builder
	for _, unit := range utf16.Encode([]rune(escaped)) {
		if unit < 0x80 {
			ascii.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&ascii, `\u%04x`, unit)
		}
	}
	return slices.Compact([]string{Flatten(tag), Flatten(escaped), Flatten(ascii.String())})
}

// Has reports whether a flattened list holds any of a tag's spellings.
func Has(flattened string, spellings []string) bool {
	return slices.ContainsFunc(spellings, func(spelling string) bool { return strings.Contains(flattened, spelling) })
}
