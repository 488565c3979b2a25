package pspweb

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/cmd/reckon/internal/psplog"
	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

const testToken = "a-token-for-tests"

// newHandler returns a handler on a new log, and a second connection to read it.
func newHandler(t *testing.T) (http.Handler, *sqltest.DB) {
	path := filepath.Join(t.TempDir(), "log.db")
	conn, err := console.New(io.Discard).Open(path, sqlite.Create)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return Handler(conn, testToken), sqltest.OpenFile(t, path)
}

func TestGuards(t *testing.T) {
	handler, db := newHandler(t)
	const plan = `{"person": "ann", "form": {"project": "a", "loc": "100"}}`
	large := strings.Replace(plan, `"a"`, `"`+strings.Repeat("a", maxBody)+`"`, 1)
	for _, c := range []struct {
		name, target, body, header, value string
		want                              int
	}{
		{"no token", "POST /api/plan", plan, "Authorization", "", http.StatusUnauthorized},
		{"reading with an old token", "POST /api/report", plan, "Authorization", "Bearer old", http.StatusUnauthorized},
		{"another origin", "POST /api/plan", plan, "Origin", "http://other.test", http.StatusForbidden},
		{"another port", "POST /api/plan", plan, "Sec-Fetch-Site", "same-site", http.StatusForbidden},
		{"too large", "POST /api/plan", large, "", "", http.StatusRequestEntityTooLarge},
		{"not JSON", "POST /api/plan", "project=a", "", "", http.StatusBadRequest},
		{"unknown action", "POST /api/sql", plan, "", "", http.StatusUnprocessableEntity},
		{"a write by GET", "GET /api/plan", plan, "", "", http.StatusNotFound},
		{"in order", "POST /api/plan", plan, "", "", http.StatusOK},
	} {
		db.Want("SELECT count(*) FROM sqlite_master", "0")
		method, target, _ := strings.Cut(c.target, " ")
		r, w := httptest.NewRequest(method, target, strings.NewReader(c.body)), httptest.NewRecorder()
		r.Header.Set("Authorization", "Bearer "+testToken)
		r.Header.Set(c.header, c.value)
		handler.ServeHTTP(w, r)
		if w.Code != c.want {
			t.Errorf("%s: got %d %s, want %d", c.name, w.Code, w.Body, c.want)
		}
	}
	db.Want("SELECT name FROM reckon_psp_projects", "a")
}

func TestALockedLogAsksForTheRequestAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log.db")
	conn, err := console.New(io.Discard).Open(path, sqlite.Create)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	conn.WaitWhenBusy(0)
	plan := request{Person: "ann", ID: "1", Form: psplog.Form{"project": "a", "loc": "100"}}
	other := sqltest.OpenFile(t, path)
	other.Exec("BEGIN IMMEDIATE")
	if status, out := plan.answer(conn, "plan"); status != http.StatusServiceUnavailable {
		t.Errorf("while locked: got %d, %+v", status, out)
	}
	other.Exec("COMMIT")
	if status, out := plan.answer(conn, "plan"); status != http.StatusOK {
		t.Errorf("afterwards: got %d, %+v", status, out)
	}
}
