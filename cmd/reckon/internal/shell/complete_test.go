package shell

import (
	"slices"
	"testing"
)

func TestCompletion(t *testing.T) {
	s := openShell(t)
	defer s.Close()
	s.run(`CREATE TABLE projects(effort, "team size", "Actual.cost");`)
	for line, want := range map[string]string{
		"SELECT * FROM PROJ":                  "SELECT * FROM projects",
		"SELECT 'é', p.eff":                   "SELECT 'é', p.effort",
		"SELECT tea":                          `SELECT "team size"`,
		"SELECT m5p_f":                        "SELECT m5p_fit(",
		"SELECT m5p_fit('pro":                 "SELECT m5p_fit('projects",
		"SELECT team s":                       `SELECT "team size"`,
		`SELECT "team `:                       `SELECT "team size"`,
		"SELECT [team s":                      "SELECT [team size]",
		"SELECT k.Actual.c":                   `SELECT k."Actual.cost"`,
		`SELECT k."actual.c`:                  `SELECT k."Actual.cost"`,
		"SELECT m5p_fit('projects', 'Actual.": "SELECT m5p_fit('projects', 'Actual.cost",
		"sele":                                "select",
		".sch":                                ".schema",
		".schema p":                           ".schema projects",
		".mode ma":                            ".mode markdown",
		".help model_sa":                      ".help model_save",
		"SELECT 1,":                           "SELECT 1, ",
	} {
		head, choices, tail := s.complete(line+" rest", len([]rune(line)))
		if len(choices) != 1 || head+choices[0] != want || tail != " rest" {
			t.Errorf("%s: got %q %q %q, want %q", line, head, choices, tail, want)
		}
	}
}

// The editor replaces the typed word with the start that the choices share.
func TestCompletionKeepsWhatWasTyped(t *testing.T) {
	s := openShell(t)
	defer s.Close()
	s.run(`CREATE TABLE Plans(effort, "effort h", KLOC, kloc_new, "team size", "team lead", "Order", "größe", "Größe alt"); CREATE TABLE places(a);`)
	for line, want := range map[string][]string{
		"SELECT eff":   {"effort", "effort h"},
		"SELECT p.EFF": {"EFFort", "EFFort h"},
		"SELECT klo":   {"kloC", "kloc_new"},
		"SELECT grö":   {"größe", "größe alt"},
		"SELECT tea":   {`"team lead"`, `"team size"`},
		`SELECT "eff`:  {`effort h"`, `effort"`},
		"SELECT 1 ord": {"order"},
		".schema pl":   {"places", "plans"},
	} {
		if _, got, _ := s.complete(line, len([]rune(line))); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
