package dialect_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/dialect"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// fits are models of every kind. Those marked large may be refused for Excel.
var fits = []struct {
	function, target string
	options          map[string]any
	large            bool
}{
	{function: "linear_fit", target: "effort"},
	{function: "linear_fit", target: "effort", options: map[string]any{"log": true}},
	{function: "linear_fit", target: "effort", options: map[string]any{"log": []string{size, team}, "by": grade, "ignore": []string{lang, code}}},
	{function: "lms_fit", target: "effort"},
	{function: "lms_fit", target: "effort", options: map[string]any{"log": true, "by": code, "ignore": []string{lang, grade}}},
	{function: "m5p_fit", target: "effort", large: true},
	{function: "m5p_fit", target: "effort", options: map[string]any{"weka": true}, large: true},
	{function: "m5p_fit", target: "effort", options: map[string]any{"log": true, "by": lang}, large: true},
	{function: "m5p_fit", target: "effort", options: map[string]any{"prune": false, "leaves": "constant"}, large: true},
	{function: "m5p_fit", target: "effort", options: map[string]any{"min_leaf": 90, "ignore": []string{lang}}},
	{function: "m5p_fit", target: "effort", options: map[string]any{"min_leaf": 25, "leaves": "constant", "log": true}},
	{function: "auto_fit", target: "effort", large: true},
	{function: "auto_fit", target: "effort", options: map[string]any{"by": grade}, large: true},
	{function: "kmeans_fit", options: map[string]any{"k": 4, "features": []string{size, team, reuse}}},
	{function: "kmeans_fit", options: map[string]any{"k": 9, "ignore": []string{"effort"}}, large: true},
	{function: "rules_fit", target: "effort", options: map[string]any{"max_rules": 6}},
	{function: "rules_fit", target: "effort", options: map[string]any{"min_relevance": 0, "min_confidence": 0.3}, large: true},
	{function: "rules_fit", target: "effort", options: map[string]any{"search": "grid", "min_confidence": 0.3}, large: true},
}

func TestModelsPredictTheSameInEveryEngine(t *testing.T) {
	db, fresh := sqltest.Open(t), projects(120, true)
	projects(400, false).store(t, db, "history")
	fresh.store(t, db, "fresh")
	var models []string
	var checks []check
	for _, fit := range fits {
		options, err := json.Marshal(fit.options)
		if err != nil {
			t.Fatal(err)
		}
		call := fit.function + "('history', "
		if fit.target != "" {
			call += "'" + fit.target + "', "
		}
		if fit.function != "kmeans_fit" {
			call += `json_patch('{"categorical": ["order"]}', coalesce(nullif(?, 'null'), '{}')))`
		} else {
			call += "?)"
		}
		model := db.Text("SELECT "+call, string(options))
		models = append(models, model)
		checks = append(checks, check{name: fit.function + string(options), want: db.Floats("SELECT prediction FROM predict_rows(?, 'fresh') ORDER BY id", model)})
	}
	for _, e := range engines {
		t.Run(e.name, func(t *testing.T) {
			e.ready(t)
			// Only a formula that names its table can be written into a workbook's file.
			options := "{}"
			if e.dialect == dialect.Excel {
				options = "{table: data}"
			}
			var exported []check
			for k, c := range checks {
				rows, err := db.Try("SELECT model_sql(?, ?, ?)", models[k], string(e.dialect), options)
				if err == nil {
					c.expression = rows[0][0].Bytes()
					exported = append(exported, c)
				} else if e.dialect != dialect.Excel || !fits[k].large || !strings.Contains(err.Error(), "the limit is 8192; fit it with") {
					t.Errorf("%s: %v", c.name, err)
				}
			}
			e.verify(t, fresh, exported)
		})
	}
}
