package sqlfuncs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/kmeans"
	"github.com/reckon/reckon/algorithms/outliers"
	"github.com/reckon/reckon/algorithms/rules"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

var kOption = options.Spec{Name: "k", Type: options.Free, Default: "[1, 10]",
	Summary: "The number of clusters, or [min, max] to choose it at the elbow of the inertia curve."}

func clusterFunctions() []*Function {
	return []*Function{{
		Name: "kmeans_fit", Group: Fit, Args: []string{"source"}, scalar: kmeansFit,
		Options: fitOptions(kOption,
			options.Spec{Name: "weights", Type: options.Free, Summary: "{column: weight}, which multiplies the column's squared differences. Others weigh 1."},
			options.Spec{Name: "starts", Type: options.Integer, Default: "10", Min: 1, Max: 1000, Summary: "Seedings to try for each k."},
			options.Spec{Name: "scale", Type: options.Choice, Default: "zscore", Choices: []string{"zscore", "none"},
				Summary: "zscore gives every column variance 1; none keeps their units."}),
		Summary: "Clusters the rows by k-means, and numbers the clusters from the largest. A categorical column enters as indicators, " +
			"a NULL as its column's mean, and a constant column not at all; each gets a note.",
		Example: "SELECT model_text(kmeans_fit('projects', '{features: [size, team, effort], k: [2, 5]}'))",
	}, {
		Name: "model_clusters", Group: Models, Args: []string{"model"}, rows: modelClusters,
		Columns: []string{"cluster", "n", "inertia", "feature", "mean", "stddev"},
		Summary: "Describes each cluster of a k-means or rules model in the data's own units. A number's NULLs are left out. A category has a row " +
			"column=level for each level, whose mean is its share of the cluster, and likewise one for NULL if it has any. " +
			"inertia is the cluster's own, in the scaled and weighted coordinates.",
		Example: "SELECT * FROM model_clusters(kmeans_fit('projects', '{features: [size, effort], k: 3}'))",
	}, {
		Name: "clusters_score", Group: Examine, Args: []string{"model", "source"}, rows: clustersScore,
		Columns: []string{"feature", "n", "miss", "miss_without"},
		Summary: "Measures how well a k-means model describes the rows of a source. miss is the mean distance of a column's n values from " +
			"their cluster's mean, and miss_without from the mean of all the training rows. For a category, each is the share that lack the commonest value.",
		Example: "SELECT * FROM clusters_score(kmeans_fit('SELECT size, team FROM projects'), 'backlog')",
	}, {
		Name: "find_outliers", Group: Examine, Args: []string{"source"}, rows: findOutliers, Columns: []string{"id", "score", "reason"},
		Options: slices.Concat([]options.Spec{
			{Name: "threshold", Type: options.Number, Default: "3", Summary: "Standard deviations from the mean beyond which a value is an outlier."},
			{Name: "log", Type: options.Bool, Default: "true", Summary: "Judge heavy-tailed columns, such as effort, on logarithms."},
		}, columnOptions),
		Summary: "Lists the rows with a number far from its column's mean, farthest first. score is that distance in standard deviations. " +
			"NULLs, categories and columns of two values are not judged, nor are the zeros of a column that is mostly zeros.",
		Example: "SELECT * FROM find_outliers('projects', '{threshold: 2.5}')",
	}}
}

// interval reads one number, or [low, high].
func interval(node options.Node) (low, high float64, ok bool) {
	ends := node.Items
	if node.Shape == options.Scalar {
		ends = []options.Node{node, node}
	}
	if node.Shape == options.Object || len(ends) != 2 {
		return 0, 0, false
	}
	low, lowOK := ends[0].Number()
	high, highOK := ends[1].Number()
	return low, high, lowOK && highOK && low <= high
}

// kRange reads the option k.
func (c *call) kRange() (least, most int, err error) {
	if !c.opts.Has("k") {
		return 1, 10, nil
	}
	low, high, ok := interval(c.opts.Node("k"))
	whole, inRange := low == math.Trunc(low) && high == math.Trunc(high), low >= 1 && high <= kmeans.MaxK
	if !ok || !whole || !inRange {
		return 0, 0, fmt.Errorf("option k is %.60s, but must be a whole number from 1 to %d, or [min, max]", c.opts.Node("k").JSON(), kmeans.MaxK)
	}
	return int(low), int(high), nil
}

// eachColumn visits the members of an option of the form {column: value}, with
// each column's position in f. form shows a value, and role says what f holds.
func (c *call) eachColumn(option, form, role string, f frame.Frame, visit func(j int, value options.Node) (ok bool)) error {
	node := c.opts.Node(option)
	if node.Shape != options.Null && node.Shape != options.Object {
		return fmt.Errorf("option %s is %.60s, but must be {column: %s}", option, node.JSON(), form)
	}
	seen := map[int]bool{}
	for _, item := range node.Items {
		j := f.Index(item.Key)
		switch {
		case j < 0:
			var names []string
			for _, column := range f.Columns {
				names = append(names, column.Name)
			}
			return fmt.Errorf("option %s names %.60q, which is not among the %s: %s", option, item.Key, role, cmp.Or(note.List(names), "there are none"))
		case seen[j]:
			return fmt.Errorf("option %s names %s twice; keep one", option, item.Key)
		case !visit(j, item):
			return fmt.Errorf("option %s gives %s as %.60s, but it must be %s", option, item.Key, item.JSON(), form)
		}
		seen[j] = true
	}
	return nil
}

func kmeansFit(c *call) (host.Value, error) {
	o := kmeans.Options{Starts: c.opts.Int("starts"), Unscaled: c.opts.Choice("scale") == "none", Seed: c.seed()}
	var err error
	o.MinK, o.MaxK, err = c.kRange()
	if err != nil {
		return host.Null, err
	}
	table, err := c.read(0, source.Request{})
	if err != nil {
		return host.Null, err
	}
	o.Weights = slices.Repeat([]float64{1}, len(table.Features.Columns))
	err = c.eachColumn("weights", "a number from 0 to 1000000", "columns to cluster", table.Features, func(j int, value options.Node) (ok bool) {
		o.Weights[j], ok = value.Number()
		return ok && o.Weights[j] >= 0 && o.Weights[j] <= 1e6
	})
	var fit kmeans.Result
	if err == nil {
		err = c.compute(func(ctx context.Context) (err error) {
			fit, err = kmeans.Fit(ctx, table.Features, o)
			return err
		})
	}
	if err != nil {
		return host.Null, err
	}
	c.noteOmissions("left out", fit.LeftOut)
	c.noteClusterInputs(table.Features, fit.Model)
	c.remark(fit.Notes...)
	return c.fitted("kmeans", "", table, table.All.Rows, fit.Model)
}

// noteClusterInputs says how the categories and the NULLs of a model's columns entered the clusters.
func (c *call) noteClusterInputs(f frame.Frame, m *kmeans.Model) {
	var categories, gaps []string
	for _, field := range m.Fields {
		if field.Categorical {
			categories = append(categories, field.Name)
		}
		if missing := f.Rows - frame.CountKnown(f.Columns[f.Index(field.Name)].Values); missing > 0 {
			gaps = append(gaps, fmt.Sprintf("%s is missing in %d of %d rows", field.Name, missing, f.Rows))
		}
	}
	if gaps != nil {
		c.note(note.Note{Kind: note.Guess, Text: note.Few(gaps) + "; a number takes its mean, and a category the overall mix"})
	}
	if categories != nil {
		c.remark("categorical, so entered as one indicator for each category: " + note.Few(categories))
	}
}

// clusters returns those of the model in argument 0.
func (c *call) clusters() (*kmeans.Summary, error) {
	stored, err := c.model()
	if err != nil {
		return nil, err
	}
	if mined, ok := stored.payload.(*rules.Model); ok {
		if mined.Clusters == nil {
			return nil, errors.New("this model's intervals did not come from clusters; model_bins lists them")
		}
		return mined.Clusters, nil
	}
	_, m, err := modelOf[*kmeans.Model](c, "a model from kmeans_fit or rules_fit")
	if err != nil {
		return nil, err
	}
	return &m.Summary, nil
}

func modelClusters(c *call) (host.Rows, error) {
	summary, err := c.clusters()
	if err != nil {
		return nil, err
	}
	var rows [][]host.Value
	for k, cluster := range summary.Clusters {
		add := func(feature string, mean, stddev host.Value) {
			rows = append(rows, []host.Value{host.Integer(k + 1), host.Integer(cluster.N), host.Real(cluster.Inertia), host.Text(feature), mean, stddev})
		}
		for j, f := range cluster.Profile {
			field := summary.Fields[j]
			for level, share := range f.SharesOfAll(cluster.N) {
				add(field.Name+"="+field.Levels[level], host.Real(share), host.Null)
			}
			switch {
			case field.Categorical && f.Unknown > 0:
				add(field.Name+" IS NULL", host.Real(float64(f.Unknown)/float64(cluster.N)), host.Null)
			case f.Known > 1:
				add(field.Name, host.Real(f.Mean), host.Real(f.StdDev))
			case f.Known == 1:
				add(field.Name, host.Real(f.Mean), host.Null)
			case !field.Categorical:
				add(field.Name, host.Null, host.Null)
			}
		}
	}
	return host.Listed(rows), nil
}

func findOutliers(c *call) (host.Rows, error) {
	table, err := c.read(0, source.Request{})
	if err != nil {
		return nil, err
	}
	columns, threshold := table.Features.Columns, c.opts.Number("threshold")
	if !slices.ContainsFunc(columns, func(c frame.Column) bool { return !c.Categorical }) {
		return nil, errors.New("the source has no numeric column to judge; select one, or name it in features")
	}
	var scales []outliers.Scale
	var found []outliers.Outlier
	err = c.compute(func(ctx context.Context) (err error) {
		scales, err = outliers.Scales(ctx, columns, c.opts.Bool("log"))
		if err != nil {
			return err
		}
		scales, err = outliers.WithoutZeros(ctx, columns, scales, c.opts.Bool("log"))
		if err != nil {
			return err
		}
		found = outliers.Find(scales, threshold)
		slices.SortFunc(found, func(a, b outliers.Outlier) int { return cmp.Or(cmp.Compare(b.Score(), a.Score()), a.Row-b.Row) })
		return nil
	})
	// Samuelson's inequality: a lone far value inflates the deviation it is judged by.
	if n := float64(table.All.Rows); (n-1)/math.Sqrt(n) <= threshold {
		c.remark(fmt.Sprintf("among %g rows no value can lie more than %.2f standard deviations from the mean; lower threshold", n, (n-1)/math.Sqrt(n)))
	}
	return host.Indexed(len(found), func(i int, row []host.Value) {
		o := found[i]
		reasons := make([]string, len(o.Beyond))
		for at, d := range o.Beyond {
			side, mean, scale := "above", "mean", scales[d.Column]
			if d.Z < 0 {
				side = "below"
			}
			if scale.Log {
				side, mean = "of its logarithm "+side, "typical"
			}
			if scale.NonZero {
				mean += " non-zero value"
			}
			reasons[at] = fmt.Sprintf("%s = %s is %.1f standard deviations %s the %s %.5g",
				columns[d.Column].Name, host.Real(columns[d.Column].Values[o.Row]), math.Abs(d.Z), side, mean, scale.Restore(scale.Mean))
		}
		copy(row, []host.Value{table.IDs.At(o.Row), host.Real(o.Score()), host.Text(strings.Join(reasons, "; "))})
	}), err
}
