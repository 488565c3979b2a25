package sqlfuncs_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/sqlfuncs"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// The saved models of openEveryKind.
var everyKind = []string{"m5p", "grouped", "lms", "auto", "kmeans", "rules", "grid", "personal", "network"}

func openEveryKind(t testing.TB) *sqltest.DB {
	db := sqltest.Open(t)
	syntheticProjects(db, "p", 60, 1)
	db.Exec(`CREATE TABLE odd (size, team, lang, effort, loc, code);
		INSERT INTO odd VALUES (1e99, NULL, '', 1e-300, 0, 0), (-1e99, NULL, 'x', 1e99, 1e99, 1e-300), (0, NULL, NULL, 5, -1, 1e99), (5e-324, NULL, 'x', 5, 3, 3);
		CREATE TABLE flat AS SELECT 1 AS size, 1 AS team, 'a' AS lang, 1 AS effort, 1 AS loc, 1 AS code FROM p;
		CREATE VIEW h AS SELECT team AS person, size AS loc, effort / 9 AS code, effort / 20 AS test, size AS proxy_size, size AS actual_size, effort AS actual_time, size FROM p;
		SELECT model_save('m5p', m5p_fit('p', 'effort', '{prune: 0, min_leaf: 12}')), model_save('grouped', linear_fit('p', 'effort', '{by: lang, log: 1}')),
		  model_save('lms', lms_fit('p', 'effort')), model_save('auto', auto_fit('SELECT * FROM p LIMIT 14', 'effort', '{trees: 5}')),
		  model_save('kmeans', kmeans_fit('p')), model_save('rules', rules_fit('p', 'effort', '{bins: frequency}')),
		  model_save('grid', rules_fit('p', 'effort', '{search: grid, bins: frequency}')),
		  model_save('personal', psp_fit('h')), model_save('network', psp_fit('h', '{method: network, hidden: [2], epochs: 2}'))`)
	return db
}

const anyInputs = "'{size: 100, team: 3, lang: 4GL, effort: 500, loc: 100, person: 3}'"

// sensible holds, by an argument's name, values that get past the first checks.
var sensible = map[string][]string{
	"source":   {"'p'", "'h'", "'odd'", "'flat'", "'SELECT * FROM p LIMIT 1'", "'SELECT * FROM h LIMIT 2'", "'SELECT * FROM p LIMIT 3'", "'SELECT effort FROM p'", "'SELECT * FROM p WHERE 0'"},
	"target":   {"'effort'", "'team'", "'size'"},
	"outcomes": {"'effort'", "'lang'", "'effort, team'"},
	"method":   {"'m5p'", "'lms'", "'auto'", "'linear'", "'median'"},
	"inputs":   {anyInputs, "'{}'", "'{size: 1e308, team: -1e308, lang: null, effort: 0, loc: 1e308}'", "'{size: null, team: null, lang: null, effort: null}'"},
	"column":   {"'effort'", "'size'"},
	"dialect":  {"'excel'", "'spark'"},
}

var arbitrary = []string{
	"NULL", "0", "1", "-1", "3", "0.5", "9e999", "-1e308", "9223372036854775807", "''", "'x'", "x'00ff'", "char(0)", "'{'", "'{a: [}'", "'[]'", "'{\"format\": 1}'", "'p'",
}

var arbitraryOptions = []string{"0", "1", "2", "-1", "0.5", "1e300", "true", "x", "size", "lang", "effort", "[]", "[1, 2]", "[2, 1]", "[size, lang]", "{size: [1]}", "{lang: 4GL}", "{effort: 1}", "{size: 0}", "{}", `""`}

func arbitraryCall(random *rand.Rand, f *sqlfuncs.Function) string {
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	var args []string
	for _, name := range f.Args {
		switch name = strings.Trim(name, "[]"); {
		case random.IntN(30) == 0:
		case name == "model" && random.IntN(10) > 0:
			args = append(args, host.QuoteText(pick(everyKind)))
		case sensible[name] != nil && random.IntN(10) > 0:
			args = append(args, pick(sensible[name]))
		default:
			args = append(args, pick(arbitrary))
		}
	}
	if len(f.Options) > 0 {
		var given []string
		for range random.IntN(3) {
			option := f.Options[random.IntN(len(f.Options))]
			given = append(given, option.Name+": "+pick(append(option.Choices[:len(option.Choices):len(option.Choices)], pick(arbitraryOptions))))
		}
		args = append(args, host.QuoteText("{"+strings.Join(given, ", ")+"}"))
	}
	if call := f.Name + "(" + strings.Join(args, ", ") + ")"; f.Columns == nil {
		return "SELECT " + call
	}
	return "SELECT * FROM " + f.Name + "(" + strings.Join(args, ", ") + ")"
}

// A panic inside a function comes back as an internal error.
func wantNoPanic(t *testing.T, db *sqltest.DB, sql string, args ...string) error {
	t.Helper()
	_, err := db.Try(sql, args...)
	if err != nil && strings.Contains(err.Error(), "internal error") {
		t.Errorf("%s: %v", sql, err)
	}
	return err
}

func FuzzArguments(f *testing.F) {
	for seed := range uint64(25) {
		f.Add(seed)
	}
	shared := openEveryKind(f)
	f.Fuzz(func(t *testing.T, seed uint64) {
		db, random := shared.With(t), rand.New(rand.NewPCG(seed, 0))
		db.Exec("BEGIN")
		defer db.Exec("ROLLBACK")
		for _, function := range sqlfuncs.Catalog() {
			_ = wantNoPanic(t, db, arbitraryCall(random, function))
		}
	})
}

// useModel gives a model's text to every function that takes one.
func useModel(t *testing.T, db *sqltest.DB, model string) {
	if wantNoPanic(t, db, "SELECT model_text(?1)", model) != nil {
		return
	}
	for _, f := range sqlfuncs.Catalog() {
		if len(f.Args) == 0 || f.Args[0] != "model" {
			continue
		}
		call := "?1"
		for _, name := range f.Args[1:] {
			if name == "value" {
				call += ", 500"
			} else if values := sensible[name]; values != nil {
				call += ", " + values[0]
			}
		}
		call = f.Name + "(" + call + ")"
		if f.Columns != nil {
			call = "* FROM " + call
		}
		_ = wantNoPanic(t, db, "SELECT "+call, model)
	}
}

// FuzzDamagedModels replaces one part of a model's JSON with another value.
func FuzzDamagedModels(f *testing.F) {
	for seed := range uint64(40) {
		f.Add(seed)
	}
	shared := openEveryKind(f)
	replacements := []string{"null", "0", "-1", "1", "2", "99", "1e308", "-1e308", "2147483647", "0.5", "true", `""`, `"L"`, "[]", "[0]", "[[]]", "[null]", "{}", "[{}]"}
	indexes := regexp.MustCompile(`\[\d+\]`)
	f.Fuzz(func(t *testing.T, seed uint64) {
		db, random := shared.With(t), rand.New(rand.NewPCG(seed, 0))
		for _, name := range everyKind {
			// Each kind of place is as likely as another, however long its arrays are.
			var kinds []string
			places := map[string][]string{}
			for _, row := range db.Rows("SELECT fullkey FROM json_tree(model_load(?))", name)[1:] {
				kind := indexes.ReplaceAllString(row[0].String(), "")
				if places[kind] == nil {
					kinds = append(kinds, kind)
				}
				places[kind] = append(places[kind], row[0].String())
			}
			paths := places[kinds[random.IntN(len(kinds))]]
			path, value := paths[random.IntN(len(paths))], replacements[random.IntN(len(replacements))]
			t.Run(fmt.Sprint(name, path, "=", value), func(t *testing.T) {
				useModel(t, db.With(t), db.Text("SELECT json_set(model_load(?), ?, json(?))", name, path, value))
			})
		}
	})
}

func TestLimitsOfSourcesAndOptions(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE wide AS SELECT 'c' || (i % 2100) AS label, sin(i) AS y FROM " + countTo(4200))
	db.WantError("SELECT m5p_fit('wide', 'y', '{weka: true}')", "more than 2000 columns", "label")
	db.WantError("SELECT m5p_fit('wide', 'y', '{id: ' || hex(zeroblob(600000)) || '}')", "the limit is 1048576")
	db.WantError("SELECT * FROM cross_validate('median', 'SELECT y FROM wide UNION ALL SELECT y FROM wide', 'y', '{folds: 9000}')", "limit of 5000")
	db.WantError("SELECT * FROM predict_rows(linear_fit('SELECT 1 AS y', 'y'), 'SELECT zeroblob(1e6) AS id FROM wide')", "bytes of text")
	endless := "WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i FROM c) SELECT i AS y"
	for j := range 300 {
		endless += fmt.Sprint(", 0 AS x", j)
	}
	db.WantError("SELECT linear_fit('"+endless+" FROM c', 'y')", "60000000 cells", "sample")
}
