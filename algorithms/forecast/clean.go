package forecast

import (
	"fmt"
	"slices"
)

// Closure is a day on which far more items were closed than the team could have
// worked on, as when a tracker is tidied.
type Closure struct {
	Day   Day
	Items int
}

// IdleError says that work has stopped, so that there is no pace to go by.
type IdleError struct{ Period }

func (e *IdleError) Error() string {
	return fmt.Sprintf("nothing was finished in the %d days after %s, so there is no pace to go by", e.Days(), e.First-1)
}

// record is the recent part of a history, without what is no guide to the pace.
type record struct {
	first Day
	// amount is each day's work, in items of the usual size.
	amount []float64
	// weight is the share of each day's work that counts: below 1 for a closure.
	weight []float64
	// idle marks the days of a spell in which work had stopped.
	idle []bool
	// unit is the usual size of an item, and lumpiness the mean squared size in
	// those units: 1 where all are alike.
	unit, lumpiness float64
	rhythm          rhythm

	closures []Closure
	spells   []Period
}

// clean returns the record to learn from.
func (h *History) clean() (*record, error) {
	const reach = testedDays + longestTest + year
	count := last(h.count, reach)
	if len(count) < week || sum(h.count) < fewestItems-1 {
		return nil, ErrTooShort
	}
	r := &record{first: h.AsOf + 1 - Day(len(count))}
	r.findClosures(count)
	if err := r.findSpells(h); err != nil {
		return nil, err
	}
	r.amount = r.weighted(last(h.amount, reach))
	count = r.weighted(count)
	recent := recentDays(count)
	items, total := sum(last(count, recent)), sum(last(r.amount, recent))
	if total == 0 {
		return nil, ErrNoSize
	}
	r.unit = total / items
	r.lumpiness = sum(last(r.weighted(last(h.squares, reach)), recent)) / items / (r.unit * r.unit)
	for day := range r.amount {
		r.amount[day] /= r.unit
	}
	r.rhythm = findRhythm(last(count, recent), h.AsOf)
	return r, nil
}

func (r *record) weighted(values []float64) []float64 {
	result := make([]float64, len(values))
	for day, x := range values {
		result[day] = x * r.weight[day]
	}
	return result
}

// recentDays returns how many days hold the last year, and enough items to describe.
func recentDays(count []float64) int {
	const enough = 50
	days := year
	for days < len(count) && sum(last(count, days)) < enough {
		days += year
	}
	return days
}

// findClosures counts a day as an ordinary one if it has over two weeks' worth of
// items, and three times those of any day around it but two. A team that closes
// its work at the end of each sprint has more such days than that.
func (r *record) findClosures(count []float64) {
	const fewest, standsOut, peers, around = 10, 3, 3, year / 2
	r.weight = slices.Repeat([]float64{1}, len(count))
	for day, n := range count {
		if n < fewest {
			continue
		}
		end := min(max(day+around, year), len(count))
		near := last(count[:end], year)
		busy, others, worked := 0, 0.0, 0.0
		for _, m := range near {
			if m*standsOut >= n {
				busy++
			} else if m > 0 {
				others += m
				worked++
			}
			if busy > peers {
				break
			}
		}
		if busy > peers || worked < fewestItems || n < 2*week*others/float64(len(near)) {
			continue
		}
		r.weight[day] = others / worked / n
		r.closures = append(r.closures, Closure{r.first + Day(day), int(n)})
	}
}

// findSpells marks runs of days with nothing finished that are far longer than
// the team's ordinary pauses. It fails if the history ends in one.
func (r *record) findSpells(h *History) error {
	const shortest, standsOut = 6 * week, 4
	var pauses []Period
	var lengths []int
	start := h.first
	for day, n := range h.count {
		if today := h.first + Day(day); n > 0 {
			pause := Period{start, today - 1}
			pauses, lengths, start = append(pauses, pause), append(lengths, pause.Days()), today+1
		}
	}
	lengths = lengths[max(len(lengths)-100, 0):]
	slices.Sort(lengths)
	ordinary := lengths[(len(lengths)-1)*9/10]
	longest := max(shortest, standsOut*ordinary)
	if pause := (Period{start, h.AsOf}); pause.Days() > min(longest, year) {
		return &IdleError{pause}
	}
	r.idle = make([]bool, len(r.weight))
	for _, pause := range pauses {
		if pause.Days() <= longest || pause.Last < r.first {
			continue
		}
		r.spells = append(r.spells, pause)
		for day := max(pause.First, r.first); day <= pause.Last; day++ {
			r.idle[day-r.first] = true
		}
	}
	return nil
}
