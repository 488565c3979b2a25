package sqlfuncs

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/discretize"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/rules"
	"github.com/reckon/reckon/internal/dialect"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/source"
)

func rulesReadFunctions() []*Function {
	return []*Function{{
		Name: "model_rules", Group: Models, Args: []string{"model"}, rows: modelRules,
		Columns: []string{"rule", "antecedent", "consequent", "n", "support", "confidence", "expected", "lift", "reverse_confidence", "where_sql", "then_sql"},
		Summary: "Lists the rules. n rows meet both sides; confidence is P(consequent | antecedent), reverse_confidence the converse, " +
			"and expected the consequent's share of all rows. where_sql and then_sql are the two sides, to paste into a WHERE clause.",
		Example: "SELECT rule, antecedent, consequent, confidence FROM model_rules('policy')",
	}, {
		Name: "model_bins", Group: Models, Args: []string{"model"}, rows: modelBins,
		Columns: []string{"feature", "bin", "low", "high", "label", "n"},
		Summary: "Lists the intervals of a rules model's outcomes and relevant inputs or, with n NULL, those between the clusters of a " +
			"k-means model. An interval holds low and not high; an open end is NULL. Each category is a bin with neither.",
		Example: "SELECT * FROM model_bins('policy')",
	}, {
		Name: "discretize", Group: Predict, Args: []string{"model", "column", "value"}, perRow: true, scalar: discretizeValue,
		Summary: "Returns the label of the value's bin in a rules or k-means model, as model_bins lists it. A NULL or an unseen category gives NULL.",
		Example: "SELECT discretize('policy', 'schcdt', schcdt) AS days, count(*) FROM runs GROUP BY 1",
	}, {
		Name: "rules_score", Group: Examine, Args: []string{"model", "source"}, rows: rulesScore,
		Columns: []string{"rule", "applies", "n", "support", "confidence", "lift"},
		Summary: "Counts each rule on a source: it applies to that many rows and is right about n. The supports add up to the coverage. " +
			"Rows that lack an outcome are skipped, an outcome of a new category counts as wrong, and a rule that never applies has NULL confidence.",
		Example: "SELECT * FROM rules_score('policy', 'SELECT * FROM simulate_policies(500, ''{seed: 2}'')')",
	}}
}

func (c *call) rulesModel() (*model, *rules.Model, error) {
	return modelOf[*rules.Model](c, "a model from rules_fit")
}

func modelRules(c *call) (host.Rows, error) {
	_, m, err := c.rulesModel()
	if err != nil {
		return nil, err
	}
	rows := make([][]host.Value, len(m.Rules))
	for i, r := range m.Rules {
		rows[i] = []host.Value{
			host.Integer(i + 1), host.Text(m.Words(r.If)), host.Text(m.Words(r.Then)), host.Integer(r.N), host.Real(r.Support()),
			host.Real(r.Confidence()), host.Real(r.Expected()), host.Real(r.Lift()), host.Real(r.ReverseConfidence()),
		}
		for _, side := range [][]rules.Condition{r.If, r.Then} {
			sql, err := dialect.SQLite.Render(m.Expr(side))
			if err != nil {
				return nil, err
			}
			rows[i] = append(rows[i], host.Text(sql))
		}
	}
	return host.Listed(rows), nil
}

// binnedColumns returns the columns that the model in argument 0 has intervals for.
func (c *call) binnedColumns() ([]discretize.Binned, error) {
	m, err := c.model()
	if err != nil {
		return nil, err
	}
	if mined, ok := m.payload.(*rules.Model); ok {
		return mined.Binned(), nil
	}
	summary, err := c.clusters()
	if err != nil {
		return nil, err
	}
	return summary.Binned(), nil
}

func modelBins(c *call) (host.Rows, error) {
	attributes, err := c.binnedColumns()
	end := func(x float64) host.Value {
		if math.IsInf(x, 0) {
			return host.Null
		}
		return host.Real(x)
	}
	var rows [][]host.Value
	for _, a := range attributes {
		for bin, label := range a.Labels() {
			low, high, n := host.Null, host.Null, host.Null
			if !a.Categorical {
				from, to := a.Cuts.Bounds(bin)
				low, high = end(from), end(to)
			}
			if a.Counts != nil {
				n = host.Integer(a.Counts[bin])
			}
			rows = append(rows, []host.Value{host.Text(a.Name), host.Integer(bin + 1), low, high, host.Text(label), n})
		}
	}
	return host.Listed(rows), err
}

func discretizeValue(c *call) (host.Value, error) {
	attributes, err := c.binnedColumns()
	if err != nil {
		return host.Null, err
	}
	name, err := c.text(1)
	if err != nil {
		return host.Null, err
	}
	var a *discretize.Binned
	for j := range attributes {
		if strings.EqualFold(attributes[j].Name, name) {
			a = &attributes[j]
			break
		}
	}
	switch {
	case a == nil:
		var cut []string
		for _, a := range attributes {
			cut = append(cut, a.Name)
		}
		return host.Null, fmt.Errorf("the model has no bins for %.60q, only for %s; to have them, fit with it in features", name, note.List(cut))
	case a.Categorical:
		label := a.Category(c.args[2].String())
		if label == "" && !source.Absent(c.args[2]) {
			c.tell(a.Name + " has a value that the model has not seen, treated as missing")
		}
		return host.TextOrNull(label), nil
	}
	x, err := c.number(2)
	if err != nil || frame.Missing(x) {
		return host.Null, err
	}
	return host.Text(a.Label(a.Bin(x))), nil
}

func rulesScore(c *call) (host.Rows, error) {
	_, m, err := c.rulesModel()
	if err != nil {
		return nil, err
	}
	score, tested := m.NewScore(), m.Inputs()
	// The outcomes are loaded apart, as their gaps are not those of an input.
	outcomes := newInputs(score.Fields[len(tested):])
	var positions []int
	var row []float64
	rows, skipped, unseen := 0, 0, make([]int, len(outcomes.Fields))
	opened := func(cursor *source.Cursor) (err error) {
		positions, err = outcomes.match(cursor.Names())
		return err
	}
	err = c.scan(1, newInputs(tested), opened, func(cursor *source.Cursor, values []host.Value, in *inputs) error {
		if err := outcomes.load(values, positions); err != nil {
			return fmt.Errorf("%s, %w", cursor.Place(), err)
		}
		rows++
		if slices.ContainsFunc(outcomes.gaps, func(g gap) bool { return g.unseen == 0 }) {
			skipped++
			return nil
		}
		for _, g := range outcomes.gaps {
			unseen[g.field]++
		}
		row = append(append(row[:0], in.row...), outcomes.row...)
		score.Add(row)
		return nil
	})
	if err != nil {
		return nil, err
	}
	for j, count := range unseen {
		if count > 0 {
			field := outcomes.Fields[j]
			text := fmt.Sprintf("in %d of %d rows the outcome %s is none that the model has seen (%s); a rule that applies to them counts as wrong",
				count, rows, field.Name, note.List(field.Levels))
			c.note(note.Note{Kind: note.Suspect, Column: field.Name, Text: text})
		}
	}
	c.noteLackingOutcomes(skipped, rows)
	return host.Indexed(len(score.Counts), func(i int, row []host.Value) {
		n := score.Counts[i]
		copy(row, []host.Value{
			host.Integer(i + 1), host.Integer(n.Applies), host.Integer(n.N), host.Real(n.Support()), host.Real(n.Confidence()), host.Real(n.Lift()),
		})
	}), nil
}
