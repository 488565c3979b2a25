package plot

import (
	"fmt"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/kmeans"
	"github.com/reckon/reckon/internal/plot/chart"
)

// Overall returns the profile of column j over all clusters.
func Overall(s *kmeans.Summary, j int) (all kmeans.Feature) {
	rows, squares := 0, 0.0
	all.Shares = make([]float64, len(s.Fields[j].Levels))
	for _, c := range s.Clusters {
		rows, all.Known = rows+c.N, all.Known+c.Profile[j].Known
	}
	for _, c := range s.Clusters {
		all.Mean += c.Profile[j].Mean * float64(c.Profile[j].Known) / float64(max(all.Known, 1))
		for level, share := range c.Profile[j].Shares {
			all.Shares[level] += share * float64(c.N) / float64(max(rows, 1))
		}
	}
	for _, c := range s.Clusters {
		f := c.Profile[j]
		squares += float64(max(f.Known-1, 0))*f.StdDev*f.StdDev + float64(f.Known)*(f.Mean-all.Mean)*(f.Mean-all.Mean)
	}
	all.StdDev = math.Sqrt(squares / float64(max(all.Known-1, 1)))
	return all
}

// Typical returns a profile's mean, or its commonest level; NaN if it has neither.
func Typical(f kmeans.Feature) float64 {
	switch {
	case len(f.Shares) > 0:
		return float64(slices.Index(f.Shares, slices.Max(f.Shares)))
	case f.Known > 0:
		return f.Mean
	}
	return math.NaN()
}

func profiles(s *kmeans.Summary, look Look) *chart.Figure {
	f := look.figure("Profiles of " + chart.Count(len(s.Clusters), "cluster"))
	f.Caption("Each cluster's mean ± standard deviation, or its commonest category. Blue is higher or commoner than in all rows, and orange lower or rarer.")
	clusters := head(f, s.Clusters, 24, "largest clusters")
	t := chart.Table{Corner: "Column"}
	for k, c := range clusters {
		t.Columns = append(t.Columns, []string{fmt.Sprint("Cluster ", k+1), chart.Count(c.N, "row")})
	}
	for j, field := range head(f, s.Fields, 40, "first columns") {
		all, cells := Overall(s, j), make([]*chart.Cell, len(clusters))
		for k, c := range clusters {
			switch p, x := c.Profile[j], Typical(c.Profile[j]); {
			case frame.Missing(x):
			case len(p.Shares) > 0:
				level := int(x)
				cells[k] = &chart.Cell{Lines: []string{field.Levels[level], chart.Share(p.Shares[level])}, Shade: 1.5 * (p.Shares[level] - all.Shares[level])}
			default:
				cells[k] = &chart.Cell{Lines: []string{chart.Number(x), "± " + chart.Number(p.StdDev)}, Shade: (x - all.Mean) / max(1.5*all.StdDev, 1e-9*math.Abs(x), 1e-300)}
			}
		}
		t.Rows, t.Cells = append(t.Rows, []string{field.Name}), append(t.Cells, cells)
	}
	f.Table(t)
	return f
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
