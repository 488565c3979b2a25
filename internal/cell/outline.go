package cell

import (
	"strconv"
	"strings"
)

// outline watches a column for numbers that count in parts, as versions and the
// items of a work breakdown do: there 1.10 follows 1.9, and is not 1.1.
type outline struct {
	// parts holds, for each number before the point, the set of those after it.
	parts map[int]uint64
	// ruledOut is set by a number that no outline holds, such as 1.05 or -2.
	ruledOut bool
	// high is set by a part of fifty or more, and counted by a run that leads there.
	high, counted bool
	// short and long are two numbers that suggest an outline, such as 1.1 and 1.10.
	short, long string
}

func (o *outline) suspected() bool { return o.long != "" && !o.ruledOut && (!o.high || o.counted) }

func (o *outline) observe(text string) {
	if o.ruledOut {
		return
	}
	before, after, pointed := strings.Cut(text, ".")
	major, err := strconv.ParseUint(before, 10, 12)
	if o.ruledOut = err != nil; o.ruledOut || !pointed {
		return
	}
	minor, err := strconv.ParseUint(after, 10, 8)
	// Parts seldom count to fifty, whereas people do type both 2.5 and 2.50.
	if o.ruledOut = err != nil || len(after) > 2 || len(after) == 2 && after[0] == '0'; o.ruledOut || minor >= 50 {
		o.high = true
		return
	}
	if o.parts == nil {
		o.parts = map[int]uint64{}
	}
	seen := o.parts[int(major)] | 1<<minor
	o.parts[int(major)] = seen
	has := func(part int) bool { return seen>>part&1 != 0 }
	o.counted = o.counted || has(48) && has(49)
	for _, pair := range [...][2]int{{1, 10}, {9, 10}, {2, 20}, {3, 30}, {4, 40}} {
		// Decimals 1.9 and 1.10 say nothing unless they are part of a run.
		if o.long == "" && has(pair[0]) && has(pair[1]) && (pair[0] != 9 || has(8) || has(11)) {
			o.short, o.long = before+"."+strconv.Itoa(pair[0]), before+"."+strconv.Itoa(pair[1])
		}
	}
}
