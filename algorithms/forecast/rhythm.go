package forecast

// rhythm is how a team's finishes fall on the days of a cycle: a week for most
// teams, and a sprint or a month for one that closes its work in batches.
type rhythm struct {
	// shares holds each day's part of the work, with a mean of 1 over time.
	shares []float64
}

// month is the length of the cycle whose days are those of the calendar's months.
const month = 31

func (r rhythm) phase(day Day) int {
	switch length := len(r.shares); length {
	case week:
		return int(day.weekday())
	case month:
		return day.Time().Day() - 1
	default:
		return (int(day)%length + length) % length
	}
}

func (r rhythm) worth(day Day) float64 { return r.shares[r.phase(day)] }

// findRhythm learns from the items finished on each day up to asOf.
func findRhythm(count []float64, asOf Day) rhythm {
	const enoughItems, enoughCycles = 40, 6
	items, busyDays := sum(count), 0
	for _, n := range count {
		if n > 0 {
			busyDays++
		}
	}
	for _, length := range []int{2 * week, 3 * week, 4 * week, month} {
		if items < enoughItems || busyDays < enoughCycles || len(count) < enoughCycles*length {
			break
		}
		if r := measureRhythm(length, count, asOf); r.isBatched() {
			return r
		}
	}
	// Until there are enough items to tell, the week leans towards Monday to Friday.
	r := measureRhythm(week, count, asOf)
	known := min(items/enoughItems, 1)
	for weekday := range r.shares {
		r.shares[weekday] *= known
		if weekday >= 1 && weekday <= 5 {
			r.shares[weekday] += (1 - known) * week / 5
		}
	}
	return r
}

func measureRhythm(length int, count []float64, asOf Day) rhythm {
	r, days := rhythm{make([]float64, length)}, make([]float64, length)
	for i, n := range count {
		phase := r.phase(asOf - Day(len(count)-1-i))
		r.shares[phase] += n
		days[phase]++
	}
	for phase := range r.shares {
		r.shares[phase] /= days[phase]
	}
	mean := sum(r.shares) / float64(length)
	if length == month {
		mean = sum(count) / float64(len(count)) // its last days are rarer than the rest
	}
	for phase := range r.shares {
		r.shares[phase] /= mean
	}
	return r
}

// isBatched reports whether a third of the cycle holds nearly all its work.
func (r rhythm) isBatched() bool {
	const nearlyAll = 0.85
	length := len(r.shares)
	for start := range length {
		held := 0.0
		for i := range (length + 2) / 3 {
			held += r.shares[(start+i)%length]
		}
		if held >= nearlyAll*sum(r.shares) {
			return true
		}
	}
	return false
}
