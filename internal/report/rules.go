package report

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/reckon/reckon/algorithms/rules"
	"github.com/reckon/reckon/internal/chart"
	"github.com/reckon/reckon/internal/host"
)

type ruleSet struct {
	*builder
	m *rules.Model
}

func (r ruleSet) names(outcome bool) (names []string) {
	for _, a := range r.m.Attributes {
		if a.Outcome == outcome {
			names = append(names, a.Name)
		}
	}
	return names
}

// outcomeList spells the outcomes as rules_fit reads them.
func outcomeList(m *rules.Model) string {
	names := ruleSet{m: m}.names(true)
	for i, name := range names {
		if strings.ContainsAny(name, `,"`) || strings.TrimSpace(name) != name {
			names[i] = host.QuoteName(name)
		}
	}
	return strings.Join(names, ", ")
}

func (r ruleSet) describe() error {
	r.Title = "Rules for " + list(r.names(true))
	found := fmt.Sprintf("It found %s, correctly describing %s of those rows.", chart.Count(len(r.m.Rules), "rule"), chart.Share(r.m.Coverage()))
	if len(r.m.Rules) == 0 {
		found = "No rule passed the thresholds."
	}
	r.Summary = append(r.Summary, fmt.Sprintf("This model looks for if-then rules that lead from %s to %s, in %s. %s A rule shows what goes together, not what causes what.",
		list(r.names(false)), list(r.names(true)), r.origin(), found))
	t := &Table{Name: "Rules", Charted: []int{0, 4, 5},
		Columns: []Column{{"Rule", Label}, {"If", Words}, {"Then", Words}, {"Rows", Amount}, {"Confidence", Share}, {"Support", Share}, {"Lift", Amount}},
		Key:     "Rows meet both sides. Lift is how many times likelier the outcome is under the rule than overall."}
	bins := &Table{Name: "Intervals", SheetOnly: true, Columns: []Column{{"Column", Words}, {"Interval", Words}, {"From", Amount}, {"Below", Amount}, {"Rows", Amount}}}
	r.Model.Tables = []*Table{t, bins}
	if err := t.fill(r.conn, "SELECT rule, antecedent, consequent, n, confidence, support, lift FROM model_rules("+r.saved+")"); err != nil {
		return err
	}
	return bins.fill(r.conn, "SELECT feature, label, low, high, n FROM model_bins("+r.saved+")")
}

func (r ruleSet) validate() error {
	o := r.options()
	if o["features"] == nil && o["min_relevance"] == nil {
		o["min_relevance"] = json.RawMessage("0.1") // the default, which naming features would lift
	}
	folds, err := r.folds(o, r.names(false))
	if err != nil {
		return err
	}
	var applies, right, chance float64
	var first string
	for k, f := range folds {
		sql := fmt.Sprintf("WITH fit(m) AS MATERIALIZED (SELECT %s)\nSELECT total(s.applies), total(s.n), total(s.applies * r.expected)\n"+
			"FROM fit, rules_score(fit.m, %s) AS s JOIN model_rules(fit.m) AS r USING (rule)", f.fit, host.QuoteText(f.heldOut))
		rows, err := host.Query(r.conn, sql)
		if err != nil {
			return err
		}
		if applies, right, chance = applies+rows[0][0].Float(), right+rows[0][1].Float(), chance+rows[0][2].Float(); k == 0 {
			first = sql
		}
	}
	if r.explainFolds(folds, "Rules", first); applies == 0 {
		r.Accuracy.say("No rule applied to a held-out row.")
		return nil
	}
	var trained rules.Counts
	for _, rule := range r.m.Rules {
		trained.Applies, trained.N = trained.Applies+rule.Applies, trained.N+rule.N
	}
	t := &Table{Name: "Validation", Charted: []int{0, 2}, Highlight: 1, Columns: []Column{{"Prediction", Words}, {"Times applied", Amount}, {"Right", Share}},
		Key: "The baseline names the same outcomes without looking at the inputs, so it is right as often as they occur."}
	t.add(host.Text("Rules, on held-out rows"), host.Integer(int(applies)), host.Real(right/applies))
	t.add(host.Text("Baseline: chance"), host.Integer(int(applies)), host.Real(chance/applies))
	t.add(host.Text("The saved rules, on their own rows"), host.Integer(trained.Applies), host.Real(trained.Confidence()))
	r.Accuracy.Tables = []*Table{t}
	r.Summary = append(r.Summary, fmt.Sprintf("On rows they had not seen, rules found this way were right %s of the times they applied; chance would give %s.",
		chart.Share(right/applies), chart.Share(chance/applies)))
	return nil
}

func (r ruleSet) estimate(from string) error {
	t, err := r.predictRows(from, "zone, note", Column{"Rule", Label}, Column{"Expected outcome", Words}, Column{"Confidence", Share}, Column{"Note", Words})
	if t == nil {
		return err
	}
	for i, row := range t.Rows {
		outcome, confidence := host.Text("no rule applies"), host.Null
		if at := row[2].Int(); at > 0 {
			outcome, confidence = host.Text(r.m.Words(r.m.Rules[at-1].Then)), host.Real(r.m.Rules[at-1].Confidence())
		}
		t.Rows[i] = append(row[:3:3], outcome, confidence, row[3])
	}
	t.dropEmpty()
	return nil
}
