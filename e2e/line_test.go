//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const wholeLine = `line = [["folder", "branch", "model", "context", "fill", "limits", "cost"], ["topics"]]` + "\n"

const starterLine = `line = [["window", "folder", "branch", "model", "context", "subagents", "fill", "limits", "cost"], ` +
	`["agents", "topics"]]` + "\n"

func TestWholeLine(t *testing.T) {
	b := newRepoBox(t).with("NO_COLOR=1", "COLUMNS=54")
	b.ok("publish", "t", "a topic")
	b.write("tl/config.toml", wholeLine)
	const host = `{"model":{"display_name":"Opus 5.6"},"context_window":{"used_percentage":50},"cost":{"total_cost_usd":2}}`
	b.equal(b.statusline(host), "shop | main | Opus 5.6 | ████░░░░ 50%        $2.00\na topic")
	b.equal(b.plain(), "a topic")
	for module, want := range map[string]string{
		"compact":   "shop · main · Opus 5.6 · ████░░░░ 50%        $2.00\na topic",
		"dashboard": "shop │ main │ Opus 5.6 │ ████░░░░ 50%        $2.00\na topic",
		"powerline": " shop \ue0b0 main \ue0b0 Opus 5.6 \ue0b0 ████░░░░ 50% \ue0b0   $2.00 \ue0b0\n a topic \ue0b0",
	} {
		b.write("tl/config.toml", wholeLine+"formatter.module = '"+module+"'")
		b.becomes(func() string { return b.statusline(host) }, want)
		if module == "powerline" {
			b.awaitCode() // On a busy machine the interpreter is too slow for the largest sample.
		}
		b.lacks(b.ok("formatter", "check"), "warning: unknown")
	}
	b.write("host.json", "\uFEFF"+host)
	b.equal(gjson.Get(b.ok("formatter", "request", "--host", "../host.json"), "line.0.2.text").Str, "Opus 5.6")
	b.contains(b.fails("formatter", "check", "--host", "../tl/config.toml"), "is not a JSON object")

	b.write("tl/config.toml", "colors.info = 'red'")
	b.write("shop/.topicline.toml", "line = ['branch', 'topics']\ncolors.branch = 9")
	b.git("checkout", "-q", "-b", "a\u202eb")
	b.equal(b.with("NO_COLOR=").statusline(""), "\x1b[38;5;9mab\x1b[0m | \x1b[31ma topic\x1b[0m")
}

func TestChangesRunsNothingOfTheRepositorys(t *testing.T) {
	b := newRepoBox(t).with("NO_COLOR=1")
	b.script("git", "exec "+b.optional("git")+` "$@"`)
	b.write("shop/.gitattributes", "* filter=Mine")
	b.write("shop/a", "one")
	b.git("add", ".")
	b.git("branch", "upstream")
	b.git("commit", "-q", "-m", "second")
	b.git("branch", "-u", "upstream")
	for _, key := range []string{"core.fsmonitor", "filter.Mine.clean", "filter.Mine.process", "core.pager"} {
		b.git("config", key, "echo >"+b.path("ran")+" #")
	}
	b.git("config", "filter.Mine.required", "true")
	b.write("shop/a", "two")
	b.write("shop/new", "")
	b.write("tl/config.toml", "line = ['changes']")
	index := b.read("shop/.git/index")
	b.becomes(func() string { return b.statusline("") }, "±2 ↑1")
	check(os.Remove(b.path("shop/new")))
	b.becomes(func() string { return b.statusline("") }, "±1 ↑1")
	b.equal(b.read("ran")+b.read("shop/.git/index"), index)
}

func TestBranchThatOnlyGitCanTell(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.write("project/.git/HEAD", "ref: refs/heads/.invalid\n")
	b.script("git", "echo '# branch.head in-a-table'")
	b.write("tl/config.toml", "line = ['branch']")
	b.becomes(func() string { return b.statusline("") }, "in-a-table")
}

func TestPreview(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.ok("publish", "t", "live")
	b.write("tl/config.toml", "line = ['model', 'fill', 'topics']")
	b.equal(b.ok("preview", "--width", "12"), "Opus    live")
	b.becomes(func() string { return fmt.Sprint(strings.Contains(b.ok("preview", "--gallery"), " Opus \ue0b0")) }, "true")
	b.contains(b.ok("preview", "--gallery"), `module = "dashboard"`, "Opus │", starterLine, `theme = "solarized-light"`)

	watch := b.command("/bin/sh", "-c", "exec topicline preview --watch >../screen")
	check(watch.Start())
	defer func() { _ = watch.Process.Kill(); _ = watch.Wait() }()
	for _, step := range [][2]string{{`"first"`, "first\n"}, {"oops", "team.star:1:27: undefined: oops"}, {`"mended"`, "mended\n"}} {
		b.useScript("def format(frame): return " + step[0])
		b.becomes(func() string { return fmt.Sprint(strings.Contains(b.read("screen"), step[1])) }, "true")
	}
}

func TestConfigEdit(t *testing.T) {
	b := newBox(t)
	b.script("my editor", `cat "$2" >seen; echo "$1" >"$2"`)
	b.contains(b.with(`EDITOR="my editor" 'line = ["modle"]'`).fails("config", "edit"), "config.toml:1", `did you mean "model"`)
	b.equal(b.read("project/seen"), string(must(os.ReadFile("../config.toml"))))
	b.contains(b.with(`VISUAL=my\ editor grow=true`, "EDITOR=missing").ok("config", "edit"), "is fine")
	b.contains(b.read("project/seen"), "modle")
	b.contains(b.fails("config", "edit"), "set VISUAL or EDITOR")
}
