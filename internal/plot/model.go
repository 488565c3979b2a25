// Package plot draws models and data as SVG.
package plot

import (
	"cmp"
	"fmt"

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

// Picture is one way to draw a model.
type Picture struct {
	Kind string
	draw func(Look) *chart.Figure
}

// SVG draws the picture.
func (p Picture) SVG(look Look) string { return p.draw(look).SVG() }

// ModelKinds names every picture of a model.
var ModelKinds = []string{"tree", "coefficients", "influence", "errors", "profiles", "elbow", "rules", "intervals", "learning", "phases"}

// Custom returns a picture that draw adds to a figure with the given title.
func Custom(title string, draw func(*chart.Figure)) Picture {
	return Picture{"custom", func(look Look) *chart.Figure {
		f := look.figure(title)
		draw(f)
		return f
	}}
}

// picture returns one that draw makes of a model.
func picture[T any](kind string, model T, draw func(T, Look) *chart.Figure) Picture {
	return Picture{kind, func(look Look) *chart.Figure { return draw(model, look) }}
}

// Coefficients draws a regression's equations.
func Coefficients(m *regress.Model) Picture { return picture("coefficients", m, coefficients) }

// Influence draws how much each input moves an ensemble's estimates.
func Influence(m *regress.Model) Picture { return picture("influence", m, influence) }

// Profiles draws what is typical of each cluster.
func Profiles(s *kmeans.Summary) Picture { return picture("profiles", s, profiles) }

// Elbow draws the spread left by each number of clusters that was tried.
func Elbow(s *kmeans.Summary) Picture { return picture("elbow", s, elbow) }

// Rules draws policies against outcomes.
func Rules(m *rules.Model) Picture { return picture("rules", m, ruleGrid) }

// Intervals draws where the rules cut each column.
func Intervals(m *rules.Model) Picture { return picture("intervals", m, intervals) }

// Learning draws the networks' learning curves.
func Learning(m *psp.Networks) Picture { return picture("learning", m, learning) }

// Phases draws each phase's share of the time.
func Phases(m *psp.Personal) Picture { return picture("phases", m, phases) }

// head returns at most the first most items, with a caption if there are more.
// which names those that are kept, as in "largest zones".
func head[T any](f *chart.Figure, items []T, most int, which string) []T {
	if len(items) <= most {
		return items
	}
	f.Caption(fmt.Sprintf("Shown: the %d %s, of %s.", most, which, chart.Number(float64(len(items)))))
	return items[:most]
}
