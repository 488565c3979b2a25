package sqlfuncs_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

func TestRulesNeedAFewRowsByDefault(t *testing.T) {
	db := sqltest.Open(t)
	fillRows(db, "t(team, result)", 10, func(_ *rand.Rand, i int) string {
		return fmt.Sprintf("'t%d', iif(%d < 5, 'bad', 'good')", []int{0, 0, 0, 1, 1, 2, 3, 3, 3, 3}[i], i)
	})
	db.Want("SELECT n FROM model_rules(rules_fit('t', '[result]', '{search: grid}'))", "4\n3")
	db.Want("SELECT n FROM model_rules(rules_fit('t', 'result', '{search: grid, min_support: 0.01}'))", "4\n3\n2\n1")
}

func TestRulesReadAsPeopleWriteThem(t *testing.T) {
	db := sqltest.Open(t)
	fillRows(db, "t(language, year, share, over)", 300, func(r *rand.Rand, i int) string {
		return fmt.Sprint(1+i%3, ",", 1970+i%3*7+r.IntN(6), ",", []float64{float64(i%7) / 8, 1, 0}[i%3], ",", i%3%2)
	})
	db.Want("SELECT antecedent, consequent FROM model_rules(rules_fit('t', 'over', '{features: language}')) ORDER BY 1",
		"language = 1|over = 0\nlanguage = 2|over = 1\nlanguage = 3|over = 0")
	db.Want("SELECT DISTINCT consequent FROM model_rules(rules_fit('t', 'share', '{features: language, cuts: {share: [1]}}')) ORDER BY 1",
		"share < 1\nshare >= 1")
	for _, bins := range []string{"cluster", "width", "frequency"} {
		db.Exec("SELECT model_save('m', rules_fit('t', '[year, over]', '{features: language, bins: " + bins + "}'))")
		db.Want("SELECT count(low) > 0, total(low != round(low)) FROM model_bins('m') WHERE feature = 'year'", "1|0")
		wantRecount(t, db, "m", "t")
	}
	db.Want("SELECT instr(model_text('m'), '% meet both sides of a rule (the coverage)') > 0", "1")
	db.Exec("SELECT rules_fit('t', 'year', '{features: language, bins: frequency, want: {year: 1988}}')")
	wantNoted(t, db, "want takes year: 1988 to mean year >= 1983, which is 100 of 300 rows (33%)", "cuts: {year: [1988]}")
}

func TestAdviceBringsOutTheRuleItNames(t *testing.T) {
	db := sqltest.Open(t)
	named, step := regexp.MustCompile(`candidate, (if .*), holds in`), regexp.MustCompile(`(?:set|lower) (\w+) to ([0-9.e-]+)`)
	followed := 0
	for seed := range 6 {
		db.Exec(fmt.Sprintf("DROP TABLE IF EXISTS runs; CREATE TABLE runs AS SELECT * FROM simulate_policies(300, '{seed: %d}')", seed))
		for _, options := range []string{"features: trnsdy", "features: mxscdx, direction: reverse", "features: trnsdy, want: {schcdt: high}"} {
			text := db.Text("SELECT model_text(rules_fit('runs', 'schcdt', ?))", "{"+options+"}")
			_, advice, ok := strings.Cut(text, "to see it")
			if !ok {
				continue
			}
			for _, change := range step.FindAllStringSubmatch(advice, -1) {
				options += ", " + change[1] + ": " + change[2]
			}
			got := db.Text("SELECT 'if ' || antecedent || ' then ' || consequent FROM model_rules(rules_fit('runs', 'schcdt', ?))", "{"+options+"}")
			followed++
			if !strings.Contains(got, named.FindStringSubmatch(text)[1]) {
				t.Errorf("%s\nbut {%s} gives\n%s", text, options, got)
			}
		}
	}
	if followed < 10 {
		t.Errorf("only %d fits gave advice", followed)
	}
	wantNoted(t, db, "min_confidence tests its reverse confidence")
}

func TestScoreTellsOutcomeGapsFromInputGaps(t *testing.T) {
	db := sqltest.Open(t)
	fillRows(db, "t(policy, result)", 20, func(_ *rand.Rand, i int) string { return []string{"'a', 'bad'", "'b', 'good'"}[i%2] })
	db.Exec("CREATE TABLE later(policy, result); INSERT INTO later VALUES ('a', 'bad'), ('a', 'awful'), ('a', NULL)")
	db.Want("SELECT sum(applies), sum(n) FROM rules_score(rules_fit('t', 'result'), 'later')", "2|1")
	wantNoted(t, db, "in 1 of 3 rows the outcome result", "counts as wrong")
	if strings.Contains(fmt.Sprint(db.Notes), "missing") {
		t.Errorf("got notes %q, want none about missing inputs", db.Notes)
	}
	db.WantError("SELECT * FROM rules_score(rules_fit('t', 'result'), 'SELECT policy FROM t WHERE 0')", "also needs result")
}

func TestFlagsOfOneAndNullSuggestCoalesce(t *testing.T) {
	db := sqltest.Open(t)
	fillRows(db, "t(flag, a, b, y)", 20, func(_ *rand.Rand, i int) string {
		return fmt.Sprintf("nullif(%d, 0), 'a%d', 'b%d', %d", i%2, i%3, i%4, i%5)
	})
	const advice = `constant apart from its NULLs (10 of 20 rows); if NULL is its other value, select coalesce("flag", 0)`
	for _, fit := range []string{"rules_fit('t', 'y')", "kmeans_fit('t')"} {
		db.Notes = nil
		db.Exec("SELECT " + fit)
		wantNoted(t, db, "left out flag", advice)
	}
	wantNoted(t, db, "one indicator for each category: a, b")
	for _, fit := range []string{"rules_fit('t', 'flag')", "rules_fit('t', 'y', '{features: flag}')", "kmeans_fit('t', '{features: flag}')"} {
		db.WantError("SELECT "+fit, advice)
	}
}

func TestMostlyZeroColumnsAreJudgedWithoutTheirZeros(t *testing.T) {
	db := sqltest.Open(t)
	fillRows(db, "t(id, deleted, rare)", 500, func(_ *rand.Rand, i int) string {
		return fmt.Sprintf("%d, CASE WHEN %[1]d = 7 THEN 900 WHEN %[1]d < 30 THEN 100 + %[1]d ELSE 0 END, (%[1]d = 99) * 500 + (%[1]d = 98)", i)
	})
	db.Want("SELECT id, instr(reason, 'non-zero') > 0 FROM find_outliers('t') ORDER BY id", "7|1\n99|0")
}

func TestAprioriConcludesOneItem(t *testing.T) {
	db := sqltest.Open(t)
	fillRows(db, `t(size, cost, res, "a=b")`, 60, func(_ *rand.Rand, i int) string {
		return fmt.Sprintf("%d * 2 + %[1]d %% 2, %d, iif(%[1]d < 40, 'ok', 'late'), %[1]d / 20", i, i*i)
	})
	concluded := func(names string) string {
		return "SELECT DISTINCT consequent ->> 0 FROM apriori('t', '{consequent: " + names + "}') ORDER BY 1"
	}
	db.Want(concluded("[RES=late]"), "res=late")
	wantNoted(t, db, "equal frequency: size, cost")
	db.Want(concluded(`[res, a=b=1, "size=[80, inf)"]`), "a=b=1\nres=late\nres=ok\nsize=[80, inf)")
	db.WantError(concluded("res=lat"), "no row holds", `"res=late"`)
	db.WantError(concluded("result=late"), "absent or left out")
}

func TestSimulatorSaysWhenNobodyIsAdded(t *testing.T) {
	db := sqltest.Open(t)
	for _, function := range []string{"simulate_project(", "simulate_trace(", "simulate_policies(5, "} {
		for inputs, want := range map[string]string{"add_day: 100": "without add_people", "add_people: 5, add_day: 900": "nobody was added"} {
			db.Notes = nil
			db.Rows("SELECT * FROM " + function + "'{" + inputs + "}')")
			wantNoted(t, db, want)
		}
		db.Notes = nil
		if db.Rows("SELECT * FROM " + function + "'{add_people: 5, add_day: 100}')"); db.Notes != nil {
			t.Errorf("%s: got notes %q", function, db.Notes)
		}
	}
	db.WantError("SELECT * FROM simulate_trace('{every: 100}')", "second argument")
}
