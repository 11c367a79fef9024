//go:build unix

package e2e

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"
)

const noCredit = "Credit balance is too low"

// A hostWindow is a real coding agent in a session of tmux. It is the only one in the terminal's folder.
type hostWindow struct {
	terminal
	model        *model
	host         realHost
	source, name string
	prompts      int
}

func (t terminal) window(m *model, source string, host realHost, name string) *hostWindow {
	t.Cleanup(func() {
		if t.Failed() {
			screen, _ := exec.Command("tmux", "-S", t.socket, "capture-pane", "-p", "-t", name).Output()
			t.Log(string(screen))
		}
	})
	return &hostWindow{terminal: t, model: m, host: host, source: source, name: name}
}

// drive takes the window "w" through a publish, each reason, Esc in a dialog and in the middle of a turn, and a kill.
func (t terminal) drive(m *model, source string, host realHost) {
	w := t.window(m, source, host, "w")
	w.becomesReady()
	w.publishes()
	w.isJumpedTo()
	w.stopsAndFails()
	w.isKilled()
}

func (w *hostWindow) becomesReady() {
	w.shows(w.name, w.host.ready)
	w.comesToHave(w.processes, "topicline-mcp")
	time.Sleep(6 * time.Second) // No host shows when it has listed the server's tools.
}

// member returns a part of what `fleet` says of this window.
func (w *hostWindow) member(path string) string {
	return gjson.Get(w.try("fleet", "--json").stdout, fmt.Sprintf("members.#(folder==%q).%s", w.dir, path)).String()
}

func (w *hostWindow) ask(turns ...turn) {
	w.Helper()
	w.prompts++
	w.model.will(turns...)
	w.keys(w.name, "C-u") // Some hosts put back a prompt that was interrupted.
	w.enter(w.name, fmt.Sprint("prompt number ", w.prompts))
	// A host that is busy with something else, such as the end of a turn, can drop the key.
	for i := 1; i < 300 && len(w.model.turns) == len(turns); i++ {
		time.Sleep(100 * time.Millisecond)
		if i%100 == 0 {
			w.keys(w.name, "Enter")
		}
	}
}

func (w *hostWindow) prompt(reason, said string, turns ...turn) {
	w.Helper()
	w.ask(turns...)
	w.comesToNeed(reason, said)
}

func (w *hostWindow) comesToNeed(reason, said string) {
	w.Helper()
	w.comesToHave(func() string { return w.member("said") }, said)
	w.becomes(func() string { return w.member("reason") }, reason)
}

func (w *hostWindow) press(keys ...string) {
	time.Sleep(2 * time.Second) // A host ignores keys for a moment after a dialog has opened.
	for _, key := range keys {
		w.keys(w.name, key)
		time.Sleep(300 * time.Millisecond)
	}
}

// publishes has the agent publish for its project and for its window, under names that the other window uses too.
func (w *hostWindow) publishes() {
	w.prompt("finished", "It is published.",
		turn{tool: "publish_status", arguments: `{"topic":"ci","value":"passed","scope":"project"}`},
		turn{tool: "publish_status", arguments: `{"topic":"step","value":"2 of ` + w.name + `","scope":"window"}`},
		turn{text: "It is published."})
	w.contains(gjson.Get(w.ok("list", "--all", "--json"), "#.[value,project]").Raw, `["2 of `+w.name+`"]`, `["passed","`+w.dir+`"]`)
	w.lacks(w.plain(), "2 of")
}

func (w *hostWindow) stopsAndFails() {
	state := func() string { return w.member("[state,reason]") }
	w.prompt("question", "Tabs or spaces?", turn{text: "I looked at both. Tabs or spaces?"})
	w.contains(w.ok("recap"), "Tabs or spaces?")
	w.prompt("error", noCredit, turn{failure: noCredit})

	w.prompt("permission", "touch ../x", w.host.risky)
	w.press("Escape")
	w.becomes(state, `["idle",""]`)

	w.ask(turn{thinks: true})
	w.becomes(state, `["busy",""]`)
	w.press(strings.Fields(strings.Repeat("Escape ", max(w.host.escapes, 1)))...)
	w.becomes(state, `["idle",""]`)
}

// isKilled kills the process of a window that is at work. For Codex that is the server, since a turn outlives its terminal.
func (w *hostWindow) isKilled() {
	w.ask(turn{thinks: true})
	w.becomes(func() string { return w.member("state") }, "busy")
	check(syscall.Kill(must(strconv.Atoi(w.member("pid"))), syscall.SIGKILL))
	w.isGone()
	w.contains(w.ok("recap"), "in the middle of a turn")
}

func (w *hostWindow) isGone() {
	w.Helper()
	w.becomes(func() string { return w.member("name") }, "")
	w.becomes(func() string { return gjson.Get(w.ok("list", "--all", "--json"), `#(value=="2 of `+w.name+`")`).Raw }, "")
}
