package sqlfuncs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// wantRecount checks each rule's figures against counts made with its own SQL.
func wantRecount(t *testing.T, db *sqltest.DB, model, table string) {
	t.Helper()
	rules := db.Rows("SELECT where_sql, then_sql, n, support, confidence, expected, lift, reverse_confidence FROM model_rules(?)", model)
	if len(rules) == 0 {
		t.Fatalf("no rules; notes: %q", db.Notes)
	}
	for _, rule := range rules {
		where, then := rule[0].String(), rule[1].String()
		count := func(condition string) float64 {
			return db.Float("SELECT count(*) FROM " + table + " WHERE " + condition)
		}
		n, applies, concluded, all := count(where+" AND "+then), count(where), count(then), count("1")
		for i, want := range []float64{n, n / all, n / applies, concluded / all, n / applies / (concluded / all), n / concluded} {
			if got := rule[2+i].Float(); !sqltest.Near(got, want, 1e-12) {
				t.Errorf("%s → %s: figure %d is %g, but counting gives %g", where, then, i, got, want)
			}
		}
	}
	if got, want := db.Text("SELECT n, lift FROM rules_score(?, ?)", model, table), db.Text("SELECT n, lift FROM model_rules(?)", model); got != want {
		t.Errorf("rules_score gives\n%s\nwant\n%s", got, want)
	}
}

func TestRulesCountAndPredictAlikeEverywhere(t *testing.T) {
	db := sqltest.Open(t)
	mixedTable(db)
	for _, fit := range [][2]string{
		{"y, verdict", "{}"}, {"Y", "{ignore: verdict, bins: width, bin_count: 4}"}, {"verdict", "{ignore: y}"},
		{"y", "{ignore: verdict, search: grid, bins: frequency}"}, {"y, verdict", "{search: grid, direction: reverse, min_confidence: 0.3}"},
		{"y", "{ignore: verdict, want: {y: high}, cuts: {y: [90]}}"}, {"verdict, y", `{want: {verdict: "IT'S LATE"}, search: grid}`},
	} {
		t.Run(fit[1], func(t *testing.T) {
			db := db.With(t)
			db.Rows("SELECT model_save('m', rules_fit('t', ?, ?))", fit[0], fit[1])
			wantRecount(t, db, "m", "t")
			wantOneAnswer(t, db, "m")
			for _, bin := range db.Rows("SELECT feature, label, n FROM model_bins('m') WHERE feature NOT LIKE 'odd%'") {
				feature, label, n := bin[0].String(), bin[1].String(), bin[2].String()
				if got := db.Text("SELECT count(*) FROM t WHERE discretize('m', ?, "+feature+") = ?", feature, label); got != n {
					t.Errorf("bin %v: discretize puts %s rows there", bin, got)
				}
			}
		})
	}
	wantDamageCaught(t, db, db.Text("SELECT rules_fit('t', 'y', '{features: [x, kind], max_rules: 2, k: 2}')"),
		"SELECT model_text(?1), model_sql(?1), predict(?1, 'x', 1, 'kind', 'a'), discretize(?1, 'y', 3)",
		"SELECT * FROM model_rules(?1), model_bins(?1), model_clusters(?1), rules_score(?1, 'SELECT * FROM t LIMIT 9') LIMIT 1")
}

func TestRulesFindSharpBoundariesExactly(t *testing.T) {
	db := sqltest.Open(t)
	fillRows(db, "t(a, b, noise, late)", 500, func(r *rand.Rand, _ int) string {
		a, b := r.IntN(60), r.IntN(60)
		return fmt.Sprintf("%d, %d, %g, %d >= 37 AND %d < 22", a, b, r.Float64(), a, b)
	})
	db.Want("SELECT antecedent, consequent, confidence FROM model_rules(rules_fit('t', 'late', '{want: {late: 1}}'))", "a >= 37 and b < 22|late = 1|1")
	db.Want("SELECT count(*), min(confidence), round(sum(support), 9) FROM model_rules(rules_fit('t', 'late'))", "3|1|1")
	db.Want("SELECT count(*) FROM model_rules(rules_fit('t', 'late', '{max_rules: 2}'))", "2")
}

func TestNoiseGivesNoRule(t *testing.T) {
	db := sqltest.Open(t)
	fillRows(db, "t(batch, a, b, kind, late, effort)", 4000, func(r *rand.Rand, i int) string {
		return fmt.Sprintf("%d, %g, %d, 'k%d', %d < 2, %g", i/200, r.Float64(), r.IntN(9), r.IntN(30), r.IntN(9), r.ExpFloat64())
	})
	for _, fit := range []string{"'late', '{want: {late: 1}}'", "'late', '{want: {late: 1}, search: grid}'", "'late'", "'effort', '{k: 2}'"} {
		if found := db.Float("SELECT count(DISTINCT batch) FROM (SELECT DISTINCT batch FROM t), " +
			"model_rules(rules_fit('SELECT a, b, kind, late, effort FROM t WHERE batch = ' || batch, " + fit + "))"); found > 1 {
			t.Errorf("%s: %g of 20 runs found a rule", fit, found)
		}
	}
	wantNoted(t, db, "no rule passed", "chance could explain it")
}

func TestRuleThresholds(t *testing.T) {
	db := sqltest.Open(t)
	// 7 of 25 rows are a and bad, and 0.28 × 25 lands just above 7.
	fillRows(db, "t(policy, result)", 25, func(_ *rand.Rand, i int) string {
		return fmt.Sprintf("iif(%d < 10, 'a', 'b'), iif(%[1]d < 7 OR %[1]d > 19, 'bad', 'good')", i)
	})
	fit := func(options string) string { return "rules_fit('t', 'result', '{search: grid, " + options + "}')" }
	db.Want("SELECT antecedent, consequent, n FROM model_rules("+fit("min_support: 0.28, min_confidence: 0.7")+")", "policy = a|result = bad|7")
	db.Exec("SELECT model_save('none', " + fit("min_confidence: 0.9") + ")")
	wantNoted(t, db, "no rule passed", "holds in 7 of 10 rows", "lower min_confidence to 0.7")
	db.Want("SELECT predict('none', '{policy: a}') IS NULL, (SELECT count(*) FROM rules_score('none', 't'))", "1|0")
	db.Want("SELECT "+db.Text("SELECT model_sql('none')")+" IS NULL", "1")

	// A new outcome counts against a rule, and an unknown one does not count.
	db.Exec("CREATE TABLE later(policy, result); INSERT INTO later VALUES ('a', 'bad'), ('a', 'awful'), ('a', NULL), ('c', 'bad')")
	db.Want("SELECT rule, applies, n, confidence FROM rules_score("+fit("min_support: 0.2")+", 'later')", "1|0|0|\n2|2|1|0.5")
	wantNoted(t, db, "skipped 1 of 4 rows")
}

func TestRuleRefusals(t *testing.T) {
	db := sqltest.Open(t)
	mixedTable(db)
	db.Exec("ALTER TABLE t ADD same DEFAULT 4; ALTER TABLE t ADD blank")
	for args, want := range map[string]string{
		"'y', '{features: [x, y]}'":            "y is an outcome to predict, so it cannot also be an input",
		"'same'":                               "the outcome same is constant",
		"'y, blank'":                           "no row has a value for blank",
		"'y', '{features: same}'":              "no input is left",
		"'y, Y'":                               "named twice",
		"' , '":                                "outcomes is empty",
		"'z'":                                  `no column "z"`,
		"'y', '{want: {x: 1}}'":                "not among the outcomes: y",
		"'y', '{want: {y: big}}'":              "must be low, high, a number or one of (-inf",
		"'y', '{want: {y: 1e9}}'":              "its values run from",
		"'verdict', '{want: {verdict: fine}}'": "must be one of",
		"'y', '{cuts: {y: [2, 1]}}'":           "ascending numbers",
		"'y', '{cuts: {kind: [1]}}'":           "not among the numeric columns",
		"'y', '{bin_count: 4}'":                "add bins: width",
	} {
		db.WantError("SELECT rules_fit('t', "+args+")", want)
	}
	db.Exec(`SELECT model_save('m', rules_fit('t', 'y, "odd ""name"""', '{bins: width, ignore: verdict}'))`)
	wantNoted(t, db, "left out same: it is constant")
	wantNoted(t, db, "lack an outcome")
	db.Want("SELECT discretize('m', 'y', NULL) IS NULL, discretize('m', 'kind', 'new') IS NULL", "1|1")
	db.WantError("SELECT discretize('m', 'z', 1)", `no bins for "z"`)
	db.WantError("SELECT discretize('m', 'y', 'big')", "not a number")
	db.WantError("SELECT * FROM model_clusters('m')", "did not come from clusters")
	db.WantError("SELECT * FROM model_rules(kmeans_fit('t', '{k: 2}'))", "needs a model from rules_fit")
}

func TestRareOutcomesSurviveTheOutlierStep(t *testing.T) {
	db := sqltest.Open(t)
	fillRows(db, "t(team, defects, grade)", 400, func(_ *rand.Rand, i int) string {
		return fmt.Sprintf("'t' || (%d / 10), iif(%[1]d < 10, 50 + %[1]d, 0), 1 + %[1]d / 80", i)
	})
	db.Want("SELECT antecedent, n FROM model_rules(rules_fit('t', 'defects', '{ignore: grade, want: {defects: high}}'))", "team = t0|10")
	db.Want("SELECT consequent, n FROM model_rules(rules_fit('t', 'grade', '{ignore: defects, want: {grade: 4}}'))", "grade = 4|80")
}

func TestMinersSurviveAwkwardTables(t *testing.T) {
	cells := []func(r *rand.Rand, i int) any{
		func(r *rand.Rand, _ int) any { return r.NormFloat64() },
		func(r *rand.Rand, _ int) any { return r.IntN(2) },
		func(r *rand.Rand, i int) any { return i/9 + r.IntN(2) },
		func(r *rand.Rand, i int) any { return fmt.Sprintf("'%d.50'", i/5+r.IntN(3)) },
		func(_ *rand.Rand, i int) any { return fmt.Sprintf("'c%d'", i/20) },
		func(r *rand.Rand, i int) any { return sometimesNull(r, math.Exp(float64(i%40))) },
		func(r *rand.Rand, i int) any { return sometimesNull(r, fmt.Sprintf("'c%d'", i/30)) },
		func(_ *rand.Rand, i int) any { return 1 + float64(i/10)*0x1p-52 },
		func(_ *rand.Rand, i int) any { return float64(i/7) * 1e-200 },
		func(_ *rand.Rand, i int) any { return float64(i/7-3) * 1e120 },
		func(_ *rand.Rand, i int) any { return []string{"NULL", "7"}[min(i, 1)] },
	}
	options := []string{"", "search: grid", "bins: width", "bins: frequency, bin_count: 20", "direction: reverse", "want: {y: high}", "k: 2",
		"significance: 1, min_support: 0, min_confidence: 0, min_lift: 0, max_rules: 50", "search: grid, min_support: 0, min_lift: 0"}
	fitted := 0
	for seed := range uint64(250) {
		db, pick := sqltest.Open(t), rand.New(rand.NewPCG(seed, 0))
		kinds := [3]int{pick.IntN(len(cells)), pick.IntN(len(cells)), pick.IntN(len(cells))}
		fillRows(db, "t(a, b, y)", []int{1, 2, 3, 11, 60, 150}[pick.IntN(6)], func(r *rand.Rand, i int) string {
			return fmt.Sprint(cells[kinds[0]](r, i), ",", cells[kinds[1]](r, i), ",", cells[kinds[2]](r, i))
		})
		for i, sql := range []string{
			"SELECT model_text(model_save('m', rules_fit('t', 'y', '{" + options[pick.IntN(len(options))] + "}')))",
			"SELECT * FROM model_bins(kmeans_fit('t'))", "SELECT * FROM find_outliers('t')", "SELECT * FROM apriori('t')",
		} {
			if _, err := db.Try(sql); err != nil && regexp.MustCompile("internal error|damaged|overflowed").MatchString(err.Error()) {
				t.Fatalf("seed %d, columns %v: %s: %v", seed, kinds, sql, err)
			} else if err == nil && i == 0 && db.Float("SELECT count(*) FROM model_rules('m')") > 0 {
				fitted++
				db.Exec("DELETE FROM t WHERE y IS NULL")
				wantRecount(t, db, "m", "t")
			}
		}
	}
	if fitted < 30 {
		t.Errorf("only %d tables gave rules", fitted)
	}
}
