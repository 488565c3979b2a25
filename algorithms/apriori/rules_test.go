package apriori

import (
	"fmt"
	"maps"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"
)

// bruteForce tries every pair of itemsets, written as masks. Thresholds are in
// hundredths, and compared in whole numbers.
func bruteForce(rows []uint, items []Item, support, confidence int, o Options) map[[2]uint][3]int32 {
	counts := make([]int, 1<<len(items))
	for set := range counts {
		for _, row := range rows {
			if row&uint(set) == uint(set) {
				counts[set]++
			}
		}
	}
	var barred uint
	for i, item := range items {
		if item.AntecedentOnly {
			barred |= 1 << i
		}
	}
	rules := map[[2]uint][3]int32{}
	for set, n := range counts {
		set := uint(set)
		if n == 0 || 100*n < support*len(rows) || o.MaxLength > 0 && bits.OnesCount(set) > o.MaxLength {
			continue
		}
		for left := (set - 1) & set; left != 0; left = (left - 1) & set {
			right := set &^ left
			keep := bits.OnesCount(right) <= o.MaxConsequent && right&barred == 0 && 100*n >= confidence*counts[left]
			for part := (left - 1) & left; o.DropRedundant && part != 0; part = (part - 1) & left {
				keep = keep && counts[part|right]*counts[left] < n*counts[part]
			}
			if keep {
				rules[[2]uint{left, right}] = [3]int32{int32(n), int32(counts[left]), int32(counts[right])}
			}
		}
	}
	return rules
}

func TestMineEqualsBruteForce(t *testing.T) {
	total := 0
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		// Many rows and items bring the squeezing of bitsets into play.
		rows, items := make([]uint, []int{1, 25, 100, 128, 3000}[seed%5]), make([]Item, 1+r.IntN(11))
		// Leaving most transactions empty makes the miner treat them as baskets.
		filled := []int{len(rows), len(rows), len(rows) / 12}[seed%3]
		for i := range items {
			items[i] = Item{Name: fmt.Sprint(i), AntecedentOnly: r.IntN(6) == 0}
			share := r.Float64()
			if seed%2 == 0 {
				share = 0.3 + share/10
			}
			for row := range filled {
				if r.Float64() < share {
					rows[row], items[i].Rows = rows[row]|1<<i, append(items[i].Rows, int32(row))
				}
			}
		}
		support, confidence := []int{0, 1, 7, 28}[r.IntN(4)], []int{0, 28, 60, 100}[r.IntN(4)]
		o := Options{float64(support) / 100, float64(confidence) / 100, []int{0, 0, 2, 4}[r.IntN(4)], 1 + r.IntN(3), r.IntN(3) == 0}
		mined, err := Mine(t.Context(), len(rows), items, o)
		if err != nil {
			t.Fatal(err)
		}
		mask := func(side []int32) (mask uint) {
			for _, at := range side {
				for i, item := range items {
					if item.Name == mined.Items[at].Name {
						mask |= 1 << i
					}
				}
			}
			return mask
		}
		got := map[[2]uint][3]int32{}
		for i, rule := range mined.Rules {
			left, right := rule.Sides(nil, nil)
			got[[2]uint{mask(left), mask(right)}] = [3]int32{rule.N, rule.Applies, rule.Concluded}
			if i > 0 && rule.Confidence() > mined.Rules[i-1].Confidence() {
				t.Fatalf("seed %d: rule %d is out of order", seed, i)
			}
		}
		want := bruteForce(rows, items, support, confidence, o)
		total += len(want)
		if len(mined.Rules) != len(want) || !maps.Equal(got, want) {
			t.Fatalf("seed %d, %+v: got %d rules, want %d, or their counts differ", seed, o, len(mined.Rules), len(want))
		}
	}
	if total < 10_000 {
		t.Errorf("only %d rules were compared", total)
	}
}

func TestSqueezeKeepsTheMaskedBits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		mask := []uint64{r.Uint64(), 0, ^uint64(0), r.Uint64() & r.Uint64(), r.Uint64() | r.Uint64()}
		from := []uint64{r.Uint64(), r.Uint64(), r.Uint64(), r.Uint64(), r.Uint64()}
		var got, want [7]uint64
		at := 0
		for bit := range 64 * len(mask) {
			if mask[bit/64]>>(bit%64)&1 == 1 {
				want[at/64] |= from[bit/64] >> (bit % 64) & 1 << (at % 64)
				at++
			}
		}
		squeeze(got[:], len(got), [][]uint64{from}, mask)
		if got != want {
			t.Fatalf("got %x, want %x", got, want)
		}
	}
}

func TestTooManyRulesNamesOnlyOptionsThatHelp(t *testing.T) {
	for o, want := range map[Options][2]bool{{MaxConsequent: 1}: {true, false}, {MaxConsequent: 2, DropRedundant: true}: {false, true}} {
		text := o.tooMany().Error()
		if got := [2]bool{strings.Contains(text, "redundant: false"), strings.Contains(text, "max_consequent")}; got != want {
			t.Errorf("%+v: %s", o, text)
		}
	}
}
