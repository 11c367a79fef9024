//go:build unix

package shellcmd

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

// An outcome is all that a host learns from a hook.
type outcome struct {
	Output string
	Status int
}

// runHook also returns the id of the shell's process.
func runHook(shell []string, command string) (outcome, int) {
	cmd := exec.Command(shell[0], append(shell[1:], command)...)
	cmd.Stdin = strings.NewReader("event")
	cmd.Env = append(os.Environ(), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	output, _ := cmd.CombinedOutput()
	return outcome{string(output), cmd.ProcessState.ExitCode()}, cmd.Process.Pid
}

func TestAHookNeverTroublesItsHost(t *testing.T) {
	for name, c := range map[string]struct {
		shell Shell
		run   []string
	}{
		"sh": {POSIX, []string{"sh", "-c"}}, "bash": {POSIX, []string{"bash", "-c"}}, "zsh": {POSIX, []string{"zsh", "-fc"}},
		"pwsh": {PowerShell, []string{"pwsh", "-NoProfile", "-Command"}}, "either": {CmdOrPowerShell, []string{"pwsh", "-NoProfile", "-Command"}},
	} {
		t.Run(name, func(t *testing.T) {
			if c.shell != POSIX && testing.Short() {
				t.Skip("PowerShell is slow to start")
			}
			test.Optional(t, c.run[0])
			folder := filepath.Join(t.TempDir(), "Jo O'Neil’s $HOME & (co)")
			call := Hook{Program: folder + "/topicline", Args: []string{"hook", "--host", "x"}, Env: []string{"A=" + folder}}
			run := func(call Hook) outcome {
				got, _ := runHook(c.run, call.Command(c.shell))
				return got
			}
			test.Equal(t, "with the program gone", run(call), outcome{})
			test.Write(call.Program, `#!/bin/sh
printf '%s\n' $$ "$@" "$(cat)" >"$0.log"; echo answer; echo trouble >&2; exit $STATUS`)
			if c.shell == POSIX { // Windows has no such mode.
				test.Equal(t, "with a program that may not be run", run(call), outcome{})
			}

			test.Check(os.Chmod(call.Program, 0o755))
			t.Setenv("STATUS", "0")
			got, shellID := runHook(c.run, call.Command(c.shell))
			test.Equal(t, "with a program that prints", got, outcome{})
			heard := strings.Split(strings.TrimSpace(string(test.Must(os.ReadFile(call.Program+".log")))), "\n")
			test.Equal(t, "its arguments and input", heard[1:], append(call.Words()[1:], "event"))
			test.Equal(t, "whether it took over the shell's process", heard[0] == strconv.Itoa(shellID), c.shell == POSIX)

			t.Setenv("STATUS", "2")
			call.MustSucceed = true
			call.Answers = true
			test.Equal(t, "with a program that answers and fails", run(call), outcome{Output: "answer\n"})
		})
	}
}

func TestAHookIsFoundAsItWasWritten(t *testing.T) {
	call := Hook{Program: "C:/Jo O'Neil/topicline.exe", Args: []string{"hook"}, Env: []string{"A=b c"}}
	for _, written := range []Shell{POSIX, PowerShell, CmdOrPowerShell} {
		for _, asked := range []Shell{POSIX, PowerShell, CmdOrPowerShell} {
			command := call.Command(written)
			found, _ := asked.FindHook(command)
			test.Equal(t, "the program in "+command, found.Program, call.Program)
			test.Equal(t, "its variable", found.Flag("--env"), "A=b c")
			test.Equal(t, "whether it is an install's", found.IsGuarded && found.IsAsInstalled(), true)
		}
	}
}

func TestCmdGetsAHookWithoutDoubleQuotes(t *testing.T) {
	call := Hook{Program: "C:/R&D (x86)/topicline.exe", Args: []string{"hook"}, Env: []string{`A=C:\a&b`}}
	test.Equal(t, "the command", call.forCmd(),
		`set A=C:\a^&b& cd /d C:\R^&D ^(x86^)\. 2>nul & (if errorlevel 1 exit 0) & .\topicline.exe hook >nul 2>&1`)
}
