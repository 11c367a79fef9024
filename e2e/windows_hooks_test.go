//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// runEveryHostsHook installs the Windows build from a path with a space, and runs each host's hook in the shells that the host uses.
// PowerShell cannot run under wine, so its drive C: is a folder in which the Linux build lies.
func (w windows) runEveryHostsHook() {
	pwsh, linuxC := w.optional("pwsh"), w.path("linux-c")
	const state = `C:\R&D (x86)\O'Neil`
	w.box = w.with("TOPICLINE_HOME=" + state)
	w.cli("install", "--host", "claude,codex,gemini,qwen,copilot")
	profile := strings.TrimPrefix(filepath.Dir(must(filepath.Glob(w.path(driveC + "users/*/AppData")))[0]), w.home)
	linuxProgram := linuxC + "/Jo Smith/tl/bin/topicline.exe"
	w.write("linux-c/Jo Smith/tl/bin/other", "")
	check(os.Symlink(prefix+"/plain/topicline", linuxProgram))

	// A hook gets its folders from its command alone. It needs a host above its shell, for which `topicline run` stands in.
	check(os.Link(w.path(driveC+"Jo Smith/tl/bin/topicline.exe"), w.path(driveC+"host.exe")))
	inCmd := func(command, input string) result {
		bare := w
		bare.box = w.with("TOPICLINE_HOME=")
		return bare.run(w.sent(input), `C:\host.exe`, "run", "job", "--", "cmd.exe", "/d", "/s", "/c", command)
	}
	inPowerShell := func(command, input string) result {
		command = strings.NewReplacer("'C:/", "'"+linuxC+"/", `=C:\R&D (x86)\O''`, "="+linuxC+"/R&D (x86)/O''").Replace(command)
		// Gemini CLI adds this to each command.
		command += "; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }"
		linux := w.with("TOPICLINE_HOME=", "CLAUDE_PID=1", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
		return linux.exec(w.sent(input), pwsh, "-NoProfile", "-Command", command)
	}
	type shell struct {
		run   func(command, input string) result
		state string
	}
	cmd, powerShell := shell{inCmd, driveC + "R&D (x86)/O'Neil"}, shell{inPowerShell, "linux-c/R&D (x86)/O'Neil"}
	const usual = "hooks.SessionStart.0.hooks.0.command"
	cases := []struct {
		source, file, place string
		shell               shell
	}{
		{"claude-code", w.file("claude/settings.json"), usual, powerShell},
		{"gemini", profile + "/.gemini/settings.json", usual, powerShell},
		{"copilot", profile + "/.copilot/hooks/topicline.json", "hooks.sessionStart.0.powershell", powerShell},
		{"codex", profile + "/.codex/hooks.json", usual, powerShell},
		{"qwen", profile + "/.qwen/settings.json", usual, powerShell},
		{"codex", profile + "/.codex/hooks.json", usual, cmd},
		{"qwen", profile + "/.qwen/settings.json", usual, cmd},
	}
	const input = `{"hook_event_name":"SessionStart","session_id":"s","sessionId":"s","cwd":"shop"}`
	for _, c := range cases {
		w.equal(c.shell.run(gjson.Get(w.read(c.file), c.place).Str, input), result{})
		var rosters strings.Builder
		for _, file := range must(filepath.Glob(w.path(c.shell.state) + "/*/*/windows.json")) {
			rosters.Write(must(os.ReadFile(file)))
		}
		w.contains(rosters.String(), `"`+c.source+`"`)
	}
	permit := gjson.Get(w.read(profile+"/.copilot/hooks/topicline-permission.json"), "hooks.permissionRequest.0.powershell").Str
	w.equal(inPowerShell(permit, `{"toolName":"topicline/publish_status"}`), result{stdout: `{"behavior":"allow"}`})
	w.contains(w.cli("install", "--host", "codex,gemini,qwen,copilot"), "Nothing to change")

	check(os.Remove(linuxProgram))
	for _, gone := range []string{"Jo Smith/tl/bin/topicline.exe", "Jo Smith"} {
		check(os.Rename(w.path(driveC+gone), w.path("away")))
		for _, c := range cases {
			w.equal(c.shell.run(gjson.Get(w.read(c.file), c.place).Str, input), result{})
		}
		check(os.Rename(w.path("away"), w.path(driveC+gone)))
	}
	w.cli("uninstall", "--host", "all")
	for _, c := range cases {
		w.equal(w.read(c.file), "")
	}
}
