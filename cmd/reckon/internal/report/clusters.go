package report

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/kmeans"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot"
	"github.com/reckon/reckon/internal/plot/chart"
	"github.com/reckon/reckon/internal/source"
	"github.com/reckon/reckon/sqlfuncs"
)

type clustering struct {
	*builder
	m *kmeans.Model
}

func (c clustering) describe() error {
	sizes := &Table{Name: "Clusters", Charted: []int{0, 1}, SheetOnly: true, Columns: []Column{{"Cluster", Label}, {"Rows", Amount}, {"Inertia", Amount}}}
	for k, cluster := range c.m.Clusters {
		sizes.add(host.Integer(k+1), host.Integer(cluster.N), host.Real(cluster.Inertia))
	}
	profiles := &Table{Name: "Profiles", SheetOnly: true, Columns: []Column{{"Cluster", Label}, {"Column", Words}, {"Mean", Amount}, {"Standard deviation", Amount}}}
	c.Model.Tables = []*Table{sizes, profiles}
	c.Model.Pictures = slices.DeleteFunc(c.Model.Pictures, func(p plot.Picture) bool { return p.Kind == "elbow" && len(c.m.Curve) < 2 })
	return profiles.fill(c.conn, "SELECT cluster, feature, mean, stddev FROM model_clusters("+c.saved+")")
}

// guesses sums how far a column's held-out values lie from their cluster's
// typical value, and from that of all rows.
type guesses struct{ n, cluster, overall float64 }

func (c clustering) validate() error {
	o := c.options()
	o["k"] = json.RawMessage(strconv.Itoa(len(c.m.Clusters)))
	inputs := fieldNames(c.m.Fields)
	var weights options
	_ = json.Unmarshal(o["weights"], &weights) // absent, or an object
	for name := range weights {
		// A column of weight 0 is named by the option but absent from the model.
		if j := c.rows.All.Index(name); j >= 0 && !slices.Contains(inputs, c.rows.All.Columns[j].Name) {
			inputs = append(inputs, name)
		}
	}
	s, err := c.split(o, inputs)
	if err != nil {
		return err
	}
	sums := map[string]guesses{}
	for part := range s.tested {
		if err := c.test(c.refit(s.others(strconv.Itoa(part)), o), s.own(strconv.Itoa(part)), sums); err != nil {
			return err
		}
	}
	c.explainSplit(s, "Clusters", c.missesSQL(s, o))
	t := &Table{Name: "Validation", Charted: []int{0, 3},
		Columns: []Column{{"Column", Words}, {"Miss with clusters", Amount}, {"Miss without", Amount}, {"Reduction", Share}},
		Key: "A miss is the average distance of a held-out value from its cluster's mean or, without clusters, from the mean of all rows. " +
			"For a category it is the share of rows that lack the commonest value. Any split of the rows lowers it somewhat, so it is no proof of natural groups."}
	var reductions []float64
	for _, field := range c.m.Fields {
		if s := sums[field.Name]; s.overall > 0 {
			reductions = append(reductions, 1-s.cluster/s.overall)
			t.add(host.Text(field.Name), host.Real(s.cluster/s.n), host.Real(s.overall/s.n), host.Real(1-s.cluster/s.overall))
		}
	}
	if reductions != nil {
		c.Accuracy.Tables = []*Table{t}
		c.Summary = append(c.Summary, fmt.Sprintf("On rows it had not seen, knowing the cluster cut the miss in describing a typical column by %s, against using the mean of all rows.",
			chart.Share(frame.Median(reductions))))
	}
	return nil
}

// missesSQL returns a query for the figures that test sums, which is many times
// slower than it on large sources. One cluster stands for all rows.
func (c clustering) missesSQL(s split, o options) string {
	var fields, cases []string
	for _, field := range c.m.Fields {
		name := host.QuoteText(field.Name)
		fields = append(fields, fmt.Sprintf("(%s, %t)", name, field.Categorical))
		cases = append(cases, fmt.Sprintf("WHEN %s THEN d.%s", name, host.QuoteName(field.Name)))
	}
	one := maps.Clone(o)
	one["k"] = json.RawMessage("1")
	return fmt.Sprintf(`WITH %s,
  reckon_columns(name, category) AS (VALUES %s),
  reckon_fits(part, clustered, m) AS MATERIALIZED (
    SELECT part, true, %s FROM reckon_parts
    UNION ALL SELECT part, false, %s FROM reckon_parts),
  reckon_centres AS MATERIALIZED (
    SELECT part, clustered, cluster, name, category, iif(category, substr(feature, length(name) + 2), mean) AS typical, max(mean)
    FROM reckon_fits, model_clusters(m) JOIN reckon_columns ON iif(category, instr(feature, name || '=') = 1, feature = name)
    GROUP BY part, clustered, cluster, name),
  reckon_placed AS MATERIALIZED (SELECT part, clustered, id, zone AS cluster
    FROM reckon_fits, predict_rows(m, %s, '{id: reckon_row}')),
  reckon_cells AS (SELECT c.name, c.clustered, c.category, c.typical, nullif(CASE c.name %s END, '') AS x
    FROM reckon_placed AS p JOIN reckon_centres AS c USING (part, clustered, cluster) JOIN (%s) AS d ON d.reckon_row = p.id),
  reckon_misses AS (SELECT name, clustered, iif(category, CAST(x AS TEXT) <> typical, abs(x - typical)) AS miss FROM reckon_cells)
SELECT name, avg(miss) FILTER (WHERE clustered) AS with_clusters, avg(miss) FILTER (WHERE NOT clustered) AS "without"
FROM reckon_misses GROUP BY name`, s.numbers(), strings.Join(fields, ", "), c.refit(s.others("part"), o), c.refit(s.others("part"), one),
		s.own("part"), strings.Join(cases, " "), s.rows)
}

// test runs a fit, and adds the misses on a held-out source to sums. Both are SQL.
func (c clustering) test(fit, heldOut string, sums map[string]guesses) error {
	fitted, err := host.Query(c.conn, "SELECT "+fit+", "+heldOut)
	if err != nil {
		return err
	}
	_, payload, err := sqlfuncs.DecodeModel(fitted[0][0].String())
	if err != nil {
		return err
	}
	m := payload.Payload.(*kmeans.Model)
	cursor, err := source.Open(c.conn, fitted[0][1].String())
	if err != nil {
		return err
	}
	defer cursor.Close()
	encoder, values := source.NewEncoder(m.Fields), make([]float64, len(m.Fields))
	places, overall := make([]int, len(values)), make([]float64, len(values))
	for j, field := range m.Fields {
		places[j], overall[j] = cursor.Index(field.Name), m.Overall(j).Typical()
	}
	for {
		row, err := cursor.Step()
		if row == nil {
			return err
		}
		for j := range values {
			if values[j], err = encoder.Encode(j, row[places[j]]); err != nil {
				return err
			}
		}
		profile := m.Clusters[int(m.Predict(values))-1].Profile
		for j, x := range values {
			near, far := math.Abs(x-profile[j].Typical()), math.Abs(x-overall[j])
			if m.Fields[j].Categorical {
				near, far = min(near, 1), min(far, 1)
			}
			if s := sums[m.Fields[j].Name]; !math.IsNaN(near + far) {
				sums[m.Fields[j].Name] = guesses{s.n + 1, s.cluster + near, s.overall + far}
			}
		}
	}
}

func (c clustering) estimate(from string) error {
	t, err := c.predictRows(from, "zone, note", Column{"Cluster", Label}, Column{"Note", Words})
	if t != nil {
		t.dropEmpty()
	}
	return err
}
