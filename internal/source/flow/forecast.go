package flow

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/forecast"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
)

// Forecast is what a source teaches under some options.
type Forecast struct {
	// History is nil where the source has no date at all.
	History *forecast.History
	// Plan is nil where the history supports no forecast. The first of Notes then says why.
	Plan  *forecast.Plan
	Notes []note.Hint
}

func (f *Forecast) note(kind note.Kind, remedy note.Remedy, format string, args ...any) {
	f.Notes = append(f.Notes, note.Hint{Kind: kind, Text: fmt.Sprintf(format, args...), Remedy: remedy})
}

// Learn applies HistoryOptions and any ScenarioOptions to the items.
func (items *Items) Learn(o options.Values) (*Forecast, error) {
	scenario, err := scenarioOf(o)
	if err != nil {
		return nil, err
	}
	asOf, asOfErr := dayOption(o, "as_of")
	since, sinceErr := dayOption(o, "since")
	if err := errors.Join(asOfErr, sinceErr); err != nil {
		return nil, err
	}
	f := &Forecast{}
	if asOf == nil {
		asOf, f.Notes = items.LatestDay()
	}
	if asOf == nil {
		f.note(note.Suspect, note.Remedy{}, "no item has a date in %s, so there is no pace to go by", items.Finished)
		return f, nil
	}
	if since != nil && *since > *asOf {
		return nil, note.Refuse(fmt.Errorf("the history ends on %s", asOf), "{} leaves none of it; give an earlier date", OptSince.To(since.String()))
	}
	f.History = forecast.NewHistory(items.all, forecast.Options{AsOf: *asOf, Since: since, Sized: items.Size != "", NewWork: items.Created != ""})
	f.noteFaults(items)
	model, err := forecast.Fit(f.History)
	if err != nil {
		f.Notes = slices.Insert(f.Notes, 0, refusal(err))
		return f, nil
	}
	f.Plan = model.Plan(scenario)
	f.noteCleaning()
	f.noteSlowdown()
	if off := o.Node("days_off").Items; len(off) == 2 && off[0].Shape == options.Scalar && off[1].Shape == options.Scalar {
		f.note(note.Guess, note.Advise("for all the days between, write [["+off[0].Text+", "+off[1].Text+"]]"), "days_off is two single days")
	}
	return f, nil
}

func refusal(err error) note.Hint {
	reason := note.Hint{Kind: note.Suspect, Text: err.Error()}
	if idle, ok := errors.AsType[*forecast.IdleError](err); ok {
		reason.Remedy = note.Advise("{} shows how long it would take at the earlier pace", OptAsOf.To((idle.First - 1).String()))
	}
	return reason
}

// LatestDay returns the items' last date, or nil if they have none. It passes over
// a few dates that lie ahead of both today and the rest, which are slips.
func (items *Items) LatestDay() (*forecast.Day, []note.Hint) {
	const few, stale = 5, 7
	today, f := forecast.DayOf(time.Now()), &Forecast{}
	var latest *forecast.Day
	var ahead []forecast.Day
	for _, item := range items.all {
		for _, day := range [...]forecast.Day{item.Finished, item.Created} {
			switch {
			case day == forecast.Unknown:
			case day > today:
				ahead = append(ahead, day)
			case latest == nil || day > *latest:
				latest = new(day)
			}
		}
	}
	slices.Sort(ahead)
	for i, day := range ahead {
		strays := len(ahead) - i
		apart := forecast.Day(60) // within a history that runs into the future itself
		if i == 0 {
			apart = 1 // for time zones
		}
		if latest != nil && strays <= max(few, len(items.all)/100) && day > max(*latest, today)+apart {
			f.note(note.Suspect, note.Remedy{}, "took %s in the future, from %s on, as not yet known", note.Count(strays, "date"), day)
			break
		}
		latest = &ahead[i]
	}
	if latest != nil && *latest < today-stale {
		f.note(note.Guess, note.Advise("if it is complete up to a later day, give that as {}", OptAsOf.Set()),
			"the history ends on %s, over a week ago", latest)
	}
	if latest != nil && *latest > today+1 {
		f.note(note.Guess, note.Advise("to start earlier, give {}", OptAsOf.Set()), "the history ends on %s, which has not yet come", latest)
	}
	return latest, f.Notes
}

// noteFaults counts what was guessed about the items that the history uses.
func (f *Forecast) noteFaults(items *Items) {
	h := f.History
	first, _ := h.Finished()
	var unsized, undated, backwards int
	for _, item := range items.all {
		finished := item.Finished >= first && item.Finished <= h.AsOf
		open := h.NewWork && item.Finished > h.AsOf && (item.Created <= h.AsOf || item.Created == forecast.Unknown)
		if h.Sized && (finished || open) && math.IsNaN(item.Size) {
			unsized++
		}
		if h.NewWork && finished && item.Created == forecast.Unknown {
			undated++
		} else if h.NewWork && finished && item.Created > item.Finished {
			backwards++
		}
	}
	if unsized > 0 {
		f.note(note.Guess, note.Remedy{}, "took %s whose %s is empty to be of the average size", note.Count(unsized, "item"), items.Size)
	}
	for _, slip := range h.Slips {
		f.note(note.Suspect, note.Remedy{}, "took an item whose %s is %g, over ten times that of the others, to be of the average size", items.Size, slip)
	}
	if undated > 0 {
		f.note(note.Guess, note.Remedy{}, "took %s with no date in %s as created on the day of finishing", note.Count(undated, "finished item"), items.Created)
	}
	if backwards > 0 {
		f.note(note.Suspect, note.Remedy{}, "took %s finished before being created as created on the day of finishing", note.Count(backwards, "item"))
	}
}

// noteCleaning mentions what was left out of the last year, on which the pace rests.
func (f *Forecast) noteCleaning() {
	yearAgo := f.Plan.AsOf - 365
	var closures []string
	for _, closure := range f.Plan.Closures {
		if closure.Day > yearAgo {
			closures = append(closures, fmt.Sprintf("%s (%s)", closure.Day, note.Count(closure.Items, "item")))
		}
	}
	if closures != nil {
		f.note(note.Skipped, note.Remedy{}, "a bulk closure is no pace, so an ordinary day stands in for %s", note.List(closures))
	}
	for _, spell := range f.Plan.Spells {
		if spell.Last > yearAgo {
			f.note(note.Skipped, note.Advise("if the team has changed, {} learns only from the days after it", OptSince.To((spell.Last+1).String())),
				"left out the idle spell from %s to %s", spell.First, spell.Last)
		}
	}
}

// noteSlowdown says when the last four weeks were far quieter than the half
// year before. The pace follows only part of the way, and the export may be at fault.
func (f *Forecast) noteSlowdown() {
	const days, periods, far = 28, 7, 3
	_, amounts := f.History.Finished()
	if len(amounts) < days*periods {
		return
	}
	var totals []float64
	for period := range slices.Chunk(amounts[len(amounts)-days*periods:], days) {
		totals = append(totals, floats.Sum(period))
	}
	latest, earlier := totals[periods-1], slices.Sorted(slices.Values(totals[:periods-1]))
	if usual := earlier[len(earlier)/2]; far*latest < usual && latest < earlier[1]/2 {
		f.note(note.Suspect, note.Advise("if it will last, give its start as {}; if the finish dates are behind, give the last complete day as {}",
			OptSince.Set(), OptAsOf.Set()),
			"work has slowed to %.0f%% of the usual in the last four weeks, and the forecast assumes %.0f%% from now on",
			100*latest/usual, 100*f.Plan.WeeklyPace()*days/7/usual)
	}
}

// Untested returns a note if a day lies past the horizons that the history can test, and otherwise "".
func (f *Forecast) Untested(day forecast.Day) string {
	tested := f.Plan.Tested()
	if int(day-f.Plan.AsOf) <= tested {
		return ""
	}
	return fmt.Sprintf("the history can test forecasts only %d days ahead, so the range is widened beyond that", tested)
}

// Surplus returns a note if more work is asked about than is open, and otherwise "".
func (f *Forecast) Surplus(work forecast.Work) string {
	if open := f.Plan.Open; open > 0 && work.Low > open {
		return fmt.Sprintf("only %.6g of that work is open in the source, and the rest is taken to exist already too", open)
	}
	return ""
}

// OutOfReach says why a plan has no date for some work.
func (f *Forecast) OutOfReach(work forecast.Work) string {
	const weeks = forecast.MaxDays / 7
	if f.History.NewWork && work.High < f.Plan.WeeklyPace()*weeks/2 {
		return "no date within ten years is that likely: new work goes first, and the last open items wait indefinitely"
	}
	return fmt.Sprintf("no date within ten years is that likely, at the present pace of %.3g a week", f.Plan.WeeklyPace())
}
