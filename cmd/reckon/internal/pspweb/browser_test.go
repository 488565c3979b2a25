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
)

var screenshots = flag.String("screenshots", "", "save pictures of the page in this folder")

type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, cancel := context.WithTimeout(context.Background(), 90*time.Second)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return browser{t, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b browser) fill(form string, pairs ...string) {
	b.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		b.do(chromedp.SendKeys(chromedp.CSS(fmt.Sprintf("%s [name=%s]", form, pairs[i])), pairs[i+1]))
	}
}

// click presses a button, and waits for the message that it should bring.
func (b browser) click(button, message string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(button)))
	b.see("#message", message)
}

func (b browser) see(selector, text string) {
	b.t.Helper()
	content := fmt.Sprintf("document.querySelector(%q).textContent", selector)
	if _, err := chromedp.Run(b.ctx, chromedp.Poll[bool](fmt.Sprintf("%s.includes(%q)", content, text), chromedp.WithPollingInterval(20*time.Millisecond))); err != nil {
		got, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](content))
		b.t.Fatalf("%s shows %q, want %q: %v", selector, got, text, err)
	}
}

func (b browser) checkWidths() {
	for _, width := range []int64{390, 1280} {
		b.do(chromedp.EmulateViewport(width, 800))
		fits, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`[...document.querySelectorAll("html, .scroll")].every(e => e.scrollWidth <= e.clientWidth)`))
		if err != nil || !fits {
			b.t.Errorf("the page does not fit %d pixels: %v", width, err)
		}
		if *screenshots != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			if err == nil {
				err = os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("page-%d.png", width)), picture, 0o600)
			}
			if err != nil {
				b.t.Error(err)
			}
		}
	}
}

func TestAProjectInTheBrowser(t *testing.T) {
	handler, db := newHandler(t)
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	b := newBrowser(t)
	b.do(chromedp.EmulateViewport(1280, 1000), chromedp.Navigate(Link(server.Listener.Addr().String(), testToken)))
	b.fill("#who", "person", "ann\r")

	b.fill("#plan", "project", "<script>", "loc", "150", "level", "9")
	b.click("#plan button", `Level is "9"`)
	b.fill("#plan", "level", "\b5")
	b.click("#plan button", "Planned <script>")
	b.see("#name", "<script>")
	b.see("#projects", "<script>")

	b.fill("#entry", "minutes", "42.25", "comment", "<b>parser</b> & lexer")
	b.click("#save", "Logged 42.3 min of code")
	b.see("#entries", "<b>parser</b> & lexer")
	b.do(chromedp.Click(chromedp.CSS("#entries button")))
	b.fill("#entry", "interrupt", "5")
	b.click("#save", "Entry 1 was")
	db.Want("SELECT minutes, interrupt > 0 FROM reckon_psp_entries", "42.25|1")

	b.click("[data-phase=design]", "Started design")
	b.click("#pause", "Paused design")
	b.click("#resume", "Timing design")
	b.click("[data-phase=test]", "Started test")
	b.do(chromedp.EmulateViewport(1280, 1000))
	b.checkWidths()

	db.Exec("UPDATE reckon_psp_timers SET running_since = strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-14 hours')")
	b.do(chromedp.Reload())
	b.see("#question", "14.0 hours")
	b.see("#name", "<script>")
	b.click("#stop", "Was it left on?")
	b.fill("#timer", "minutes", "30")
	b.click("#stop", "Logged 30 min of test")

	// A page that is out of date does not stop a timer that it has not shown.
	b.click("[data-phase=design]", "Started design")
	b.fill("#timer", "comment", "last words")
	db.Exec("UPDATE reckon_psp_timers SET phase = 'other'")
	b.click("#stop", "changed elsewhere")
	b.see("#timing", "other of")
	b.fill("#finish", "loc", "180")
	b.click("#done", "Finished <script>")
	db.Want("SELECT phase FROM reckon_psp_entries WHERE comment = 'last words'", "other")
	db.Want("SELECT name, person, loc, actual_loc, level, code, test FROM reckon_psp_history", "<script>|ann|150|180|5|42.25|30")
}
