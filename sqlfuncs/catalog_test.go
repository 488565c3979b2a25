package sqlfuncs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs"
)

func TestEveryFunctionHasATest(t *testing.T) {
	paths, err := filepath.Glob("*_test.go")
	if err != nil {
		t.Fatal(err)
	}
	var tests strings.Builder
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		tests.Write(text)
	}
	for _, f := range sqlfuncs.Catalog() {
		if !regexp.MustCompile(`\b` + f.Name + `\(`).MatchString(tests.String()) {
			t.Errorf("no test calls %s", f.Name)
		}
	}
}
