package source

import (
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
)

// levels numbers the labels of a categorical column.
type levels struct {
	labels []string
	codes  map[string]int32
	// recent holds codes plus one under a cheap hash. Most columns have few
	// labels, and this finds them several times faster than the map.
	recent [256]int32
}

func newLevels(labels []string) *levels {
	l := &levels{labels: labels, codes: make(map[string]int32, len(labels))}
	for code, label := range labels {
		l.codes[label] = int32(code)
	}
	return l
}

// find returns the code of a label or else of its twin, or -1.
func (l *levels) find(label string) int32 {
	n := len(label)
	if n == 0 {
		return -1
	}
	slot := &l.recent[label[n-1]+label[0]*67+label[(n-1)/2]*29+label[max(n-2, 0)]*10+byte(n)*101]
	if code := *slot - 1; code >= 0 && l.labels[code] == label {
		return code
	}
	code, known := l.codes[label]
	if !known {
		code, known = l.codes[frame.Twin(label)]
	}
	if !known {
		return -1
	}
	*slot = code + 1
	return code
}

// add gives a new label the next code.
func (l *levels) add(label string) int32 {
	label = strings.Clone(label)
	code := int32(len(l.labels))
	l.labels, l.codes[label] = append(l.labels, label), code
	return code
}
