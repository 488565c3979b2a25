package sqlfuncs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// publishedRule is a row of Table 1 of Moreno García, Ramos Román, García Peñalvo and
// Toro Bonilla, "An association rule mining method for estimating the impact of
// project management policies on software quality, development time and effort".
type publishedRule struct {
	// policy has a digit for the interval of asimdy and of hiredy, from 0, and
	// outcome one for each of jbszmd, schcdt and anerpt.
	policy, outcome     string
	confidence, support float64 // percentages
}

var table1 = []publishedRule{
	{"10", "210", 100, 1.14}, {"00", "202", 86.67, 4.94}, {"00", "201", 69.77, 11.41}, {"00", "200", 69.23, 3.42},
	{"10", "101", 88.24, 5.70}, {"10", "110", 100, 16.35}, {"11", "012", 100, 7.60}, {"10", "011", 100, 7.60},
	{"10", "010", 100, 10.27}, {"11", "002", 100, 4.18}, {"11", "001", 100, 2.66},
}

// fillTable1 makes a synthetic table t of 263 runs that the published figures describe.
func fillTable1(db *sqltest.DB) {
	insides := [][]float64{{30, 80}, {15, 35}, {2000, 2300, 2600}, {400, 450}, {0.41, 0.44, 0.46}} // a value in each interval
	db.Exec("CREATE TABLE t (asimdy, hiredy, jbszmd, schcdt, anerpt)")
	add := func(intervals string, rows float64) {
		var values []string
		for column, digit := range intervals {
			values = append(values, fmt.Sprint(insides[column][digit-'0']))
		}
		db.Exec(strings.Repeat("INSERT INTO t VALUES ("+strings.Join(values, ", ")+");", int(rows)))
	}
	anotherPolicy := map[string]string{"00": "10", "10": "00", "11": "00"}
	for _, rule := range table1 {
		both := math.Round(263 * rule.support / 100)
		add(rule.policy+rule.outcome, both)
		add(anotherPolicy[rule.policy]+rule.outcome, math.Round(100*both/rule.confidence)-both)
	}
	// The other runs share an outcome of no rule, under every policy.
	add("00"+"111", 12)
	add("01"+"111", 12)
	add("10"+"111", 8)
	add("11"+"111", 12)
}

func TestPolicyRulesGiveTable1(t *testing.T) {
	db := sqltest.Open(t)
	fillTable1(db)
	db.Exec(`SELECT model_save('m', rules_fit('t', 'jbszmd, schcdt, anerpt', '{search: grid, direction: reverse, outliers: false,
		features: [asimdy, hiredy], cuts: {asimdy: [55.22], hiredy: [29.785], jbszmd: [2107.5, 2439], schcdt: [422.91], anerpt: [0.427, 0.448]}}'))`)
	words := [5][]string{
		{"asimdy < 55.22", "asimdy >= 55.22"}, {"hiredy < 29.785", "hiredy >= 29.785"},
		{"jbszmd < 2107.5", "2107.5 <= jbszmd < 2439", "jbszmd >= 2439"}, {"schcdt < 422.91", "schcdt >= 422.91"},
		{"anerpt < 0.427", "0.427 <= anerpt < 0.448", "anerpt >= 0.448"},
	}
	var want []string
	for _, rule := range table1 {
		var parts []string
		for column, digit := range rule.policy + rule.outcome {
			parts = append(parts, words[column][digit-'0'])
		}
		want = append(want, fmt.Sprintf("%s %.2f %.2f", strings.Join(parts, " and "), rule.confidence, rule.support))
	}
	slices.Sort(want)
	db.Want("SELECT printf('%s and %s %.2f %.2f', antecedent, consequent, 100 * reverse_confidence, 100 * support) FROM model_rules('m') ORDER BY 1",
		strings.Join(want, "\n"))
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
			figures := db.Floats(`SELECT count(*), coalesce(avg(confidence), 0), total(n) / max(total(applies), 1), total(support)
				FROM rules_score(?, 'fresh')`, fmt.Sprint("m", i))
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
	t.Log("earlier, later, overruns in each:", db.Text(`SELECT (SELECT count(*) FROM earlier), count(*),
		(SELECT round(avg(overrun), 3) FROM earlier), round(avg(overrun), 3) FROM later`))
	t.Log("rule, n, lift; later applies, n, lift\n" + db.Text(`SELECT rule, r.n, round(r.lift, 2), applies, s.n, round(s.lift, 2), antecedent
		FROM model_rules('m') r JOIN rules_score('m', 'later') s USING (rule)`))
	lift := db.Float("SELECT total(n) / total(applies) / (SELECT avg(overrun) FROM later) FROM rules_score('m', 'later')")
	t.Logf("together, later lift %.2f", lift)
	if !(lift > 1) {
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
	t.Logf("with the outcome shuffled, %d of 20 runs give no rule", empty)
	if empty < 19 {
		t.Error("want at least 19")
	}
}
