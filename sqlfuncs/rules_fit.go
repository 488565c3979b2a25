package sqlfuncs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/discretize"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/rules"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

var (
	binCountOption = options.Spec{Name: "bin_count", Type: options.Integer, Default: "3", Min: 2, Max: discretize.MaxBins,
		Summary: "Intervals of a column under width or frequency."}
	cutsOption = options.Spec{Name: "cuts", Type: options.Free,
		Summary: "{column: [cut, …]}: the only boundaries for that column. A value on a cut goes up."}
)

func fraction(name, value, summary string) options.Spec {
	return options.Spec{Name: name, Type: options.Number, Default: value, Max: 1, Summary: summary}
}

func rulesFitFunctions() []*Function {
	return []*Function{{
		Name: "rules_fit", Group: Fit, Args: []string{"source", "outcomes"}, scalar: rulesFit,
		Options: fitOptions(
			options.Spec{Name: "search", Type: options.Choice, Default: "tree", Choices: []string{"tree", "grid"},
				Summary: "tree gives each rule its own input ranges; grid names an interval of every kept input, as the paper does."},
			options.Spec{Name: "want", Type: options.Free,
				Summary: "{outcome: value}: only rules that conclude it, by lift. For a number, give one in the interval, low or high."},
			options.Spec{Name: "max_rules", Type: options.Integer, Default: "12", Min: 1, Max: rules.MaxRules,
				Summary: "The most rules. The default does not bind a grid."},
			fraction("min_confidence", "0.6", "The least confidence. The default does not apply with want."),
			fraction("min_support", "0.01", "The least share of rows that meet both sides of a rule. The default also asks for 3 rows."),
			options.Spec{Name: "min_lift", Type: options.Number, Default: "1", Summary: "The least lift. A lift of exactly 1 does not pass 1."},
			fraction("significance", "0.05", "The accepted chance of a rule from pure noise; 1 tests nothing. The default binds a grid only with want."),
			options.Spec{Name: "direction", Type: options.Choice, Default: "forward", Choices: []string{"forward", "reverse"},
				Summary: "reverse applies min_confidence to reverse_confidence."},
			options.Spec{Name: "bins", Type: options.Choice, Default: "cluster", Choices: []string{"cluster", "width", "frequency"},
				Summary: "How numeric columns are cut into intervals."},
			binCountOption, cutsOption, kOption,
			options.Spec{Name: "outcome_weight", Type: options.Number, Default: "3", Min: 0.001, Max: 1e6,
				Summary: "How many times an outcome's squared difference counts in the clusters."},
			fraction("min_relevance", "0.1", "The share of an outcome's variance that an input must explain to enter the clusters and the grid. "+
				"The default does not apply to named features."),
			options.Spec{Name: "outliers", Type: options.Bool, Default: "true",
				Summary: "Make the intervals without rows whose outcome is beyond 3 standard deviations."}),
		Summary: "Mines rules from the other columns to the outcomes, a comma-separated list of columns. Rows that lack an outcome are skipped. " +
			"When no rule passes, the model has none, and a note says what the best candidate reached.",
		Example: "SELECT model_text(rules_fit('runs', 'jbszmd, schcdt, anerpt', '{search: grid}'))",
	}}
}

// givenCuts reads the option cuts, for the numeric columns of f.
func (c *call) givenCuts(f frame.Frame) (map[string]discretize.Cuts, error) {
	f.Columns = slices.DeleteFunc(slices.Clone(f.Columns), func(c frame.Column) bool { return c.Categorical })
	given := map[string]discretize.Cuts{}
	form := fmt.Sprintf("[1 to %d ascending numbers]", discretize.MaxBins-1)
	return given, c.eachColumn("cuts", form, "numeric columns in use", f, func(j int, value options.Node) bool {
		texts, _ := value.Names()
		cuts := make(discretize.Cuts, len(texts))
		for i, text := range texts {
			cut, ok := options.Node{Text: text}.Number()
			if !ok {
				return false
			}
			cuts[i] = cut
		}
		given[f.Columns[j].Name] = cuts
		return len(cuts) > 0 && cuts.Valid()
	})
}

// cutter returns the method that the option bins names, or nil for clusters.
func (c *call) cutter() func([]float64, int) discretize.Cuts {
	switch c.opts.Choice("bins") {
	case "width":
		return discretize.Width
	case "frequency":
		return discretize.Frequency
	default:
		return nil
	}
}

// outcomeNames splits argument 1, which may stand in brackets. A name that holds a comma is double-quoted.
func (c *call) outcomeNames() ([]string, error) {
	text, err := c.text(1)
	if err != nil {
		return nil, err
	}
	if list := strings.TrimSpace(text); strings.HasPrefix(list, "[") && strings.HasSuffix(list, "]") {
		text = list[1 : len(list)-1]
	}
	var names []string
	quoted := false
	for _, name := range strings.FieldsFunc(text, func(r rune) bool {
		quoted = quoted != (r == '"')
		return r == ',' && !quoted
	}) {
		name = strings.TrimSpace(name)
		if len(name) > 1 && name[0] == '"' && name[len(name)-1] == '"' {
			name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
		}
		if slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) }) {
			return nil, fmt.Errorf("the outcome %s is named twice; keep one", name)
		}
		if name != "" {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil, errors.New("outcomes is empty; list one or more columns, as in 'effort, days'")
	}
	return names, nil
}

// ruleOptions reads the options that need no data.
func (c *call) ruleOptions() (o rules.Options, err error) {
	v := c.opts
	o = rules.Options{
		Outliers: v.Bool("outliers"), MinRelevance: v.Number("min_relevance"), OutcomeWeight: v.Number("outcome_weight"), Seed: c.seed(),
		Cut: c.cutter(), BinCount: v.Int("bin_count"), Grid: v.Choice("search") == "grid", MaxRules: v.Int("max_rules"),
		Reverse: v.Choice("direction") == "reverse", MinConfidence: v.Number("min_confidence"), MinSupport: v.Number("min_support"),
		MinLift: v.Number("min_lift"), Significance: v.Number("significance"), Want: map[string]string{},
	}
	wanted := len(v.Node("want").Items) > 0
	if v.Has("features") && !v.Has("min_relevance") {
		o.MinRelevance = 0
	}
	if !v.Has("min_support") {
		o.MinRows = rules.Defaults().MinRows
	}
	if wanted && !v.Has("min_confidence") {
		o.MinConfidence = 0
	}
	if o.Grid && !v.Has("max_rules") {
		o.MaxRules = rules.MaxRules
	}
	if o.Grid && !wanted && !v.Has("significance") {
		o.Significance = 1
	}
	if o.Cut == nil && v.Has("bin_count") {
		return o, errors.New("bin_count has no effect on intervals from clusters; add bins: width or bins: frequency, or set k")
	}
	o.MinK, o.MaxK, err = c.kRange()
	return o, err
}

func (c *call) noteLackingOutcomes(skipped, rows int) {
	if skipped > 0 {
		c.note(note.Note{Kind: note.Skipped, Text: fmt.Sprintf("skipped %d of %d rows, which lack an outcome", skipped, rows)})
	}
}

func rulesFit(c *call) (host.Value, error) {
	names, err := c.outcomeNames()
	if err != nil {
		return host.Null, err
	}
	o, err := c.ruleOptions()
	if err != nil {
		return host.Null, err
	}
	table, err := c.read(0, source.Request{Targets: names})
	if err != nil {
		return host.Null, err
	}
	outcomes := frame.Frame{Rows: table.All.Rows}
	for j, name := range names {
		outcomes.Columns = append(outcomes.Columns, table.Column(name))
		names[j] = outcomes.Columns[j].Name
	}
	o.Cuts, err = c.givenCuts(frame.New(slices.Concat(table.Features.Columns, outcomes.Columns)...))
	if err != nil {
		return host.Null, err
	}
	err = c.eachColumn("want", "one value", "outcomes", outcomes, func(j int, value options.Node) bool {
		o.Want[names[j]] = value.Text
		return value.Shape == options.Scalar
	})
	if err != nil {
		return host.Null, err
	}
	// Whoever gives an input its own cuts means it to be used.
	kept, err := c.withholdLeaks(table.Features, outcomes.Columns, slices.Collect(maps.Keys(o.Cuts)))
	if err != nil {
		return host.Null, err
	}
	var fit rules.Result
	err = c.compute(func(ctx context.Context) (err error) {
		fit, err = rules.Fit(ctx, table.Features.Select(kept), outcomes, o)
		return err
	})
	if err != nil {
		return host.Null, err
	}
	c.noteLackingOutcomes(table.All.Rows-fit.Model.Rows, table.All.Rows)
	c.noteOmissions("left out", fit.LeftOut)
	if len(fit.Outliers) > 0 {
		ids := make([]string, len(fit.Outliers))
		for at, row := range fit.Outliers {
			ids[at] = table.IDs.At(row).String()
		}
		c.remark(fmt.Sprintf("outliers, with an outcome beyond 3 standard deviations, were dropped from the making of intervals: %d of %d rows (id %s)",
			len(ids), fit.Model.Rows, note.List(ids)))
	}
	c.remark(fit.Notes...)
	return c.fitted("rules", strings.Join(names, ", "), table, fit.Model.Rows, fit.Model)
}
