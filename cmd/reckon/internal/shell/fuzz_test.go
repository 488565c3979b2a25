package shell

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"
)

// staysInFolder reports whether a script can name no system command and no
// file outside the current folder.
func staysInFolder(script string) bool {
	for line := range strings.Lines(script) {
		_, command, _ := strings.Cut(line, ".")
		text := strings.ToLower(line + strings.Join(splitWords(command), " "))
		for _, danger := range []string{"|", "/", "..", "file:", "attach", "vacuum", "readfile", "writefile", "pragma"} {
			if strings.Contains(text, danger) {
				return false
			}
		}
	}
	return true
}

func FuzzDotCommands(f *testing.F) {
	for _, c := range commands() {
		f.Add("."+c.name+" t\nSELECT * FROM t;", "")
		f.Add(c.synopsis(), "")
	}
	for _, mode := range modeNames() {
		f.Add(".mode "+mode+" --wrap 1\n.headers on\n.separator '' \"\\t\\101\"\nSELECT *, :p FROM v;", "")
	}
	for _, option := range modeOptions() {
		f.Add(".mode line --"+option.name+" 1\nSELECT * FROM v;\n.mode split\nSELECT b FROM v;\n.mode box -v\nSELECT * FROM v;", "")
	}
	f.Add(".import --csv --skip 1 data u\n.dump --preserve-rowids\n.schema u*", "x\na,a,\n\"1\"\"\",,\"\r\n\"\r\n")
	f.Add(".read data\n.parameter set :p \"1); --\"\n.parameter list", ".once o.xlsx\nSELECT 1;\n.read data")
	f.Add(".backup b\n.open --new data\n.output --bom o\n.print \"\\", "")
	f.Fuzz(func(t *testing.T, script, data string) {
		if !staysInFolder(script) || !staysInFolder(data) {
			t.Skip()
		}
		t.Chdir(t.TempDir())
		if err := os.WriteFile("data", []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
		s := openShell(t)
		defer s.Close()
		s.run("CREATE TABLE t(a, b); INSERT INTO t VALUES (1.5, 'é' || char(9, 10)), (NULL, x'ff'); CREATE VIEW v AS SELECT * FROM t;\n.bail off")
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		if err := s.Script(ctx, "", strings.NewReader(script)); err != nil && strings.Contains(err.Error(), "internal error") {
			t.Fatal(err)
		}
		// Whatever happened, the shell still works.
		_ = s.Finish()
		if got := s.run(".mode batch\n.headers off\n.timer off\nSELECT 6 * 7;"); got != "42\n" {
			t.Fatalf("afterwards got %q, want 42", got)
		}
	})
}
