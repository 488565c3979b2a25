package kinds

import (
	"fmt"

	"github.com/reckon/reckon/algorithms/rules"
	"github.com/reckon/reckon/internal/plot"
	"github.com/reckon/reckon/internal/plot/chart"
)

var ruleSet = define(Kind{
	Name: "rules", Validation: ScoreRules,
	Shrink: "fit it with a smaller max_rules, a larger min_support or fewer features",
}, traits[rules.Model]{
	result:   func(*rules.Model) Result { return Number },
	describe: describeRules,
	pictures: rulePictures,
	rename: func(m *rules.Model, label func(string) string) {
		for j := range m.Attributes {
			m.Attributes[j].Name = label(m.Attributes[j].Name)
		}
		if m.Clusters != nil {
			renameFields(m.Clusters.Fields, label)
		}
	},
})

func describeRules(m *rules.Model, origin string) Description {
	inputs, found := m.InputNames(), "No rule passed the thresholds."
	if len(m.Rules) > 0 {
		inputs = m.UsedInputNames()
		found = fmt.Sprintf("It found %s, correctly describing %s of those rows.", chart.Count(len(m.Rules), "rule"), chart.Share(m.Coverage()))
	}
	outcomes := chart.List(m.OutcomeNames())
	return Description{
		Title: "Rules for " + outcomes,
		Summary: fmt.Sprintf("This model looks for if-then rules that lead from %s to %s, in %s. %s",
			chart.List(inputs), outcomes, origin, found),
	}
}

func rulePictures(m *rules.Model) []plot.Picture {
	pictures := []plot.Picture{plot.Rules(m), plot.Intervals(m)}
	if m.Clusters != nil {
		pictures = append(pictures, clusterPictures(m.Clusters)...)
	}
	return pictures
}
