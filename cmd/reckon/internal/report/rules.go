package report

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/reckon/reckon/algorithms/rules"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot/chart"
)

type ruleSet struct {
	*builder
	m *rules.Model
}

// lines words a rule's side with a line for each condition.
func (r ruleSet) lines(side []rules.Condition) host.Value {
	lines := make([]string, len(side))
	for i := range side {
		lines[i] = r.m.Words(side[i : i+1])
	}
	return host.Text(strings.Join(lines, "\nand "))
}

// outcomeList spells the outcomes as rules_fit reads them.
func outcomeList(m *rules.Model) string {
	names := m.OutcomeNames()
	for i, name := range names {
		if strings.ContainsAny(name, `,"`) || strings.TrimSpace(name) != name {
			names[i] = host.QuoteName(name)
		}
	}
	return strings.Join(names, ", ")
}

func (r ruleSet) describe() error {
	t := &Table{Name: "Rules", Charted: []int{0, 4, 5}, Sides: true,
		Columns: []Column{{"Rule", Label}, {"If", Words}, {"Then", Words}, {"Rows", Amount}, {"Confidence", Share}, {"Support", Share}, {"Lift", Amount}},
		Key:     "Rows meet both sides. Lift is how many times likelier the outcome is under the rule than overall."}
	bins := &Table{Name: "Intervals", SheetOnly: true, Columns: []Column{{"Column", Words}, {"Interval", Words}, {"From", Amount}, {"Below", Amount}, {"Rows", Amount}}}
	r.Model.Tables = []*Table{t, bins}
	if err := t.fill(r.conn, "SELECT rule, antecedent, consequent, n, confidence, support, lift FROM model_rules("+r.saved+")"); err != nil {
		return err
	}
	for i, rule := range r.m.Rules {
		t.Rows[i][1], t.Rows[i][2] = r.lines(rule.If), r.lines(rule.Then)
	}
	return bins.fill(r.conn, "SELECT feature, label, low, high, n FROM model_bins("+r.saved+")")
}

func (r ruleSet) validate() error {
	o := r.options()
	if o["features"] == nil && o["min_relevance"] == nil {
		o["min_relevance"] = json.RawMessage("0.1") // the default, which naming features would lift
	}
	s, err := r.split(o, r.m.InputNames())
	if err != nil {
		return err
	}
	sql := fmt.Sprintf(`WITH %s,
  reckon_fits(part, m) AS MATERIALIZED (SELECT part, %s FROM reckon_parts)
SELECT total(s.applies) AS times_applied, total(s.n) / total(s.applies) AS held_out, total(s.applies * r.expected) / total(s.applies) AS chance
FROM reckon_fits, rules_score(m, %s) AS s
  JOIN model_rules(m) AS r USING (rule)`, s.numbers(), r.refit(s.others("part"), o), s.own("part"))
	rows, err := host.Query(r.conn, sql)
	if err != nil {
		return err
	}
	applies, right, chance := rows[0][0].Float(), rows[0][1].Float(), rows[0][2].Float()
	if r.explainSplit(s, "Rules", sql); applies == 0 {
		r.Accuracy.say("No rule applied to a held-out row.")
		return nil
	}
	var trained rules.Counts
	for _, rule := range r.m.Rules {
		trained.Applies, trained.N = trained.Applies+rule.Applies, trained.N+rule.N
	}
	t := &Table{Name: "Validation", Charted: []int{0, 2}, Highlight: 1, Columns: []Column{{"Prediction", Words}, {"Times applied", Amount}, {"Right", Share}},
		Key: "The baseline names the same outcomes without looking at the inputs, so it is right as often as they occur."}
	t.add(host.Text("Rules, on held-out rows"), host.Integer(int(applies)), host.Real(right))
	t.add(host.Text("Baseline: chance"), host.Integer(int(applies)), host.Real(chance))
	t.add(host.Text("The saved rules, on their own rows"), host.Integer(trained.Applies), host.Real(trained.Confidence()))
	r.Accuracy.Tables = []*Table{t}
	r.conclude(fmt.Sprintf("On rows they had not seen, rules found this way were right %s of the times they applied; chance would give %s.",
		chart.Share(right), chart.Share(chance)))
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
			outcome, confidence = r.lines(r.m.Rules[at-1].Then), host.Real(r.m.Rules[at-1].Confidence())
		}
		t.Rows[i] = append(row[:3:3], outcome, confidence, row[3])
	}
	t.dropEmpty()
	return nil
}
