//go:build unix

package e2e

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func (b box) baseLine(host, command string, more ...string) func() string {
	return func() string { return b.statusline(host, append([]string{"--base", command}, more...)...) }
}

func TestBaseGetsTheHostsInputAndShowsUntouched(t *testing.T) {
	b := newBox(t).with("WORD=from-env", "COLUMNS=20")
	const command = `printf '\033[1m%s\033[0m\n  ' "$WORD"; cat`
	const host = `{"session_id":"a window with a long name"}`
	b.becomes(b.baseLine(host, command), "\x1b[1mfrom-env\x1b[0m\n  "+host)
	b.ok("publish", "t", "ours")
	b.equal(b.baseLine(host, command)(), "\x1b[1mfrom-env\x1b[0m\n  "+host+"\nours")
	b.becomes(b.baseLine(host, `printf '\033[31mleft on'`), "\x1b[31mleft on\n\x1b[0mours")
}

func TestBaseRunsAgainOnlyWhenDue(t *testing.T) {
	b := newBox(t)
	const count = `printf x >>runs; cat runs`
	host := func(cost, timer int) string {
		return fmt.Sprintf(`{"session_id":"s","cost":{"total_cost_usd":%d,"total_duration_ms":%d}}`, cost, timer)
	}
	b.becomes(b.baseLine(host(1, 1), count, "--base-refresh", "1h"), "x")
	for timer := range 5 {
		b.equal(b.baseLine(host(1, timer*1000), count, "--base-refresh", "1h")(), "x")
		b.becomes(b.processes, "")
	}
	b.becomes(b.baseLine(host(2, 1), count, "--base-refresh", "1h"), "xx")
	b.becomes(b.processes, "")
	b.equal(b.baseLine(host(2, 1), count, "--base-refresh", "1ns")(), "xx")
	b.becomes(b.baseLine(host(2, 1), count, "--base-refresh", "1h"), "xxx")
}

func TestWindowsKeepTheirOwnBaseOutput(t *testing.T) {
	b := newBox(t)
	const command = `until [ -e "$GATE" ]; do sleep 0.05; done; cat`
	b.becomes(b.with("GATE=/").baseLine(`{"session_id":"a"}`, command), `{"session_id":"a"}`)
	slow := b.with("GATE=gate").baseLine(`{"session_id":"b"}`, command)
	b.equal(slow(), "")
	b.write("project/gate", "")
	b.becomes(slow, `{"session_id":"b"}`)
}

func TestFailingBaseKeepsItsLastOutput(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.write("project/line", "mine")
	draw := b.baseLine("{}", "cat line 2>/dev/null && exit; exit 1", "--base-refresh", "1ms")
	b.becomes(draw, "mine")
	check(exec.Command("rm", b.path("project/line")).Run())
	b.becomes(draw, "mine\n⚠ base line (topicline doctor)")
}

func TestHangingBaseDoesNotPileUp(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.ok("publish", "t", "ours")
	sleep := prefix + "/tools/sleep 600"
	command := sleep + " & " + sleep
	sleepers := func() string { return strings.Repeat("z", strings.Count("\n"+b.processes(), "\n"+sleep)) }
	for i := range 20 {
		b.equal(b.baseLine(fmt.Sprintf(`{"session_id":"s","n":%d}`, i), command)(), "ours")
	}
	b.becomes(sleepers, "zz")

	// What a command leaves running is ended too, in another window meanwhile.
	b.becomes(b.baseLine(`{"session_id":"other"}`, sleep+" & echo quick", "--base-refresh", "1h"), "quick\nours")
	b.becomes(b.processes, "")
	b.equal(b.baseLine(`{"session_id":"s","n":0}`, command)(), "ours ⚠ base line (topicline doctor)")
}

func TestBaseSeesTheTerminalsWidth(t *testing.T) {
	b := newBox(t)
	terminal, tty, err := pty.Open()
	check(errors.Join(err, pty.Setsize(terminal, &pty.Winsize{Rows: 30, Cols: 123})))
	defer terminal.Close()
	defer tty.Close()
	b.becomes(func() string {
		cmd := b.command("topicline-statusline", "--base", "stty size </dev/tty")
		cmd.Stdin, cmd.SysProcAttr.Setctty = tty, true
		return string(must(cmd.Output()))
	}, "30 123\n")
}

func TestBaseOnAFullDiskIsMarked(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.becomes(b.baseLine("", "echo mine"), "mine")
	b.becomes(b.processes, "")
	full := func(command string) string { return b.exec(nil, "/bin/sh", "-c", "ulimit -f 0; exec "+command).stdout }
	b.equal(full("topicline-statusline --base 'echo mine' --base-refresh 1ms"), "mine\n⚠ base line (topicline doctor)")
	b.matches(full("topicline doctor"), "✗ cache .*\n.*disk is full")
}
