// Package plot draws models and data as SVG.
package plot

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/reckon/reckon/algorithms/kmeans"
	"github.com/reckon/reckon/algorithms/psp"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/algorithms/rules"
	"github.com/reckon/reckon/internal/plot/chart"
)

// Look holds the choices that every picture has. The zero Look is the default.
type Look struct {
	Title string
	Width int
	// Depth is how many splits of a tree to show; 0 shows what is legible.
	Depth int
}

func (l Look) figure(title string) *chart.Figure {
	return chart.New(cmp.Or(l.Title, title), cmp.Or(l.Width, chart.DefaultWidth))
}

// Model is a decoded model's payload.
type Model interface{ Text() string }

// Picture is one way to draw a model.
type Picture struct {
	Kind string
	draw func(Look) *chart.Figure
}

// SVG draws the picture.
func (p Picture) SVG(look Look) string { return p.draw(look).SVG() }

// ModelKinds names every picture of a model.
var ModelKinds = []string{"tree", "coefficients", "influence", "errors", "profiles", "elbow", "rules", "intervals", "learning", "phases"}

// Pictures returns the pictures that a model has, the default first.
func Pictures(model Model) (pictures []Picture) {
	add := func(has bool, kind string, draw func(Look) *chart.Figure) {
		if has {
			pictures = append(pictures, Picture{kind, draw})
		}
	}
	clusters := func(s *kmeans.Summary) {
		add(true, "profiles", func(l Look) *chart.Figure { return profiles(s, l) })
		add(len(s.Curve) > 0, "elbow", func(l Look) *chart.Figure { return elbow(s, l) })
	}
	switch m := model.(type) {
	case *regress.Model:
		drawTree, split := func(l Look) *chart.Figure { return tree(m, l) }, len(m.Estimators) > 1 || Splits(m)
		add(!m.IsEnsemble() && split, "tree", drawTree)
		add(!m.IsEnsemble(), "coefficients", func(l Look) *chart.Figure { return coefficients(m, l) })
		add(!m.IsEnsemble() && !split, "tree", drawTree)
		add(m.IsEnsemble(), "influence", func(l Look) *chart.Figure { return influence(m, l) })
		add(len(m.Estimators[0].Errors.Residuals) > 0, "errors", func(l Look) *chart.Figure { return misses(m, l) })
	case *kmeans.Model:
		clusters(&m.Summary)
	case *rules.Model:
		add(true, "rules", func(l Look) *chart.Figure { return ruleGrid(m, l) })
		if add(true, "intervals", func(l Look) *chart.Figure { return intervals(m, l) }); m.Clusters != nil {
			clusters(m.Clusters)
		}
	case *psp.Model:
		add(m.Networks != nil, "learning", func(l Look) *chart.Figure { return learning(m.Networks, l) })
		add(m.Personal != nil, "phases", func(l Look) *chart.Figure { return phases(m.Personal, l) })
	}
	return pictures
}

// Find returns a model's picture of the given kind, or its default for "".
func Find(model Model, kind string) (Picture, error) {
	var kinds []string
	for _, p := range Pictures(model) {
		if p.Kind == kind || kind == "" {
			return p, nil
		}
		kinds = append(kinds, p.Kind)
	}
	return Picture{}, fmt.Errorf("this model has no %s picture; its kinds are %s", kind, strings.Join(kinds, ", "))
}

// head returns at most the first most items, with a caption if there are more.
// which names those that are kept, as in "largest zones".
func head[T any](f *chart.Figure, items []T, most int, which string) []T {
	if len(items) <= most {
		return items
	}
	f.Caption(fmt.Sprintf("Shown: the %d %s, of %s.", most, which, chart.Number(float64(len(items)))))
	return items[:most]
}
