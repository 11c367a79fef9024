//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestWaybarAndTmuxEscapeLast(t *testing.T) {
	b := newBox(t)
	b.equal(b.ok("render", "--format", "waybar"), "")
	b.ok("publish", "pr", "PR #S1", "--level", "error")
	b.ok("publish", "qa", "Q&A <3", "--size", "6")
	b.equal(b.ok("render", "--format", "tmux"), "Q&A <3 | #[push-default]#[fg=red]PR ##S1#[default]#[pop-default]")
	b.equal(b.with("NO_COLOR=1").ok("render", "--format", "tmux"), "Q&A <3 | PR ##S1")
	b.equal(b.ok("render", "--format", "waybar"),
		`{"class":"error","text":"Q&amp;A &lt;3 | <span foreground=\"#cd0000\">PR #S1</span>","tooltip":"qa: Q&amp;A &lt;3\npr: PR #S1"}`)

	b.useModule(printer(1, `{"rows":[{"separator":[{"text":"/"}],"segments":[{"spans":[{"text":"a","fg":"bright-red","bg":"196"}]}]},`+
		`{"segments":[{"spans":[{"text":"b","fg":"244","bold":true}]}]}]}`, "").String())
	b.contains(
		b.ok("render", "--format", "tmux"),
		"#[fg=brightred,bg=colour196]a#[default]#[pop-default]/#[push-default]#[bold,fg=colour244]b",
	)
	b.contains(b.ok("render", "--format", "waybar"),
		`<span foreground=\"#ff0000\" background=\"#ff0000\">a</span>\n<span weight=\"bold\" foreground=\"#808080\">b</span>`)
}

func TestRealTmuxShowsValuesAsTyped(t *testing.T) {
	b := newBox(t).with("TERM=xterm-256color", "SHELL=/bin/sh")
	tmux := b.optional("tmux")
	const odd = "#S ## #[fg=red] #(echo hi) #{pid} 100% %H #"
	b.ok("publish", "odd", odd, "--size", "60")
	b.ok("publish", "pr", "PR #S1#", "--level", "error")
	b.write("project/tmux.conf", "set -g status-right-length 100\nset -g status-interval 1\nset -g status-left ''\n"+
		"set -g status-right '#[bg=colour53]#(topicline render --format tmux --width 80 --project=#{q:pane_current_path})'")

	// Only a client draws the status bar, so one tmux runs in the pane of another.
	run := func(socket string, args ...string) string {
		return b.exec(nil, tmux, append([]string{"-u", "-S", socket, "-f", "tmux.conf"}, args...)...).stdout
	}
	defer run("outer", "kill-server")
	defer run("inner", "kill-server")
	run("outer", "new-session", "-d", "-x", "120", "-y", "5", "TMUX= "+tmux+" -u -S inner -f tmux.conf new-session cat")
	b.becomes(func() string {
		screen := run("outer", "capture-pane", "-p")
		return strings.TrimSpace(screen[max(strings.Index(screen, "PR"), 0):])
	}, "PR #S1# | "+odd)
	b.contains(run("outer", "capture-pane", "-p", "-e"), "\x1b[31m\x1b[48;5;53mPR #S1#\x1b[30m | #S")
}

func TestOtherHostsJSON(t *testing.T) {
	b := newBox(t)
	b.write("shop/.git", "")
	b.ok("publish", "t", "shop is open", "--scope", "project", "--project", "../shop")
	for host, want := range map[string]string{
		`{"workspace":{"current_dir":%q},"context_window":{"current_usage":1200}}`: "shop is open",
		`{"cwd":%q,"workspace":null,"model":"name","session_id":7}`:                "shop is open",
		`{"cwd":%q,"render_width_chars":8}`:                                        "shop is…",
	} {
		b.equal(b.statusline(fmt.Sprintf(host, b.path("shop"))), want)
	}
}

func TestRenderDrawsTheSegmentsThatItIsAskedFor(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.write("tl/config.toml", "line = ['text:mine', 'topics']")
	b.ok("publish", "ci", "passed")
	b.equal(b.ok("render"), "passed")
	b.equal(b.ok("render", "--segments", "topics, folder"), "passed | project")
	b.contains(b.fails("render", "--segments", "agnets,topics"), `--segments: "agnets" is not a segment; did you mean "agents"?`)
	b.contains(b.fails("render", "--segments", ""), "name at least one segment")
}
