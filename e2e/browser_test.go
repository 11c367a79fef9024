//go:build unix

package e2e

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/tidwall/gjson"
)

// A tab is a page in a real browser.
type tab struct {
	box
	ctx context.Context
}

func (b box) browser(more ...chromedp.ExecAllocatorOption) tab {
	options := append(slices.Concat(chromedp.DefaultExecAllocatorOptions[:], more),
		chromedp.ExecPath(b.optional("chromium")), chromedp.NoSandbox,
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
	page.shows("#toast div:last-child span", "Put m-ci back.")
	page.is(`document.activeElement.className + " " + document.activeElement.textContent`, "name m-ci")
	b.matches(b.ok("list"), `m-ci +ok +\S+ +24h +30 +`+regexp.QuoteMeta(b.dir)+` +tests 50/50`)
	page.run(chromedp.KeyEvent("/" + kb.Backspace + "THOUGHT")) // chromedp types a key even if the page has used it.
	page.shows("#groups .name", "note")

	kill(server)
	page.is(`document.querySelector("#lost").textContent.slice(0, 21)`, "Connection lost since")
	page.is(`/another port, run topicline board/.test(document.querySelector("#lost").textContent)`, "true")
	b.ok("publish", "note", "a later thought")
	b.board("--listen", strings.Trim(strings.TrimPrefix(w.url, "http:"), "/"))
	page.shows("#groups .value, #lost:not(:empty)", "a later thought")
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
	page.isInSight(".timeline li:nth-child(101) p")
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

func TestAPageOutlastsTheLossOfTheListOfMembers(t *testing.T) {
	h := newHub(t)
	page := h.browser()
	page.run(chromedp.Navigate(h.web + "?token=" + h.succeeded(h.admin("token", "wall"))))
	members := h.read("hub/members.json")
	for text, want := range map[string]string{"": "cannot read its list of members", `{"version":1}`: "revoked"} {
		page.shows("#live", "Live")
		h.write("hub/members.json", text)
		page.is(fmt.Sprintf(`document.querySelector("#lost").textContent.includes(%q)`, want), "true")
		h.write("hub/members.json", members)
	}
	page.shows("#live, #note button", "Live|Add")
}

func TestTheBoardSaysSinceWhenATeammatesTopicHasFailed(t *testing.T) {
	h := newHub(t)
	page, alice := h.browser(), h.member("alice")
	alice.write("tl/config.toml", alice.read("tl/config.toml")+"share = ['*']\n")
	alice.writeRegistry(strings.Replace(record("ci", "broken", 61*time.Minute), "}", `,"level":"error"}`, 1))
	alice.ok("publish", "ci", "broken", "--level", "error")
	since := gjson.Get(alice.ok("list", "--json"), "0.since").Time()
	alice.equal(time.Since(since) > time.Hour, true)
	alice.contains(alice.ok("log"), "broken (last repeat)")
	page.run(chromedp.Navigate(h.web + "?token=" + h.succeeded(h.admin("token", "wall"))))
	page.is(`/^for 1h \dm$/.test(document.querySelector("#needs .age")?.textContent)`, "true")
	page.is(`document.querySelector("#needs .reported").textContent.startsWith("last reported")`, "true")
}

// With -update, this takes the manual's pictures.
func TestTheBoardFitsEveryScreen(t *testing.T) {
	b := newMachine(t)
	page, h := b.browser(), newHub(t)
	b.ok("join", h.succeeded(h.admin("invite", "laptop")))
	buildBox := h.member("build-box")
	buildBox.ok("publish", "nightly", "nightly build 73%", "--channel", "team", "--until", "18m")
	buildBox.ok("publish", "deploy", "v2.4.1 is live on staging", "--channel", "team", "--level", "ok", "--url", "https://staging.example.com")
	b.ok("install")
	asks, _ := b.newWindow()
	asks.dir = b.path("shop")
	b.write("shop/.git/HEAD", "")
	asks.says("Shall I run the migration on staging first?")
	b.listed("shop-57", asks)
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
	page.shows("#needs .level", "question|error|overdue")
	page.shows(".group h2 bdi", "Everywhere|shop|shop › fix-login|build-box")
	page.is(`document.querySelector("#title").textContent = "laptop"`, "laptop")
	page.is(`(document.querySelector("[data-level=question] .place").hidden = true)`, "true") // It is a temporary folder.
	for _, screen := range []struct {
		picture, scheme string
		width, height   int64
	}{{"board.png", "dark", 1440, 620}, {"board-phone.png", "light", 390, 844}, {"", "light", 320, 600}, {"", "dark", 3840, 2160}} {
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
