package report_test

import (
	"context"
	"fmt"
	"html"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reckon/reckon/cmd/reckon/internal/report"
)

// Chromium measures the text itself, so it checks the widths that chart assumes.
func TestLayoutInChromium(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	probe, err := os.ReadFile("testdata/layout.html")
	if err != nil {
		t.Fatal(err)
	}
	show := func(name, page string, width int) {
		probe = fmt.Appendf(probe, `<iframe title="%s" width="%d" srcdoc="%s"></iframe>`, html.EscapeString(name), width, html.EscapeString(page))
	}
	db := open(t)
	db.Exec(`CREATE TABLE runs AS SELECT * FROM simulate_policies(150);
		SELECT model_save('policy', rules_fit('runs', '[jbszmd, schcdt, anerpt]')), model_save('by', linear_fit('t', 'effort', '{by: "<kind>"}'))`)
	for _, name := range append(slices.Collect(maps.Keys(sources)), "policy", "by") {
		_, page := build(t, db, report.Request{Model: name, Source: sources[name]})
		show(name, page, 1000)
		show(name, page, 375)
	}
	db.Exec(`CREATE TABLE awkward AS SELECT size * 1e7 AS "a column whose name goes on for much longer than any axis has room for", "<kind>", name,
		1 + size / 1e9 AS close, date('2020-01-01', size || ' days') AS done, -effort AS effort FROM t`)
	for _, options := range []string{"kind: grid", "x: name, y: '<kind>', colour: name", "kind: histogram",
		"x: name, kind: histogram", "kind: line, x: done", "x: close, y: done",
		"x: name, y: effort", "kind: bar, x: '<kind>', y: close, low: effort, high: close"} {
		for _, width := range []int{320, 720} {
			show(options, db.Text("SELECT data_plot('awkward', ?)", fmt.Sprintf("{%s, width: %d}", options, width)), width+50)
		}
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "layout.html")
	if err := os.WriteFile(path, probe, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	out, err := exec.CommandContext(ctx, chromium, "--headless", "--no-sandbox", "--disable-gpu",
		"--disable-background-networking", "--hide-scrollbars", "--dump-dom", "file://"+path).Output()
	if err != nil {
		t.Fatal(err)
	}
	_, faults, _ := strings.Cut(string(out), `<pre id="faults">`)
	if faults, _, _ = strings.Cut(faults, "</pre>"); faults != "none" {
		t.Errorf("the layout has faults:\n%s", html.UnescapeString(faults))
	}
}
