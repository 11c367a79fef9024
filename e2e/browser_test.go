//go:build unix

package e2e

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A tab is a page in a real browser.
type tab struct {
	box
	ctx context.Context
}

func (b box) browser() tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(b.optional("chromium")), chromedp.NoSandbox,
		chromedp.Env("HOME="+b.path("browser")), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true))
	ctx, cancel := context.WithTimeout(context.Background(), 5*patience)
	b.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	b.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		if thrown, ok := event.(*runtime.EventExceptionThrown); ok {
			b.Errorf("the page threw %v", thrown.ExceptionDetails)
		} else if logged, ok := event.(*log.EventEntryAdded); ok && logged.Entry.Source == "security" {
			b.Errorf("the page broke its own policy: %s", logged.Entry.Text)
		}
	}))
	b.Cleanup(cancel)
	return tab{b, ctx}
}

func (t tab) run(actions ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(t.ctx, actions...); err != nil {
		t.Fatal(err)
	}
}

// is waits until an expression has a value.
func (t tab) is(expression, want string) {
	t.Helper()
	t.becomes(func() string { return must(chromedp.Run(t.ctx, chromedp.Evaluate[string]("String("+expression+")"))) }, want)
}

func (t tab) shows(selector, want string) {
	t.Helper()
	t.is(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent).join("|")`, selector), want)
}

func (t tab) focusAndType(selector, keys string) {
	t.Helper()
	t.run(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

func TestTheBoardInABrowser(t *testing.T) {
	b := newBox(t)
	page := b.browser()
	w, server := b.board()
	page.run(chromedp.Navigate(w.url + "?token=" + w.token))
	page.shows("#empty h2", "No topics yet")
	page.is("location.href", w.url)

	const markup = `<img src=x onerror="document.title=1">`
	b.ok("publish", "m-ci", "tests 41/50", "--level", "error", "--scope", "project", "--size", "30", "--url", "https://example.com/run")
	b.ok("publish", "z", markup)
	page.shows("#groups .value", markup+"|tests 41/50")
	page.shows("#needs .value", "tests 41/50")
	page.is(
		`[document.title.slice(0, 13), document.querySelector("#needs progress").value, document.querySelector("#needs a").href]`,
		"(1) topicline,0.82,https://example.com/run",
	)

	// All by keyboard, and an update in between takes neither the focus nor the text.
	page.focusAndType("#note-text", "half a ")
	b.ok("publish", "m-ci", "tests 50/50", "--level", "ok")
	page.shows("#needs .value", "")
	page.run(chromedp.KeyEvent("thought" + kb.Enter))
	b.becomes(func() string { return b.try("get", "note").stdout }, "half a thought")
	page.focusAndType(".group:last-child .name", kb.Enter)
	page.shows(".timeline p", "tests 50/50|tests 41/50")
	b.ok("publish", "a", "first", "--scope", "project")
	page.shows(".group:last-child .name", "a|m-ci")
	page.run(chromedp.KeyEvent(kb.Tab + kb.Enter))
	page.is("document.activeElement.textContent", "Undo")
	b.lacks(b.ok("list"), "m-ci")
	page.run(chromedp.KeyEvent(kb.Enter))
	page.is(`document.querySelector("#toast").textContent.endsWith("Put m-ci back.Undo")`, "true")
	page.is(`document.activeElement.className + " " + document.activeElement.textContent`, "name m-ci")
	b.matches(b.ok("list"), `m-ci +ok +\S+ +24h +30 +`+regexp.QuoteMeta(b.dir)+` +tests 50/50`)
	page.run(chromedp.KeyEvent("/" + kb.Backspace + "THOUGHT")) // chromedp types a key even if the page has used it.
	page.shows("#groups .name", "note")

	kill(server)
	page.is(`document.querySelector("#lost").textContent.slice(0, 21)`, "Connection lost since")
	b.ok("publish", "note", "a later thought")
	b.board("--listen", strings.Trim(strings.TrimPrefix(w.url, "http:"), "/"))
	page.shows("#groups .value, #lost:not(:empty)", "a later thought")
}

func TestClearingOnTheBoard(t *testing.T) {
	b := newBox(t)
	page := b.browser()
	w, _ := b.board()
	for _, name := range []string{"a", "b", "c"} {
		b.ok("publish", name, name)
	}
	page.run(chromedp.Navigate(w.url + "?token=" + w.token))
	page.shows("#groups .name", "a|b|c")
	at := must(
		chromedp.Run(
			page.ctx,
			chromedp.Evaluate[[]float64](`(r => [r.x + 5, r.y + 5])(document.querySelector(".clear").getBoundingClientRect())`),
		),
	)
	page.run(chromedp.MouseClickXY(at[0], at[1]))
	page.shows("#groups .name", "b|c")
	// This is the second half of a double click, whatever the time since the first.
	page.is(fmt.Sprintf(`(e => Object.defineProperty(e, "timeStamp", {value: 0}) && document.elementFromPoint(e.x, e.y).dispatchEvent(e))`+
		`(new MouseEvent("click", {bubbles: true, cancelable: true, detail: 2, clientX: %v, clientY: %v}))`, at[0], at[1]), "false")

	page.focusAndType("#groups .clear", kb.Enter)
	page.shows("#toast span", "Cleared a.|Cleared b.")
	page.shows("#groups .name", "c")
	page.run(chromedp.KeyEvent(kb.Escape))
	page.is(`document.activeElement.textContent`, "c")
	page.focusAndType("#toast button", kb.Enter)
	page.shows("#groups .name", "a|c")
}

func TestTheBoardIsNotFalselyCalm(t *testing.T) {
	b := newBox(t)
	page := b.browser()
	b.script("claude", "exit 1")
	b.ok("publish", "job", "broke", "--level", "error")
	a := b.connect()
	for i := range 120 {
		a.publish(fmt.Sprintf(`{"topic":"job","value":%d}`, i))
	}
	w, _ := b.board()
	page.run(chromedp.Navigate(w.url + "?token=" + w.token))
	page.is(`/cannot see the agents/.test(document.body.innerText) && !/Nothing needs you/.test(document.body.innerText)`, "true")
	page.focusAndType("#groups [data-level=info] .name", kb.Enter)
	page.shows(".older", "Show older changes (21)")
	page.focusAndType(".older", kb.Enter)
	page.shows(".timeline [data-level=error] p", "broke")
}

func TestManyTabsShareOneConnection(t *testing.T) {
	b := newBox(t)
	first := b.browser()
	w, _ := b.board()
	first.run(chromedp.Navigate(w.url + "?token=" + w.token))
	var closeLast func()
	for range 7 {
		next := first
		next.ctx, closeLast = chromedp.NewContext(first.ctx)
		b.Cleanup(closeLast)
		next.run(chromedp.Navigate(w.url))
		next.shows("#live", "Live")
	}
	closeLast()
	first.is(`(document.querySelector("#note-text").value = "from the first", document.querySelector("#note").requestSubmit(), 1)`, "1")
	first.is(`document.querySelector("#groups .value")?.textContent`, "from the first")
}

func TestARevokedPageSaysSo(t *testing.T) {
	h := newHub(t)
	page := h.browser()
	h.member("alice").ok("publish", "ci", "secret plans", "--channel", "team")
	page.run(chromedp.Navigate(h.web + "?token=" + h.succeeded(h.admin("token", "wall", "--read-only"))))
	page.shows("h2 bdi, .value, .clear, #note button", "alice|secret plans")
	h.succeeded(h.admin("revoke", "wall"))
	page.is(`/revoked/.test(document.body.innerText) && !/secret/.test(document.body.innerText)`, "true")
}

// With -update, this takes the manual's pictures.
func TestTheBoardFitsEveryScreen(t *testing.T) {
	b := newMachine(t)
	page, h := b.browser(), newHub(t)
	b.ok("join", h.succeeded(h.admin("invite", "laptop")))
	buildBox := h.member("build-box")
	buildBox.ok("publish", "nightly", "nightly build 73%", "--channel", "team", "--until", "18m")
	buildBox.ok("publish", "deploy", "v2.4.1 is live on staging", "--channel", "team", "--level", "ok", "--url", "https://staging.example.com")
	b.script(
		"claude",
		`echo '[{"pid":1,"name":"shop-57","cwd":"/work/shop","status":"waiting","waitingFor":"permission to run the migration"}]'`,
	)
	topic := func(name, value string, age time.Duration, more string) string {
		return strings.TrimSuffix(record(name, value, age), "}") + more + "}"
	}
	const shop, worktree = `,"project":"/work/shop","repo":"/work/shop/.git"`, `,"project":"/work/fix-login","repo":"/work/shop/.git"`
	b.writeRegistry(
		topic("note", "Deploy only after the design review", 50*time.Minute, ""),
		topic("freeze", "Code freeze", 3*time.Hour, `,"level":"warn","until":"`+time.Now().Add(130*time.Minute).Format(time.RFC3339)+`"`),
		topic("tests", "✓ tests 50/50", 4*time.Minute, shop+`,"level":"ok"`),
		topic("import", "importing orders 1200/8000", 26*time.Minute, shop+`,"expect":"10m"`),
		topic("tests", "✗ tests 41/50", time.Minute, worktree+`,"level":"error","url":"https://ci.example.com/1"`),
		topic("plan", "step 3/5: session tokens", 9*time.Minute, worktree))
	w, _ := b.board()
	page.run(chromedp.Navigate(w.url + "?token=" + w.token))
	page.shows("#needs .level", "permission|overdue|error")
	page.shows(".group h2 bdi", "Everywhere|shop|shop › fix-login|build-box")
	page.is(`document.querySelector("#title").textContent = "laptop"`, "laptop")
	for _, screen := range []struct {
		picture, scheme string
		width, height   int64
	}{{"board.png", "dark", 1440, 540}, {"board-phone.png", "light", 390, 844}, {"", "light", 320, 600}, {"", "dark", 3840, 2160}} {
		page.run(chromedp.EmulateViewport(screen.width, screen.height))
		must(
			chromedp.Call(
				page.ctx,
				emulation.SetEmulatedMedia,
				emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}}},
			),
		)
		page.is(`document.documentElement.scrollWidth <= innerWidth`, "true")
		if *update && screen.picture != "" {
			check(os.WriteFile("../docs/"+screen.picture, must(chromedp.Run(page.ctx, chromedp.CaptureScreenshot())), 0o644))
		}
	}
}
