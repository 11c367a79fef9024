package shellcmd

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/topicline/topicline/internal/test"
)

func TestOtherProgramsAreNotOurs(t *testing.T) {
	for _, command := range []string{
		"cd ~/src/topicline && npx ccusage statusline", "echo topicline statusline", "topicline publish statusline",
		"topicline render; x statusline",
		"wrap --then topicline statusline", "env wrap topicline statusline", "x # topicline statusline", "topicline --project statusline",
		"'", "",
	} {
		if _, found := POSIX.Find(command); found {
			t.Errorf("%q counts as ours", command)
		}
	}
}

func TestEditsKeepTheRest(t *testing.T) {
	for command, want := range map[string][3]string{
		"~/bin/topicline statusline; echo X": {"~/bin/topicline-statusline; echo X", "echo X", "old; echo X"},
		`echo X; "$HOME/b/topicline" --config c statusline 2>&1`: {
			`echo X; "$HOME/b/topicline-statusline" --config c 2>&1`, "echo X", "echo X; old 2>&1",
		},
		"a && A=1 timeout 5s topicline statusline --base b && c": {
			"a && A=1 timeout 5s topicline-statusline --base b && c", "a && c", "a && old && c",
		},
		`echo "$(topicline-statusline | cut -c-9)"`: {
			`echo "$(topicline-statusline | cut -c-9)"`, `echo "$(true | cut -c-9)"`, `echo "$(old | cut -c-9)"`,
		},
		`C:\tl\bin\topicline.exe statusline && x`: {`C:\tl\bin\topicline-statusline.exe && x`, "x", "old && x"},
	} {
		c, found := POSIX.Find(command)
		if !found {
			t.Fatalf("%q is not ours", command)
		}
		if got := [3]string{c.Faster(), c.Replaced(""), c.Replaced("old")}; got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestPowerShell(t *testing.T) {
	const base = "Write-Host 'a  b'"
	c, found := PowerShell.Find(PowerShell.Program("C:/Jo's/topicline.exe") + " statusline --base " + PowerShell.Quote(base))
	if !found || c.Program != "C:/Jo's/topicline.exe" || c.Flag("--base") != base || !c.Alone() {
		t.Fatalf("%+v", c)
	}
	if got := c.Moved("C:/a b/topicline-statusline.exe"); got != `& 'C:/a b/topicline-statusline.exe' --base 'Write-Host ''a  b'''` {
		t.Error(got)
	}
}

// Whatever is found must still be found after each edit that keeps it.
func FuzzCommand(f *testing.F) {
	f.Add("a; X=1 env -u Y topicline statusline --env A=b --base 'x y' | b", "it's \"$x\"\n")
	f.Fuzz(func(t *testing.T, command, value string) {
		c, found := POSIX.Find(command)
		if !found || !utf8.ValidString(value) || strings.ContainsAny(command+value, "\x00\r") || strings.ContainsAny(command, "`\\") {
			return
		}
		c.Replaced("")
		c.Replaced(value)
		for _, edited := range []string{c.Faster(), c.Moved("/it's here/" + FastProgram), c.WithFlag("--env", []string{"A=" + value})} {
			if _, found := POSIX.Find(edited); !found {
				t.Fatalf("%q became %q", command, edited)
			}
		}
	})
}

func TestCmdGetsDoubleQuotes(t *testing.T) {
	command := Cmd.Program("C:/Program Files/topicline-statusline.exe") + " --base " + Cmd.Quote(`C:\my tools\line.exe`)
	call, found := Cmd.Find(command)
	test.Equal(t, "the command", command, `"C:/Program Files/topicline-statusline.exe" --base "C:\my tools\line.exe"`)
	test.Equal(t, "whether it is found", found, true)
	test.Equal(t, "the base", call.Flag("--base"), `C:\my tools\line.exe`)
	test.Equal(t, "whether a quote can be quoted", Cmd.CanQuote(`say "hi"`), false)
}

func TestWhatIsOurHook(t *testing.T) {
	for command, want := range map[string]bool{
		"'/a b/topicline' hook --host x": true, "env A=1 topicline hook": true,
		"echo topicline hook": false, "topicline publish hook": false, "topicline-statusline hook": false,
	} {
		_, found := POSIX.FindHook(command)
		test.Equal(t, command, found, want)
	}
}

func TestARepeatableFlagGetsExactlyTheValuesGiven(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"none yet":      {" --base b", " --base b --env x"},
		"the same":      {" --env 'x' --base b", " --env 'x' --base b"},
		"others":        {" --env y --base b --env z", " --base b --env x"},
		"before a pipe": {" --env y | cat", " --env x | cat"},
	} {
		call, _ := POSIX.Find(FastProgram + c.before)
		test.Equal(t, name, call.WithFlag("--env", []string{"x"}), FastProgram+c.after)
	}
}

func TestAFlagWithoutAValueIsEmpty(t *testing.T) {
	call, _ := POSIX.Find(FastProgram + " --base")
	test.Equal(t, "the base", call.Flag("--base"), "")
}

func TestACommandOfSeveralPartsIsGroupedInTheCallsPlace(t *testing.T) {
	for name, c := range map[string]struct {
		shell             Shell
		before, old, want string
	}{
		"two commands": {POSIX, FastProgram + " | cat", "a; b", "sh -c 'a; b' | cat"},
		"a comment":    {POSIX, FastProgram + " | cat", "a # b", "sh -c 'a # b' | cat"},
		"PowerShell":   {PowerShell, "& 'C:/a b/topicline-statusline.exe' | cat", "a; b", "& { a; b } | cat"},
	} {
		call, _ := c.shell.Find(c.before)
		test.Equal(t, name, call.Replaced(c.old), c.want)
	}
}
