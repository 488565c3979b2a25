package kinds

import (
	"fmt"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/kmeans"
	"github.com/reckon/reckon/internal/plot"
	"github.com/reckon/reckon/internal/plot/chart"
)

var clusters = define(Kind{Name: "kmeans", Validation: NearestCentre, Shrink: "fit it with a smaller k or fewer features"}, traits[kmeans.Model]{
	result:   func(*kmeans.Model) Result { return Number },
	describe: describeClusters,
	pictures: func(m *kmeans.Model) []plot.Picture { return clusterPictures(&m.Summary) },
	rename:   func(m *kmeans.Model, label func(string) string) { renameFields(m.Fields, label) },
})

func describeClusters(m *kmeans.Model, origin string) Description {
	count := chart.Count(len(m.Clusters), "cluster")
	return Description{
		Title: count + " of similar rows",
		Summary: fmt.Sprintf("This model sorts %s into %s by %s. It uses k-means, which puts each row with the nearest cluster centre.",
			origin, count, chart.List(frame.Origins(m.Fields))),
	}
}

func clusterPictures(s *kmeans.Summary) []plot.Picture {
	if len(s.Curve) == 0 {
		return []plot.Picture{plot.Profiles(s)}
	}
	return []plot.Picture{plot.Profiles(s), plot.Elbow(s)}
}
