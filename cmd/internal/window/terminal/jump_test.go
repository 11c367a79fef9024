//go:build unix

package terminal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/test"
)

const zellijClients = `case $* in *list-clients) echo CLIENT_ID ZELLIJ_PANE_ID RUNNING_COMMAND; `

// A sending is a terminal that is tried against stand-ins. In its calls, TTY and OWNER stand for the tab's.
type sending struct {
	variables []string
	programs  map[string]string
	calls     []string
}

func sendings() map[string]sending {
	found := map[string]string{"osascript": "echo found"}
	return map[string]sending{
		"Terminal.app": {[]string{"TERM_PROGRAM=Apple_Terminal"}, found, []string{"osascript [-e] [" + appleTerminalScript + "] [TTY]"}},
		"iTerm2":       {[]string{"TERM_PROGRAM=iTerm.app"}, found, []string{"osascript [-e] [" + iTermScript + "] [TTY]"}},
		"Ghostty":      {[]string{"TERM_PROGRAM=ghostty"}, found, []string{"osascript [-e] [" + ghosttyScript + "] [TTY]"}},
		"Warp": {
			[]string{"WARP_FOCUS_URL=warp://session/ab12"}, map[string]string{urlOpener(): ""}, []string{urlOpener() + " [warp://session/ab12]"},
		},
		"WezTerm": {
			[]string{"WEZTERM_PANE=7", "WEZTERM_UNIX_SOCKET=/a b", "DISPLAY=:9"},
			map[string]string{"wezterm": `[ "$WEZTERM_UNIX_SOCKET" = "/a b" ]`, "xdotool": `[ "$DISPLAY" = :9 ] && echo 55`},
			[]string{
				"wezterm [cli] [--no-auto-start] [activate-pane] [--pane-id] [7]",
				"xdotool [search] [--onlyvisible] [--pid] [OWNER]", "xdotool [windowactivate] [--sync] [55]",
			},
		},
		"Zellij": {
			[]string{"ZELLIJ_SESSION_NAME=a $(b); c", "ZELLIJ_PANE_ID=3"},
			map[string]string{"zellij": zellijClients + "echo 1 terminal_30 sh; esac"},
			[]string{"zellij [--session] [a $(b); c] [action] [list-clients]", "zellij [--session] [a $(b); c] [action] [focus-pane-id] [3]"},
		},
	}
}

func TestWhatEachTerminalIsSent(t *testing.T) {
	for name, c := range sendings() {
		t.Run(name, func(t *testing.T) {
			calls := standIns(t, c.programs)
			place := inTab(t, c.variables...)
			test.Equal(t, "outcome", Go(t.Context(), home(t), place, Details{}), Outcome{Switched: true})
			names := strings.NewReplacer(seatOf(place).tty(), "TTY", fmt.Sprint("[", seatOf(place).owner(), "]"), "[OWNER]")
			test.Equal(t, "calls", names.Replace(strings.Join(calls(), "\n")), strings.Join(c.calls, "\n"))
		})
	}
}

func TestAnyFailureEndsInDirections(t *testing.T) {
	for name, c := range sendings() {
		t.Run(name, func(t *testing.T) {
			for program := range c.programs {
				c.programs[program] = `printf 'not \033[1mallowed' >&2; exit 1`
			}
			standIns(t, c.programs)
			place := inTab(t, c.variables...)
			outcome := Go(t.Context(), home(t), place, Details{Name: "shop-57", Label: "api"})
			test.Equal(t, "switched", outcome.Switched, false)
			test.Has(t, outcome.Directions, "api is in /shop", seatOf(place).tty(), name+" could not switch to it: not allowed")
		})
	}
}

func TestInheritedVariablesLeadNowhere(t *testing.T) {
	for name, c := range sendings() {
		t.Run(name, func(t *testing.T) {
			delete(c.programs, "xdotool")
			calls := standIns(t, c.programs)
			outcome := Go(t.Context(), home(t), owned(t, c.variables, nil)[0], Details{})
			test.Has(t, outcome.Directions, "in a terminal of "+proc.Program(os.Getpid())+" that topicline cannot switch to")
			test.Equal(t, "calls", calls(), nil)
		})
	}
}

func TestOddVariablesNeverBecomeArguments(t *testing.T) {
	calls := standIns(t, map[string]string{"zellij": "", "wezterm": "", urlOpener(): "", "screen": "", "open": ""})
	for _, variables := range [][]string{
		{"WEZTERM_PANE=--help"}, {"ZELLIJ_SESSION_NAME=--help", "ZELLIJ_PANE_ID=1"}, {"ZELLIJ_SESSION_NAME=a", "ZELLIJ_PANE_ID=1;2"},
		{"WARP_FOCUS_URL=https://session/a"}, {"WARP_FOCUS_URL=warp://launch/a"}, {"WARP_FOCUS_URL=warp://session/../launch/a"},
		{"STY=1.other", "WINDOW=1"}, {"KITTY_WINDOW_ID=1", "KITTY_LISTEN_ON=tcp:127.0.0.1:1"}, {"__CFBundleIdentifier=-a"},
	} {
		test.Equal(t, fmt.Sprint("switched with ", variables), Go(t.Context(), home(t), inTab(t, variables...), Details{}).Switched, false)
	}
	test.Equal(t, "calls", calls(), nil)
}

func TestAJumpThatGotOnlyPartOfTheWayHasNotSwitched(t *testing.T) {
	for _, c := range []struct{ variables, program, script, want string }{
		{"WEZTERM_PANE=1", "wezterm", "", "WezTerm has selected its tab, but topicline cannot raise"},
		{"TERM_PROGRAM=iTerm.app", "osascript", "", "it has no tab on /dev/"},
		{"DISPLAY=:9,WINDOWID=5", "xdotool", "", "whose tabs topicline cannot choose among"},
		{"DISPLAY=:9,WINDOWID=5", "other", "", "cannot switch to without xdotool."},
		{"WEZTERM_PANE=1", "other", "", "WezTerm could not switch to it: wezterm is not on PATH"},
		{"DISPLAY=:9", "xdotool", "echo 5; echo 6", "that topicline cannot switch to"},
		{"ZELLIJ_SESSION_NAME=a b,ZELLIJ_PANE_ID=1", "zellij", zellijClients + "esac", "To go there, run:\nzellij attach 'a b'"},
		{"TERM_PROGRAM=vscode", "code", "", "the topicline extension is not running"},
		{"WEZTERM_PANE=1", "wezterm", "exit 3", "WezTerm could not switch to it: exit status 3"},
		{"KITTY_WINDOW_ID=1", "kitty", "", "allow_remote_control socket-only"},
	} {
		standIns(t, map[string]string{c.program: c.script})
		outcome := Go(t.Context(), home(t), owned(t, nil, strings.Split(c.variables, ","), nil)[0], Details{})
		test.Equal(t, "switched", outcome.Switched, false)
		test.Has(t, outcome.Directions, c.want)
	}
}

func TestRaisingTheWindowOfAnOnlyTabIsEnough(t *testing.T) {
	calls := standIns(t, map[string]string{"xdotool": "echo 6"})
	place := owned(t, []string{"DISPLAY=:9", "WINDOWID=5"}, []string{"TERM_PROGRAM=ghostty"})[0]
	test.Equal(t, "switched", Go(t.Context(), home(t), place, Details{}).Switched, true)
	test.Equal(t, "the window raised, which is not the inherited one", calls()[1], "xdotool [windowactivate] [--sync] [6]")
}

func TestSwayRaisesOnlyATerminalThatHasOneWindow(t *testing.T) {
	place := inTab(t, "SWAYSOCK=/sway")
	window := fmt.Sprintf(`{"pid":%d}`, seatOf(place).owner())
	focus := fmt.Sprintf("swaymsg [[pid=%d] focus]", seatOf(place).owner())
	for name, c := range map[string]struct {
		nodes string
		want  []string
	}{
		"one window":  {`{"pid":1},{"nodes":[` + window + `]}`, []string{focus}},
		"two windows": {window + "," + window, nil},
		"no window":   {`{"pid":1}`, nil},
	} {
		calls := standIns(t, map[string]string{"swaymsg": `echo '{"nodes":[` + c.nodes + `]}'`})
		test.Equal(t, "switched with "+name, Go(t.Context(), home(t), place, Details{}).Switched, c.want != nil)
		test.Equal(t, "calls with "+name, calls()[1:], c.want)
	}
}

func TestATerminalThatIsOutOfTimeIsSaidNotToAnswer(t *testing.T) {
	standIns(t, map[string]string{"wezterm": ""})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	test.Has(t, Go(ctx, home(t), inTab(t, "WEZTERM_PANE=1"), Details{}).Directions, "WezTerm could not switch to it: it did not answer")
}

func TestMacOSRaisesOnlyAnApplicationThatMadeTheTerminal(t *testing.T) {
	calls := standIns(t, map[string]string{"open": ""})
	const bundle = "__CFBundleIdentifier=org.example.term"
	test.Equal(t, "switched under a descendant", Go(t.Context(), home(t), owned(t, []string{bundle}, nil)[0], Details{}).Switched, false)

	// The shell ends at once, so that the owner is the first process's child, as an application is.
	test.Check(os.Symlink(test.Must(os.Executable()), filepath.Join(os.Getenv("PATH"), "owner")))
	stdin, held, _ := os.Pipe()
	defer held.Close()
	cmd := exec.Command("/bin/sh", "-c", "owner "+bundle+" <&3 &")
	cmd.ExtraFiles = []*os.File{stdin}
	cmd.SysProcAttr = proc.NewSession()
	output := test.Must(cmd.StdoutPipe())
	test.Check(cmd.Start())
	place := Place{Env: map[string]string{"__CFBundleIdentifier": "org.example.term"}}
	test.Must(fmt.Fscan(output, &place.PID))
	test.Check(errors.Join(cmd.Wait(), stdin.Close()))
	if owner, _ := proc.Find(seatOf(place).owner()); owner.Parent != 1 {
		t.Skip("another process than the first adopts orphans here")
	}
	test.Equal(t, "outcome", Go(t.Context(), home(t), place, Details{}), Outcome{Switched: true})
	test.Equal(t, "calls", calls(), []string{"open [-b] [org.example.term]"})
}

func TestTheUsersCommandIsForWhatCannotBeReached(t *testing.T) {
	standIns(t, map[string]string{"osascript": "echo found"})
	noted := filepath.Join(t.TempDir(), "noted")
	details := Details{Name: "$(exit 1)", Label: "a'b\x00", Reason: "question", Source: "codex"}
	details.Command = `printf '%s|' "$TOPICLINE_WINDOW_NAME" "$TOPICLINE_WINDOW_LABEL" "$TOPICLINE_WINDOW_REASON" ` +
		`"$TOPICLINE_WINDOW_SOURCE" "$TOPICLINE_WINDOW_FOLDER" "$TOPICLINE_WINDOW_PID" "$TOPICLINE_WINDOW_TTY" ` +
		`"$TOPICLINE_TERMINAL_PID" >>'` + noted + `'`
	Go(t.Context(), home(t), inTab(t, "TERM_PROGRAM=iTerm.app"), details)
	place := inTab(t)
	test.Equal(t, "outcome", Go(t.Context(), home(t), place, details), Outcome{Switched: true})
	s := seatOf(place)
	want := []string{"$(exit 1)", "a'b", "question", "codex", "/shop", strconv.Itoa(s.PID), s.tty(), strconv.Itoa(s.owner()), ""}
	test.Equal(t, "its variables", strings.Split(string(test.Must(os.ReadFile(noted))), "|"), want)

	outcome := Go(t.Context(), home(t), place, Details{Command: "echo no such tab >&2; exit 3"})
	test.Equal(t, "switched", outcome.Switched, false)
	test.Has(t, outcome.Directions, "the command under [jump] failed (exit status 3) no such tab")
}

func TestACommandThatTakesTooLongIsSaidTo(t *testing.T) {
	defer func(usual time.Duration) { commandTime = usual }(commandTime)
	commandTime = 50 * time.Millisecond
	outcome := Go(t.Context(), home(t), Place{}, Details{Command: "sleep 60"})
	test.Has(t, outcome.Directions, "the command under [jump] was stopped, because it took over 50ms")
}

func TestNothingIsGuessedWithoutAProcess(t *testing.T) {
	calls := standIns(t, map[string]string{"tmux": ""})
	place := Place{Env: map[string]string{"TMUX": "/socket,1,0", "TMUX_PANE": "%0"}, Folder: "/shop"}
	want := Outcome{Directions: "w is in /shop, in a terminal that topicline cannot switch to."}
	test.Equal(t, "outcome", Go(t.Context(), home(t), place, Details{Name: "w"}), want)
	test.Equal(t, "sights", Look(t.Context(), home(t), []Place{place}), []Sight{{}})
	test.Equal(t, "calls", calls(), nil)
}

func TestTheStepsThatDoctorTellsOf(t *testing.T) {
	calls := standIns(t, map[string]string{"wezterm": "", "zellij": "", urlOpener(): ""})
	const noDesktop = "raise the window: topicline knows no way to do that on this desktop"
	for variables, want := range map[string][]string{
		"A=b":                             nil,
		"WEZTERM_PANE=1 DISPLAY=:9":       {"select the tab in WezTerm: <nil>", "raise the window through X11: xdotool is not on PATH"},
		"WEZTERM_PANE=1":                  {"select the tab in WezTerm: <nil>", noDesktop},
		"WEZTERM_PANE=x":                  {"select the tab in WezTerm: " + errOddPlace.Error(), noDesktop},
		"WARP_FOCUS_URL=warp://session/a": {"go to the tab in Warp: <nil>"},
		"WARP_FOCUS_URL=file:///a":        {"go to the tab in Warp: " + errOddPlace.Error()},
		"ZELLIJ_SESSION_NAME=a":           {"select the pane in Zellij: " + errOddPlace.Error()},
	} {
		var got []string
		for _, step := range newSurvey(t.Context(), home(t)).steps(seatOf(inTab(t, strings.Fields(variables)...))) {
			got = append(got, fmt.Sprint(step.Action, ": ", step.Problem))
		}
		test.Equal(t, "steps with "+variables, got, want)
	}
	test.Equal(t, "calls", calls(), nil)
}
