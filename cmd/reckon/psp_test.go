package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

func TestTwentyPeopleLoseNoEntry(t *testing.T) {
	const people, rounds = 20, 3
	path := filepath.Join(t.TempDir(), "team.db")
	server := exec.Command("reckon", "psp", "serve", path, "--listen", "127.0.0.1:0")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	link, _ := bufio.NewReader(out).ReadString('\n')
	address, token, ok := strings.Cut(strings.TrimSpace(link), "#token=")
	if !ok {
		t.Fatalf("the link is %q", link)
	}
	var team sync.WaitGroup
	for i := range people {
		person := fmt.Sprint("person", i)
		command := func(args ...string) {
			if out, err := exec.Command("reckon", append([]string{"psp", args[0], "--person", person, path}, args[1:]...)...).CombinedOutput(); err != nil {
				t.Errorf("%v: %v: %s", args, err, out)
			}
		}
		page := func(action, form string) {
			r, _ := http.NewRequest(http.MethodPost, address+"api/"+action, strings.NewReader(fmt.Sprintf(`{"person": %q, "form": {%s}}`, person, form)))
			r.Header.Set("Authorization", "Bearer "+token)
			response, err := http.DefaultClient.Do(r)
			if err != nil {
				t.Error(err)
				return
			}
			defer func() { _ = response.Body.Close() }()
			if body, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
				t.Errorf("%s: %s", action, body)
			}
		}
		team.Go(func() {
			command("plan", "work", "--loc", "100")
			for range rounds {
				page("add", `"project": "work", "phase": "code", "minutes": "10"`)
				page("start", `"project": "work", "phase": "test"`)
				command("stop", "--minutes", "1")
			}
			page("finish", `"project": "work"`)
		})
	}
	team.Wait()
	sqltest.OpenFile(t, path).Want("SELECT count(*), code, test FROM reckon_psp_history GROUP BY 2, 3", fmt.Sprintf("%d|%d|%d", people, 10*rounds, rounds))
}
