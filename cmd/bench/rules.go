package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// blobs has ten Gaussian clusters. Their centres are up to apart standard
// deviations from the origin in each column.
func blobs(rows, columns int, apart float64) dataset {
	var centres [10][]float64
	placing := rand.New(rand.NewPCG(3, 4))
	for k := range centres {
		for range columns {
			centres[k] = append(centres[k], apart*(2*placing.Float64()-1))
		}
	}
	names := make([]string, columns)
	for j := range names {
		names[j] = fmt.Sprint("x", j)
	}
	return dataset{fmt.Sprintf("blobs%dx%g", columns, apart), rows, strings.Join(names, ","), func(r *rand.Rand, _ int) string {
		var cells []string
		for _, mean := range centres[r.IntN(len(centres))] {
			cells = append(cells, fmt.Sprintf("%.4f", mean+r.NormFloat64()))
		}
		return strings.Join(cells, ",")
	}}
}

// answers has twelve categorical columns that lean, by chance, on a hidden type.
func answers(rows int) dataset {
	return dataset{"answers", rows, "a,b,c,d,e,f,g,h,i,j,k,l", func(r *rand.Rand, _ int) string {
		kind, cells := r.IntN(4), make([]string, 12)
		for j := range cells {
			level := (kind + j) % (3 + j%3)
			if r.Float64() > 0.62 {
				level = r.IntN(3 + j%3)
			}
			cells[j] = fmt.Sprint("v", level)
		}
		return strings.Join(cells, ",")
	}}
}

func init() {
	const (
		clusters = "SELECT model_save('m', kmeans_fit('t', '{k: 10, starts: 10, scale: none}'))"
		inertia  = "SELECT printf('(inertia %.0f)', sum(inertia)) FROM model_clusters('m') WHERE feature = 'x0'"
		mined    = "SELECT * FROM apriori('t', '{min_support: 0.01, min_confidence: 0.6}')"
		count    = "SELECT printf('(%d rules)', count(*)) FROM (" + mined + ")"
	)
	clusterers := []command{pythonScript("scikit-learn", "sklearn", "kmeans.py"), pythonScript("faiss", "faiss", "faiss_kmeans.py")}
	arules := []command{rScript("arules", "arules", "arules.R")}
	jobs = append(jobs,
		job{name: "kmeans_fit, distinct clusters", data: blobs(1_000_000, 10, 10), timed: query(clusters), peers: clusterers, remark: inertia},
		job{name: "kmeans_fit, overlapping clusters", data: blobs(1_000_000, 10, 2), timed: query(clusters), peers: clusterers, remark: inertia},
		job{name: "kmeans_fit, overlapping clusters", data: blobs(10_000, 10, 2), timed: query(clusters), peers: clusterers, remark: inertia},
		job{name: "kmeans_fit, 200 columns", data: blobs(10_000, 200, 0.5), timed: query(clusters), peers: clusterers, remark: inertia},
		job{name: "apriori", data: answers(1_000_000), timed: query(mined), peers: arules, remark: count},
		job{name: "apriori", data: answers(10_000), timed: query(mined), peers: arules, remark: count},
		job{name: "rules_fit", data: projects(1_000_000), timed: query("SELECT model_save('m', rules_fit('t', 'y'))")},
		job{name: "simulate_policies(10000)", data: projects(1), timed: query("SELECT avg(jbszmd) FROM simulate_policies(10000)")},
	)
}
