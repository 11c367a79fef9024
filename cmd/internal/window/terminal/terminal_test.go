//go:build unix

package terminal

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/test"
)

// TestMain can also stand for a terminal or an editor: it runs cat in a terminal for each of its arguments, which has
// the variables to add, and prints their process ids. Under another name, it is a command that a person has run.
func TestMain(m *testing.M) {
	lookTime = test.Patience // A busy machine is no terminal that does not answer.
	if os.Args[0] == "command" {
		fmt.Print(actAsCommand(os.Args[1], os.Args[2:]))
		return
	}
	if os.Args[0] != "owner" {
		for name := range Variables() {
			test.Check(os.Unsetenv(name)) // The developer's own terminal is no part of any test.
		}
		m.Run()
		return
	}
	for _, variables := range os.Args[1:] {
		cmd := exec.Command("/bin/cat")
		cmd.Env = append(os.Environ(), strings.Split(variables, "\n")...)
		defer test.Must(pty.Start(cmd)).Close()
		fmt.Println(cmd.Process.Pid)
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// owned starts an owner that has some variables itself, with a tab for each further list of them.
func owned(t *testing.T, inherited []string, tabs ...[]string) []Place {
	return ownedBy(t, test.Must(os.Executable()), inherited, tabs...)
}

// exitAtOnce spares a copy of this program the second that the race detector sleeps at its end.
const exitAtOnce = "GORACE=atexit_sleep_ms=0"

func ownedBy(t *testing.T, program string, inherited []string, tabs ...[]string) (places []Place) {
	cmd := &exec.Cmd{Path: program, Args: []string{"owner"}, Env: append([]string{exitAtOnce}, inherited...)}
	for _, variables := range tabs {
		cmd.Args = append(cmd.Args, strings.Join(append([]string{"A=b"}, variables...), "\n"))
	}
	input, pids := test.Must(cmd.StdinPipe()), bufio.NewScanner(test.Must(cmd.StdoutPipe()))
	test.Check(cmd.Start())
	t.Cleanup(func() { input.Close(); _ = cmd.Wait() })
	for len(places) < len(tabs) && pids.Scan() {
		place := Place{PID: test.Must(strconv.Atoi(pids.Text())), Folder: "/shop"}
		test.Eventually(t, func() string { return fmt.Sprint(len(proc.Environment(place.PID)) > 0) }, "true")
		places = append(places, place)
	}
	return places
}

func inTab(t *testing.T, variables ...string) Place { return owned(t, nil, variables)[0] }

func seatOf(place Place) seat {
	s, _ := place.seat()
	return s
}

func home(t *testing.T) paths.Paths { return test.Must(paths.Under(t.TempDir())) }

// standIns puts only these programs on PATH, each with a script. It returns a function that lists their calls,
// with each argument in brackets.
func standIns(t *testing.T, scripts map[string]string) (calls func() []string) {
	folder := t.TempDir()
	for name, script := range scripts {
		const note = `{ printf %s "${0##*/}"; printf ' [%s]' "$@"; printf '\0'; } >>"${0%/*}/calls"`
		test.Check(os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\n"+note+"\n"+script), 0o700))
	}
	t.Setenv("PATH", folder)
	return func() []string {
		noted, _ := os.ReadFile(filepath.Join(folder, "calls"))
		return strings.FieldsFunc(string(noted), func(r rune) bool { return r == 0 })
	}
}

func TestAHookRecordsOnlyWhatNamesAPlace(t *testing.T) {
	got := variablesAmong([]string{"TMUX=/a=b,1,0", "STY=", "SECRET=x", "WINDOW=" + strings.Repeat("1", 513), "TERM_PROGRAM=vscode"})
	test.Equal(t, "variables", got, map[string]string{"TMUX": "/a=b,1,0", "TERM_PROGRAM": "vscode"})
	test.Equal(t, "the longest value", len(variablesAmong([]string{"TMUX=" + strings.Repeat("a", 512)})["TMUX"]), 512)
}

func TestHereIsTheNearestWindowThatRanTheCommand(t *testing.T) {
	other := inTab(t)
	places := []Place{{}, other, {PID: os.Getppid()}}
	test.Equal(t, "with an ancestor", Here(t.Context(), paths.Paths{Window: other.PID}, places), 2)
	test.Equal(t, "with the host's variable", Here(t.Context(), paths.Paths{Window: other.PID}, places[:2]), 1)
	test.Equal(t, "with an ancestor that is first", Here(t.Context(), paths.Paths{}, places[2:]), 0)
	test.Equal(t, "with the host's variable for the first", Here(t.Context(), paths.Paths{Window: other.PID}, places[1:2]), 0)
	test.Equal(t, "elsewhere", Here(t.Context(), paths.Paths{}, places[:2]), -1)
}
