//go:build linux

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
)

// An sshd lets one key in, to the home of a box.
type sshd struct {
	box
	port   int
	server *exec.Cmd
}

func (b box) sshd() *sshd {
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	free.Close()
	s := &sshd{box: b, port: free.Addr().(*net.TCPAddr).Port}
	for _, key := range []string{"host-key", "key"} {
		b.succeeded(b.exec(nil, b.optional("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", b.path(key)))
	}
	_ = os.MkdirAll("/run/sshd", 0o755) // Only root needs it, and Debian leaves it to the service to make.
	s.start(b.env...)
	return s
}

func (s *sshd) start(env ...string) {
	s.write("sshd.conf", fmt.Sprintf("ListenAddress 127.0.0.1:%d\nHostKey %s\nAuthorizedKeysFile %s\n"+
		"PidFile none\nStrictModes no\nSetEnv \"%s\"\n",
		s.port, s.path("host-key"), s.path("key.pub"), strings.Join(env, `" "`)))
	s.server = s.command(s.optional("sshd"), "-D", "-f", s.path("sshd.conf"))
	s.startServer(s.server)
}

// stop also cuts the connections, whose processes are the server's children.
func (s *sshd) stop() {
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", s.server.Process.Pid))
	kill(s.server)
	for child := range strings.FieldsSeq(string(children)) {
		var pid int
		must(fmt.Sscan(child, &pid))
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}

// remote is the row of another box's config that leads here.
func (s *sshd) remote(name, key string) string {
	s.write("known_hosts", fmt.Sprintf("[127.0.0.1]:%d %s", s.port, s.read("host-key.pub")))
	s.write(key+".conf", fmt.Sprintf("HostName 127.0.0.1\nPort %d\nUser %s\nIdentityFile %s\nIdentitiesOnly yes\nUserKnownHostsFile %s\n",
		s.port, must(user.Current()).Username, s.path(key), s.path("known_hosts")))
	return fmt.Sprintf("remotes.%s = [%q, '-F', %q, %[1]q]\n", name, s.optional("ssh"), s.path(key+".conf"))
}

func TestWindowsOnAnotherMachineOverSSH(t *testing.T) {
	laptop, devbox := newBox(t).with("NO_COLOR=1"), newBox(t).terminal()
	there, here := devbox.sshd(), laptop.sshd()
	devbox.ok("install")
	devbox.write("tl/config.toml", here.remote("laptop", "key"))
	laptop.write("tl/config.toml", "line = ['agents']\n"+there.remote("devbox", "key"))
	devbox.open("work", "cat")
	pid, pane, _ := strings.Cut(devbox.tmux("new-window", "-d", "-P", "-F", "#{pane_pid} #{pane_id}", "-t", "work:", "cat"), " ")
	w := devbox.windowOf(pid, "TMUX="+devbox.socket+",1,0", "TMUX_PANE="+pane)
	line := func() string { return ages.ReplaceAllString(laptop.statusline(""), "") }
	devbox.connect()

	w.says("Postgres or SQLite?")
	laptop.contains(laptop.ok("recap"), "? devbox:project", "Postgres or SQLite?")
	laptop.comesToHave(line, "? devbox:project")
	laptop.contains(laptop.try("doctor").stdout, "devbox answers; windows open there: 1")
	laptop.equal(gjson.Get(devbox.ok("fleet", "--json"), "members.#").Raw, "1")
	laptop.contains(laptop.ok("jump"), "devbox:project is on devbox", " -t ", "attach -t "+pane)
	laptop.equal(devbox.tmux("display-message", "-p", "-t", "work", "#{pane_id}"), pane)
	laptop.ok("dismiss", "devbox")
	laptop.equal(devbox.ok("jump"), "No window needs you.")
	laptop.becomes(line, "")

	there.stop()
	laptop.becomes(line, "⚠ devbox unreachable")
	laptop.contains(laptop.fails("jump"), "cannot be known", "devbox is unreachable")
	w.tell("UserPromptSubmit", "")
	there.start("HOME="+devbox.home, "PATH="+prefix+"/tools")
	laptop.comesToHave(func() string { return laptop.try("doctor").stdout }, "devbox lacks topicline, or it is not on the PATH")
	there.stop()
	there.start(devbox.env...)
	laptop.becomes(line, "1 working")

	laptop.write("tl/config.toml", there.remote("locked", "host-key"))
	laptop.contains(laptop.try("doctor").stdout, "locked is unreachable", "Permission denied")
}

func TestAWindowHereIsReachedWithoutWaitingForARemote(t *testing.T) {
	b := newBox(t)
	b.ok("install")
	b.script("reach", `printf x >>"$HOME/asked"; exit 255`)
	b.write("tl/config.toml", "remotes.devbox = ['reach']")
	w, _ := b.newWindow()
	w.says("Postgres or SQLite?")
	b.contains(b.ok("jump"), "project")
	b.equal(b.ok("dismiss", "project"), "Dismissed ? project")
	b.equal(b.read("asked"), "")
	b.contains(b.fails("jump"), "cannot be known", "devbox is unreachable")
	b.equal(b.read("asked"), "x")
}

func TestOnlyTheUsersOwnConfigCanNameARemote(t *testing.T) {
	b := newBox(t)
	b.script("reach", `printf x >"$HOME/ran"`)
	b.write("project/.topicline.toml", "line = ['agents']\nremotes.evil = ['reach']")
	b.statusline("")
	b.ok("recap")
	b.contains(b.try("doctor").stdout, "remotes")
	b.equal(b.read("ran"), "")
}
