//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/tidwall/gjson"
)

// stoppedClock puts the page's timers in the test's hands, so that the time between two presses does not depend on the machine's load.
const stoppedClock = `(() => {
	let now = 0, lastID = 1e6;
	const timers = new Map();
	window.setTimeout = (run, delay, ...args) => (timers.set(++lastID, {at: now + delay, run: () => run(...args)}), lastID);
	window.clearTimeout = id => timers.delete(id);
	window.pass = time => {
		now += time;
		for (const [id, timer] of [...timers]) if (timer.at <= now && timers.delete(id)) timer.run();
		return true;
	};
	return true;
})()`

// openPhone shows a board on a small touch screen, with its clock stopped.
func (w web) openPhone() tab {
	page := w.browser()
	page.run(chromedp.EmulateViewport(390, 844, chromedp.EmulateTouch), chromedp.Navigate(w.url+"?token="+w.token))
	page.shows("#live", "Live")
	page.is(stoppedClock, "true")
	return page
}

func (t tab) pass(milliseconds int) { t.is(fmt.Sprintf("pass(%d)", milliseconds), "true") }

func (t tab) middleOf(selector string) (x, y float64) {
	t.Helper()
	t.is(fmt.Sprintf(`document.querySelector(%q)?.checkVisibility()`, selector), "true")
	script := `(r => [r.x + r.width / 2, r.y + r.height / 2])(document.querySelector(%q).getBoundingClientRect())`
	at := must(chromedp.Run(t.ctx, chromedp.Evaluate[[]float64](fmt.Sprintf(script, selector))))
	return at[0], at[1]
}

// isInSight waits until nothing covers or cuts off any of some elements.
func (t tab) isInSight(selector string) {
	t.Helper()
	t.is(fmt.Sprintf(`(all => all.length > 0 && all.every(e => (r => e.contains(document.elementFromPoint(r.x + 2, r.y + r.height / 2)))`+
		`(e.getBoundingClientRect())))([...document.querySelectorAll(%q)])`, selector), "true")
}

// presses are the ways to work a control twice in a quarter of a second. All that the first press has started then ends.
var presses = map[string]func(t tab, selector string){
	"Enter": func(t tab, selector string) { t.pressTwice(selector, kb.Enter) },
	"Space": func(t tab, selector string) { t.pressTwice(selector, " ") },
	"a tap": func(t tab, selector string) {
		x, y := t.middleOf(selector)
		t.tap(x, y)
		t.pass(250)
		t.tap(x, y)
		t.pass(500)
	},
}

// tap waits for its click. It tries again if none comes, because on a busy machine a touch can last long enough to be a long press.
func (t tab) tap(x, y float64) {
	t.Helper()
	t.is(`(window.clicked = false, addEventListener("click", () => window.clicked = true, {capture: true, once: true}))`, "undefined")
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		t.run(chromedp.TapXY(x, y))
		for range 50 {
			if must(chromedp.Run(t.ctx, chromedp.Evaluate[bool]("window.clicked"))) {
				return
			}
			time.Sleep(100 * time.Millisecond)
		}
	}
	t.Fatal("no tap became a click")
}

func (t tab) pressTwice(selector, key string) {
	t.middleOf(selector)
	t.focusAndType(selector, key)
	t.pass(250)
	t.run(chromedp.KeyEvent(key))
	t.pass(500)
}

func (b box) topicNames() string { return gjson.Get(b.ok("list", "--json"), "#.topic").Raw }

func TestADoublePressWorksEachControlOnce(t *testing.T) {
	for name, press := range presses {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			w, _ := b.board()
			for _, name := range []string{"c", "b", "a"} {
				b.ok("publish", name, name)
			}
			page := w.openPhone()
			press(page, "#groups .clear")
			page.shows("#groups .name, #toast span", "b|c|Cleared a.")
			press(page, "#groups .clear")
			page.shows("#groups .name, #toast span", "c|Cleared a.|Cleared b.")
			b.equal(b.topicNames(), `["c"]`)

			press(page, "#toast div:last-child .undo")
			page.shows("#toast span", "Cleared a.|Put b back.")
			b.equal(b.topicNames(), `["b","c"]`)
			page.pass(1000)
			page.shows("#groups .name", "b|c")
			press(page, "#toast div:last-child .close")
			page.shows("#toast span", "Cleared a.")

			page.focusAndType("#note-text", "once")
			press(page, "#note button")
			page.shows("#toast span", "Cleared a.|Added note.")
			b.equal(b.topicNames(), `["note","b","c"]`)
		})
	}
}

func TestUndoByKeyboardAndItsHistory(t *testing.T) {
	b := newBox(t)
	w, _ := b.board()
	b.ok("publish", "job", "running", "--expect", "2s")
	page := w.openPhone()
	page.shows("#groups .level", "overdue")
	const focus = "document.activeElement.className"
	page.middleOf("#groups .clear")
	page.focusAndType("#groups .clear", kb.Enter)
	page.pass(700)
	page.is(focus, "undo")
	page.run(chromedp.KeyEvent(kb.Tab))
	page.is(focus, "close")
	page.run(chromedp.KeyEvent(kb.Escape))
	page.is("document.activeElement.tagName", "MAIN")
	page.focusAndType(".undo", " ")
	page.shows("#toast span", "Put job back.")
	page.pass(1000)
	page.is(focus, "name")
	presses["a tap"](page, "#groups .name")
	page.shows("#groups .timeline :is(.level, .who)", "info|put back by board|cleared|board|overdue|topicline|info|cli")
}

func TestFiveClearsInOnePlace(t *testing.T) {
	b := newBox(t)
	w, _ := b.board()
	for _, name := range []string{"a", "b", "c", "d"} {
		b.ok("publish", name, "broken", "--level", "error")
	}
	b.ok("publish", "a", "broken", "--level", "error", "--scope", "project")
	page := w.openPhone()
	page.shows("#needs .name", "a|d|c|b|a")
	x, y := page.middleOf("#needs .clear")
	for range 5 {
		page.run(chromedp.MouseClickXY(x, y))
		page.pass(450)
	}
	b.becomes(b.topicNames, "[]")
	page.is(`new Set([...document.querySelectorAll("#toast div")].map(e => e.textContent)).size`, "5")
	page.isInSight("#toast button")
	// The page closes up only once the person has stopped.
	page.shows("h2 bdi, #empty h2", "Everywhere|project")
	page.pass(2500)
	page.shows("h2 bdi, #empty h2", "No topics yet")
}

func TestUndoAfterARestartSaysWhatToDo(t *testing.T) {
	b := newBox(t)
	w, server := b.board()
	b.ok("publish", "ci", "41/50")
	page := w.openPhone()
	presses["a tap"](page, ".clear")
	page.shows("#toast span", "Cleared ci.")
	kill(server)
	page.isInSight("#lost") // That banner moves the messages up.
	presses["a tap"](page, ".undo")
	page.shows("#toast span", "The board did not answer, so the change to ci may not be undone. Try again once the page is live.")
	b.board("--listen", strings.Trim(strings.TrimPrefix(w.url, "http:"), "/"))
	page.shows("#live", "Live")
	presses["a tap"](page, ".undo")
	page.shows("#toast span, .undo",
		"This can no longer be undone, as after a restart of the board. If ci is gone, publish it again. Its value was: 41/50")
}

func TestANoteWhoseAnswerWasLostIsAddedOnce(t *testing.T) {
	b := newBox(t)
	w, _ := b.board()
	page := w.openPhone()
	page.is(`(real => (window.fetch = async (...args) => { window.fetch = real; await real(...args); throw new Error(); }, 1))(fetch)`, "1")
	page.focusAndType("#note-text", "once"+kb.Enter)
	page.is(`/may or may not be added/.test(document.querySelector("#toast").textContent)`, "true")
	page.run(chromedp.KeyEvent(kb.Enter))
	page.shows("#toast div:last-child span", "Added note.")
	b.equal(b.topicNames(), `["note"]`)
}

func TestOlderChangesComeIntoSightOnATap(t *testing.T) {
	b := newBox(t)
	var lines strings.Builder
	for i := range 250 {
		fmt.Fprintf(&lines, `{"time":%q,"topic":"job","value":"%d","level":"info","scope":"global"}`+"\n",
			time.Now().Add(-time.Duration(i+1)*time.Minute).Format(time.RFC3339), i+2)
	}
	b.write("tl/history.jsonl", lines.String())
	b.ok("publish", "job", "1")
	w, _ := b.board()
	page := w.openPhone()
	presses["a tap"](page, "#groups .name")
	page.shows(".older", "Show older changes (151)")
	page.is(`(document.querySelector(".older").scrollIntoView({block: "nearest"}), true)`, "true")
	presses["a tap"](page, ".older")
	page.shows(".older", "Show older changes (51)")
	page.isInSight(".timeline li:nth-child(101) p")
}
