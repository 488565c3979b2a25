package discretize

import "github.com/reckon/reckon/algorithms/frame"

// Binned is a column with its intervals, which for a category are its levels.
type Binned struct {
	frame.Field
	Cuts Cuts `json:"cuts,omitempty"`
	// Counts holds the rows in each interval, where they were counted.
	Counts []int `json:"counts,omitempty"`
	// Spans are the clusters that the cuts came from, by ascending mean.
	Spans []Span `json:"spans,omitempty"`

	labels []string
	seen   map[string]string
}

// Prepare readies Category, and speeds up Label, once the intervals are final.
func (b *Binned) Prepare() {
	b.labels, b.seen = b.Cuts.Labels(), make(map[string]string, len(b.Levels))
	for _, label := range b.Levels {
		b.seen[label] = label
	}
}

// Bins is the number of intervals.
func (b *Binned) Bins() int {
	if b.Categorical {
		return len(b.Levels)
	}
	return len(b.Cuts) + 1
}

// Bin returns the interval of a value that is not missing.
func (b *Binned) Bin(x float64) int {
	if b.Categorical {
		return int(x)
	}
	return b.Cuts.Bin(x)
}

// Labels names the intervals.
func (b *Binned) Labels() []string {
	switch {
	case b.Categorical:
		return b.Levels
	case b.labels != nil:
		return b.labels
	default:
		return b.Cuts.Labels()
	}
}

// Label names an interval.
func (b *Binned) Label(bin int) string { return b.Labels()[bin] }

// Category returns the level with the given label, or "" if there is none.
func (b *Binned) Category(label string) string { return b.seen[label] }
