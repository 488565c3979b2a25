package report

import (
	"testing"
)

func TestMeasuresThatDisagreeAreBothGiven(t *testing.T) {
	guess := func(predictions ...float64) *outcomes {
		return &outcomes{Actual: []float64{100, 100, 100}, Prediction: predictions}
	}
	for want, own := range map[string]*outcomes{
		"Its average miss was 100% larger than that of x, but its typical miss was smaller: 10% against 50%.": guess(110, 110, 380),
		"It did worse than x: its average miss was 20% larger.":                                               guess(160, 160, 160),
		"Its average miss was 20% smaller than that of x, but its typical miss was larger: 60% against 50%.":  guess(100, 160, 160),
	} {
		if got := own.against(guess(150, 150, 150), "x"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got, want := guess(100, 100, 100+4e-13).against(guess(100, 100, 100+1e-13), "x"), "It was exact, as was x."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
