package sqlfuncs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/plot"
	"github.com/reckon/reckon/internal/source"
)

func plotFunctions() []*Function {
	return []*Function{{
		Name: "model_plot", Group: Output, Args: []string{"model"}, scalar: modelPlot,
		Options: slices.Concat([]options.Spec{
			{Name: "kind", Type: options.Choice, Choices: plot.ModelKinds, Summary: "Which picture; by default, the first that the model has."},
			{Name: "depth", Type: options.Integer, Min: 1, Summary: "How many splits of a tree to show. By default, " +
				"as many as leave 24 rows or fewer."},
		}, lookOptions),
		Summary: "Draws a model as SVG text. A regression has tree and coefficients, or for an ensemble influence, and errors. " +
			"k-means has profiles and elbow. " +
			"Rules have rules and intervals, and their clusters' profiles and elbow. PSP has learning for the networks, and otherwise phases.",
		Example: "SELECT length(model_plot('effort', '{kind: coefficients}'))",
	}, {
		Name: "data_plot", Group: Output, Args: []string{"source"}, scalar: dataPlot,
		Options: slices.Concat([]options.Spec{
			{Name: "kind", Type: options.Choice, Choices: plot.DataKinds,
				Summary: "By default, a histogram of one column, bars of one number for each category, a scatter of two columns, " +
					"lines along days or dates, and otherwise a grid."},
			{Name: "x", Type: options.Names, Summary: "The column along the bottom, the bars' labels, or a grid's inputs."},
			{Name: "y", Type: options.Names, Summary: "The column up the side, the bars' lengths, the columns drawn as lines, or a grid's outcomes."},
			{Name: "colour", Type: options.Text, Summary: "The column that gives points or lines their colour and shape."},
			{Name: "color", Type: options.Text, Summary: "The same as colour."},
			{Name: "log", Type: options.Free,
				Summary: "x or y makes that axis logarithmic, true both, and false neither. By default, that of each positive, skewed column but a line's."},
			{Name: "low", Type: options.Text, Summary: "The column where each row's range starts."},
			{Name: "high", Type: options.Text, Summary: "The column where each row's range ends."},
			{Name: "diagonal", Type: options.Bool, Summary: "Draw the line y = x on a scatter."},
			{Name: "together", Type: options.Bool, Summary: "Whether lines share a panel. By default, when they are of one magnitude."},
			{Name: "bins", Type: options.Integer, Min: 1, Max: plot.MaxBins,
				Summary: "The bars of a histogram. By default, about twice the cube root of the rows."},
		}, lookOptions),
		Summary: "Draws a source as SVG text. One with the columns prediction and actual, as from cross_validate, " +
			"shows them against each other with their ranges; without actual values, it shows each estimate in its range. " +
			"Rows with a NULL number, or one not above 0 on a log scale, are left out and counted. Thousands of points become shading.",
		Example: "SELECT length(data_plot('projects', '{x: size, y: effort, colour: lang, log: true}'))",
	}}
}

func (c *call) look() plot.Look {
	return plot.Look{Title: c.opts.Text("title"), Width: c.opts.Int("width"), Depth: c.opts.Int("depth")}
}

func modelPlot(c *call) (host.Value, error) {
	m, err := c.model()
	if err != nil {
		return host.Null, err
	}
	picture, err := m.kind.Picture(c.opts.Choice("kind"))
	if err != nil {
		return host.Null, err
	}
	return host.Text(picture.SVG(c.look())), nil
}

func (c *call) plotRequest() (plot.Request, error) {
	o := c.opts
	r := plot.Request{
		Look: c.look(), Kind: o.Choice("kind"), X: o.Names("x"), Y: o.Names("y"), Colour: cmp.Or(o.Text("colour"), o.Text("color")),
		Low: o.Text("low"), High: o.Text("high"), Bins: o.Int("bins"), LogSkewed: !o.Has("log"),
	}
	if slices.Contains(r.X, "") || slices.Contains(r.Y, "") {
		return r, errors.New("a name in x or y is empty; name a column")
	}
	if o.Has("colour") && o.Has("color") {
		return r, errors.New("colour and color are one option; keep one")
	}
	if o.Has("diagonal") {
		r.Diagonal = new(o.Bool("diagonal"))
	}
	if o.Has("together") {
		r.Together = new(o.Bool("together"))
	}
	if both, ok := o.Node("log").Bool(); ok || !o.Has("log") {
		r.LogX, r.LogY = both, both
		return r, nil
	}
	axes, ok := o.Node("log").Names()
	for _, name := range axes {
		x, y := strings.EqualFold(name, "x"), strings.EqualFold(name, "y")
		r.LogX, r.LogY, ok = r.LogX || x, r.LogY || y, ok && (x || y)
	}
	if !ok {
		return r, fmt.Errorf("option log is %.60s, but must be x, y, true or false", o.Node("log").JSON())
	}
	return r, nil
}

func dataPlot(c *call) (host.Value, error) {
	r, err := c.plotRequest()
	if err != nil {
		return host.Null, err
	}
	request := source.Request{Extras: r.Named(), AsIs: true}
	if r.Complete() {
		request.Optional = []string{}
	}
	table, err := c.read(0, request)
	if err != nil {
		return host.Null, err
	}
	for _, column := range table.All.Columns {
		if doubt := table.Doubts[column.Name]; doubt != "" && !table.Identifiers[column.Name] {
			c.remark(fmt.Sprintf("took %s as categories: %s", column.Name, doubt))
		}
	}
	var svg string
	var notes []string
	err = c.compute(func(ctx context.Context) (err error) {
		svg, notes, err = plot.Data(ctx, table.All, table.Identifiers, r)
		return err
	})
	c.remark(notes...)
	return host.Text(svg), err
}
