package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

var limits = flag.Bool("limits", false, "go past the stated limits, under a cap on memory")

// memoryCap limits writable memory. A cap on address space would also count
// what the Go runtime reserves and never uses.
const memoryCap = "--data=2000000000"

// numbered joins n copies of a pattern, each with its number.
func numbered(pattern string, n int) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(pattern, i+1)
	}
	return strings.Join(parts, ",")
}

// series is a source of n rows, as an SQL literal. Its columns can use value, which counts from 1.
func series(columns string, n int) string {
	return "'" + strings.ReplaceAll(fmt.Sprintf("SELECT %s FROM generate_series(1, %d)", columns, n), "'", "''") + "'"
}

// wantRefusal runs reckon under the cap, and checks that it fails with a short message that holds want.
func wantRefusal(t *testing.T, want string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "prlimit", append([]string{memoryCap, "reckon"}, args...)...)
	output, err := command.CombinedOutput()
	exit, failed := errors.AsType[*exec.ExitError](err)
	if !failed {
		t.Fatalf("got %v and %.500q, want a refusal", err, output)
	}
	t.Logf("%d MB at the peak: %.500s", exit.SysUsage().(*syscall.Rusage).Maxrss/1024, output)
	if exit.ExitCode() != 1 || len(output) > 1000 || !strings.Contains(string(output), want) {
		t.Errorf("got exit status %d and %d bytes, want status 1 and a short message with %q", exit.ExitCode(), len(output), want)
	}
}

func TestLimitsOfFunctions(t *testing.T) {
	if !*limits {
		t.Skip("give -limits to run it")
	}
	small := series("value AS x, value * 2 AS y", 50)
	items := series("date('2025-01-01', value || ' days') AS finished", 300)
	baskets := series(numbered("char(97 + value %% 2) AS c%d", 40), 100)
	prose := series("value || hex(zeroblob(50000)) AS x, value AS y", 5500)
	for _, test := range []struct{ name, query, want string }{
		{"source rows", "linear_fit(" + series("value % 7 AS x, value % 9 AS y", 10_000_001) + ", 'y')", "more than 10000000 rows"},
		{"source cells", "linear_fit(" + series(numbered("value AS c%d", 100), 600_001) + ", 'c1')", "60000000 cells"},
		{"source text", "linear_fit(" + prose + ", 'y')", "more than 500000000 bytes of text"},
		{"options size", "linear_fit(" + small + ", 'y', '{id: x' || hex(zeroblob(524288)) || '}')", "the limit is 1048576"},
		{"options depth", "linear_fit(" + small + ", 'y', '{ignore: [[[[[[[[x]]]]]]]]}')", "more than 8 levels"},
		{"folds", "* FROM cross_validate('linear', " + series("value AS x, value AS y", 6000) + ", 'y', '{folds: 5001}')", "the limit of 5000"},
		{"clusters", "kmeans_fit(" + small + ", '{k: 201}')", "from 1 to 200"},
		{"boosted trees", "boost_fit(" + small + ", 'y', '{trees: 5001}')", "from 1 to 5000"},
		{"boosted leaves", "boost_fit(" + small + ", 'y', '{leaves_per_tree: 201}')", "from 2 to 200"},
		{"itemsets", "* FROM apriori(" + baskets + ", '{max_length: 20}')", "more than 2000000 itemsets"},
		{"simulated runs", "* FROM simulate_policies(1000001)", "from 0 to 1000000"},
		{"simulated steps", "* FROM simulate_policies(1000000, '{dt: 0.02}')", "2000000000 steps"},
		{"forecast items", "* FROM forecast_date(" + series("'2025-01-01' AS finished", 10_000_001) + ", 10)", "more than 10000000 rows"},
		{"forecast chances", "* FROM forecast_date(" + items + ", 10, '{chances: [" + numbered("0.%04d", 1001) + "]}')", "up to 1000 numbers"},
		{"forecast days off", "* FROM forecast_date(" + items + ", 10, '{days_off: [" + numbered("%04d-01-01", 5001) + "]}')", "the limit is 5000"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			wantRefusal(t, test.want, ":memory:", "SELECT "+test.query)
		})
	}
}

func TestLimitsOfFiles(t *testing.T) {
	if !*limits {
		t.Skip("give -limits to run it")
	}
	for _, test := range []struct {
		name    string
		content func() string
		want    string
	}{
		{"columns.csv", func() string { return numbered("c%d", 2001) + "\n" + numbered("%d", 2001) + "\n" }, "at most 2000"},
		{"fields.csv", func() string { return numbered("c%d", 16385) + "\n" + numbered("%d", 16385) + "\n" }, "more than 16384 fields"},
		{"keys.json", func() string { return "[{" + numbered(`"c%d": 1`, 16385) + "}]" }, "more than 16384 different keys"},
		{"record.csv", func() string { return "a,b\n1," + strings.Repeat("x", 65<<20) + "\n" }, "the limit of 64 MB"},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, test.name)
			if err := os.WriteFile(path, []byte(test.content()), 0o600); err != nil {
				t.Fatal(err)
			}
			wantRefusal(t, test.want, "import", filepath.Join(dir, "work.db"), path)
		})
	}
}
