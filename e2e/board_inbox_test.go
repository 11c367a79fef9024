//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/tidwall/gjson"
)

func TestTheInboxOnAPhone(t *testing.T) {
	for name, press := range presses {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			b.ok("install")
			var windows []window
			for range 5 {
				w, _ := b.newWindow()
				windows = append(windows, w)
			}
			question := "Should the importer keep " + strings.Repeat("the orders and ", 7) + "the refunds?"
			windows[1].says(question)
			windows[1].ok("publish", "step", "step 3/5", "--scope", "window")
			for _, w := range windows[2:] {
				w.says("It is deployed.")
			}
			b.listed("api:waiting shop one two three", windows...)
			b.ok("publish", "tests", "41/50", "--level", "error", "--scope", "project")
			w, _ := b.board()
			page := w.openPhone()
			page.shows("#needs .level", "permission|question|error|finished|finished|finished")
			page.isInSight("#needs [data-level=error] .value")
			page.is(`new Set([...document.querySelectorAll("#needs .level[data-sign]")].map(e => getComputedStyle(e).color)).size`, "3")

			const asks, isCut = "[data-level=question]", `(e => e.scrollHeight > e.clientHeight + 2)(document.querySelector("%s .value"))`
			page.is(fmt.Sprintf(isCut, asks), "true")
			if name == "a tap" {
				press(page, asks+" .name")
			} else {
				page.focusAndType(asks+" .name", map[string]string{"Enter": "\r", "Space": " "}[name])
			}
			page.shows(asks+" p", question+"|step 3/5|41/50")
			page.is(fmt.Sprintf(isCut, asks), "false")

			press(page, asks+" .dismiss")
			b.becomes(func() string { return gjson.Get(b.ok("fleet", "--json"), `members.#(name=="shop").reason`).Str }, "")
			page.shows("#needs .level", "permission|error|finished|finished|finished")
			windows[1].says("And the invoices?")
			page.shows(asks+" .value", "And the invoices?")
		})
	}
}

func TestASeenWindowIsDimmedAndGoesLast(t *testing.T) {
	b := newBox(t)
	b.ok("install")
	seen, _ := b.newWindow()
	seen.says("Postgres or SQLite?")
	b.listed("shop", seen)
	b.ok("publish", "ci", "41/50", "--level", "error")
	w, _ := b.board()
	page := w.openPhone()
	page.shows("#needs .level", "question|error")
	b.write("tl/config.toml", "[jump]\ncommand = 'exit 0'")
	b.ok("jump", "shop")
	page.shows("#needs :is(.level, .seen .was-seen)", "error|question|seen")
}

func TestTheBoardSaysWhatItCannotKnow(t *testing.T) {
	b := newBox(t)
	unheard, _ := b.newWindow()
	b.listed("shop", unheard)
	b.ok("publish", "note", "x")
	w, _ := b.board()
	page := b.browser()
	page.run(chromedp.Navigate(w.url + "?token=" + w.token))
	page.is(`/may miss a window.*run topicline install/.test(document.body.innerText) && `+
		`!/Nothing needs you/.test(document.body.innerText)`, "true")
	b.script("claude", "exit 0") // The stand-in that lists windows refuses what install asks of it.
	b.ok("install")
	unheard.tell("UserPromptSubmit", "")
	b.listed("shop:busy", unheard)
	page.shows("#calm, #unknown:not(:empty)", "✓ Nothing needs you.")
}

func TestADismissedWindowKeepsItsPlaceUntilItGoes(t *testing.T) {
	b := newBox(t)
	b.ok("install")
	var windows []window
	for _, question := range []string{"First?", "Second?", "Third?"} {
		w, _ := b.newWindow()
		w.says(question)
		windows = append(windows, w)
	}
	b.listed("one two three", windows...)
	w, _ := b.board()
	page := w.openPhone()
	page.shows("#needs .value", "First?|Second?|Third?")
	page.middleOf("#needs .dismiss")
	page.focusAndType("#needs .dismiss", "\r")
	page.shows("#needs .count", "3")
	windows[2].says("Fourth?")
	// The page's clock is stopped, so the card is still held once the page has heard that its window has gone.
	page.is(`import("./layout.js").then(m => window.known = m.windows) && `+
		`[...window.known ?? []].map(([, w]) => w.agent.words)`, "Second?,Fourth?")
	page.is(`document.querySelector("#needs .value").textContent`, "First?")
	page.pass(1000)
	page.shows("#needs .value", "Second?|Fourth?")
	page.is(`document.activeElement.textContent`, "two")
}
