package forecast

import (
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/note"
)

// overall pools the record of every horizon, and reports whether it is enough to go by.
func (s *Schedule) overall() (all Record, tested bool) {
	const fewest = 10
	for _, r := range s.Record {
		if r.Own {
			all.Days, all.N = r.Days, all.N+r.N
			all.Kept += r.Kept * float64(r.N)
			all.Coverage += r.Coverage * float64(r.N)
		}
	}
	all.Kept, all.Coverage = all.Kept/float64(all.N), all.Coverage/float64(all.N)
	return all, all.N >= fewest
}

// broken reports whether fewer of reckon's promises were kept than bad luck explains.
// Forecasts that overlap share their luck, and count as fewer.
func (r Record) broken() bool {
	const apart, unlucky = 28, 0.02 // about one time in twenty, over three horizons
	n := float64(max(r.N*apart/max(r.Days, apart), 1))
	return r.Own && distuv.Binomial{N: n, P: promised}.CDF(r.Kept*n+0.5) < unlucky
}

func (a *Answer) verdict() document.Verdict {
	v := document.Verdict{Trust: document.Sound, Headline: "Such forecasts have held on this history."}
	for _, record := range a.records() {
		v.Reasons = append(v.Reasons, sentence(record))
	}
	tested, broken := true, false
	var trial *Trial
	if a.Schedule != nil {
		_, tested = a.Schedule.overall()
		broken = slices.ContainsFunc(a.Schedule.Record, Record.broken)
	}
	if a.Effort != nil {
		trial = a.Effort.Trial
	}
	suspect := false
	for _, n := range a.Notes {
		if n.Kind == note.Suspect {
			suspect, v.Reasons = true, append(v.Reasons, sentence(n.Text))
		}
	}
	untried := a.Effort != nil && trial == nil
	switch {
	case broken:
		v.Trust, v.Headline = document.Unsound, "Such promises have been missed too often on this history: allow more time."
	case trial != nil && !trial.held():
		v.Trust, v.Headline = document.Doubtful, "Treat the hours with care: their range missed when it was last tried."
	case suspect:
		v.Trust, v.Headline = document.Doubtful, "Use this forecast with care."
	case !tested || untried:
		v.Trust, v.Headline = document.Doubtful, "The history is too short to test all of this forecast, so treat it as a first guess."
	}
	return v
}
