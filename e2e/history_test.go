//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const historyFile = "tl/history.jsonl"

func TestNewArgumentsThroughTheTool(t *testing.T) {
	b := newBox(t)
	a := b.connect()
	a.publish(`{"topic":"f","value":"freeze","until":"12m","url":"https://example.com/a"}`)
	b.equal(b.statusline(""), "\x1b]8;;https://example.com/a\x1b\\freeze (in 12m)\x1b]8;;\x1b\\")
	b.write("tl/config.toml", "links = false")
	b.equal(b.statusline(""), "freeze (in 12m)")
	a.publish(`{"topic":"f","value":"happy","level":"ok","expect":"1ms"}`)
	b.becomes(func() string { return b.statusline("") }, "\x1b[31mhappy (overdue)\x1b[0m")
	b.equal(b.ok("wait", "f", "--level", "error"), "happy")
	a.publish(`{"topic":"f","value":"calm","expect":"never"}`)
	b.equal(b.statusline(""), "calm")
	b.equal(a.publish(`{"topic":"f","ttl":"1h"}`), "f: cleared; without a value, the options were not applied (ttl)")

	recent := must(a.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "topicline://history"})).Contents[0].Text
	b.equal(gjson.Get(recent, "[#.value,0.publisher,0.project]").Raw, `[["freeze","happy","calm",""],"test","`+b.dir+`"]`)
}

func TestLog(t *testing.T) {
	b := newBox(t)
	b.write(historyFile, `{"time":"2020-01-01T00:00:00Z","topic":"a","value":"long ago","scope":"global"}`+"\n")
	check(os.Chmod(b.path(historyFile), 0o600))
	follow := b.command("/bin/sh", "-c", "exec topicline log --follow --since 1h --json >../followed")
	check(follow.Start())
	defer func() { _ = follow.Process.Kill(); _ = follow.Wait() }()
	for _, args := range [][]string{{"a", "one\x1b[2J", "--level", "warn"}, {"b", "two"}, {"b", "two"}, {"a"}} {
		b.ok(append([]string{"publish"}, args...)...)
	}
	b.becomes(func() string { return gjson.Get(b.read("followed"), "..#.value").Raw }, `["one\u001b[2J","two",""]`)
	b.matches(b.ok("log", "a"), `^20\S+ \S+ +a +long ago\n.* project +cli +warn +a +one\n.* a +\(cleared\)$`)

	b.ok("log", "--erase")
	b.write("tl/config.toml", "history = false")
	b.ok("publish", "a", "unrecorded")
	b.equal(b.ok("log"), "")
	b.write("tl/config.toml", "")
	check(syscall.Mkfifo(b.path(historyFile), 0o600))
	b.contains(b.try("publish", "a", "stored").stderr, "warning: the history misses this change")
	b.equal(b.statusline(""), "stored | two")
}

func TestGetAndWait(t *testing.T) {
	b := newBox(t)
	b.equal(b.try("get", "t"), result{code: 1})
	b.equal(b.try("wait", "t", "--timeout", "50ms").code, 124)
	b.ok("wait", "t", "--cleared")
	b.ok("publish", "t", "  two\tlong lines,\nwhole\x1b[2J", "--size", "3")
	b.equal(b.ok("get", "t"), "  two\tlong lines,\nwhole")

	// The waiter is stopped while the value holds, so only the history can tell it.
	var out strings.Builder
	waiter := b.command("topicline", "wait", "t", "--match", "^v\\d", "--level", "ok")
	waiter.Stdout = &out
	check(waiter.Start())
	done := make(chan error)
	go func() { done <- waiter.Wait() }()
	for {
		_ = waiter.Process.Signal(syscall.SIGSTOP)
		b.ok("publish", "t", "v2", "--level", "ok")
		b.ok("publish", "t", "v3")
		_ = waiter.Process.Signal(syscall.SIGCONT)
		select {
		case err := <-done:
			b.equal(fmt.Sprint(out.String(), err), "v2\n<nil>")
			return
		case <-time.After(300 * time.Millisecond):
		}
	}
}

func TestPublishFromStdin(t *testing.T) {
	b := newBox(t)
	var lines strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&lines, "line %d\r\n\n", i)
	}
	b.equal(b.exec(strings.NewReader(lines.String()+"last"), "topicline", "publish", "t", "--stdin", "-q"), result{})
	b.equal(b.plain(), "last")
	if writes := strings.Count(b.read(historyFile), "\n"); writes > 100 {
		t.Errorf("%d writes", writes)
	}
	b.contains(b.exec(strings.NewReader(strings.Repeat("x", 1<<20)), "topicline", "publish", "t", "--stdin").stderr, "limit of 4 KiB")
}

func TestListWatchSaysWhatIsHidden(t *testing.T) {
	b := newBox(t).with("COLUMNS=20")
	b.ok("publish", "old", "older value", "--scope", "project")
	watch := b.command("/bin/sh", "-c", "exec topicline list --watch >../screen")
	check(watch.Start())
	b.ok("publish", "new", "newer value")
	b.becomes(func() string { return fmt.Sprint(strings.Contains(b.read("screen"), "newer value +1")) }, "true")
	check(watch.Process.Signal(syscall.SIGTERM))
	check(watch.Wait())
	b.matches(b.read("screen"), `new +shown +info +\d+s .*\nold +hidden +info +\d+s .*/project +older value`)
}

func TestPolls(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.write("tl/config.toml", `
[poll.count]
command = 'printf x >>runs; echo noise; cat runs; echo; echo'
every = "1h"
scope = "project"
[poll.bad]
command = 'echo no such host >&2; exit 3'
every = "1s"
[poll.stuck]
command = 'printf x >>stuck; sleep 600'
every = "1h"
timeout = "1s"`)
	value := func(topic string) func() string {
		return func() string {
			b.statusline("")
			return b.try("get", topic).stdout
		}
	}
	b.becomes(value("count"), "x")
	b.becomes(value("bad"), "✗ bad: exit 3: no such host")
	b.becomes(value("stuck"), "✗ stuck: timed out after 1s")
	b.becomes(func() string { return fmt.Sprint(strings.Contains(value("bad")()+b.read(registryFile), "last_seen")) }, "true")
	b.equal(b.read("project/runs")+b.read("stuck"), "xx")
	b.becomes(func() string { return gjson.Get(b.ok("log", "bad", "--json"), "..#.[publisher,repeated]").Raw }, `[["poll"],["poll",true]]`)
	bad := gjson.Get(b.ok("list", "--json"), `#(topic=="bad")`)
	b.equal(bad.Get("since").Time().Before(bad.Get("last_seen").Time()), true)
	b.equal(gjson.Get(b.ok("recap", "--json"), `broken.#(topic=="bad").since`).Str, bad.Get("since").Str)

	b.write(projectFile, "[poll.x]\ncommand = 'true'\nevery = '1s'")
	b.contains(b.fails("render"), "poll: a project may not set this")
}
