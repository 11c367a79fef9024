//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/topicline/topicline/internal/files"
)

func TestRunPassesEverythingThrough(t *testing.T) {
	b := newBox(t)
	r := b.exec(strings.NewReader("in\n"), "topicline", "run", "t", "--label", "a label longer than the size", "--",
		"sh", "-c", `cat; topicline render; echo "$1" >&2`, "sh", "--label")
	b.matches(b.succeeded(r), "^in\n▶ a label longer than the size running( \\d+s)?$")
	b.equal(r.stderr, "--label\n")
	b.matches(b.ok("render"), "^\x1b\\[32m✓ a label longer than the size \\d+s\x1b\\[0m$")

	b.equal(b.try("run", "t", "--", "sh", "-c", "exit 2"), result{code: 2})
	b.equal(b.ok("render"), "\x1b[31m✗ t exit 2\x1b[0m")
}

func TestRunOfWhatCannotStart(t *testing.T) {
	b := newBox(t)
	b.write("project/data", "")
	for program, code := range map[string]int{"missing": 127, "./missing": 127, "./data": 126} {
		r := b.try("run", "t", "--", program)
		b.equal(r.code, code)
		b.contains(r.stderr, program)
		b.equal(b.plain(), fmt.Sprint("✗ t exit ", code))
	}
	b.contains(b.fails("run", "t", "make"), "then -- and the command")
}

func TestRunPassesSignalsOn(t *testing.T) {
	if signal.Ignored(os.Interrupt) { // as in a script's background job, whose children would inherit that
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	}
	for _, c := range []struct {
		signal syscall.Signal
		script string
		code   int
	}{
		{syscall.SIGINT, "echo >started; exec sleep 600", 130},
		{syscall.SIGTERM, "echo >started; exec sleep 600", 143},
		{syscall.SIGTERM, "trap 'exit 9' TERM; echo >started; while :; do sleep 0.05; done", 9},
	} {
		b := newBox(t)
		cmd := b.command("topicline", "run", "t", "--", "sh", "-c", c.script)
		check(cmd.Start())
		b.becomes(func() string { return b.read("project/started") }, "\n")
		check(cmd.Process.Signal(c.signal))
		_ = cmd.Wait()
		b.equal(cmd.ProcessState.ExitCode(), c.code)
		b.equal(b.plain(), fmt.Sprint("✗ t exit ", c.code))
	}
}

func TestRunOutlivesABrokenRegistry(t *testing.T) {
	b := newBox(t)
	b.write(registryFile, `{"version":2}`)
	r := b.try("run", "t", "--", "sh", "-c", "echo ran")
	b.equal(b.succeeded(r), "ran")
	b.contains(r.stderr, "warning", "newer topicline")
}

func TestCtrlCStopsTheScriptAroundRun(t *testing.T) {
	for command, wantAfter := range map[string]string{
		"echo >started; exec sleep 600":                                    "",
		"trap 'exit 130' INT; echo >started; while :; do sleep 0.05; done": "went on\n",
	} {
		b := newBox(t).with("SHELL=/bin/sh")
		tmux, bash := b.optional("tmux"), b.optional("bash")
		b.write("project/command", command)
		b.write("project/script", "trap 'echo >ended' EXIT\ntopicline run t -- sh command\necho went on >after")
		run := func(args ...string) { b.exec(nil, tmux, append([]string{"-S", "socket"}, args...)...) }
		defer run("kill-server")
		run("new-session", "-d", bash+" script")
		b.becomes(func() string { return b.read("project/started") }, "\n")
		run("send-keys", "C-c")
		b.becomes(func() string { return b.read("project/ended") }, "\n")
		b.equal(b.read("project/after"), wantAfter)
		b.equal(b.plain(), "✗ t exit 130")
	}
}

func TestRunObeysASignalWhileTheRegistryIsLocked(t *testing.T) {
	b := newBox(t)
	defer must(files.Lock(b.path(registryFile), 0))()
	var stderr strings.Builder
	cmd := b.command("topicline", "run", "t", "--", "sh", "-c", "echo >started; exec sleep 600")
	cmd.Stderr = &stderr
	check(cmd.Start())
	b.becomes(func() string { return b.read("project/started") }, "\n")
	check(cmd.Process.Signal(syscall.SIGTERM))
	_ = cmd.Wait()
	b.equal(cmd.ProcessState.ExitCode(), 143)
	b.contains(stderr.String(), "command's end was not published")
}

// start runs topicline in the background, and returns a function that waits for it.
func (b box) start(args ...string) (wait func() result) {
	done := make(chan result, 1)
	go func() { done <- b.try(args...) }()
	return func() result { return <-done }
}

func gate(name string) string { return "until [ -e " + name + " ]; do sleep 0.05; done" }

func TestRunShowsProgressInItsPlace(t *testing.T) {
	b := newBox(t)
	b.write("tl/config.toml", "ttl = '1s'")
	withoutTime := func() string { return regexp.MustCompile(` \d+s`).ReplaceAllString(b.plain(), " Ns") }
	older := b.start(
		"run",
		"t",
		"--ttl",
		"1h",
		"--progress",
		`\d+/\d+`,
		"--",
		"sh",
		"-c",
		`printf '1/50\r\033[1m41\033[0m/50' >&2; `+gate("a"),
	)
	b.becomes(withoutTime, "▶ t 41/50 Ns")
	b.ok("publish", "note", "note", "--ttl", "never")
	seen := b.plain()
	b.becomes(func() string { return fmt.Sprint(b.plain() != seen) }, "true")
	b.equal(withoutTime(), "note | ▶ t 41/50 Ns")
	b.equal(strings.Count(b.ok("log", "t"), "\n"), 0)

	newer := b.start("run", "t", "--label", "newer", "--", "sh", "-c", gate("b"))
	b.becomes(withoutTime, "▶ newer running Ns | note")
	b.write("project/a", "")
	b.equal(older().stderr, "1/50\r\x1b[1m41\x1b[0m/50")
	b.equal(withoutTime(), "▶ newer running Ns | note")
	b.write("project/b", "")
	b.succeeded(newer())
	b.becomes(b.plain, "note")
}
