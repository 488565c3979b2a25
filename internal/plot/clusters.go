package plot

import (
	"fmt"
	"math"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/kmeans"
	"github.com/reckon/reckon/internal/plot/chart"
)

func profiles(s *kmeans.Summary, look Look) *chart.Figure {
	f := look.figure("Profiles of " + chart.Count(len(s.Clusters), "cluster"))
	f.Caption("Each cluster's mean ± standard deviation, or its commonest category. Blue is higher or commoner than in all rows, " +
		"and orange lower or rarer.")
	clusters := head(f, s.Clusters, 24, "largest clusters")
	t := chart.Table{Corner: "Column"}
	for k, c := range clusters {
		t.Columns = append(t.Columns, []string{fmt.Sprint("Cluster ", k+1), chart.Count(c.N, "row")})
	}
	for j, field := range head(f, s.Fields, 40, "first columns") {
		all, cells := s.Overall(j), make([]*chart.Cell, len(clusters))
		for k, c := range clusters {
			cells[k] = profileCell(field, c.Profile[j], c.N, all)
		}
		t.Rows, t.Cells = append(t.Rows, []string{field.Name}), append(t.Cells, cells)
	}
	f.Table(t)
	return f
}

// profileCell shades a cluster's typical value by how it differs from that of all rows.
func profileCell(field frame.Field, own kmeans.Feature, rows int, all kmeans.Feature) *chart.Cell {
	x := own.Typical()
	switch {
	case frame.Missing(x):
		return nil
	case len(own.Shares) > 0:
		level := int(x)
		share := own.SharesOfAll(rows)[level]
		return &chart.Cell{Lines: []string{field.Levels[level], chart.Share(share)}, Shade: 1.5 * (share - all.Shares[level])}
	}
	fullShade := max(1.5*all.StdDev, 1e-9*math.Abs(x), 1e-300)
	return &chart.Cell{Lines: []string{chart.Number(x), "± " + chart.Number(own.StdDev)}, Shade: (x - all.Mean) / fullShade}
}

func elbow(s *kmeans.Summary, look Look) *chart.Figure {
	f := look.figure("The elbow curve")
	if len(s.Curve) == 1 {
		f.Caption(fmt.Sprintf("Only k = %d was tried. Fit with k: [min, max] to see a curve.", s.Curve[0].K))
	} else {
		f.Caption(fmt.Sprintf("The spread left within clusters as their number grows. The dashed line is the choice, %d.", len(s.Clusters)))
	}
	var ks, inertias []float64
	for _, point := range s.Curve {
		ks, inertias = append(ks, float64(point.K)), append(inertias, point.Inertia)
	}
	p := &chart.Panel{X: chart.Axis{Label: "Number of clusters, k", Scale: chart.Whole}, Y: chart.Axis{Label: "Inertia"}}
	p.Y.Cover(0)
	p.Cut(float64(len(s.Clusters)))
	p.Line(ks, inertias, 0)
	f.Panels([]*chart.Panel{p}, 1, 270)
	return f
}
