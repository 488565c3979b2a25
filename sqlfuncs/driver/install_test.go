package driver_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const importer = `package main

import (
	"fmt"

	"github.com/reckon/reckon/sqlfuncs/driver"
)

func main() {
	db, err := driver.Open("demo.db")
	if err != nil {
		panic(err)
	}
	var rows int
	err = db.QueryRow("SELECT count(prediction) FROM predict_rows('effort', 'backlog')").Scan(&rows)
	fmt.Println(rows > 0, err)
}
`

// TestInstallFromAClone checks the last commit as a new user would meet it.
func TestInstallFromAClone(t *testing.T) {
	if os.Getenv("RECKON_INSTALL") == "" {
		t.Skip("RECKON_INSTALL is not set; this compiles everything three times")
	}
	clone, bin, work := t.TempDir(), t.TempDir(), t.TempDir()
	t.Setenv("GOBIN", bin)
	t.Setenv("CGO_ENABLED", "0")
	run := func(dir string, args ...string) string {
		t.Helper()
		command := exec.Command(args[0], args[1:]...)
		command.Dir = dir
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", args, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	run("", "git", "clone", "file://"+run("", "git", "rev-parse", "--show-toplevel"), clone)
	run(clone, "go", "install", "./cmd/reckon")
	run(work, filepath.Join(bin, "reckon"), "demo", "demo.db")

	if err := os.WriteFile(filepath.Join(work, "main.go"), []byte(importer), 0o600); err != nil {
		t.Fatal(err)
	}
	run(work, "go", "mod", "init", "example.com/importer")
	run(work, "go", "mod", "edit", "-replace", "github.com/reckon/reckon="+clone)
	run(work, "go", "mod", "tidy")
	if got := run(work, "go", "run", "."); got != "true <nil>" {
		t.Errorf("a separate module printed %q", got)
	}

	for system, architecture := range map[string]string{"darwin": "arm64", "windows": "amd64"} {
		t.Setenv("GOOS", system)
		t.Setenv("GOARCH", architecture)
		run(clone, "go", "build", "-o", bin, "./cmd/reckon", "./sqlfuncs/driver")
	}
}
