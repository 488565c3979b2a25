package words

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/parallel"
)

const (
	// A model keeps only words that are in leastTexts different texts, since a rarer
	// one could be a name or a secret, and at most mostWords of them.
	leastTexts = 5
	mostWords  = 5000
	// The ridge penalty, for vectors of length 1, and the steps that solve for it.
	penalty = 5
	steps   = 20
	// A text's length counts, at one standard deviation, as much as a word of this weight.
	lengthWeight = 0.3
	folds        = 5
)

// Model scores a text by a ridge regression on the TF-IDF of its words, and on its length.
type Model struct {
	Vocabulary
	Weights []float64 `json:"weights"`
	// Length multiplies ln(1 + the text's bytes).
	Length    float64 `json:"length"`
	Intercept float64 `json:"intercept"`
	// Empty says that enough texts were empty to tell what that means.
	Empty bool `json:"empty,omitempty"`
}

// Validate checks a decoded model and makes it ready for use.
func (m *Model) Validate() error {
	if len(m.Rarity) != len(m.Words) || len(m.Weights) != len(m.Words) || slices.ContainsFunc(m.Rarity, func(r float64) bool { return r <= 0 }) {
		return errors.New("the words do not match their weights")
	}
	m.index()
	return nil
}

func logLength(text string) float64 { return math.Log1p(float64(len(text))) }

// Score returns what a text says about the target. It is NaN for an empty one, unless those are known.
func (m *Model) Score(text string) float64 {
	if text == "" && !m.Empty {
		return math.NaN()
	}
	return m.Intercept + m.Length*logLength(text) + dot(m.vector(of(text)), m.Weights)
}

// Effect is how far a word moves a score.
type Effect struct {
	Word   string
	Effect float64
}

func strongest(effects []Effect, most int) []Effect {
	slices.SortStableFunc(effects, func(a, b Effect) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	return effects[:min(len(effects), most)]
}

// Telling returns the words that move scores most.
func (m *Model) Telling(most int) []Effect {
	effects := make([]Effect, len(m.Words))
	for at, word := range m.Words {
		effects[at] = Effect{word, m.Weights[at] * m.Rarity[at]}
	}
	return strongest(effects, most)
}

// TellingIn returns the words that move one text's score most.
func (m *Model) TellingIn(text string, most int) []Effect {
	var effects []Effect
	for _, e := range m.vector(of(text)) {
		effects = append(effects, Effect{m.Words[e.word], e.value * m.Weights[e.word]})
	}
	return strongest(effects, most)
}

// Fit learns y from at least one text. It also returns each text's score by a
// model that had not seen its y, which is what another learner may learn from.
// Equal texts are held out together, unless they are empty.
func Fit(ctx context.Context, texts []string, y []float64) (*Model, []float64, error) {
	m := &Model{Vocabulary: newVocabulary(texts, of, leastTexts, mostWords)}
	lengths := make([]float64, len(texts))
	empty := 0
	for i, text := range texts {
		lengths[i] = logLength(text)
		if text == "" {
			empty++
		}
	}
	m.Empty = empty >= leastTexts
	middle, deviation := stat.PopMeanStdDev(lengths, nil)
	unit := lengthWeight / max(deviation, 0.1)
	// After the words come the length and a constant.
	length, constant := int32(len(m.Words)), int32(len(m.Words)+1)
	r := regression{rows: make([][]entry, len(texts)), y: y, fold: dealt(texts), size: len(m.Words) + 2}
	err := parallel.Blocks(ctx, len(texts), 256, func(start, end int) error {
		for i := start; i < end; i++ {
			r.rows[i] = append(m.vector(of(texts[i])), entry{length, unit * (lengths[i] - middle)}, entry{constant, 1})
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	heldOut := make([]float64, len(texts))
	err = parallel.For(ctx, folds+1, func(fold int) error {
		weights := r.solve(ctx, fold)
		for i, row := range r.rows {
			switch {
			case r.fold[i] != fold:
			case texts[i] == "" && !m.Empty:
				heldOut[i] = math.NaN()
			default:
				heldOut[i] = dot(row, weights)
			}
		}
		if fold == folds { // which holds nothing out
			m.Length, m.Intercept = unit*weights[length], weights[constant]-unit*weights[length]*middle
			for _, weight := range weights[:length] {
				m.Weights = append(m.Weights, tidy(weight))
			}
		}
		return ctx.Err()
	})
	return m, heldOut, err
}

// dealt gives each different text a fold, in turn.
func dealt(texts []string) []int {
	first, fold := map[string]int{}, make([]int, len(texts))
	for i, text := range texts {
		if _, seen := first[text]; !seen {
			first[text] = len(first)
		}
		fold[i] = first[text] % folds
		if text == "" {
			fold[i] = i % folds
		}
	}
	return fold
}

type regression struct {
	rows [][]entry
	y    []float64
	fold []int
	size int
}

// solve returns the ridge weights without one fold, by conjugate gradients.
func (r *regression) solve(ctx context.Context, without int) []float64 {
	// gather returns Xᵀv, for the v that value gives.
	gather := func(value func(i int) float64) []float64 {
		sums := make([]float64, r.size)
		for i, row := range r.rows {
			if r.fold[i] == without {
				continue
			}
			v := value(i)
			for _, e := range row {
				sums[e.word] += e.value * v
			}
		}
		return sums
	}
	weights, residual := make([]float64, r.size), gather(func(i int) float64 { return r.y[i] })
	direction, squares := slices.Clone(residual), floats.Dot(residual, residual)
	for step := 0; step < steps && squares > 1e-12 && ctx.Err() == nil; step++ {
		image := gather(func(i int) float64 { return dot(r.rows[i], direction) })
		floats.AddScaled(image, penalty, direction)
		distance := squares / floats.Dot(direction, image)
		floats.AddScaled(weights, distance, direction)
		floats.AddScaled(residual, -distance, image)
		before := squares
		squares = floats.Dot(residual, residual)
		floats.AddScaledTo(direction, residual, squares/before, direction)
	}
	return weights
}
