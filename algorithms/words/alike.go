package words

import (
	"iter"
	"math"
	"slices"
)

// Alike returns how much each text reads like a query, from 0 for no word in common
// to 1 for the same words: the cosine of their TF-IDF vectors.
func Alike(texts []string, query string) []float64 { return cosines(texts, query, of) }

// AlikeTags is Alike for lists of tags.
func AlikeTags(lists []string, query string) []float64 {
	return cosines(lists, query, func(list string) iter.Seq[string] { return slices.Values(Tags(list)) })
}

func cosines(texts []string, query string, split func(string) iter.Seq[string]) []float64 {
	v := newVocabulary(append(slices.Clip(texts), query), split, 1, math.MaxInt)
	wanted := make([]float64, len(v.Words))
	for _, e := range v.vector(split(query)) {
		wanted[e.word] = e.value
	}
	cosines := make([]float64, len(texts))
	for i, text := range texts {
		cosines[i] = min(dot(v.vector(split(text)), wanted), 1)
	}
	return cosines
}
