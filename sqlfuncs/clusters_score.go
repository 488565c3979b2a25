package sqlfuncs

import (
	"github.com/reckon/reckon/algorithms/kmeans"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/source"
)

func clustersScore(c *call) (host.Rows, error) {
	_, m, err := modelOf[*kmeans.Model](c, "a model from kmeans_fit")
	if err != nil {
		return nil, err
	}
	score, unseen := m.NewScore(), make([]bool, len(m.Fields))
	err = c.scan(1, newInputs(m.Fields), nil, func(_ *source.Cursor, _ []host.Value, in *inputs) error {
		clear(unseen)
		for _, g := range in.gaps {
			unseen[g.field] = g.unseen != 0
		}
		score.Add(in.row, unseen)
		return nil
	})
	return host.Indexed(len(m.Fields), func(j int, row []host.Value) {
		misses := score.Misses[j]
		n := float64(misses.N)
		copy(row, []host.Value{host.Text(m.Fields[j].Name), host.Integer(misses.N), host.Real(misses.Cluster / n), host.Real(misses.Overall / n)})
	}), err
}
