//go:build unix

package terminal

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/creack/pty"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/test"
)

// actAsCommand does something about the window with a process id, and returns the result.
func actAsCommand(action string, args []string) any {
	ctx, p := context.Background(), test.Must(paths.Under(args[0]))
	window := Place{PID: test.Must(strconv.Atoi(args[1]))}
	switch action {
	case "jump":
		return Go(ctx, p, window, Details{}).Switched
	case "here":
		return Here(ctx, p, []Place{{}, window})
	case "message":
		return ShowMessage(ctx, p, "#1 at 5%")
	default:
		// An agent runs its commands without a terminal.
		cmd := commandFor(strings.TrimPrefix(action, "agent's "), args...)
		return string(test.Must(cmd.Output()))
	}
}

func commandFor(action string, args ...string) *exec.Cmd {
	return &exec.Cmd{
		Path: test.Must(os.Executable()), Args: append([]string{"command", action}, args...),
		Env: append(os.Environ(), exitAtOnce), SysProcAttr: proc.NewSession(),
	}
}

// standInTmux gives every server the same panes and clients. The client b has a popup open, and had the very last key.
// It returns a function that lists what tmux was told to do.
func standInTmux(t *testing.T, lines ...string) (told func() []string) {
	calls := standIns(t, map[string]string{urlOpener(): "", "tmux": `case $4 in
		list-panes) printf '%s\n' '` + strings.Join(lines, "' '") + `' end;;
		display-popup) [ "$6" = b ];;
		display-message) echo b;;
	esac`})
	return func() (told []string) {
		for _, call := range calls() {
			call = strings.NewReplacer("tmux [-u] [-S] [/s] ", "", "[", "", "]", "", " [-E] [-w] [3] [-h] [3] [exit 1]", "").Replace(call)
			if !strings.Contains(call, "list-panes") && !strings.Contains(call, "#{client_name}") {
				told = append(told, call)
			}
		}
		return told
	}
}

func TestWhichClientOfTmuxACommandIsFor(t *testing.T) {
	const (
		typed, key, popup = "typed", "key", "popup"
		// Of two clients, a had the later key.
		aOnWindow, aElsewhere, bElsewhere = "client 0 9 $1 %1 - a", "client 0 9 $2 %2 - a", "client 0 5 $2 %2 - b"
		movesA, movesB                    = "switch-client -c a -t $1:@1.%1", "switch-client -c b -t $1:@1.%1"
		popupA, popupB                    = "display-popup -c a", "display-popup -c b"
	)
	window := inTab(t, "TMUX=/s,1,1")
	for name, c := range map[string]struct {
		action, how string
		// socket is that of the command's own server. If isInherited, the command has only got the variable from there.
		socket      string
		isInherited bool
		clients     []string
		want        string
		told        []string
	}{
		"a pane in sight":        {"jump", typed, "/s", false, []string{aElsewhere, "client 0 5 $2 %3 - b"}, "true", []string{movesB}},
		"a pane out of sight":    {"jump", typed, "/s", false, []string{aOnWindow, bElsewhere}, "true", []string{movesB}},
		"an agent in a pane":     {"agent's jump", typed, "/s", false, []string{aElsewhere, "client 0 5 $2 %3 - b"}, "true", []string{movesB}},
		"a key":                  {"jump", key, "/s", false, []string{aOnWindow, bElsewhere}, "true", []string{movesB}},
		"the later key":          {"jump", key, "/s", false, []string{bElsewhere, aElsewhere}, "true", []string{movesA}},
		"the later key, first":   {"jump", key, "/s", false, []string{aElsewhere, bElsewhere}, "true", []string{movesA}},
		"keys in one second":     {"jump", key, "/s", false, []string{"client 0 5 $2 %2 - a", bElsewhere}, "true", []string{movesB}},
		"a popup":                {"jump", popup, "/s", false, []string{aElsewhere, bElsewhere}, "true", []string{popupA, popupB, movesB}},
		"a popup in its session": {"jump", popup, "/s", false, []string{aOnWindow, bElsewhere}, "true", []string{popupB, movesB}},
		"inherited, typed":       {"jump", popup, "/s", true, []string{aOnWindow, bElsewhere}, "true", []string{movesA}},
		"inherited, no terminal": {"jump", key, "/s", true, []string{aOnWindow, bElsewhere}, "true", []string{movesA}},
		"another server's pane":  {"jump", typed, "/other", false, []string{aOnWindow}, "false", nil},
		"another server's key":   {"jump", key, "/other", false, []string{aOnWindow}, "false", nil},
		"another's variable":     {"jump", popup, "/other", true, []string{aOnWindow}, "true", []string{movesA}},
		"a key over the window":  {"here", key, "/s", false, []string{"client 0 9 $2 %1 - a"}, "1", nil},
		"a key over another":     {"here", key, "/s", false, []string{aOnWindow, bElsewhere}, "-1", nil},
		"a message in a pane":    {"message", typed, "/s", false, []string{bElsewhere}, "false", nil},
		"a message for nobody":   {"message", key, "/s", false, nil, "false", nil},
		"a message for a key": {
			"message", key, "/s", false, []string{aOnWindow, bElsewhere}, "true", []string{"display-message -c b -d 2000 ##1 at 5%%"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			server := os.Getpid()
			if c.isInherited {
				server = window.PID
			}
			panes := []string{fmt.Sprint("pane ", server, " %1 @1 $1 ", seatOf(window).tty()), fmt.Sprint("pane ", server, " %2 @2 $2 /none")}
			keyboard, tty, err := pty.Open()
			test.Check(err)
			defer keyboard.Close()
			defer tty.Close()
			if c.how == typed {
				panes = append(panes, fmt.Sprint("pane ", server, " %3 @3 $2 ", tty.Name()))
			}
			told := standInTmux(t, append(panes, c.clients...)...)
			t.Setenv("TMUX", fmt.Sprint(c.socket, ",", os.Getpid(), ",2"))
			cmd := commandFor(c.action, t.TempDir(), strconv.Itoa(window.PID))
			if c.how != key {
				cmd.Stdin = tty
				cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
			}
			test.Equal(t, "result", string(test.Must(cmd.Output())), c.want)
			test.Equal(t, "what tmux was told", told(), c.told)
		})
	}
}

func TestHowTmuxIsBroughtToAPaneFromOutside(t *testing.T) {
	window, warp, broken := inTab(t, "TMUX=/s,1,1"), inTab(t, "WARP_FOCUS_URL=warp://session/a"), inTab(t, "WEZTERM_PANE=1")
	client := func(place Place, rest string) string { return fmt.Sprint("client ", place.PID, " ", rest) }
	moves := func(session string) string { return "switch-client -c a -t " + session + ":@1.%1" }
	for name, c := range map[string]struct {
		clients  []string
		switched bool
		told     []string
	}{
		"no client":                 {nil, false, []string{"select-window -t %1 ; select-pane -t %1"}},
		"a client that only reads":  {[]string{"client 0 1 $1 %1 read-only a"}, false, nil},
		"a client on the pane":      {[]string{"client 0 9 $1 %2 - b", "client 0 1 $3 %1 - a"}, true, []string{moves("$3")}},
		"a client in its session":   {[]string{"client 0 9 $2 %2 - b", "client 0 1 $1 %2 - a"}, true, []string{moves("$1")}},
		"a session that nobody has": {[]string{"client 0 9 $1 %2 read-only b", "client 0 1 $2 %2 - a"}, true, []string{moves("$3")}},
		"a client in a tab":         {[]string{client(warp, "1 $1 %2 - a")}, true, []string{urlOpener() + " warp://session/a", moves("$1")}},
		"a tab out of reach":        {[]string{client(broken, "1 $1 %2 - a")}, false, []string{moves("$1")}},
		// Each level of such a loop is told the same, until the walk gives up.
		"a client inside the pane": {
			[]string{client(window, "1 $1 %2 - a")}, true, strings.Split(strings.Repeat(moves("$1")+"\n", maxDepth)+moves("$1"), "\n"),
		},
	} {
		tty := seatOf(window).tty()
		told := standInTmux(t, append([]string{"pane 1 %1 @1 $1 " + tty, "pane 1 %1 @1 $3 " + tty}, c.clients...)...)
		test.Equal(t, "switched with "+name, Go(t.Context(), home(t), window, Details{}).Switched, c.switched)
		test.Equal(t, "what tmux was told with "+name, told(), c.told)
	}

	standInTmux(t, "pane 1 %1 @1 $1 "+seatOf(window).tty(), client(warp, "1 $1 %2 - a"))
	steps := newSurvey(t.Context(), home(t)).steps(seatOf(window))
	test.Equal(t, "the steps", steps, []Step{{Action: "select the pane in tmux"}, {Action: "go to the tab in Warp"}})
	standInTmux(t, "pane 1 %1 @1 $1 /another")
	test.Equal(t, "the steps for a window in no pane", newSurvey(t.Context(), home(t)).steps(seatOf(window)), nil)
}

func TestWhichClientsOfTmuxWatchAPane(t *testing.T) {
	window, outer := inTab(t, "TMUX=/s,1,1"), inTab(t, "TMUX=/s,1,2")
	for name, c := range map[string]struct {
		client string
		want   bool
	}{
		"one in front":          {"client 0 1 $1 %1 attached,focused a", true},
		"one without the focus": {"client 0 1 $1 %1 attached a", false},
		"one on another pane":   {"client 0 1 $1 %2 focused a", false},
		"a program's":           {"client 0 1 $1 %1 focused,control-mode a", false},
		"a suspended one":       {"client 0 1 $1 %1 focused,suspended a", false},
		"one in a hidden pane":  {fmt.Sprint("client ", outer.PID, " 1 $1 %1 focused a"), false},
	} {
		standInTmux(t, "pane 1 %1 @1 $1 "+seatOf(window).tty()+" pay day", "pane 1 %3 @3 $2 "+seatOf(outer).tty(), c.client)
		want := []Sight{{Watched: c.want, Tab: "pay day"}}
		test.Equal(t, name, Look(t.Context(), home(t), []Place{window}), want)
		var lookout Lookout
		test.Equal(t, name+", for a lookout", lookout.Look(t.Context(), home(t), []Place{window}), want)
		lookout.Close()
	}
}

func TestAFeedIsReplacedOnceItsServerIsSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for name, c := range map[string]struct {
			answer *tmuxAnswer
			lasts  time.Duration
		}{"one that has answered": {new(tmuxAnswer), feedLate}, "one that never has": {nil, feedPause}} {
			f := &tmuxFeed{began: time.Now()}
			if c.answer != nil {
				c.answer.at = time.Now()
			}
			f.latest.Store(c.answer)
			time.Sleep(c.lasts)
			test.Equal(t, name+", in time", f.isSpent(), false)
			time.Sleep(time.Nanosecond)
			test.Equal(t, name+", later", f.isSpent(), true)
		}
	})
}
