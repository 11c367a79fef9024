//go:build unix

package e2e

import (
	"os"
	"regexp"
	"testing"

	"github.com/tidwall/gjson"
)

// twoQuestions opens windows in two folders whose names differ only at the end.
func (b box) twoQuestions() {
	b.ok("install")
	for _, name := range []string{"login", "refund"} {
		folder := "payments-service-worktree-" + name
		b.write(folder+"/.git/HEAD", "")
		w, _ := b.in(folder).newWindow()
		w.says("Shall I ship #" + name + "?")
	}
}

func TestTheLineTellsWindowsApartAndSaysWhatTheFirstAsks(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.twoQuestions()
	line := func(width string) string {
		return ages.ReplaceAllString(b.ok("render", "--segments", "agents,topics", "--width", width), "")
	}
	b.equal(line("31"), "? paymen…login | ? payme…refund")
	b.equal(line("90"), "? payments-service-w…login: Shall I ship #login? | ? payments-service-…refund")

	b.useScript(`def format(frame): return [w.sign + w.said for w in frame.windows]`)
	b.equal(b.plain(), "?Shall I ship #login? | ?Shall I ship #refund?")

	b.ok("mod", "--dismiss", gjson.Get(b.ok("mod"), "pane.agents.#(is_window==true).key").Str)
	b.equal(b.plain(), "?Shall I ship #refund?")
}

func TestTheManualsTmuxBarShowsTheInbox(t *testing.T) {
	b := newBox(t).with("TERM=xterm-256color", "SHELL=/bin/sh")
	tmux := b.optional("tmux")
	b.twoQuestions()
	recipe := regexp.MustCompile("(?s)```tmux\n([^`]*--segments[^`]*)```").FindSubmatch(must(os.ReadFile("../docs/other-hosts.md")))
	b.write("project/tmux.conf", string(recipe[1]))

	// Only a client draws the status bar, so one tmux runs in the pane of another.
	run := func(socket string, args ...string) string {
		return b.exec(nil, tmux, append([]string{"-u", "-S", socket, "-f", "tmux.conf"}, args...)...).stdout
	}
	defer run("outer", "kill-server")
	defer run("inner", "kill-server")
	run("outer", "new-session", "-d", "-x", "120", "-y", "5", "TMUX= "+tmux+" -u -S inner -f tmux.conf new-session cat")
	b.comesToHave(func() string { return run("outer", "capture-pane", "-p") }, "Shall I ship #")
}
