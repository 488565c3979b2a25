// Package pspweb serves the time log's page. The page sends the same actions as
// the commands do, and there is no way to send SQL.
package pspweb

import (
	"context"
	"crypto/subtle"
	"embed"
	"encoding/json"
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
	// longestWait bounds a request's wait for its turn on the connection.
	longestWait = 20 * time.Second
)

// request is what the page posts to /api/ACTION.
type request struct {
	Person string `json:"person"`
	// Show names the project to detail in the reply.
	Show string `json:"show"`
	// Zone and Offset, in minutes east of UTC, are the browser's time zone.
	Zone   string      `json:"zone"`
	Offset int         `json:"offset"`
	Form   psplog.Form `json:"form"`
}

type reply struct {
	Message string         `json:"message,omitempty"`
	Error   string         `json:"error,omitempty"`
	Report  *psplog.Report `json:"report,omitempty"`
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
		_ = json.NewEncoder(w).Encode(answer) // the browser has gone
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
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody))
	decoder.DisallowUnknownFields()
	var tooLarge *http.MaxBytesError
	if err := decoder.Decode(&in); errors.As(err, &tooLarge) || r.ContentLength > maxBody {
		return http.StatusRequestEntityTooLarge, reply{Error: fmt.Sprintf("the request is larger than %d bytes; shorten the text", maxBody)}
	} else if err != nil {
		return http.StatusBadRequest, reply{Error: "the request cannot be read: " + err.Error()}
	}
	log := psplog.Log{Person: in.Person, Now: time.Now().In(in.zone())}
	select {
	case log.Conn = <-s.conn:
		defer func() { s.conn <- log.Conn }()
	case <-time.After(longestWait):
		return http.StatusServiceUnavailable, reply{Error: "the database is busy, and nothing was changed; try again"}
	}
	var out reply
	var err error
	if action := r.PathValue("action"); action != "report" {
		if out.Message, err = log.Do(action, in.Form); err != nil {
			// The timer may have changed in a way that the page has yet to show.
			_, timed := in.Form["timer"]
			out = reply{Error: err.Error()}
			if report, err := log.Report(in.Show); err == nil && timed {
				out.Report = &report
			}
			return http.StatusUnprocessableEntity, out
		}
	}
	report, err := log.Report(in.Show)
	if err == nil {
		out.Report = &report
	} else if out.Message == "" { // a change that was made is never reported as failed
		return http.StatusUnprocessableEntity, reply{Error: err.Error()}
	}
	return http.StatusOK, out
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
