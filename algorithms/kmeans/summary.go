package kmeans

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/discretize"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/parallel"
)

// Summary describes clusters in the data's own units.
type Summary struct {
	Fields   []frame.Field `json:"fields"`
	Clusters []Cluster     `json:"clusters"`
	// Curve holds the inertia at each k that was considered. On large data it is
	// estimated from a sample, except at the chosen k.
	Curve []Point `json:"curve"`

	binned []discretize.Binned
}

// Point is one point of the elbow curve.
type Point struct {
	K       int     `json:"k"`
	Inertia float64 `json:"inertia"`
}

// Cluster is one group of rows.
type Cluster struct {
	N int `json:"n"`
	// Inertia is the sum of its rows' squared distances from its centre, in the
	// scaled and weighted coordinates.
	Inertia float64 `json:"inertia"`
	// Profile has one entry for each field.
	Profile []Feature `json:"profile"`
}

// Feature describes the known values of one column in one cluster.
type Feature struct {
	// Known counts a number's values. Mean and StdDev are 0 without enough.
	Known  int     `json:"known,omitempty"`
	Mean   float64 `json:"mean,omitempty"`
	StdDev float64 `json:"stddev,omitempty"`
	// Shares holds the share of each level among a category's known values, and
	// Unknown counts its rows that have none.
	Shares  []float64 `json:"shares,omitempty"`
	Unknown int       `json:"unknown,omitempty"`
}

// SharesOfAll returns the share of each level among all the rows of the cluster.
func (f Feature) SharesOfAll(rows int) []float64 {
	shares := slices.Clone(f.Shares)
	if f.Unknown > 0 {
		floats.Scale(1-float64(f.Unknown)/float64(rows), shares)
	}
	return shares
}

// Describe sets the fields and profiles from f, whose rows have the given labels.
func (s *Summary) Describe(ctx context.Context, f frame.Frame, labels []int32) error {
	s.Fields = f.Fields()
	for k := range s.Clusters {
		s.Clusters[k].Profile = make([]Feature, len(f.Columns))
	}
	return parallel.For(ctx, len(f.Columns), func(j int) error {
		if c := f.Columns[j]; c.Categorical {
			for k, mix := range shares(c, labels, len(s.Clusters)) {
				s.Clusters[k].Profile[j].Shares = mix
			}
			for i, x := range c.Values {
				if frame.Missing(x) {
					s.Clusters[labels[i]].Profile[j].Unknown++
				}
			}
		} else {
			for k, m := range moments.ByGroup(c.Values, labels, len(s.Clusters)) {
				s.Clusters[k].Profile[j] = Feature{Known: m.N, Mean: m.Mean, StdDev: m.StdDev()}
			}
		}
		return nil
	})
}

// Binned returns the fields, cut between the clusters. The rows are gone, so
// there are no counts.
func (s *Summary) Binned() []discretize.Binned {
	for j := len(s.binned); j < len(s.Fields); j++ {
		clusters := make([]moments.Moments, len(s.Clusters))
		for k, c := range s.Clusters {
			f := c.Profile[j]
			clusters[k] = moments.Moments{N: f.Known, Mean: f.Mean, Squares: f.StdDev * f.StdDev * float64(f.Known-1)}
		}
		b := discretize.Binned{Field: s.Fields[j]}
		b.Cuts, b.Spans = discretize.Clusters(clusters, func(x float64) float64 { return x }, nil)
		b.Prepare()
		s.binned = append(s.binned, b)
	}
	return s.binned
}

// Inertia is the sum over the clusters.
func (s *Summary) Inertia() (sum float64) {
	for _, c := range s.Clusters {
		sum += c.Inertia
	}
	return sum
}

// Validate checks a decoded summary.
func (s *Summary) Validate() error {
	if len(s.Fields) == 0 || len(s.Clusters) == 0 || len(s.Clusters) > MaxK {
		return errors.New("it has no columns, or an impossible number of clusters")
	}
	for _, field := range s.Fields {
		if field.Categorical != (len(field.Levels) > 0) {
			return fmt.Errorf("the categories of %s do not match its kind", field.Name)
		}
	}
	for k, c := range s.Clusters {
		fits := func(f Feature, field frame.Field) bool {
			return len(f.Shares) == len(field.Levels) && f.StdDev >= 0 && f.Unknown >= 0 && f.Unknown <= c.N
		}
		if c.N < 0 || !slices.EqualFunc(c.Profile, s.Fields, fits) {
			return fmt.Errorf("cluster %d does not match the columns", k+1)
		}
	}
	return nil
}

// Text is the clusters as a person reads them.
func (s *Summary) Text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "k = %d, inertia %s", len(s.Clusters), short(s.Inertia()))
	if last := len(s.Curve) - 1; last > 0 {
		fmt.Fprintf(&text, ", at the elbow of k = %d to %d", s.Curve[0].K, s.Curve[last].K)
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for k, c := range s.Clusters {
		fmt.Fprintf(table, "\n\nCluster %d: %d rows", k+1, c.N)
		for j, f := range c.Profile {
			fmt.Fprintf(table, "\n  %s\t%s", s.Fields[j].Name, f.text(s.Fields[j], c.N))
		}
	}
	_ = table.Flush() // a Builder takes every write
	return text.String()
}

func (f Feature) text(field frame.Field, rows int) string {
	if f.Known > 0 {
		text := short(f.Mean) + " ± " + short(f.StdDev)
		if f.Known < rows {
			text += fmt.Sprintf(", known in %d of the rows", f.Known)
		}
		return text
	}
	const mostShown = 3
	var commonest []string
	left := f.SharesOfAll(rows)
	for len(commonest) < mostShown && len(left) > 0 && slices.Max(left) > 0 {
		level := floats.MaxIdx(left)
		commonest = append(commonest, fmt.Sprintf("%s %.0f%%", field.Levels[level], 100*left[level]))
		left[level] = 0
	}
	if commonest == nil {
		return "no values"
	}
	if f.Unknown > 0 {
		commonest = append(commonest, fmt.Sprintf("unknown %.0f%%", 100*float64(f.Unknown)/float64(rows)))
	}
	return strings.Join(commonest, ", ")
}

// short writes four significant digits, or every whole one.
func short(x float64) string {
	if size := math.Abs(x); size >= 1000 && size < 1e15 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}
