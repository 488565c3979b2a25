package metrics

import (
	"math"

	"github.com/reckon/reckon/algorithms/frame"
)

// LogLoss is the mean of −ln of the probability given to each outcome, which is 0
// or 1. A probability counts as at least 1e-15 from either. It is NaN for no rows.
func LogLoss(outcomes, probabilities []float64) float64 {
	const least = 1e-15
	sum := 0.0
	for i, p := range probabilities {
		if outcomes[i] == 0 {
			p = 1 - p
		}
		sum -= math.Log(min(max(p, least), 1))
	}
	return sum / float64(len(outcomes))
}

// AUC is the area under the ROC curve: the chance that a row with outcome 1
// scores above one with outcome 0, a tie counting half. It is NaN unless both occur.
func AUC(outcomes, scores []float64) float64 {
	order := frame.Order(scores)
	var wins, ones, zeros float64
	for len(order) > 0 {
		var tiedOnes, tiedZeros float64
		for score := scores[order[0]]; len(order) > 0 && scores[order[0]] == score; order = order[1:] {
			tiedOnes += outcomes[order[0]]
			tiedZeros += 1 - outcomes[order[0]]
		}
		wins += tiedOnes * (zeros + tiedZeros/2)
		ones, zeros = ones+tiedOnes, zeros+tiedZeros
	}
	return wins / (ones * zeros)
}
