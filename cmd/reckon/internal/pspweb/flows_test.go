package pspweb

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
)

func aProject(browser context.Context, t *testing.T) {
	s := newSite(t)
	b := openTab(browser, t, s.link, "ann")
	b.fill("#plan", "project", "<script>", "loc", "many", "planned", "2h", "level", "9")
	b.click("#plan button", `“Planned lines” is "many", but must be a number of lines from 0 to 10 million.`)
	b.wantFocus("#plan [name=loc]")
	b.fill("#plan", "loc", "1,200")
	b.click("#plan button", `“Your level” is "9"`)
	b.fill("#plan", "level", "5")
	b.click("#plan button", "Planned <script>")
	b.see("#name", "<script>")
	b.see("#notes", "Level has no effect")
	b.see("#notes", "The planned size is outside")
	b.see("#done", "Finish <script>")

	b.fill("#entry", "minutes", "25h")
	b.click("#save", `“Minutes” is "25h", which is more than a day; give at most 1440 minutes.`)
	b.fill("#entry", "minutes", "1:30", "comment", "<b>parser</b> & lexer")
	b.click("#save", "Logged 90 min of code")
	b.see("#entries", "<b>parser</b> & lexer")

	b.click("#phase-design", "Started design")
	b.click("#pause", "Paused design")
	b.click("#resume", "Timing design")
	b.click("#phase-test", "Started test")
	s.Exec("UPDATE reckon_psp_timers SET running_since = strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-16 hours')")
	b.do(chromedp.Reload())
	b.see("#question", "16.0 hours")
	b.see("#notes", "Level has no effect")
	b.click("#stop", "Was it left on?")
	b.wantFocus("#timer [name=minutes]")
	b.fill("#timer", "minutes", "9000")
	b.click("#stop", `“Minutes really worked” is "9000", which is more than the timer ran; give at most 96`)
	b.fill("#timer", "minutes", "30")
	b.click("#stop", "Logged 30 min of test")

	b.click("#phase-other", "Started other")
	b.fill("#timer", "comment", "last words")
	b.fill("#finish", "loc", "180")
	b.click("#done", "Finished <script>")
	s.Want("SELECT phase FROM reckon_psp_entries WHERE comment = 'last words'", "other")
	s.Want("SELECT name, person, loc, planned, actual_loc, level, code, test FROM reckon_psp_history", "<script>|ann|1200|120|180|5|90|30")
	b.want(`[...document.querySelectorAll("th")].filter(th => !th.textContent.trim()).length`, "0")
}

func twoPeople(browser context.Context, t *testing.T) {
	s := newSite(t)
	ann := openTab(browser, t, s.link, "ann")
	ann.plan("first", "100")
	ann.plan("second", "100")
	ann.fill("#finish", "loc", "77")
	ann.press("#project-1")
	ann.see("#name", "first")
	ann.want(find("#finish [name=loc]")+".value", "")

	// With another name typed, nothing can be added until a log is opened.
	ann.fill("#who", "person", "bob")
	ann.see("#owner", "No log is open")
	ann.want(find("#save")+".checkVisibility()", "false")
	ann.fill("#who", "person", "ann")
	ann.see("#owner", "Log of ann")

	bob := openTab(browser, t, s.link, "bob")
	bob.see("#no-projects", "The log has: ann.")
	bob.plan("his", "100")
	ann.do(chromedp.Reload())
	ann.see("#owner", "Log of ann")
	ann.want(find("#name")+".textContent", "first")
	ann.add("5")
	s.Want("SELECT person, name FROM reckon_psp_entries JOIN reckon_psp_projects p ON p.id = project", "ann|first")
}

func doubleClicksAndKeys(browser context.Context, t *testing.T) {
	s := newSite(t)
	b := openTab(browser, t, s.link, "ann")
	b.plan("a project whose name is long enough to wrap on a phone", "100")
	for _, width := range []int64{1280, 320} {
		b.do(chromedp.EmulateViewport(width, 700))
		// Nothing moves, so even two separate clicks do no more than one.
		b.clickTwice("#phase-code", "Started code", 1)
		b.wantFocus("#phase-code")
		b.clickTwice("#pause", "Paused code", 1)
		b.wantFocus("#pause")
		s.Want("SELECT phase, running_since IS NULL FROM reckon_psp_timers", "code|1")
		b.clickTwice("#resume", "Timing code", 1)
		b.fill("#timer", "comment", "not yet\r")
		b.want(find("#timing")+".textContent.startsWith('code of')", "true")
		b.clickTwice("#stop", "Logged", 1)
	}
	s.Want("SELECT phase, comment FROM reckon_psp_entries", "code|not yet\ncode|not yet")
	b.clickTwice("#toggle-1", "Removed entry 1", 2)
	s.Want("SELECT id FROM reckon_psp_entries", "2")

	b.fill("#entry", "minutes", "7\r")
	b.see("#message", "Logged 7 min")
	b.wantFocus("#entry [name=minutes]")
	b.do(chromedp.Focus(chromedp.CSS("#edit-2")))
	s.Exec("UPDATE reckon_psp_entries SET comment = 'changed' WHERE id = 2")
	b.refresh()
	b.see("#entries", "changed")
	b.wantFocus("#edit-2")
}

func changesElsewhere(browser context.Context, t *testing.T) {
	s := newSite(t)
	b := openTab(browser, t, s.link, "ann")
	b.plan("kept", "100")
	b.plan("timed", "100")
	b.click("#phase-design", "Started design")
	s.Exec("UPDATE reckon_psp_projects SET name = 'renamed' WHERE name = 'timed'")
	b.add("5")
	b.see("#name", "renamed")
	b.see("#timing", "design of renamed")

	s.Exec("DELETE FROM reckon_psp_timers; DELETE FROM reckon_psp_entries; DELETE FROM reckon_psp_projects WHERE name = 'renamed'")
	b.refresh()
	b.see("#message", "“renamed” was deleted elsewhere")
	b.want(find("#reading")+".textContent", "0:00:00 No timer is running.")
	b.see("#name", "kept")
}

func correcting(browser context.Context, t *testing.T) {
	s := newSite(t)
	b := openTab(browser, t, s.link, "ann")
	b.plan("right", "100")
	b.plan("wrong", "100")
	b.fill("#entry", "interrupt", "12")
	b.add("42.25")
	b.want(`[...document.querySelectorAll("#entries td")].filter((_, i) => i !== 1).map(td => td.textContent)`, "1,code,42.3,12,,EditRemove")
	b.press("#edit-1")
	b.fill("#entry", "interrupt", "")
	b.click("#save", "Entry 1 was")
	b.wantFocus("#edit-1")
	const entries = "SELECT e.id, name, minutes, interrupt FROM reckon_psp_entries e JOIN reckon_psp_projects p ON p.id = project"
	s.Want(entries, "1|wrong|42.25|0")

	b.click("#toggle-1", "Removed entry 1")
	s.Want(entries, "")
	b.wantFocus("#toggle-1")
	b.click("#toggle-1", "Restored entry 1")
	b.press("#edit-1")
	b.do(chromedp.SetValue(chromedp.CSS("#move select"), "1"))
	b.click("#save", "is now 42.3 min of code on right")
	b.want(find("#entries")+".hidden", "true")

	b.add("3")
	b.press("#delete")
	b.see("#confirm", "Delete “wrong”, its plan and 1 entry (3 min)?")
	b.press("#confirm [autofocus]")
	s.Want("SELECT count(*) FROM reckon_psp_projects", "2")
	b.press("#delete")
	b.click("#really-delete", "Deleted wrong")
	b.fill("#rename", "name", "better\r")
	b.see("#name", "better")
	s.Want(entries, "1|better|42.25|0")
}

func aRecord(browser context.Context, t *testing.T) {
	s := newSite(t)
	b := openTab(browser, t, s.link, "ann")
	for i, name := range []string{"lexer", "trial", "/Course/Program_with_a_very_long_name_and_no_spaces"} {
		b.fill("#plan", "planned", "4h")
		b.plan(name, "150")
		b.add([]string{"200", "0.25", "800"}[i])
		b.click("#done", "Finished")
	}
	b.see("#record-summary", "3 finished projects, oldest first. 1 ended within")
	// The marks are in proportion to their minutes.
	const ratio = `Math.round(parseFloat(%s.getAttribute("cx")) / parseFloat(%s.getAttribute("cx")) * 240)`
	b.want(fmt.Sprintf(ratio, find("#chart .project:last-child .actual"), find("#chart .project:last-child .own")), "800")

	b.plan("a parser for the new configuration files", "12000")
	b.see("#notes", `Left out as implausible: "trial" (0.3 min)`)
	b.fill("#entry", "interrupt", "15", "comment", "a_comment_without_spaces_that_is_wider_than_a_phone and more")
	b.add("1234.5")
	b.add("20")
	b.click("#phase-analysis", "Started")
	for _, width := range []int64{1280, 900, 320} {
		b.checkWidth(width)
	}
	b.press("#project-1")
	b.see("#name", "lexer")
	b.wantFocus("#detail")
	b.checkWidth(321) // a finished project has other headings
	b.want(find("#name")+".getBoundingClientRect().top >= 0 && "+find("#phases")+".getBoundingClientRect().bottom < innerHeight", "true")
}
