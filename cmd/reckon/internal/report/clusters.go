package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/kmeans"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot/chart"
)

type clustering struct {
	*builder
	// m is the model as it was saved, and labelled the one to show.
	m, labelled *kmeans.Model
}

func newClustering(b *builder) chapter {
	return clustering{b, b.model.Payload.(*kmeans.Model), b.shown.Payload.(*kmeans.Model)}
}

// portrait words what sets cluster k, counted from 0, apart.
func (c clustering) portrait(k int) string {
	const most = 3
	var words []string
	for _, t := range c.labelled.Traits(k) {
		switch {
		case t.Level != "":
			words = append(words, fmt.Sprintf("%s is %s in %s (%s overall)", t.Column, t.Level, chart.Share(t.Own), chart.Share(t.Overall)))
		case t.Own > t.Overall:
			words = append(words, fmt.Sprintf("high %s, about %s (%s overall)", t.Column, chart.Number(t.Own), chart.Number(t.Overall)))
		default:
			words = append(words, fmt.Sprintf("low %s, about %s (%s overall)", t.Column, chart.Number(t.Own), chart.Number(t.Overall)))
		}
	}
	if words == nil {
		return "close to the average in everything"
	}
	return strings.Join(words[:min(len(words), most)], "; ")
}

func (c clustering) describe() {
	const mostAtTheTop = 8
	var folded []string
	if len(c.m.Curve) > 1 {
		folded = []string{"elbow"}
	}
	c.placePictures([]string{"profiles"}, folded)
	sizes := document.NewTable("Clusters", document.Label.Named("Cluster"), document.Amount.Named("Rows"),
		document.Column{Name: "Inertia", Format: document.Amount, SheetOnly: true}, document.Words.Named("Description"))
	sizes.Chart, sizes.SheetOnly = document.Bars("Cluster", "Rows"), len(c.m.Clusters) <= mostAtTheTop
	profiles := document.NewTable("Profiles", document.Label.Named("Cluster"), document.Words.Named("Column"),
		document.Amount.Named("Mean"), document.Amount.Named("Standard deviation"))
	profiles.SheetOnly = true
	for k, cluster := range c.m.Clusters {
		if k < mostAtTheTop {
			share := chart.Share(float64(cluster.N) / float64(c.fit.Rows))
			c.answer("Cluster %d, with %s (%s): %s.", k+1, chart.Count(cluster.N, "row"), share, c.portrait(k))
		}
		sizes.Add(host.Integer(k+1), host.Integer(cluster.N), host.Real(cluster.Inertia), host.Text(c.portrait(k)))
		for j, field := range c.labelled.Fields {
			f := cluster.Profile[j]
			if f.Known > 0 && !field.Categorical {
				profiles.Add(host.Integer(k+1), host.Text(field.Name), host.Real(f.Mean), host.Real(f.StdDev))
			}
			for level, share := range f.SharesOfAll(cluster.N) {
				profiles.Add(host.Integer(k+1), host.Text(field.Name+"="+field.Levels[level]), host.Real(share), host.Null)
			}
		}
	}
	if !sizes.SheetOnly {
		c.answer("The other %s are described below.", chart.Count(len(c.m.Clusters)-mostAtTheTop, "cluster"))
	}
	c.about.Tables = []*document.Table{sizes, profiles}
}

func (c clustering) validate() error {
	o := c.options()
	o.set("k", len(c.m.Clusters))
	// A column of weight 0 is named by the option, but absent from the model.
	inputs := slices.Collect(maps.Keys(o.object("weights")))
	for _, field := range c.m.Fields {
		if !among(inputs, field.Name) {
			inputs = append(inputs, field.Name)
		}
	}
	slices.Sort(inputs)
	s, err := c.split(o, inputs)
	if err != nil {
		return err
	}
	rows, err := host.Query(c.conn, c.sql(`WITH %s,
  reckon_fits(part, m) AS MATERIALIZED (SELECT part, %s FROM reckon_parts)
SELECT feature, sum(n * miss) / sum(n) AS miss, sum(n * miss_without) / sum(n) AS miss_without
FROM reckon_fits, clusters_score(m, %s) GROUP BY feature`, s.numbers(), c.refit(s.others("part"), o), s.own("part")))
	if err != nil {
		return err
	}
	misses := map[string]clusterMiss{}
	for _, row := range rows {
		misses[row[0].String()] = clusterMiss{with: row[1].Float(), without: row[2].Float()}
	}
	c.explainSplit(s, "clusters")
	c.assessClusters(misses)
	return nil
}

// clusterMiss is how far a column's held-out values lie from their cluster's typical value, and from that of all rows.
type clusterMiss struct{ with, without float64 }

func (c clustering) assessClusters(misses map[string]clusterMiss) {
	// Below this, the clusters overlap so much that they say little about a row.
	const usefulReduction = 0.25
	t := document.NewTable("Validation", document.Words.Named("Column"), document.Amount.Named("Miss with clusters"),
		document.Amount.Named("Miss without"), document.Share.Named("Reduction"))
	t.Chart = document.Bars("Column", "Reduction")
	t.Key = "A miss is the average distance of a held-out value from its cluster's mean or, without clusters, from the mean of all rows. " +
		"For a category it is the share of rows that lack the commonest value."
	var reductions []float64
	for _, field := range c.m.Fields {
		if miss := misses[field.Name]; miss.without > 0 {
			reduction := 1 - miss.with/miss.without
			reductions = append(reductions, reduction)
			t.Add(host.Text(c.label(field.Name)), host.Real(miss.with), host.Real(miss.without), host.Real(reduction))
		}
	}
	if reductions == nil {
		return
	}
	c.accuracy.Tables = []*document.Table{t}
	typical := frame.Median(reductions)
	if typical < usefulReduction {
		c.judge(document.Doubtful, "Take care: the clusters overlap, so knowing a row's cluster says little about it.")
	}
	c.judge(document.Sound, "The clusters are a fair summary of the rows.")
	c.because("On rows it had not seen, knowing the cluster cut the miss in describing a typical column by %s, against using the mean of all rows.",
		chart.Share(typical))
	c.because("Any split of the rows lowers that miss somewhat, so it is no proof of natural groups.")
}

func (clustering) recall() {}

func (c clustering) estimate() error {
	s, all, err := c.readNew()
	if err != nil {
		return err
	}
	l := c.newListing(s, document.Label.Named("Cluster"))
	if l == nil {
		return nil
	}
	for i := range s.rows {
		l.add(host.Integer(int(all[i].prediction)))
		c.remarkOnGaps(l, c.m.Fields)
	}
	counts := make([]int, len(c.m.Clusters))
	for _, row := range all {
		counts[int(row.prediction)-1]++
	}
	var parts []string
	for k, n := range counts {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%s in cluster %d", chart.Number(float64(n)), k+1))
		}
	}
	c.answer("Of %s, there are %s.", c.scope(s), chart.List(parts))
	c.show(l)
	return nil
}
