package hosts

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/internal/test"
)

func TestOnlyOurOwnToolsArePermitted(t *testing.T) {
	test.Equal(t, "the answer for our tool", Permit([]byte(`{"toolName":"topicline/publish_status"}`)), `{"behavior":"allow"}`)
	for _, request := range []string{
		``, `{"toolName":"publish_status"}`, `{"toolName":"topicline/other"}`, `{"toolName":"other/publish_status"}`,
		`{"toolInput":{"toolName":"topicline/publish_status"},"toolName":"bash"}`,
	} {
		test.Equal(t, "the answer to "+request, Permit([]byte(request)), "")
	}
}

func TestEveryHostWithHooksIsASourceOfTheFleet(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for _, h := range test.Must(All()) {
		test.Equal(t, "whether "+h.Name+" is a source", slices.Contains(config.Defaults().Fleet.Sources, h.Hooks.Source), h.Hooks.File != "")
	}
	chosen := test.Must(Choose([]string{" Codex", "all"}, func(h Host) bool { return h.Name == "qwen" }))
	var names []string
	for _, h := range chosen {
		names = append(names, h.Name)
	}
	test.Equal(t, "the chosen hosts", names, []string{"codex", "qwen"})
}

func named(name string) Host {
	h, _ := Named(name)
	return h
}

// newHome is testhome.NewUser for Windows too.
func newHome(t *testing.T) string {
	home := testhome.NewUser(t)
	t.Setenv("USERPROFILE", home)
	return home
}

func TestWithoutAHomeOnlyClaudeCodeCanBeFound(t *testing.T) {
	home := newHome(t)
	t.Setenv("HOME", "")
	t.Setenv("USERPROFILE", "")
	_, err := All()
	test.Has(t, err, "is not defined")
	t.Setenv("CLAUDE_CONFIG_DIR", home)
	all := test.Must(All())
	test.Equal(t, "the count of hosts", len(all), 1)
	test.Equal(t, "its folder", all[0].Folder, home)
}

func TestAHostIsPresentByItsFolderOrItsProgram(t *testing.T) {
	h := Host{Program: "no-such-program", Folder: filepath.Join(newHome(t), "absent")}
	test.Equal(t, "with neither", h.Present(), false)
	test.Equal(t, "with a folder", Host{Program: h.Program, Folder: t.TempDir()}.Present(), true)
	test.Equal(t, "with a program", Host{Program: test.Must(os.Executable()), Folder: h.Folder}.Present(), true)
}

func TestOnlyCodexWithItsServerHidesPanes(t *testing.T) {
	newHome(t)
	test.Equal(t, "Claude Code", named(Claude).HidesPanes(), false)
	for settings, want := range map[string]bool{
		"": true, "features.daemon_auto_start = true": true, "features.daemon_auto_start = false": false,
	} {
		test.Write(named("codex").ServerFile, settings)
		test.Equal(t, "Codex with "+settings, named("codex").HidesPanes(), want)
	}
}

func TestCursorsStatusLineGoesIntoTheFileThatItReads(t *testing.T) {
	home := newHome(t)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "xdg"))
	t.Setenv("CURSOR_CONFIG_DIR", filepath.Join(home, "own"))
	test.Equal(t, "without its command-line agent", named("cursor").SettingsFile, "")
	folders := []string{".cursor", "own"}
	if runtime.GOOS == "linux" {
		folders = []string{".cursor", "xdg/cursor", "own"}
	}
	for _, folder := range folders {
		file := filepath.Join(home, folder, "cli-config.json")
		test.Write(file, "{}")
		test.Equal(t, "once there is one in "+folder, named("cursor").SettingsFile, file)
	}
}

func TestQwenOnWindowsUsesTheShellThatStartedIt(t *testing.T) {
	newHome(t)
	for system, want := range map[string]shellcmd.Shell{"": shellcmd.CmdOrPowerShell, "MINGW64": shellcmd.POSIX} {
		t.Setenv("MSYSTEM", system)
		test.Equal(t, "the shell with MSYSTEM="+system, named("qwen").Hooks.OnWindows, want)
	}
}
