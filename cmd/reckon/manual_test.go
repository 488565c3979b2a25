package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/reckon/reckon/sqlfuncs"
)

const root = "../.."

// A page with this mark has its sql blocks run, in order, on the demo database.
// A text block straight after one must be what it prints.
const runMark = "<!-- examples run on the demo database -->"

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func manualPages(t *testing.T) []string {
	pages, err := filepath.Glob(root + "/docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	return append(pages, root+"/README.md")
}

// checkPage compares a page with what it should be, or under -update rewrites it.
func checkPage(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, wanted := strings.Split(readPage(t, path)+"\n(end)", "\n"), strings.Split(want+"\n(end)", "\n")
	for i := range min(len(got), len(wanted)) {
		if got[i] != wanted[i] {
			t.Fatalf("%s is stale at line %d; run go test ./cmd/reckon -run Manual -update\nhas  %s\nwant %s", path, i+1, got[i], wanted[i])
		}
	}
}

func TestManualExamples(t *testing.T) {
	demo := t.TempDir()
	if out, err := exec.Command("reckon", "demo", filepath.Join(demo, "demo.db")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	block := regexp.MustCompile("(?s)```sql\n(.*?)```\n(\n```text\n.*?```\n)?")
	for _, path := range manualPages(t) {
		page := readPage(t, path)
		if !strings.Contains(page, runMark) {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(demo)); err != nil {
				t.Fatal(err)
			}
			checkPage(t, path, block.ReplaceAllStringFunc(page, func(example string) string {
				parts := block.FindStringSubmatch(example)
				out, failed := runExample(dir, parts[1])
				if failed && !strings.Contains(parts[2], "reckon: ") {
					t.Errorf("%s failed:\n%s", parts[1], out)
				}
				if parts[2] == "" {
					return example
				}
				return "```sql\n" + parts[1] + "```\n\n```text\n" + out + "```\n"
			}))
		})
	}
}

// runExample returns what a script prints, followed by its error if it fails.
func runExample(dir, script string) (out string, failed bool) {
	var notes strings.Builder
	command := exec.Command("reckon", "-column", "-header", "demo.db")
	command.Dir, command.Stdin, command.Stderr = dir, strings.NewReader(script), &notes
	printed, err := command.Output()
	out = regexp.MustCompile(`(?m) +$`).ReplaceAllString(string(printed), "")
	if _, message, found := strings.Cut("\n"+notes.String(), "\nreckon: "); found {
		out += "reckon: " + message
	}
	return out, err != nil
}

func TestManualReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Functions\n\n" + runMark + "\n<!-- generated from the catalog: go test ./cmd/reckon -run Manual -update -->\n\n" +
		"[Conventions](conventions.md) says how sources, options, inputs and models are written. `→` lists the columns of a\n" +
		"table-valued function. The examples run on the database that `reckon demo` makes, and `.help NAME` shows an entry in the shell.\n")
	catalog := sqlfuncs.Catalog()
	for i, f := range catalog {
		if i == 0 || f.Group != catalog[i-1].Group {
			page.WriteString("\n## " + f.Group.String() + "\n")
		}
		page.WriteString("\n### " + f.Name + "\n\n`" + f.Signature() + "`")
		if f.Columns != nil {
			page.WriteString(" → " + strings.Join(f.Columns, ", "))
		}
		page.WriteString("\n\n" + f.Summary + "\n\n")
		for k, option := range f.Options {
			if k == 0 {
				page.WriteString("| Option | Value | Default | Meaning |\n| --- | --- | --- | --- |\n")
			}
			page.WriteString("| `" + option.Name + "` | " + option.Allowed() + " | " + option.Default + " | " + strings.ReplaceAll(option.Summary, "|", `\|`) + " |\n")
			if k == len(f.Options)-1 {
				page.WriteString("\n")
			}
		}
		if !strings.Contains(f.Example, f.Name+"(") {
			t.Errorf("the example of %s does not call it", f.Name)
		}
		page.WriteString("```sql\n" + strings.TrimSuffix(f.Example, ";") + ";\n```\n")
	}
	checkPage(t, root+"/docs/functions.md", page.String())
}

func TestManualCoversEveryCommandFlagAndPage(t *testing.T) {
	var manual strings.Builder
	readme := readPage(t, root+"/README.md")
	for _, path := range manualPages(t) {
		page := readPage(t, path)
		manual.WriteString(page)
		if name := filepath.Base(path); name != "README.md" && !strings.Contains(readme, "(docs/"+name+")") {
			t.Errorf("the README does not link to %s", name)
		}
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[#)]`).FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
	var visit func(prefix string, list []*cli.Command)
	visit = func(prefix string, list []*cli.Command) {
		for _, command := range list {
			mentions := []string{prefix + command.Name + " "}
			for _, flag := range command.Flags {
				mentions = append(mentions, "--"+flag.Names()[0])
			}
			for _, mention := range mentions {
				if !strings.Contains(manual.String(), mention) {
					t.Errorf("the manual never mentions %q, of %s%s", mention, prefix, command.Name)
				}
			}
			visit("`", command.Subcommands)
		}
	}
	visit("reckon ", commands())
}
