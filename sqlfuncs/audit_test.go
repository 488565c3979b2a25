package sqlfuncs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// The logarithms of the ratios are 0, ln 2 and 2 ln 2, and Student's t for 2 degrees of freedom is 4.302653.
func TestAuditOfTheWholeByHand(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE w(took, guess); INSERT INTO w VALUES (4, 4), (10, 5), (40, 10), (NULL, 3), (2, 0), (-1, 2)")
	reach := math.Exp(4.302653 * math.Ln2 / math.Sqrt(3))
	got := db.Floats("SELECT n, ratio, low, high, total_ratio, mdmre, n_equal FROM audit_estimates('w', 'took', 'guess')")
	for k, want := range []float64{3, 2, 2 / reach, 2 * reach, 54.0 / 19, 0.5, 1} {
		if !sqltest.Near(got[k], want, 1e-6) {
			t.Errorf("column %d: got %v, want %v", k, got[k], want)
		}
	}
	db.Want("SELECT label, note LIKE 'no sure sign%1 of 3 rows (33%' FROM audit_estimates('w', 'took', 'guess')", "(all)|1")
	if notes := strings.Join(db.Notes, "\n"); !strings.Contains(notes, "skipped 3 rows") {
		t.Errorf("the notes are %q", notes)
	}
}

// team returns a source of people's tasks, each taking its estimate times exp(bias + noise).
func team(random *rand.Rand, tasks []int, bias func(person int) float64, noise func() float64) string {
	var rows []string
	for person, n := range tasks {
		for range n {
			guess := float64(1 + random.IntN(16))
			rows = append(rows, fmt.Sprintf("(%d, %g, %g)", person, guess*math.Exp(bias(person)+noise()), guess))
		}
	}
	return "WITH w(who, took, guess) AS (VALUES " + strings.Join(rows, ", ") + ") SELECT * FROM w"
}

const singledOut = "SELECT label FROM audit_estimates(?, 'took', 'guess', '{by: who}') WHERE label <> '(all)' AND note IS NOT NULL"

func TestAuditRarelySinglesOutEquals(t *testing.T) {
	db, random := sqltest.Open(t), rand.New(rand.NewPCG(1, 2))
	noises := map[string]func() float64{
		"normal":      func() float64 { return 0.6 * random.NormFloat64() },
		"heavy tails": func() float64 { return 0.4 * random.NormFloat64() * math.Exp(0.7*random.NormFloat64()) },
		"often equal": func() float64 { return float64(random.IntN(2)) * random.ExpFloat64() },
	}
	for name, noise := range noises {
		for _, tasks := range [][]int{{30, 30}, {3, 3, 3, 3, 3, 3}, {80, 40, 20, 20, 10, 10, 5, 5, 3, 3, 2, 1, 1, 1}} {
			const runs = 60
			branded := 0
			for range runs {
				if db.Text(singledOut, team(random, tasks, func(int) float64 { return 0 }, noise)) != "" {
					branded++
				}
			}
			t.Logf("%s noise, %d people: %d of %d runs", name, len(tasks), branded, runs)
			if branded > runs/10 {
				t.Errorf("%s noise, tasks %v: someone was singled out in %d of %d runs", name, tasks, branded, runs)
			}
		}
	}
}

func TestAuditFindsARealDifference(t *testing.T) {
	db, random := sqltest.Open(t), rand.New(rand.NewPCG(3, 4))
	bias := func(person int) float64 { return map[int]float64{2: math.Ln2}[person] }
	found := 0
	for range 40 {
		source := team(random, []int{30, 30, 30, 30, 30, 30}, bias, func() float64 { return 0.6 * random.NormFloat64() })
		if strings.HasPrefix(db.Text(singledOut, source), "2") {
			found++
		}
	}
	if found < 38 {
		t.Errorf("the person whose work takes twice as long led the list in %d of 40 runs", found)
	}
}

func TestAuditEdges(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE w(who, took, guess); INSERT INTO w VALUES ('a', 2, 1), ('a', 4, 2), (NULL, 6, 3), ('b', 8, 4), ('b', 16, 8)`)
	db.Want("SELECT label, n, round(ratio, 6), note IS NULL FROM audit_estimates('w', 'took', 'guess', '{by: who}') ORDER BY 1",
		"(all)|5|2|0\n(none)|1|2|1\na|2|2|1\nb|2|2|1")
	db.Want("SELECT label, n FROM audit_estimates('w', 'took', 'guess', '{by: guess}') WHERE label LIKE '%up to 8'", "over 4, up to 8|1")
	db.Want("SELECT count(*), count(low) FROM audit_estimates('SELECT * FROM w LIMIT 1', 'took', 'guess', '{by: who}')", "2|0")
	db.Exec("CREATE VIEW items AS SELECT *, iif(took < 7, 'doing', 'done') AS state FROM w")
	db.Want("SELECT n FROM audit_estimates('items', 'took', 'guess')", "2")
	db.Want("SELECT n FROM audit_estimates('SELECT *, who AS state FROM w', 'took', 'guess')", "5")
	db.WantError("SELECT * FROM audit_estimates('w', 'took', 'who')", "who must hold numbers")
	db.WantError("SELECT * FROM audit_estimates('w', 'took', 'took')", "two columns")
	db.WantError("SELECT * FROM audit_estimates('w', 'took', 'guess', '{by: took}')", "group by guess")
	db.WantError("SELECT * FROM audit_estimates('SELECT 0 AS a, 1 AS e', 'a', 'e')", "above zero")
}
