//go:build unix

package terminal

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/test"
)

// A realTmux is a server of the test's own. Its socket has a comma, like the fields of $TMUX.
type realTmux struct {
	testing.TB
	socket string
}

func newTmux(t testing.TB) realTmux {
	test.Optional(t, "tmux")
	folder := test.Must(os.MkdirTemp("", "tmux")) // A socket's path must be short.
	m := realTmux{t, filepath.Join(folder, "a,b")}
	t.Cleanup(func() { _ = exec.Command("tmux", "-S", m.socket, "kill-server").Run(); _ = os.RemoveAll(folder) })
	return m
}

func (m realTmux) do(args ...string) string {
	m.Helper()
	out, err := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", m.socket}, args...)...).CombinedOutput()
	if err != nil {
		m.Fatalf("%s: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// open runs a command that makes a pane, and returns the place of the program in it. As with a hook, the variables are recorded.
func (m realTmux) open(args ...string) Place {
	pid := test.Must(strconv.Atoi(m.do(slices.Concat(args[:1], []string{"-d", "-P", "-F", "#{pane_pid}"}, args[1:], []string{"cat", "-"})...)))
	place := Place{PID: pid, Env: map[string]string{"TMUX": m.socket + ",1,0", "TMUX_PANE": "%99"}}
	test.Eventually(m, func() string { return filepath.Base(proc.Program(pid)) }, "cat")
	return place
}

// attach returns the keyboard of a new client.
func (m realTmux) attach(session string) io.Writer {
	before := len(m.clients())
	cmd := exec.Command("tmux", "-S", m.socket, "attach", "-t", session)
	cmd.Env = append(os.Environ(), "TERM=xterm")
	tty := test.Must(pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80}))
	go func() { _, _ = io.Copy(io.Discard, tty) }()
	m.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait(); tty.Close() })
	test.Eventually(m, func() string { return strconv.Itoa(len(m.clients())) }, strconv.Itoa(before+1))
	return tty
}

func (m realTmux) clients() []string {
	return strings.Fields(m.do("list-clients", "-F", "#{session_name}:#{pane_id}"))
}

func TestTmuxWithoutAClientGivesTheCommandThatAttaches(t *testing.T) {
	m := newTmux(t)
	m.open("new-session")
	outcome := Go(t.Context(), home(t), m.open("new-window"), Details{})
	test.Equal(t, "switched", outcome.Switched, false)
	test.Equal(t, "command", outcome.Attach, []string{"tmux", "-S", m.socket, "attach", "-t", "%1"})
	test.Has(t, outcome.Directions, "To go there, run:\ntmux -S ")
	test.Equal(t, "the selected pane", m.do("display-message", "-p", "#{pane_id}"), "%1")
}

func TestTmuxMovesOneClientOfASessionGroup(t *testing.T) {
	m := newTmux(t)
	first, second := m.open("new-session", "-s", "main"), m.open("new-window")
	third := m.open("new-session", "-s", "apart")
	m.do("new-session", "-d", "-s", "view", "-t", "main")
	m.attach("main")
	m.attach("view")
	for _, step := range []struct {
		place Place
		pane  string
		moves int
	}{{second, "%1", 1}, {first, "%0", 0}, {third, "%2", 1}} {
		before := m.clients()
		test.Equal(t, "outcome", Go(t.Context(), home(t), step.place, Details{}), Outcome{Switched: true})
		test.Has(t, m.clients(), ":"+step.pane)
		moved := slices.DeleteFunc(m.clients(), func(client string) bool { return slices.Contains(before, client) })
		test.Equal(t, "clients that moved for "+step.pane, len(moved), step.moves)
	}
}

func TestAProgramThatInheritedAPaneIsNotInIt(t *testing.T) {
	m := newTmux(t)
	m.open("new-session")
	m.attach("0")
	m.open("new-window")
	for _, pane := range []string{"%0", "%1"} {
		variables := []string{"TMUX=" + m.socket + ",1,0", "TMUX_PANE=" + pane}
		for _, place := range []Place{owned(t, variables, nil)[0], inTab(t, variables...)} {
			test.Equal(t, "switched", Go(t.Context(), home(t), place, Details{}).Switched, false)
			test.Equal(t, "sights", Look(t.Context(), home(t), []Place{place}), []Sight{{}})
		}
	}
	test.Equal(t, "clients", m.clients(), []string{"0:%0"})
}

func TestTmuxInsideTmuxIsFollowedOutwards(t *testing.T) {
	inner, outer := newTmux(t), newTmux(t)
	inner.open("new-session")
	place := inner.open("new-window")
	outer.open("new-session")
	outer.do("new-window", "-d", "tmux", "-S", inner.socket, "attach")
	outer.attach("0")
	test.Eventually(t, func() string { return fmt.Sprint(inner.clients()) }, "[0:%0]")
	test.Equal(t, "outcome", Go(t.Context(), home(t), place, Details{}), Outcome{Switched: true})
	test.Equal(t, "clients", append(inner.clients(), outer.clients()...), []string{"0:%1", "0:%1"})
	test.Equal(t, "watched", Look(t.Context(), home(t), []Place{place})[0].Watched, true)
	outer.do("select-window", "-t", ":0")
	test.Equal(t, "watched behind another pane", Look(t.Context(), home(t), []Place{place})[0].Watched, false)
}

func TestWhoIsWatchedInTmux(t *testing.T) {
	m, p := newTmux(t), home(t)
	places := []Place{m.open("new-session"), m.open("new-window", "-n", "día de pago"), m.open("split-window", "-t", "%0")}
	places[0].Env = nil // No hook has run there.
	var lookout Lookout
	defer lookout.Close()
	become := func(want ...Sight) {
		t.Helper()
		test.Eventually(t, func() string { return fmt.Sprint(Look(t.Context(), p, places)) }, fmt.Sprint(want))
		test.Eventually(t, func() string { return fmt.Sprint(lookout.Look(t.Context(), p, places)) }, fmt.Sprint(want))
	}
	named := Sight{Tab: "día de pago"}
	become(Sight{}, named, Sight{})
	m.do("set-option", "focus-events", "on")
	keyboard := m.attach("0")
	become(Sight{Watched: true}, named, Sight{})
	test.Equal(t, "clients beside the lookout", m.clients(), []string{"0:%0"})
	test.Must(io.WriteString(keyboard, "\x1b[O")) // The terminal has lost the focus.
	become(Sight{}, named, Sight{})
	m.do("kill-server")
	become(Sight{}, Sight{}, Sight{})
}

func TestALookoutLeavesAServerAloneThatDoesNotAnswer(t *testing.T) {
	defer func(usual time.Duration) { lookTime = usual }(lookTime)
	lookTime = 50 * time.Millisecond
	for _, script := range []string{"exit 1", "exec /bin/sleep 60"} {
		calls := standIns(t, map[string]string{"tmux": script})
		places := []Place{inTab(t, "TMUX=/gone,1,0"), inTab(t, "TMUX=/gone,1,1")}
		var lookout Lookout
		for range 3 {
			test.Equal(t, "sights", lookout.Look(t.Context(), home(t), places), []Sight{{}, {}})
		}
		test.Eventually(t, func() string { return fmt.Sprint(len(calls()) > 0) }, "true")
		lookout.Close()
		test.Equal(t, "questions", len(calls()), 1)
	}
}

// BenchmarkLookout reports the CPU time of each second's look at 20 windows, with the processes that it starts.
func BenchmarkLookout(b *testing.B) {
	m, p := newTmux(b), test.Must(paths.Under(b.TempDir()))
	places := []Place{m.open("new-session")}
	for len(places) < 20 {
		places = append(places, m.open("new-window"))
	}
	m.attach("0")
	spent := func() (total time.Duration) {
		for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
			var usage syscall.Rusage
			test.Check(syscall.Getrusage(who, &usage))
			total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
		return total
	}
	var lookout Lookout
	before := spent()
	for b.Loop() {
		lookout.Look(b.Context(), p, places)
		time.Sleep(time.Second)
	}
	lookout.Close()
	b.ReportMetric(float64((spent()-before).Microseconds())/1000/float64(b.N), "cpu-ms/op")
}
