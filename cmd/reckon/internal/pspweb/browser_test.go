package pspweb

import (
	"context"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

var screenshots = flag.String("screenshots", "", "save pictures of the page in this folder")

// tab is one tab of a browser.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// newBrowser starts a browser that can reach only loopback, and takes the tests' own certificates.
func newBrowser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.IgnoreCertErrors)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	tab{t, ctx}.do()
	return ctx
}

// openTab follows a link in a new tab, and opens a person's log there.
func openTab(browser context.Context, t *testing.T, link, person string) tab {
	ctx, cancel := chromedp.NewContext(browser)
	t.Cleanup(cancel)
	b := tab{t, ctx}
	b.do(chromedp.EmulateViewport(1280, 1100), chromedp.Navigate(link))
	b.fill("#who", "person", person+"\r")
	b.see("#owner", "Log of "+person)
	return b
}

// site is a new log with its page.
type site struct {
	*sqltest.DB
	link string
}

func newSite(t *testing.T) site {
	handler, db := newHandler(t)
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return site{db, Link(server.Listener.Addr().String(), testToken)}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b tab) eval[T any](expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

func find(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

// fill types over the named fields of a form.
func (b tab) fill(form string, pairs ...string) {
	b.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		field := find(fmt.Sprintf("%s [name=%s]", form, pairs[i]))
		b.eval[bool](field + ".focus(), " + field + ".select(), true")
		b.do(chromedp.KeyEvent("\b" + pairs[i+1]))
	}
}

// point scrolls to an element, and returns where its middle is.
func (b tab) point(selector string) (x, y float64) {
	b.t.Helper()
	b.wait(find(selector) + "?.checkVisibility()")
	box := b.eval[map[string]float64](find(selector) + ".scrollIntoView({block: 'nearest'}), " + find(selector) + ".getBoundingClientRect().toJSON()")
	return box["x"] + box["width"]/2, box["y"] + box["height"]/2
}

func (b tab) press(selector string) {
	b.t.Helper()
	b.do(chromedp.MouseClickXY(b.point(selector)))
}

// click presses a button, and waits for the message that it should bring.
func (b tab) click(button, message string) {
	b.t.Helper()
	b.press(button)
	b.see("#message", message)
}

// clickTwice lets the page answer the first click before a second lands on the
// same spot. The second is the count'th of a double click, or 1 for a click apart.
func (b tab) clickTwice(button, message string, count int) {
	b.t.Helper()
	x, y := b.point(button)
	b.do(chromedp.MouseClickXY(x, y))
	b.see("#message", message)
	b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(count)))
	b.want(`sessionStorage.getItem("outbox")`, "[]")
	b.want(find("#message")+".textContent.includes("+fmt.Sprintf("%q", message)+")", "true")
}

func (b tab) wait(condition string) {
	b.t.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Poll[bool]("Boolean("+condition+")", chromedp.WithPollingInterval(20*time.Millisecond)))
	if err != nil {
		b.t.Fatalf("%s: %v; the page shows:\n%s", condition, err, b.eval[string]("document.body.innerText"))
	}
}

func (b tab) see(selector, text string) {
	b.t.Helper()
	b.wait(fmt.Sprintf("%s.textContent.includes(%q)", find(selector), text))
}

func (b tab) want(expression, want string) {
	b.t.Helper()
	if got := b.eval[string]("String(" + expression + ")"); got != want {
		b.t.Errorf("%s: got %q, want %q", expression, got, want)
	}
}

func (b tab) wantFocus(selector string) {
	b.t.Helper()
	if !b.eval[bool]("document.activeElement === " + find(selector)) {
		b.t.Errorf("the focus is on %.80s, want %s", b.eval[string]("document.activeElement.outerHTML"), selector)
	}
}

// refresh makes the page fetch the log now, as coming back to its window does.
func (b tab) refresh() { b.eval[bool](`dispatchEvent(new Event("focus"))`) }

func (b tab) plan(name, loc string) {
	b.t.Helper()
	b.fill("#plan", "project", name, "loc", loc)
	b.click("#plan button", "Planned "+name)
}

func (b tab) add(minutes string) {
	b.t.Helper()
	b.fill("#entry", "minutes", minutes)
	b.click("#save", "Logged ")
}

// checkWidth wants nothing to reach outside its section or the window.
func (b tab) checkWidth(width int64) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, 700))
	b.want(`[...document.querySelectorAll("section :is(td, th, button, input, select, svg text), header *")].filter(e =>
		e.getBoundingClientRect().right > (e.closest("section")?.getBoundingClientRect().right ?? innerWidth)
		|| e.matches("td, th, button") && e.scrollWidth > e.clientWidth + 1).map(e => e.outerHTML)`, "")
	b.want("document.documentElement.scrollWidth <= innerWidth", "true")
	if *screenshots == "" {
		return
	}
	picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("page-%d.png", width)), picture, 0o600)
	}
	if err != nil {
		b.t.Error(err)
	}
}

func TestThePage(t *testing.T) {
	browser := newBrowser(t)
	for _, flow := range []struct {
		name string
		run  func(context.Context, *testing.T)
	}{
		{"a project from plan to finish", aProject},
		{"two people", twoPeople},
		{"double clicks and keys", doubleClicksAndKeys},
		{"changes made elsewhere", changesElsewhere},
		{"correcting", correcting},
		{"a record at every width", aRecord},
		{"outages behind a TLS proxy", outages},
	} {
		t.Run(flow.name, func(t *testing.T) { flow.run(browser, t) })
	}
}
