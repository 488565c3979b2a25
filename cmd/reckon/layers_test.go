package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// layers reads the first table of docs/architecture.md. It returns the row, from
// the top, of each folder that the first column names.
func layers(t *testing.T) map[string]int {
	t.Helper()
	page, err := os.ReadFile(root + "/docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	opening, _, _ := strings.Cut(string(page), "\n## ")
	quoted := regexp.MustCompile("`([^`]+)`")
	rows := map[string]int{}
	for row, line := range strings.Split(opening, "\n") {
		if cells := strings.Split(line, "|"); len(cells) > 1 {
			for _, folder := range quoted.FindAllStringSubmatch(cells[1], -1) {
				rows[folder[1]] = row
			}
		}
	}
	return rows
}

// layer returns the row of the innermost listed folder that holds a package.
func layer(t *testing.T, rows map[string]int, path string) int {
	t.Helper()
	for folder, found := path, true; found; folder, _, found = strings.CutLast(folder, "/") {
		if row, listed := rows[folder]; listed {
			return row
		}
	}
	t.Fatalf("docs/architecture.md has no row for %s", path)
	return 0
}

func TestImportsPointDown(t *testing.T) {
	const module = "github.com/reckon/reckon/"
	rows := layers(t)
	out, err := exec.Command("go", "list", "-tags", "libreckon", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		from := strings.TrimPrefix(paths[0], module)
		own := layer(t, rows, from)
		for _, path := range paths[1:] {
			to, ours := strings.CutPrefix(path, module)
			pointsUp := ours && layer(t, rows, to) < own
			// The extension links sqlfuncs, and must not carry a second SQLite.
			linksEngine := from == "sqlfuncs" && strings.HasPrefix(path, "modernc.org/")
			if pointsUp || linksEngine {
				t.Errorf("%s depends on %s", from, to)
			}
		}
	}
}
