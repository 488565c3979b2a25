package forecast

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/plot/chart"
)

// hours writes a number of hours no more exactly than an estimate deserves.
func hours(x float64) string {
	step := 0.1
	if x >= 10 {
		step = max(math.Pow10(int(math.Log10(x))-2), 1)
	}
	return chart.Number(math.Round(x/step) * step)
}

// chance writes a probability, and never as a certainty.
func chance(p float64) string {
	switch {
	case p > 0.99:
		return "over 99%"
	case p < 0.01:
		return "under 1%"
	}
	return chart.Share(p)
}

const noDate = "no date in ten years"

func (a *Answer) openWords() string {
	b := a.Backlog
	text := chart.Count(b.Items, "item")
	if b.Items < b.Open {
		text = fmt.Sprintf("%s of %s", chart.Number(float64(b.Items)), chart.Count(b.Open, "item"))
	}
	if b.Doing > 0 {
		text += fmt.Sprintf(" (%s in progress)", chart.Number(float64(b.Doing)))
	}
	if a.Schedule != nil {
		text += " on " + a.Schedule.Outlook.Plan.AsOf.String()
	}
	text += ", with " + chart.Number(float64(b.Done)) + " finished"
	if b.Dropped > 0 {
		text += " and " + chart.Number(float64(b.Dropped)) + " dropped"
	}
	return text
}

func (e *Effort) words() string {
	text := fmt.Sprintf("%s hours left, and 80%% likely %s to %s", hours(e.Left.Expected), hours(e.Left.P10), hours(e.Left.P90))
	if e.Spent > 0 {
		text += fmt.Sprintf(", on top of %s already spent", hours(e.Spent))
	}
	return text
}

func (s *Schedule) finishWords() string {
	var parts []string
	for _, f := range s.Finishes {
		if f.Date == "" {
			parts = append(parts, noDate+" is "+chart.Share(f.Chance)+" likely")
			break
		}
		parts = append(parts, chart.Share(f.Chance)+" by "+f.Date)
	}
	return strings.Join(parts, ", ")
}

// assumption says what the dates take for granted.
func (a *Answer) assumption() string {
	parts := []string{"the team takes on no new work until these items are done"}
	if a.Schedule.NewWork {
		parts[0] = "new work keeps arriving, and takes its usual share of the team"
	}
	if a.Backlog.Items < a.Backlog.Open {
		parts = append(parts, "these items go ahead of the other open ones")
	}
	if a.Pace != 1 {
		parts = append(parts, fmt.Sprintf("the team works %v times as fast as it has", a.Pace))
	}
	var breaks []string
	for _, dates := range a.DaysOff {
		breaks = append(breaks, strings.Join(dates, " to "))
	}
	if breaks != nil {
		parts = append(parts, "the days off are "+chart.List(breaks))
	}
	return strings.Join(parts, "; ")
}

// mostWords and aloneWords are empty unless new work is assumed.
func (a *Answer) mostWords() string {
	if a.Schedule.Most == nil || promise(a.Schedule.Most) == "" {
		return ""
	}
	return fmt.Sprintf("the last few take longest: %s of the items are 85%% likely by %s",
		chart.Number(float64(mostOf(a.Backlog.Items))), promise(a.Schedule.Most))
}

func (a *Answer) aloneWords() string {
	if a.Schedule.Alone == nil || promise(a.Schedule.Alone) == "" {
		return ""
	}
	return "if no new work were taken on, all would be 85% likely by " + promise(a.Schedule.Alone)
}

func (s *Schedule) recordWords() string {
	r, tested := s.overall()
	if !tested {
		return "the history is too short or too sparse to test such dates"
	}
	return fmt.Sprintf("of %d past forecasts, up to %d days ahead, %.0f kept their 85%% promise and %.0f fell in their 80%% range",
		r.N, r.Days, r.Kept*float64(r.N), r.Coverage*float64(r.N))
}

func (t *Trial) words() string {
	return fmt.Sprintf("the last %s finished would have been put at %s to %s hours, and took %s",
		chart.Count(t.Items, "item"), hours(t.Total.P10), hours(t.Total.P90), hours(t.Actual))
}

// records says how such forecasts have fared, in a sentence each for dates and hours.
func (a *Answer) records() (sentences []string) {
	if a.Schedule != nil {
		sentences = append(sentences, a.Schedule.recordWords())
	}
	if a.Effort != nil && a.Effort.Trial != nil {
		sentences = append(sentences, a.Effort.Trial.words())
	}
	return sentences
}

// sentence gives a clause a capital and a full stop.
func sentence(clause string) string {
	if clause == "" {
		return ""
	}
	if first := clause[0]; first >= 'a' && first <= 'z' {
		clause = strings.ToUpper(clause[:1]) + clause[1:]
	}
	return clause + "."
}

// spellDate writes a date with no hyphen at which a narrow box would break it.
func spellDate(date string) string {
	day, _ := time.Parse(time.DateOnly, date)
	return day.Format("2 Jan 2006")
}

func dateWords(date string) string { return cmp.Or(date, noDate) }

func (a *Answer) noteWords() []string { return note.Strings(a.Notes) }
