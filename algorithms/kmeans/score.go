package kmeans

import (
	"math"

	"github.com/reckon/reckon/algorithms/frame"
)

// Misses add up how far a column's values lie from their cluster's typical value,
// and from that of all the training rows. A different category is a miss of 1.
type Misses struct {
	N                int
	Cluster, Overall float64
}

// Score measures how well a model's clusters describe other rows.
type Score struct {
	// Misses has one entry for each of the model's fields.
	Misses []Misses

	model   *Model
	overall []float64
	typical [][]float64 // of each cluster
}

// NewScore returns a score of no rows.
func (m *Model) NewScore() *Score {
	s := &Score{Misses: make([]Misses, len(m.Fields)), model: m, typical: make([][]float64, len(m.Clusters))}
	for j := range m.Fields {
		s.overall = append(s.overall, m.Overall(j).Typical())
		for k, cluster := range m.Clusters {
			s.typical[k] = append(s.typical[k], cluster.Profile[j].Typical())
		}
	}
	return s
}

// Add measures a row, which has one value for each field. unseen marks the values
// that are categories which the model has not seen, and so miss either way.
func (s *Score) Add(row []float64, unseen []bool) {
	typical := s.typical[int(s.model.Predict(row))-1]
	for j, x := range row {
		near, far := math.Abs(x-typical[j]), math.Abs(x-s.overall[j])
		switch {
		case unseen[j]:
			near, far = 1, 1
		case frame.Missing(near + far):
			continue
		case s.model.Fields[j].Categorical:
			near, far = min(near, 1), min(far, 1)
		}
		s.Misses[j].N++
		s.Misses[j].Cluster += near
		s.Misses[j].Overall += far
	}
}
