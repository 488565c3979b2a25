package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layer places a package in the table of docs/architecture.md, lowest first.
func layer(path string) int {
	above := []string{"shell", "console", "display", "shellfuncs", "demo", "report", "psplog", "pspweb", "bench", "sqltest"}
	switch name, internal := strings.CutPrefix(path, "internal/"); {
	case strings.HasPrefix(path, "algorithms/"):
		return 0
	case path == "internal/host":
		return 1
	case path == "schema":
		return 2
	case internal && !slices.Contains(above, name):
		return 3
	case path == "sqlfuncs":
		return 4
	case strings.HasPrefix(path, "cmd/"):
		return 6
	default:
		return 5
	}
}

func TestImportsPointDown(t *testing.T) {
	const module = "github.com/reckon/reckon/"
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		from := strings.TrimPrefix(paths[0], module)
		for _, path := range paths[1:] {
			to, ours := strings.CutPrefix(path, module)
			if ours && layer(to) > layer(from) || from == "sqlfuncs" && strings.HasPrefix(path, "modernc.org/") {
				t.Errorf("%s depends on %s", from, to)
			}
		}
	}
}
