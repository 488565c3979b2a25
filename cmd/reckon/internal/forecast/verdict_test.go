package forecast

import (
	"testing"

	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/note"
)

func TestVerdict(t *testing.T) {
	record := func(n int, kept float64) *Schedule {
		return &Schedule{Record: []Record{{Own: true, Days: 28, N: n, Kept: kept}, {Days: 28, N: n, Kept: 0.1}}}
	}
	trial := func(actual float64) *Effort {
		return &Effort{Trial: &Trial{Total: Hours{P10: 80, P90: 120}, Actual: actual}}
	}
	for name, c := range map[string]struct {
		Answer
		want document.Trust
	}{
		"held":             {Answer{Schedule: record(20, 0.85), Effort: trial(100)}, document.Sound},
		"a little unlucky": {Answer{Schedule: record(20, 0.7)}, document.Sound},
		"often missed":     {Answer{Schedule: record(20, 0.5), Effort: trial(100)}, document.Unsound},
		"hours missed":     {Answer{Schedule: record(20, 0.85), Effort: trial(130)}, document.Doubtful},
		"dates untested":   {Answer{Schedule: record(2, 1), Effort: trial(100)}, document.Doubtful},
		"hours untested":   {Answer{Effort: &Effort{}}, document.Doubtful},
		"suspect input":    {Answer{Effort: trial(100), Notes: []note.Note{{Kind: note.Suspect, Text: "odd"}}}, document.Doubtful},
	} {
		if got := c.verdict(); got.Trust != c.want {
			t.Errorf("%s: got %+v, want %s", name, got, c.want)
		}
	}
}
