//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// serve starts a program that prints where it listens, and returns that many lines.
func (b box) serve(lines int, program string, args ...string) (cmd *exec.Cmd, printed []string) {
	b.Helper()
	cmd = b.command(program, args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out := bufio.NewScanner(must(cmd.StdoutPipe()))
	b.startServer(cmd)
	for len(printed) < lines {
		if !out.Scan() {
			b.Fatal(cmd.Wait(), stderr.String())
		}
		printed = append(printed, out.Text())
	}
	return cmd, printed
}

// startServer ends it with the test. A guard whose input closes does so even if the test's process dies.
func (b box) startServer(cmd *exec.Cmd) {
	check(cmd.Start())
	guard := exec.Command("sh", "-c", `read -r _; kill -9 "$0"`, strconv.Itoa(cmd.Process.Pid))
	must(guard.StdinPipe())
	check(guard.Start())
	b.Cleanup(func() { kill(guard); kill(cmd) })
}

func kill(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

// A hub is topicline-hub, in a box of its own.
type hub struct {
	box
	process      *exec.Cmd
	address, web string
}

func newHub(t *testing.T) *hub {
	h := &hub{box: newBox(t), address: "127.0.0.1:0"}
	h.start()
	return h
}

func (h *hub) start(flags ...string) {
	var lines []string
	args := []string{"serve", "--dir", h.path("hub"), "--listen", h.address, "--http", "127.0.0.1:0"}
	h.process, lines = h.serve(2, "topicline-hub", append(args, flags...)...)
	h.address, h.web = strings.TrimPrefix(lines[0], "listening on "), strings.TrimPrefix(lines[1], "board at ")
}

func (h *hub) admin(args ...string) result {
	return h.exec(nil, "topicline-hub", append(args, "--dir", h.path("hub"))...)
}

// newMachine is a box whose sync ends with the test, because its config goes.
func newMachine(t *testing.T) box {
	b := newBox(t)
	b.Cleanup(func() { _ = os.Remove(b.path("tl/config.toml")) })
	return b
}

func (h *hub) member(name string) box {
	b := newMachine(h.T)
	b.contains(b.succeeded(b.exec(strings.NewReader(h.succeeded(h.admin("invite", name))), "topicline", "join", "-")), "Joined")
	return b
}

func TestATeamSharesTopicsThroughAHub(t *testing.T) {
	h := newHub(t)
	alice, bob := h.member("alice"), h.member("bob")
	alice.equal(
		alice.ok(
			"publish",
			"ci",
			"CI failed",
			"--channel",
			"team",
			"--level",
			"error",
			"--size",
			"30",
			"--ttl",
			"7d",
			"--url",
			"https://example.com/1",
		),
		"ci: CI failed (sent to team)",
	)
	alice.equal(alice.plain(), "CI failed")
	bob.becomes(bob.plain, "alice: CI failed")
	bob.contains(bob.statusline("{}"), "https://example.com/1")
	bob.matches(bob.ok("list"), `ci +error +\S+ +7d +30 +team/alice +CI failed`)

	waiter := bob.command("topicline", "wait", "ci", "--level", "ok")
	check(waiter.Start())
	alice.ok("publish", "ci", "CI passed", "--channel", "team", "--level", "ok")
	check(waiter.Wait())
	bob.contains(bob.ok("list", "--json"), `"size":30`, `"ttl":"7d"`, `"from":"alice"`)
	for _, b := range []box{alice, bob} {
		b.matches(b.ok("log"), `^.* team +\w+ +error +ci +CI failed\n.* ok +ci +CI passed$`)
	}

	bob.ok("publish", "ci", "mine")
	bob.equal(bob.plain(), "mine")
	bob.contains(bob.ok("publish", "ci"), `until it is cleared with channel "team"`)
	bob.equal(bob.ok("get", "ci"), "CI passed")
	bob.equal(bob.ok("clear", "c*", "--channel", "team"), "ci: cleared (sent to team)")
	alice.becomes(alice.plain, "")
	bob.contains(bob.fails("publish", "ci", "x", "--channel", "team", "--scope", "project"), "takes no scope project")

	alice.write("tl/config.toml", alice.read("tl/config.toml")+"share = ['ci-*']\nshow = ['ci-*']\n")
	alice.ok("publish", "private", "not shared")
	alice.ok("publish", "ci-here", "not shared", "--scope", "project")
	alice.contains(alice.ok("publish", "ci-shop", "shared"), "sharing with team")
	bob.becomes(bob.plain, "alice: shared")
	bob.ok("publish", "other", "not shown", "--channel", "team")
	alice.ok("clear", "*")
	alice.equal(alice.plain(), "")
	bob.becomes(bob.plain, "not shown")
	bob.becomes(func() string { return fmt.Sprint(strings.Count(bob.processes(), "--topicline-task sync")) }, "1")
	bob.equal(bob.ok("sync"), "a sync is already running")
}

func TestStressAKilledHub(t *testing.T) {
	h := newHub(t)
	alice, bob := h.member("alice"), h.member("bob")
	for round := range *stressFaults {
		value := func(text string) string { return fmt.Sprint(text, round) }
		alice.ok("publish", "before", value("acknowledged"), "--channel", "team")
		bob.becomes(func() string { return bob.try("get", "before").stdout }, value("acknowledged"))
		kill(h.process)
		alice.contains(alice.ok("publish", "both", value("older"), "--channel", "team"), "outbox", "unreachable")
		bob.ok("publish", "both", value("newer"), "--channel", "team")
		alice.ok("publish", "during", value("offline"), "--channel", "team")
		alice.contains(alice.plain(), value("offline")+" (out of date)")
		alice.contains(alice.fails("doctor"), "team: unreachable", "2 waiting for team")
		alice.contains(alice.fails("sync", "--once"), "unreachable")
		h.start()
		start := time.Now()
		alice.becomes(alice.plain, fmt.Sprintf("%s | bob: %s | %s", value("offline"), value("newer"), value("acknowledged")))
		bob.becomes(bob.plain, fmt.Sprintf("alice: %s | %s | alice: %s", value("offline"), value("newer"), value("acknowledged")))
		t.Logf("2 mirrors agreed %v after a killed hub's restart", time.Since(start).Round(10*time.Millisecond))
	}
}

func TestJoiningRevokingAndLeaving(t *testing.T) {
	h, b := newHub(t), newMachine(t)
	const config = "# mine\r\nttl = '1h'"
	b.write("tl/config.toml", config)
	line := h.succeeded(h.admin("invite", "alice"))
	secret := regexp.MustCompile(`alice:(\w+)@`).FindStringSubmatch(line)[1]
	b.contains(b.fails("join", strings.Replace(line, secret, strings.Repeat("A", len(secret)), 1)), "refused")
	b.contains(b.fails("join", line[:len(line)-64]+strings.Repeat("0", 64)), "changed certificate")
	b.contains(b.fails("join", line[:len(line)-5]), "cut short")
	b.equal(b.read("tl/config.toml"), config)
	b.lacks(
		b.ok("join", line)+b.ok("join", line)+b.ok("config")+b.read("tl/config.toml")+h.read("hub/members.json")+b.try("doctor").stdout,
		secret,
	)
	b.equal(must(os.Stat(b.path("tl/shared/team/invitation"))).Mode().Perm(), fs.FileMode(0o600))
	b.contains(b.try("doctor").stdout, "team is connected")
	b.contains(h.admin("invite", "alice").stderr, "already a member")
	b.contains(h.admin("serve", "--listen", "127.0.0.1:0").stderr, "another hub is running")
	b.contains(b.exec(nil, "topicline-hub", "serve", "--dir", b.path("other"), "--listen", h.address).stderr, "address already in use")
	b.matches(h.succeeded(h.admin("members")), `alice +member`)

	// Any NATS client can write with a member's credentials, and cannot remove the bucket.
	closed := make(chan struct{})
	conn := must(nats.Connect("tls://"+h.address, nats.UserInfo("alice", secret), nats.RootCAs(h.path("hub/cert.pem")), nats.NoReconnect(),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}), nats.ClosedHandler(func(*nats.Conn) { close(closed) })))
	check(conn.Publish("$JS.API.STREAM.DELETE.KV_topicline", nil))
	must(must(must(jetstream.New(conn)).KeyValue(t.Context(), "topicline")).PutString(t.Context(), "deploy", "v2 is \x1b[2Jlive"))
	b.becomes(b.plain, "team: v2 is live")
	b.equal(errors.Is(conn.LastError(), nats.ErrPermissionViolation), true)

	h.succeeded(h.admin("revoke", "alice"))
	<-closed
	b.contains(b.fails("publish", "ci", "late", "--channel", "team"), "revoked")
	b.contains(b.fails("doctor"), "team: revoked")
	b.becomes(func() string { return fmt.Sprint(strings.Contains(b.statusline("{}"), "⚠ channel")) }, "true")
	b.ok("join", h.succeeded(h.admin("invite", "alice")))
	b.equal(h.member("bob").ok("get", "ci"), "late")

	kill(h.process)
	check(os.RemoveAll(h.path("hub")))
	h.start()
	b.contains(b.fails("doctor"), "team: changed certificate")
	b.contains(b.fails("join", h.succeeded(h.admin("invite", "alice"))), "topicline leave")
	b.ok("leave")
	b.equal(b.read("tl/config.toml"), config)
	b.equal(b.plain()+b.read("tl/shared/team/invitation"), "")
	b.becomes(b.processes, "")
}

func TestAStoredHubOpens(t *testing.T) {
	h := &hub{box: newBox(t), address: "127.0.0.1:0"}
	h.write("hub/members.json", string(must(os.ReadFile("testdata/formats/members-v1.json"))))
	h.start()
	h.matches(h.succeeded(h.admin("members")), `laptop +member .*\nwall +read-only token`)
	h.equal(web{h.box, h.web, "WALLWALLWALLWALLWALLWALLWA"}.do("GET", "topics", ""), "200 []")
}

// The system's server may be older than the one that the other tests embed, and tell its time another way.
func TestAPlainNATSServer(t *testing.T) {
	a, b := newMachine(t), newMachine(t)
	server := a.command(a.optional("nats-server"), "-js", "-a", "127.0.0.1", "-p", "-1", "-sd", a.path("nats"), "--ports_file_dir", a.home)
	a.startServer(server)
	url := ""
	a.becomes(func() string {
		url = regexp.MustCompile(`nats://[\d.:]+`).FindString(a.read(fmt.Sprintf("nats-server_%d.ports", server.Process.Pid)))
		return fmt.Sprint(url != "")
	}, "true")
	a, b = a.with("TEAM_URL="+url), b.with("TEAM_URL="+url)
	for name, m := range map[string]box{"a": a, "b": b} {
		m.write("tl/config.toml", "[channels.team]\ntype = 'nats'\nurl_env = 'TEAM_URL'\nbucket = 'ours'\nname = '"+name+"'\n")
	}
	b.equal(b.ok("sync", "--once"), "team: sent 0, showing 0")
	a.ok("publish", "a b.", "first", "--channel", "team", "--until", "1h")
	b.becomes(func() string { return fmt.Sprintf("%.12s", b.plain()) }, "a: first (in")
	a.ok("publish", "a b.", "--channel", "team")
	b.becomes(b.plain, "")
	b.contains(b.with("TEAM_URL=").fails("doctor"), "TEAM_URL is not set")
}

func TestAFloodCrowdsOutNothingLocal(t *testing.T) {
	b, silent := newMachine(t), must(net.Listen("tcp", "127.0.0.1:0"))
	defer silent.Close()
	b.ok("publish", "mine", "local")
	flood := make([]string, 100)
	for i := range flood {
		flood[i] = strings.Replace(record(fmt.Sprint(i), strings.Repeat("x", 4000), 0), "{", `{"level":"error",`, 1)
	}
	b.write("tl/shared/team/mirror.json", `{"version":1,"topics":[`+strings.Join(flood, ",")+"]}")
	for _, module := range []string{"", "compact", "dashboard", "powerline"} {
		b.write("tl/config.toml", "formatter.module = '"+module+"'\n[channels.team]\ntype = 'nats'\nurl = 'nats://"+silent.Addr().String()+"'\n")
		b.becomes(func() string {
			r := b.try("render", "--width", "60")
			return fmt.Sprint(strings.Contains(r.stdout, "local"), r.stderr)
		}, "true")
	}
	b.equal(len(b.ok("formatter", "request")) < 150_000, true)
}

func TestAProjectCannotNameAChannel(t *testing.T) {
	b := newBox(t)
	b.write("project/.topicline.toml", "[channels.team]\ntype = 'nats'\n")
	b.contains(b.ok("publish", "ci", "x", "--channel", "team"), "is not configured")
	b.contains(b.statusline("{}"), "project file")
	b.equal(b.processes(), "")
}

func TestAWaitLetsNothingThroughWhileTheHubIsDown(t *testing.T) {
	h := newHub(t)
	alice, ci := h.member("alice"), h.member("ci")
	ci.ok("publish", "ci", "green", "--level", "ok", "--channel", "team")
	alice.equal(alice.ok("wait", "ci", "--level", "ok"), "green")
	kill(h.process)
	r := alice.try("wait", "ci", "--level", "ok", "--timeout", "1s")
	alice.equal(r.code != 0 && r.stdout == "", true)
}

func TestStressAHubsDiskIsFullForAMoment(t *testing.T) {
	h := newHub(t)
	alice := h.member("alice")
	kill(h.process)
	unshare := []string{"--map-root-user", "--mount", "sh", "-ec"}
	if err := exec.Command("unshare", append(unshare, "mount -t tmpfs small "+h.dir)...).Run(); err != nil {
		t.Skip("a small disk cannot be mounted here: ", err)
	}
	small, _ := h.with("PATH="+prefix+"/bin:"+os.Getenv("PATH")).serve(1, h.optional("unshare"), append(unshare,
		`mount -t tmpfs -o size=8m small "$PWD"; cp -R ../hub/. "$PWD"; exec topicline-hub serve --dir "$PWD" --listen `+h.address)...)
	ballast := fmt.Sprintf("/proc/%d/root%s/ballast", small.Process.Pid, h.dir)
	for round := range *stressFaults {
		h.equal(errors.Is(os.WriteFile(ballast, make([]byte, 9<<20), 0o600), syscall.ENOSPC), true)
		var last string
		for i := 0; !strings.Contains(alice.try("doctor").stdout, "refuses writes"); i++ {
			h.equal(i < 100, true)
			last = fmt.Sprint(round, i, strings.Repeat("x", 4000))
			alice.try("publish", "big", last, "--channel", "team")
		}
		check(os.Remove(ballast))
		alice.becomes(func() string {
			return fmt.Sprint(alice.try("sync", "--once").code, alice.try("wait", "big", "--timeout", "5s").stdout == last)
		}, "0 true")
	}
}

func TestAMemberIsToldWhatBecomesOfAnError(t *testing.T) {
	h := newHub(t)
	alice, bob := h.member("alice"), h.member("bob")
	recipe := regexp.MustCompile("(?s)```sh\n(topicline run .*?)```").FindSubmatch(must(os.ReadFile("../docs/team.md")))[1]
	for name, member := range map[string]box{"alice": alice, "bob": bob} {
		member.write("tl/config.toml", member.read("tl/config.toml")+"share = ['unit', 'unit-*']\n")
		member.script("uname", "echo "+name)
	}
	alice.ok("publish", "unit", "41/50", "--level", "error")
	alice.ok("sync", "--once")
	bob.ok("sync", "--once")
	bob.contains(bob.try("publish", "unit", "50/50", "--level", "ok", "-q").stderr, `this replaced the error "41/50" of alice in team`)

	for status, member := range []box{bob, alice} {
		member.script("make", fmt.Sprint("exit ", status))
		member.equal(member.exec(nil, "/bin/sh", "-c", string(recipe)), result{code: status})
	}
	bob.comesToHave(bob.plain, "alice: ✗ unit-alice exit 1")
	alice.comesToHave(alice.plain, "bob: ✓ unit-bob")
}
