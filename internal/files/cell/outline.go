package cell

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// outline watches a column for numbers that count in parts, as versions and the
// items of a work breakdown do: there 1.10 follows 1.9, and is not 1.1.
type outline struct {
	// parts holds, for each number before the point, the set of those after it below fifty.
	parts map[int]uint64
	// largest is the largest number after a point.
	largest int
	// ruledOut is set by a number that no outline holds, such as 1.05 or -2.
	ruledOut bool
}

// observe takes in a number, and reports whether it is part of the evidence for an outline.
func (o *outline) observe(text string) bool {
	if o.ruledOut {
		return false
	}
	before, after, pointed := strings.Cut(text, ".")
	major, err := strconv.ParseUint(before, 10, 12)
	o.ruledOut = err != nil
	if o.ruledOut || !pointed {
		return false
	}
	minor, err := strconv.ParseUint(after, 10, 8)
	o.ruledOut = err != nil || len(after) > 2 || len(after) == 2 && after[0] == '0'
	if o.ruledOut {
		return false
	}
	if o.parts == nil {
		o.parts = map[int]uint64{}
	}
	o.largest = max(o.largest, int(minor))
	if minor < 50 {
		o.parts[int(major)] |= 1 << minor
	}
	return o.pairUnder(int(major)) != ""
}

// evidence returns two numbers that suggest an outline, as "1.1 and 1.10", or "".
func (o *outline) evidence() string {
	if o.ruledOut {
		return ""
	}
	for _, major := range slices.Sorted(maps.Keys(o.parts)) {
		if pair := o.pairUnder(major); pair != "" {
			return pair
		}
	}
	return ""
}

func (o *outline) pairUnder(major int) string {
	parts := o.parts[major]
	has := func(part int) bool { return parts>>part&1 != 0 }
	// Parts seldom count to fifty, whereas people do type both 2.5 and 2.50.
	if o.largest >= 50 && !has(49) {
		return ""
	}
	for _, pair := range [...]struct{ short, long int }{{1, 10}, {9, 10}, {2, 20}, {3, 30}, {4, 40}} {
		// Beside 1.21, the decimals 1.9 and 1.10 say nothing unless the count goes on.
		telling := pair.short != 9 || o.largest == 10 || has(8) || has(11)
		if has(pair.short) && has(pair.long) && telling {
			return fmt.Sprintf("%d.%d and %[1]d.%[3]d", major, pair.short, pair.long)
		}
	}
	return ""
}
