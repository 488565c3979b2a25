package report

import (
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot"
)

type regression struct {
	*builder
	// m is the model as it was saved, and labelled the one to show.
	m, labelled *regress.Model
}

func newRegression(b *builder) chapter {
	return regression{b, b.model.Payload.(*regress.Model), b.shown.Payload.(*regress.Model)}
}

func (r regression) describe() {
	// The fit's own held-out misses come from other folds than the report's, and would contradict them.
	r.setText(r.m.TextWithoutErrors())
	r.placePictures([]string{"influence"}, []string{"coefficients"})
	if !r.m.IsEnsemble() {
		r.showZones(r.m.ZoneMisses())
		return
	}
	t := shares("Influence", "Input")
	for _, input := range r.labelled.Influences() {
		t.Add(host.Text(input.Name), host.Real(input.Share))
	}
	r.about.Tables = []*document.Table{t}
}

// shares returns the sheet behind a bar chart of fractions.
func shares(name, thing string) *document.Table {
	t := document.NewTable(name, document.Words.Named(thing), document.Share.Named("Share"))
	t.Chart, t.SheetOnly = document.Bars(thing, "Share"), true
	return t
}

// showZones draws and lists the zones, given each one's held-out misses.
func (r regression) showZones(misses [][]float64) {
	if r.m.Grouped() || r.m.Splits() {
		r.about.Pictures = []plot.Picture{plot.Tree(r.labelled, misses)}
	}
	zones := document.NewTable("Zones", document.Label.Named("Zone"), document.Words.Named("Group"), document.Words.Named("Condition"),
		document.Amount.Named("Rows"), document.Share.Named("Typical miss"), document.Words.Named("Equation"))
	terms := document.NewTable("Terms", document.Label.Named("Zone"), document.Words.Named("Group"),
		document.Words.Named("Term"), document.Amount.Named("Coefficient"))
	groups := r.m.GroupNames()
	for k, z := range r.m.Zones() {
		zone, group := host.Integer(z.Number), host.Text(groups[z.Estimator])
		if z.Condition == "" {
			z.Condition = "TRUE"
		}
		zones.Add(zone, group, host.Text(z.Condition), host.Integer(z.Leaf.Rows), host.Real(frame.Median(misses[k])), host.Text(r.m.Equation(z, " ")))
		terms.Add(zone, group, host.Text("intercept"), host.Real(z.Leaf.Intercept))
		for k, term := range z.Leaf.Terms {
			terms.Add(zone, group, host.Text(r.m.TermName(&z.Estimator.Terms[term])), host.Real(z.Leaf.Coefficients[k]))
		}
	}
	zones.Chart = document.Bars("Zone", "Rows")
	if r.m.Grouped() && !r.m.Splits() {
		zones.Chart.X = "Group"
	}
	r.about.Tables = []*document.Table{zones, terms}
	for _, t := range r.about.Tables {
		t.SheetOnly = true
		t.DropEmpty()
	}
}

// mostPast is how many of the training rows, from the last, the report looks at one by one.
const mostPast = 10_000

// readPast returns the training rows that have a target, and a value of each further column.
func (r regression) readPast(further ...string) (*items, error) {
	needed := slices.DeleteFunc(append(further, r.m.Target), func(name string) bool { return name == "" })
	return r.read(selection{source: r.fit.Source, fields: r.m.Fields, needed: needed, most: mostPast, last: true})
}
