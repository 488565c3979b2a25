package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/rules"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot/chart"
)

type ruleSet struct {
	*builder
	// m is the model as it was saved, and labelled the one to show.
	m, labelled *rules.Model
}

func newRuleSet(b *builder) chapter {
	r := ruleSet{b, b.model.Payload.(*rules.Model), b.shown.Payload.(*rules.Model)}
	// The outcomes, spelt as rules_fit reads them.
	names := r.m.OutcomeNames()
	for i, name := range names {
		if strings.ContainsAny(name, `,"`) || strings.TrimSpace(name) != name {
			names[i] = host.QuoteName(name)
		}
	}
	b.target = strings.Join(names, ", ")
	return r
}

// conditions words each condition of a rule's side.
func (r ruleSet) conditions(side []rules.Condition) []string {
	all := make([]string, len(side))
	for i := range side {
		all[i] = r.labelled.Prose(side[i])
	}
	return all
}

// lines gives each condition a line of its own.
func (r ruleSet) lines(side []rules.Condition) host.Value {
	return host.Text(strings.Join(r.conditions(side), "\nand "))
}

func (r ruleSet) describe() {
	r.placePictures(nil, []string{"rules", "intervals", "profiles", "elbow"})
	unlisted := func(c document.Column) document.Column {
		c.SheetOnly = true
		return c
	}
	t := document.NewTable("Rules", document.Label.Named("Rule"), document.Words.Named("If"), document.Words.Named("Then"),
		unlisted(document.Amount.Named("Rows")), document.Share.Named("Confidence"),
		unlisted(document.Share.Named("Support")), unlisted(document.Amount.Named("Lift")), document.Detail.Named("Evidence"))
	t.Chart = document.Bars("Rule", "Confidence", "Support")
	t.Key = "Confidence is how often the outcome followed, in the rows where the rule applies."
	for k, rule := range r.m.Rules {
		evidence := fmt.Sprintf("true in %s of the %s where it applies, against %s of all rows",
			chart.Number(float64(rule.N)), chart.Count(rule.Applies, "row"), chart.Share(rule.Expected()))
		t.Add(host.Integer(k+1), r.lines(rule.If), r.lines(rule.Then), host.Integer(rule.N),
			host.Real(rule.Confidence()), host.Real(rule.Support()), host.Real(rule.Lift()), host.Text(evidence))
		if k == 0 {
			r.answer("It found %s. The first: if %s, then %s. That is %s.", chart.Count(len(r.m.Rules), "rule"),
				chart.List(r.conditions(rule.If)), chart.List(r.conditions(rule.Then)), evidence)
		}
	}
	if len(r.m.Rules) == 0 {
		r.answer("No rule passed the thresholds. The notes say how near the best one came.")
		r.about.Tables = []*document.Table{t, r.intervals()}
		return
	}
	r.findings = document.Section{Heading: "The rules", Tables: []*document.Table{t, r.intervals()}}
}

func (r ruleSet) intervals() *document.Table {
	t := document.NewTable("Intervals", document.Words.Named("Column"), document.Words.Named("Interval"),
		document.Amount.Named("From"), document.Amount.Named("Below"), document.Amount.Named("Rows"))
	t.SheetOnly = true
	for _, a := range r.labelled.Attributes {
		for bin, n := range a.Counts {
			from, below := math.NaN(), math.NaN()
			if bin > 0 && !a.Categorical {
				from = a.Cuts[bin-1]
			}
			if bin < len(a.Cuts) {
				below = a.Cuts[bin]
			}
			t.Add(host.Text(a.Name), host.Text(a.Label(bin)), host.Real(from), host.Real(below), host.Integer(n))
		}
	}
	return t
}

func (r ruleSet) validate() error {
	o := r.options()
	if o["features"] == nil && o["min_relevance"] == nil {
		o.set("min_relevance", 0.1) // the default, which naming features would lift
	}
	s, err := r.split(o, r.m.InputNames())
	if err != nil {
		return err
	}
	rows, err := host.Query(r.conn, r.sql(`WITH %s,
  reckon_fits(part, m) AS MATERIALIZED (SELECT part, %s FROM reckon_parts)
SELECT total(s.applies) AS times_applied, total(s.n) / total(s.applies) AS held_out, total(s.applies * r.expected) / total(s.applies) AS chance
FROM reckon_fits, rules_score(m, %s) AS s
  JOIN model_rules(m) AS r USING (rule)`, s.numbers(), r.refit(s.others("part"), o), s.own("part")))
	if err != nil {
		return err
	}
	applies, right, chance := int(rows[0][0].Float()), rows[0][1].Float(), rows[0][2].Float()
	r.explainSplit(s, "rules")
	if applies == 0 {
		r.accuracy.Say("No rule applied to a held-out row.")
		return nil
	}
	var trained rules.Counts
	for _, rule := range r.m.Rules {
		trained.Applies += rule.Applies
		trained.N += rule.N
	}
	t := document.NewTable("Validation", document.Words.Named("Prediction"), document.Amount.Named("Times applied"), document.Share.Named("Right"))
	t.Chart, t.Highlight = document.Bars("Prediction", "Right"), 1
	t.Key = "The baseline names the same outcomes without looking at the inputs, so it is right as often as they occur."
	t.Add(host.Text("Rules, on held-out rows"), host.Integer(applies), host.Real(right))
	t.Add(host.Text("Baseline: chance"), host.Integer(applies), host.Real(chance))
	t.Add(host.Text("The saved rules, on their own rows"), host.Integer(trained.Applies), host.Real(trained.Confidence()))
	r.accuracy.Tables = []*document.Table{t}
	r.assessRules(applies, right, chance)
	return nil
}

func (r ruleSet) assessRules(applies int, right, chance float64) {
	// A rule that is wrong more often than this is a hint, not a guide.
	const dependable = 0.7
	luck := 2 * math.Sqrt(chance*(1-chance)/float64(applies))
	switch {
	case right <= chance+luck:
		r.judge(document.Unsound, "Do not rely on these rules: on new rows they do no better than chance.")
	case applies < fewTests:
		r.judge(document.Doubtful, "Take care: there are too few rows to say how good these rules are.")
	case right < dependable:
		r.judge(document.Doubtful, "Take the rules as hints: they beat chance, but are often wrong.")
	default:
		r.judge(document.Sound, "The rules hold up on rows that they were not drawn from.")
	}
	r.tested("on rows they had not seen, rules found this way were right %s of the times they applied; chance would give %s.",
		chart.Share(right), chart.Share(chance))
	r.because("A rule shows what goes together, not what causes what.")
}

func (ruleSet) recall() {}

func (r ruleSet) estimate() error {
	s, all, err := r.readNew()
	if err != nil {
		return err
	}
	l := r.newListing(s, document.Label.Named("Rule"), document.Words.Named("Expected outcome"), document.Share.Named("Confidence"))
	if l == nil {
		return nil
	}
	covered := 0
	for i, row := range all {
		applies := !frame.Missing(row.prediction)
		if applies {
			covered++
		}
		if i >= len(s.rows) {
			continue
		}
		if applies {
			rule := r.m.Rules[int(row.prediction)-1]
			l.add(host.Integer(int(row.prediction)), r.lines(rule.Then), host.Real(rule.Confidence()))
		} else {
			l.add(host.Null, host.Text("no rule applies"), host.Null)
		}
		r.remarkOnGaps(l, r.m.Inputs())
	}
	r.answer("A rule applies to %s of %s.", chart.Number(float64(covered)), r.scope(s))
	r.show(l)
	return nil
}
