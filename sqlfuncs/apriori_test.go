package sqlfuncs_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

func TestAprioriOnBaskets(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE t(sale, thing); INSERT INTO t VALUES (1, 'tea'), (1, 'm&m "x"'), (1, 'tea'), (2, 'm&m "x"'), (2, 'tea'), (2, 'jam'),
		(3, 'tea'), (4, NULL), (NULL, 'jam')`)
	mine := func(options string) string {
		return "SELECT antecedent, consequent, n, support, round(confidence, 2), round(lift, 2) " +
			"FROM apriori('t', '{transaction: sale, item: thing, " + options + "}')"
	}
	db.Want(mine("min_support: 0.5, min_confidence: 0.6"), `["m&m \"x\""]|["tea"]|2|0.5|1|1.33`+"\n"+`["tea"]|["m&m \"x\""]|2|0.5|0.67|1.33`)
	wantNoted(t, db, "skipped 1 of 9 rows")
	db.Want(mine("consequent: jam, min_confidence: 0.5, redundant: false"), `["m&m \"x\""]|["jam"]|1|0.25|0.5|2`)
	db.Want(mine("consequent: jam"), "")
	wantNoted(t, db, "most confident reached 0.5", "lower min_confidence")
	db.Want(mine("min_support: 0.9"), "")
	wantNoted(t, db, "lower min_support")
	db.WantError(mine("consequent: ham"), "no basket holds")
	db.WantError(mine("bin_count: 4"), "not baskets")
	db.WantError("SELECT * FROM apriori('t', '{item: thing}')", "baskets need two columns")
}

func TestAprioriBinsNumbers(t *testing.T) {
	db := sqltest.Open(t)
	fillRows(db, "t(size, grade)", 25, func(_ *rand.Rand, i int) string { return fmt.Sprint(i*i, ",", min(i/7, 1)*5) })
	const mine = "SELECT antecedent, consequent, n FROM apriori('t', '{consequent: grade, min_confidence: 1, "
	db.Want(mine+"cuts: {size: [49]}, min_support: 0.28}')", `["size=[49, inf)"]|["grade=5"]|18`+"\n"+`["size=(-inf, 49)"]|["grade=0"]|7`)
	db.Want(mine+"bin_count: 2}')", `["size=[156, inf)"]|["grade=5"]|12`)
	wantNoted(t, db, "equal frequency: size")
	db.Want(mine+"bin_count: 2, bins: width}')", `["size=[288, inf)"]|["grade=[3, inf)"]|8`)
	db.WantError(mine+"features: size}')", "two columns")
}

func TestAprioriStopsAtItsBudget(t *testing.T) {
	db := sqltest.Open(t)
	fillRows(db, "t(sale, thing)", 400, func(_ *rand.Rand, i int) string { return fmt.Sprint(i/40, ",", i%40) })
	db.WantError("SELECT * FROM apriori('t', '{transaction: sale, item: thing}')", "more than 2000000 itemsets", "raise min_support")
	db.Want("SELECT count(*) FROM apriori('t', '{transaction: sale, item: thing, max_length: 2}')", "1560")
}

func TestAprioriMatchesArules(t *testing.T) {
	if exec.Command("Rscript", "-e", "library(arules)").Run() != nil {
		t.Skip("R with arules is not installed")
	}
	random, lines := rand.New(rand.NewPCG(1, 1)), []string{"a,b,c,d,e,f,g,h"}
	for range 2000 {
		kind, cells := random.IntN(3), make([]string, 8)
		for j := range cells {
			cells[j] = []string{"x", "y", "z", ""}[[]int{kind, random.IntN(4)}[random.IntN(2)]]
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	path := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("Rscript", "-e", `suppressMessages(library(arules));
		d <- transactions(read.csv(commandArgs(TRUE)[1], colClasses = "factor", na.strings = ""));
		r <- apriori(d, list(support = 0.01, confidence = 0.6, minlen = 2), control = list(verbose = FALSE));
		cat(sprintf("%s %s %d %d", labels(lhs(r)), labels(rhs(r)), quality(r)$count, as.integer(quality(r)$lift * 1e5 + 0.123)), sep = "\n")`, path).Output()
	if err != nil {
		t.Fatal(err)
	}
	db := sqltest.Open(t)
	db.LoadCSV("t", path)
	text := db.Text("SELECT printf('%s %s %d %d', antecedent, consequent, n, lift * 1e5 + 0.123) FROM apriori('t', '{min_support: 0.01, min_confidence: 0.6}')")
	sorted := func(text string) []string { return slices.Sorted(strings.SplitSeq(strings.TrimSpace(text), "\n")) }
	got, want := sorted(strings.NewReplacer("[", "{", "]", "}", `"`, "").Replace(text)), sorted(string(out))
	t.Logf("%d rules", len(want))
	if len(want) < 1000 || !slices.Equal(got, want) {
		t.Errorf("got %d rules from %q, want %d from %q", len(got), got[0], len(want), want[0])
	}
}
