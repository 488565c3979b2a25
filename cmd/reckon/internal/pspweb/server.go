// Package pspweb serves the time log's page. The page sends the same actions as
// the commands do, and there is no way to send SQL.
package pspweb

import (
	"context"
	"crypto/subtle"
	"embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/reckon/reckon/cmd/reckon/internal/psplog"
	"github.com/reckon/reckon/internal/host"
)

//go:embed assets
var assets embed.FS

const (
	maxBody   = 64 << 10
	maxHeader = 32 << 10
	maxID     = 100
	// longestWait bounds a request's wait for its turn on the connection.
	longestWait = 20 * time.Second
)

// request is what the page posts to /api/ACTION.
type request struct {
	Person string `json:"person"`
	// Show is the id of the project to detail in the reply.
	Show int64 `json:"show"`
	// Zone and Offset, in minutes east of UTC, are the browser's time zone.
	Zone   string `json:"zone"`
	Offset int    `json:"offset"`
	// ID is the same each time that the page sends one change again.
	ID string `json:"id"`
	// Clicked is when the person asked for the change, in Unix milliseconds by the server's clock.
	Clicked int64       `json:"clicked"`
	Form    psplog.Form `json:"form"`
	// Labels holds the page's words for the form's fields.
	Labels map[string]string `json:"labels"`
}

type reply struct {
	Message string `json:"message,omitempty"`
	Error   string `json:"error,omitempty"`
	// Field is the one that Error is about, if any.
	Field  string         `json:"field,omitempty"`
	Report *psplog.Report `json:"report,omitempty"`
	// Now is the server's clock, in Unix milliseconds.
	Now int64 `json:"now,omitzero"`
}

type server struct {
	token string
	// conn holds the connection while no request is using it.
	conn chan host.Transactor
}

// Handler serves the page, and the log in conn to those who send the token. The
// page's own files hold no data and need none.
func Handler(conn host.Transactor, token string) http.Handler {
	s := &server{token: token, conn: make(chan host.Transactor, 1)}
	s.conn <- conn
	files, _ := fs.Sub(assets, "assets") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.HandleFunc("POST /api/{action}", func(w http.ResponseWriter, r *http.Request) {
		status, answer := s.act(w, r)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.MarshalWrite(w, answer, jsontext.AllowInvalidUTF8(true)) // the browser has gone
	})
	guarded := http.NewCrossOriginProtection().Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		guarded.ServeHTTP(w, r)
	})
}

func (s *server) act(w http.ResponseWriter, r *http.Request) (int, reply) {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.token)) != 1 {
		return http.StatusUnauthorized, reply{Error: "the token is missing or out of date; open the link that reckon psp serve printed"}
	}
	var in request
	err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, maxBody), &in, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return http.StatusRequestEntityTooLarge, reply{Error: fmt.Sprintf("the request is larger than %d bytes; shorten the text", maxBody)}
	}
	if err != nil {
		return http.StatusBadRequest, reply{Error: "the request cannot be read: " + err.Error()}
	}
	if len(in.ID) > maxID {
		return http.StatusBadRequest, reply{Error: fmt.Sprintf("the request's id is longer than %d bytes", maxID)}
	}
	select {
	case conn := <-s.conn:
		defer func() { s.conn <- conn }()
		return in.answer(conn, r.PathValue("action"))
	case <-r.Context().Done():
	case <-time.After(longestWait):
	}
	return http.StatusServiceUnavailable, busy
}

// busy asks the page to send its request again.
var busy = reply{Error: "the database is busy"}

// answer performs an action, and reports on the log even if the action is
// refused, as the cause may be a change that the page has yet to show.
func (r request) answer(conn host.Transactor, action string) (int, reply) {
	log := psplog.Log{Conn: conn, Person: r.Person, Labels: r.Labels}
	var out reply
	var failure error
	if action != "report" {
		log.Now = r.moment(time.Now()).In(r.zone())
		out.Message, failure = log.DoOnce(r.ID, action, r.Form)
	}
	if isBusy(failure) {
		return http.StatusServiceUnavailable, busy
	}
	log.Now = time.Now().In(r.zone())
	report, err := log.Overview(r.Show)
	if action == "plan" && failure == nil {
		report, err = log.Report(r.Form["project"])
	}
	switch {
	case isBusy(err):
		return http.StatusServiceUnavailable, busy
	case err == nil:
		out.Report, out.Now = &report, time.Now().UnixMilli()
	case action == "report": // a change that was made is never reported as failed
		failure = err
	}
	if failure == nil {
		return http.StatusOK, out
	}
	out.Message, out.Error = "", failure.Error()
	if wrong, ok := errors.AsType[*psplog.FieldError](failure); ok {
		out.Field = wrong.Field
	}
	return http.StatusUnprocessableEntity, out
}

func isBusy(err error) bool { return host.CodeOf(err) == host.Busy }

// moment is when a change takes effect: at the click, so that no wait for the server is logged as work.
func (r request) moment(now time.Time) time.Time {
	clicked := time.UnixMilli(r.Clicked)
	if clicked.After(now) || now.Sub(clicked) > psplog.Memory {
		return now
	}
	return clicked
}

// zone prefers the name, which knows about summer time on other dates, where
// this machine has a table of zones.
func (r request) zone() *time.Location {
	if zone, err := time.LoadLocation(r.Zone); err == nil && r.Zone != "" {
		return zone
	}
	return time.FixedZone("", 60*min(max(r.Offset, -24*60), 24*60))
}

// Link is the page's address. The token is in its fragment, which browsers send
// to no server and so keep out of logs.
func Link(hostPort, token string) string {
	return "http://" + hostPort + "/#token=" + url.QueryEscape(token)
}

// Serve answers on listener until ctx is done, then lets running requests end.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	s := &http.Server{
		Handler: handler, MaxHeaderBytes: maxHeader,
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 15 * time.Second, WriteTimeout: 2 * time.Minute, IdleTimeout: time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- s.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return s.Shutdown(context.WithoutCancel(ctx))
	}
}
