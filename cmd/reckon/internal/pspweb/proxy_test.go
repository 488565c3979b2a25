package pspweb

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// proxy puts a log behind HTTPS on loopback, under a path, as a team's web server would.
type proxy struct {
	link string
	// While suspended is locked, requests wait, and then arrive whether or not their senders gave up.
	suspended sync.RWMutex
	// While losing is set, requests arrive but their replies do not.
	losing atomic.Bool
}

func newProxy(t *testing.T) (*proxy, *sqltest.DB) {
	handler, db := newHandler(t)
	back := httptest.NewServer(handler)
	t.Cleanup(back.Close)
	target, _ := url.Parse(back.URL)
	forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }}
	p := &proxy{}
	front := httptest.NewTLSServer(http.StripPrefix("/team/log", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
		defer cancel()
		r = r.WithContext(ctx)
		r.Body = io.NopCloser(bytes.NewReader(body))
		p.suspended.RLock()
		defer p.suspended.RUnlock()
		if p.losing.Load() && strings.HasPrefix(r.URL.Path, "/api/") {
			forward.ServeHTTP(httptest.NewRecorder(), r)
			http.Error(w, "Bad Gateway", http.StatusBadGateway)
			return
		}
		forward.ServeHTTP(w, r)
	})))
	t.Cleanup(front.Close)
	p.link = front.URL + "/team/log/#token=" + testToken
	return p, db
}

func outages(browser context.Context, t *testing.T) {
	p, db := newProxy(t)
	b := openTab(browser, t, p.link, "ann")
	b.want("location.protocol + location.pathname + location.hash", "https:/team/log/")
	b.plan("parser", "100")

	// A lost reply: neither the page's retries, a second click nor a reload logs the time twice.
	p.losing.Store(true)
	b.fill("#entry", "minutes", "25")
	b.press("#save")
	b.see("#trouble", "not answering. Waiting, to be saved as of your click: add 25 of code to parser.")
	b.press("#save")
	b.eval[bool]("onbeforeunload = null, true")
	b.do(chromedp.Reload())
	b.see("#trouble", "click: add 25 of code to parser.")
	p.losing.Store(false)
	b.refresh()
	b.see("#message", "Logged 25 min of code on parser as entry 1.")
	b.want(find("#trouble")+".textContent", "")
	db.Want("SELECT minutes FROM reckon_psp_entries", "25")

	// A suspended server: every click is kept, and counts from when it was made.
	b.click("#phase-design", "Started design")
	p.suspended.Lock()
	resume := sync.OnceFunc(p.suspended.Unlock)
	defer resume()
	b.fill("#timer", "comment", "once")
	for _, button := range []string{"#stop", "#stop", "#phase-test", "#pause", "#stop"} {
		b.press(button)
	}
	lastClick := db.Text("SELECT unixepoch('subsec')")
	b.see("#trouble", "click: stop; start test on parser; pause; stop.")
	b.wait("Date.now() > 1000 * " + lastClick + " + 2000")
	resume()
	b.see("#message", "of test on parser as entry 3.")
	b.wait(find("#trouble") + ".textContent === ''")
	db.Want("SELECT phase, comment, unixepoch(started_at) + 60 * (minutes + interrupt) < 0.5 + "+lastClick+" FROM reckon_psp_entries WHERE id > 1",
		"design|once|1\ntest||1")
	db.Want("SELECT count(*) FROM reckon_psp_timers", "0")

	// A page that is out of date does not stop a timer that it has not shown.
	b.click("#phase-design", "Started design")
	p.losing.Store(true)
	b.refresh()
	b.see("#trouble", "not answering")
	db.Exec("UPDATE reckon_psp_timers SET phase = 'other'")
	b.fill("#timer", "comment", "kept")
	b.press("#stop")
	p.losing.Store(false)
	b.see("#message", "changed elsewhere")
	b.see("#timing", "other of parser")
	b.want(find("#timer [name=comment]")+".value", "kept")
}
