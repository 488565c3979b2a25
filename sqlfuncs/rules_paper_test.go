package sqlfuncs_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// The expected rules are Table 1 of Moreno García, Ramos Román, García Peñalvo and
// Toro Bonilla.
func TestPolicyRulesGiveTable1(t *testing.T) {
	db := sqltest.Open(t)
	db.LoadCSV("t", sqltest.Reference(t, "rules/table1.csv"))
	db.Exec(`SELECT model_save('m', rules_fit('t', 'jbszmd, schcdt, anerpt', '{search: grid, direction: reverse, outliers: false,
		features: [asimdy, hiredy], cuts: {asimdy: [55.22], hiredy: [29.785], jbszmd: [2107.5, 2439], schcdt: [422.91], anerpt: [0.427, 0.448]}}'))`)
	words := [5][]string{
		{"asimdy < 55.22", "asimdy >= 55.22"}, {"hiredy < 29.785", "hiredy >= 29.785"},
		{"jbszmd < 2107.5", "2107.5 <= jbszmd < 2439", "jbszmd >= 2439"}, {"schcdt < 422.91", "schcdt >= 422.91"},
		{"anerpt < 0.427", "0.427 <= anerpt < 0.448", "anerpt >= 0.448"},
	}
	var want []string
	// Each rule is its interval of the five columns, then confidence and support.
	for _, rule := range []string{
		"10210 100.00 1.14", "00202 86.67 4.94", "00201 69.77 11.41", "00200 69.23 3.42", "10101 88.24 5.70", "10110 100.00 16.35",
		"11012 100.00 7.60", "10011 100.00 7.60", "10010 100.00 10.27", "11002 100.00 4.18", "11001 100.00 2.66",
	} {
		var parts []string
		for column, bin := range rule[:5] {
			parts = append(parts, words[column][bin-'0'])
		}
		want = append(want, strings.Join(parts, " and ")+rule[5:])
	}
	slices.Sort(want)
	db.Want("SELECT printf('%s and %s %.2f %.2f', antecedent, consequent, 100 * reverse_confidence, 100 * support) FROM model_rules('m') ORDER BY 1", strings.Join(want, "\n"))
	db.Want("SELECT sum(n), max(confidence) < 0.58 FROM model_rules('m')", "198|1")
	wantRecount(t, db, "m", "t")
}

func TestPolicyRulesHoldOnFreshRuns(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE fresh AS SELECT * FROM simulate_policies(2000, '{seed: 100}')")
	methods := []string{"{}", "{search: grid}", "{search: grid, bins: width}", "{search: grid, bins: frequency}"}
	means := make([][4]float64, len(methods))
	for seed := 1; seed <= 10; seed++ {
		db.Exec(fmt.Sprintf("DROP TABLE IF EXISTS runs; CREATE TABLE runs AS SELECT * FROM simulate_policies(300, '{seed: %d}')", seed))
		for i, options := range methods {
			db.Rows("SELECT model_save(?, rules_fit('runs', 'jbszmd, schcdt, anerpt', ?))", fmt.Sprint("m", i), options)
			figures := db.Floats("SELECT count(*), coalesce(avg(confidence), 0), total(n) / max(total(applies), 1), total(support) FROM rules_score(?, 'fresh')", fmt.Sprint("m", i))
			for j, x := range figures {
				means[i][j] += x / 10
			}
		}
		db.Want("SELECT count(*) <= 12 FROM model_rules('m0')", "1")
		db.Want("SELECT * FROM model_bins('m0')", db.Text("SELECT * FROM model_bins('m1')")) // no coarser than the paper's
		wantRecount(t, db, "m0", "runs")
	}
	for i, m := range means {
		t.Logf("%-32s %4.1f rules, mean confidence %.3f, pooled %.3f, coverage %.3f", methods[i], m[0], m[1], m[2], m[3])
	}
	if m := means[0]; m[1] < 0.82 || m[2] < 0.82 || m[3] < 0.75 {
		t.Errorf("got confidence %.3f (pooled %.3f) and coverage %.3f, want at least 0.82 and 0.75", m[1], m[2], m[3])
	}
}

// The SiP tasks are from Jones and Cullum.
func TestPolicyRulesOnRealOverruns(t *testing.T) {
	db := sqltest.Open(t)
	db.LoadCSV("sip", sqltest.Reference(t, "raw/Sip-task-info.csv"))
	db.Exec(`CREATE TABLE tasks AS SELECT Priority, RaisedByID, AssignedToID, ProjectCode, Category, SubCategory, HoursEstimate,
			HoursActual > 1.25 * HoursEstimate AS overrun
			FROM sip WHERE StatusCode IN ('FINISHED', 'COMPLETED', 'RELEASED') GROUP BY TaskNumber ORDER BY TaskNumber;
		CREATE TABLE earlier AS SELECT * FROM tasks WHERE rowid <= (SELECT 0.7 * count(*) FROM tasks);
		CREATE TABLE later AS SELECT * FROM tasks WHERE rowid > (SELECT count(*) FROM earlier)`)
	const fit = "rules_fit('earlier', 'overrun', '{want: {overrun: 1}, categorical: [RaisedByID, AssignedToID]}')"
	db.Exec("SELECT model_save('m', " + fit + ")")
	wantRecount(t, db, "m", "earlier")
	t.Log("earlier, later, overruns in each:", db.Text(`SELECT (SELECT count(*) FROM earlier), count(*), (SELECT round(avg(overrun), 3) FROM earlier), round(avg(overrun), 3) FROM later`))
	t.Log("rule, n, lift; later applies, n, lift\n" + db.Text(`SELECT rule, r.n, round(r.lift, 2), applies, s.n, round(s.lift, 2), antecedent
		FROM model_rules('m') r JOIN rules_score('m', 'later') s USING (rule)`))
	lift := db.Float("SELECT total(n) / total(applies) / (SELECT avg(overrun) FROM later) FROM rules_score('m', 'later')")
	if t.Logf("together, later lift %.2f", lift); !(lift > 1) {
		t.Error("the rules do not carry over to later tasks")
	}

	outcomes, random, empty := strings.Fields(db.Text("SELECT overrun FROM earlier")), rand.New(rand.NewPCG(1, 1)), 0
	for range 20 {
		random.Shuffle(len(outcomes), func(i, j int) { outcomes[i], outcomes[j] = outcomes[j], outcomes[i] })
		db.Rows("UPDATE earlier SET overrun = substr(CAST(? AS BLOB), rowid, 1) = x'31'", strings.Join(outcomes, ""))
		if db.Float("SELECT count(*) FROM model_rules("+fit+")") == 0 {
			empty++
		}
	}
	if t.Logf("with the outcome shuffled, %d of 20 runs give no rule", empty); empty < 19 {
		t.Error("want at least 19")
	}
}
