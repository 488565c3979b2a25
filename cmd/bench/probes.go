package main

import (
	"fmt"
	"strings"
)

// probe is one use of a function or command on the projects data.
type probe struct {
	name string
	// sql runs through every interface. {n} is the table's size. A probe with args
	// instead is a command.
	sql  string
	args []string
	// rows, if set, is the largest size that the probe takes.
	rows int
}

// probeSetup gives the probes their models and PSP history. The models learn from
// a bounded number of rows, so that reading one is timed apart from fitting it.
const probeSetup = `
CREATE VIEW part AS SELECT a, b, c, d, e, f, g, h, lang, kind, y FROM t LIMIT 100000;
CREATE VIEW psp AS SELECT rowid / 10 AS person, rowid AS seq, a AS loc, y / 20 * (1 + c) AS planned, g AS complexity,
  y / 200 AS analysis, y * (1 + c) / 100 AS design, y / 40 AS code, y * (1 + d) / 400 AS test FROM t WHERE a + c + d > 0;
CREATE TABLE work AS SELECT date('2015-01-01', (rowid % 3650) || ' days') AS created,
  date('2015-01-01', (rowid % 3650 + rowid * 7 % 40) || ' days') AS finished FROM t;
SELECT model_save('tree', m5p_fit('part', 'y')), model_save('clusters', kmeans_fit('part', '{k: 5}')),
  model_save('rules', rules_fit('part', 'y', '{bins: frequency, min_confidence: 0.3}')),
  model_save('psp', psp_fit('SELECT * FROM psp LIMIT 10000')),
  model_save('network', psp_fit('SELECT * FROM psp LIMIT 100', '{method: network}'))`

const inputs = "'{a: 150, b: 5, c: 0.5, d: 5, e: 0, f: 1, g: 2, h: 50, lang: lang1, kind: kind1}'"

func scalar(call string) probe {
	name, _, _ := strings.Cut(call, "(")
	return probe{name: name, sql: "SELECT length(" + call + ")"}
}

func perRow(name, call string) probe {
	return probe{name: name, sql: "SELECT count(" + call + ") FROM t"}
}

func table(call string) probe {
	name, _, _ := strings.Cut(call, "(")
	return probe{name: name, sql: "SELECT count(*) FROM " + call}
}

func (p probe) named(name string) probe {
	p.name = name
	return p
}

func (p probe) upTo(rows int) probe {
	p.rows = rows
	return p
}

// readers are the probes whose work depends on the shape of the table.
var readers = []probe{
	scalar("m5p_fit('t', 'y')"), scalar("m5p_fit('t', 'y', '{by: kind}')").named("m5p_fit, by"),
	scalar("linear_fit('t', 'y')"), scalar("lms_fit('t', 'y')"), scalar("auto_fit('t', 'y')"), scalar("boost_fit('t', 'y')"),
	scalar("kmeans_fit('t')"), scalar("rules_fit('t', 'y')"),
	table("predict_rows('tree', 't')"), table("predict_total('tree', 't')"), table("rules_score('rules', 't')"),
	table("profile_columns('t', 'y')"), table("find_outliers('t')"), table("find_analogues('t', " + inputs + ")"),
	table("cross_validate('m5p', 't', 'y', '{folds: 2}')"), table("characterize('t', 'y')"),
	table("apriori('t', '{max_length: 3}')"),
}

func probes() []probe {
	all := append(readers[:len(readers):len(readers)],
		table("compare_methods('t', 'y', '{folds: 2}')"), table("characterize_report('t', 'y', '{folds: 2}')"),
		perRow("predict", "predict('tree', "+pairs+")"),
		perRow("predict, an object a row", "predict('tree', json_object("+pairs+"))"),
		perRow("predict, model inline", "predict(model_load('tree'), "+pairs+")"),
		probe{
			name: "predict, model from a join",
			sql:  "SELECT count(predict(model, " + strings.Replace(pairs, "', kind", "', t.kind", 1) + ")) FROM reckon_models, t WHERE name = 'tree'",
		},
		probe{name: "predict_rows, in a left join", sql: "SELECT count(prediction) FROM t LEFT JOIN predict_rows('tree', 't') AS p ON p.id = t.rowid"},
		table("model_check('tree', 't')"), table("explain_rows('tree', 'SELECT * FROM t LIMIT 10000')"), table("clusters_score('clusters', 't')"),
		table("audit_estimates('SELECT kind, abs(y) + 1 AS actual, 10 AS guess FROM t', 'actual', 'guess', '{by: kind}')"),
		table("forecast_date('work', 50, '{created: created}')"), table("forecast_amount('work', '2025-06-30')"), table("forecast_backtest('work')"),
		scalar("forecast_chance('work', 50, '2025-06-30')"), scalar("forecast_plot('work', 50)"),
		probe{name: "predict_range", sql: "SELECT count(high) FROM t, predict_range('tree', json_object(" + pairs + "))"},
		table("predict_reasons('tree', "+inputs+")"), perRow("discretize", "discretize('rules', 'y', y)"),
		scalar("model_save('copy', model_load('tree'))"), scalar("model_load('tree')"), scalar("model_text('tree')"), scalar("model_sql('tree')"),
		table("model_zones('tree')"), table("model_terms('tree')"), table("model_clusters('clusters')"), table("model_bins('rules')"),
		table("model_rules('rules')"), table("model_history('network')"),
		table("simulate_project('{asimdy: 60}')").upTo(100), table("simulate_trace('{asimdy: 60}')").upTo(100), table("simulate_policies({n})").upTo(10_000),
		perRow("psp_code_time", "psp_code_time(a, g, g, g)"), scalar("psp_fit('psp')"),
		scalar("psp_fit('psp', '{method: network}')").named("psp_fit, networks").upTo(10_000),
		table("psp_backtest('SELECT * FROM psp LIMIT 500000')"),
		table("psp_predict('psp', '{loc: 200, person: 3}')"),
		table("probe_estimate('SELECT a AS proxy_size, a * (1 + c) AS actual_size, y AS actual_time FROM t', 300)"),
		table("probe_sizes('SELECT a AS size FROM t')"), scalar("workbook('t', 't')"),
		scalar("model_plot('tree')"), scalar("data_plot('SELECT a, y FROM t')"),
	)
	for _, measure := range []string{"mae", "rmse", "r2", "mmre", "mdmre", "std_accuracy", "pred"} {
		all = append(all, probe{name: measure, sql: fmt.Sprintf("SELECT %s(y, 50 * a) FROM t", measure)})
	}
	for _, call := range []string{"median(y)", "percentile(y, 90)", "percentile_cont(y, 0.9)", "percentile_disc(y, 0.9)", "stddev(y)"} {
		name, _, _ := strings.Cut(call, "(")
		all = append(all, probe{name: name, sql: "SELECT " + call + " FROM t"})
	}
	all = append(all, probe{name: "mdmre, over a window", sql: "SELECT count(v) FROM (SELECT mdmre(y, 50 * a) OVER (ROWS 50 PRECEDING) AS v FROM t)"})
	for _, format := range []string{"csv", "json", "arff", "parquet", "xlsx"} {
		file := "{dir}/t." + format
		all = append(all, probe{name: "reckon export ." + format, args: []string{"export", "{db}", file, "t"}},
			probe{name: "reckon import ." + format, args: []string{"import", "{dir}/" + format + ".db", file, "--replace"}})
	}
	return append(all,
		probe{name: "reckon report", args: []string{"report", "{db}", "tree", "{dir}/report.html"}},
		probe{name: "reckon -csv", args: []string{"-csv", "{db}", "SELECT * FROM t"}},
		probe{name: "reckon demo", args: []string{"demo", "{fresh}"}, rows: 100},
		probe{name: "reckon psp plan", args: []string{"psp", "plan", "{fresh}", "parser", "--loc", "100"}, rows: 100})
}
