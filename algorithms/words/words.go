// Package words learns from text: what a ticket's words say about its outcome,
// which tickets read alike, and which tags a list holds.
package words

import (
	"iter"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// MaxWords is how many of a text's words are read. What follows is mostly logs and code.
	MaxWords = 500
	// A longer run of letters is a key or a name in code.
	longestWord = 20
)

// of yields a text's words in lower case. A word is a run of letters; in a script
// written without spaces, it is each pair of neighbouring characters.
func of(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		left := MaxWords
		give := func(word string) bool {
			left--
			return yield(word) && left > 0
		}
		apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
		for run := range strings.FieldsFuncSeq(text, apart) {
			if strings.ContainsFunc(run, unspaced) {
				letters := []rune(run)
				for i := range max(len(letters)-1, 1) {
					if !give(string(letters[i:min(i+2, len(letters))])) {
						return
					}
				}
				continue
			}
			length := utf8.RuneCountInString(run)
			isWord := length > 1 && length <= longestWord && !strings.ContainsFunc(run, unicode.IsDigit)
			if isWord && !give(strings.ToLower(run)) {
				return
			}
		}
	}
}

func unspaced(r rune) bool {
	return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// Vocabulary is the words that count, in order, each with its inverse document frequency.
type Vocabulary struct {
	Words  []string  `json:"words"`
	Rarity []float64 `json:"rarity"`

	positions map[string]int32
}

// newVocabulary keeps the commonest of the words that stand in at least the given
// number of different texts.
func newVocabulary(texts []string, split func(string) iter.Seq[string], least, most int) Vocabulary {
	type tally struct{ texts, last int }
	tallies, seen := map[string]*tally{}, map[string]bool{}
	for i, text := range texts {
		if seen[text] {
			continue
		}
		seen[text] = true
		for word := range split(text) {
			if t := tallies[word]; t == nil {
				tallies[word] = &tally{texts: 1, last: i}
			} else if t.last != i {
				t.texts, t.last = t.texts+1, i
			}
		}
	}
	maps.DeleteFunc(tallies, func(_ string, t *tally) bool { return t.texts < least })
	common := slices.Sorted(maps.Keys(tallies))
	slices.SortStableFunc(common, func(a, b string) int { return tallies[b].texts - tallies[a].texts })
	v := Vocabulary{Words: common[:min(len(common), most)]}
	slices.Sort(v.Words)
	for _, word := range v.Words {
		v.Rarity = append(v.Rarity, tidy(1+math.Log(float64(1+len(seen))/float64(1+tallies[word].texts))))
	}
	v.index()
	return v
}

func tidy(x float64) float64 { return math.Round(x*1e4) / 1e4 }

func (v *Vocabulary) index() {
	v.positions = make(map[string]int32, len(v.Words))
	for at, word := range v.Words {
		v.positions[word] = int32(at)
	}
}

// entry is one word's weight in a text.
type entry struct {
	word  int32
	value float64
}

// vector returns a text's TF-IDF weights, in order of the words and of length 1.
func (v *Vocabulary) vector(words iter.Seq[string]) []entry {
	var found []int32
	for word := range words {
		if at, known := v.positions[word]; known {
			found = append(found, at)
		}
	}
	slices.Sort(found)
	var vector []entry
	squares := 0.0
	for len(found) > 0 {
		count := 1
		for count < len(found) && found[count] == found[0] {
			count++
		}
		value := (1 + math.Log(float64(count))) * v.Rarity[found[0]]
		vector, found = append(vector, entry{found[0], value}), found[count:]
		squares += value * value
	}
	for k := range vector {
		vector[k].value /= math.Sqrt(squares)
	}
	return vector
}

func dot(vector []entry, weights []float64) (sum float64) {
	for _, e := range vector {
		sum += e.value * weights[e.word]
	}
	return sum
}
