//go:build unix

package e2e

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const (
	settingsFile = ".claude/settings.json"
	noteSkill    = ".claude/skills/status-note/SKILL.md"
	mine         = `{"statusLine":{"type":"command","command":"echo mine && true","padding":1},"n":9007199254740993}`
)

// tree describes every file and folder in the home, except under the prefixes given.
func (b box) tree(except ...string) string {
	var out strings.Builder
	check(fs.WalkDir(os.DirFS(b.home), ".", func(name string, entry fs.DirEntry, err error) error {
		for _, prefix := range except {
			if strings.HasPrefix(name, prefix) {
				return nil
			}
		}
		out.WriteString(name + " " + must(entry.Info()).Mode().String() + " " + b.read(name) + "\n")
		return err
	}))
	return out.String()
}

// hostLine runs the status line command in a settings file, as Claude Code does.
func (b box) hostLine(settings string) func() string {
	return func() string {
		command := gjson.Get(strings.TrimPrefix(b.read(settings), "\uFEFF"), "statusLine.command").Str
		return b.succeeded(b.exec(b.sent(`{"session_id":"s"}`), "/bin/sh", "-c", command))
	}
}

func (b box) replace(name, old, with string) {
	b.Helper()
	b.contains(b.read(name), old)
	b.write(name, strings.Replace(b.read(name), old, with, 1))
}

func TestInstallIntoAnEmptyHome(t *testing.T) {
	b := newBox(t)
	empty := b.tree()
	b.contains(
		b.ok("install", "--dry-run"),
		"set the status line",
		"register the MCP server",
		"copy the skill status-note",
		"nothing was written",
	)
	b.equal(b.tree(), empty)

	b.contains(b.ok("install"), b.path(settingsFile), "allow mcp__topicline__publish_status", "Opus", "Try: topicline publish", "config pick",
		"? asks a question", "bind-key j run-shell -b 'topicline jump'", "topicline install --notify")
	b.contains(b.read("tl/config.toml"), starterLine, "grow = true", "[checks]", `"go test"`)
	b.contains(b.read(settingsFile), `{
  "statusLine": {
    "type": "command",
    "command": "`+prefix+`/bin/topicline-statusline",
    "refreshInterval": 1
  },
  "permissions": {
    "allow": [
      "mcp__topicline__publish_status"`)
	b.equal(gjson.Get(b.read(".claude.json"), "mcpServers.topicline.command").Str, prefix+"/bin/topicline-mcp")
	b.contains(b.read(noteSkill), "name: status-note")

	installed := b.tree()
	b.equal(b.ok("install"), "Nothing to change.")
	b.equal(b.tree(), installed)

	b.ok("publish", "t", "kept")
	b.ok("uninstall")
	b.equal(b.tree("tl"), empty)
	b.equal(b.plain()+b.read("tl/config.toml"), "kept")
	b.equal(b.ok("uninstall"), "Nothing to change.")
}

func TestInstallKeepsTheLineThatWasThere(t *testing.T) {
	for _, settings := range []string{mine, "\uFEFF{\r\n\t" + mine[1:len(mine)-1] + "\r\n}\r\n"} {
		b := newBox(t)
		b.write("dotfiles/settings.json", settings)
		check(os.Chmod(b.path("dotfiles/settings.json"), 0o640))
		b.write(".claude.json", "{\n  \"mcpServers\": {},\n  \"big\": 1e400\n}")
		check(os.Mkdir(b.path(".claude"), 0o755))
		check(os.Symlink("../dotfiles/settings.json", b.path(settingsFile)))
		before := b.tree("tl")

		b.ok("install")
		b.ok("install")
		b.ok("publish", "t", "ours")
		b.becomes(b.hostLine(settingsFile), "mine\nours")
		installed := b.read("dotfiles/settings.json")
		b.contains(installed, `statusline --base 'echo mine && true'","padding":1,`, `},"n":9007199254740993,`)
		b.equal(strings.Count(installed, "statusline"), 1)
		b.equal(strings.Count(installed, "\n"), strings.Count(installed, "\r\n"))
		b.equal(must(os.Stat(b.path(settingsFile))).Mode(), os.FileMode(0o640))

		b.ok("uninstall")
		b.equal(b.tree("tl"), before)
	}
}

func TestInstallRefusesWhatItCannotEdit(t *testing.T) {
	for _, c := range [][3]string{
		{settingsFile, `{"model":"m",}`, "settings.json:1:14: invalid character '}'"},
		{settingsFile, "{\n  // mine\n}", "settings.json:2:3:"},
		{settingsFile, "{\"a\":\"caf\xe9\"}", "settings.json:1:10: this is not UTF-8"},
		{settingsFile, `[]`, "must be a JSON object"},
		{settingsFile, `{"permissions":{"allow":"x"}}`, "permissions.allow must look like […]"},
		{settingsFile, `{"statusLine":{"type":"static"}}`, `only a "command"`},
		{".claude.json", `{"mcpServers":`, ".claude.json:1:14:"},
		{".claude.json", `{"mcpServers":{"topicline":{"command":"other"}}}`, "another MCP server named topicline"},
	} {
		b := newBox(t)
		b.write(c[0], c[1])
		before := b.tree()
		b.contains(b.fails("install"), c[2], "nothing was changed")
		b.equal(b.tree(), before)
	}
}

func TestUninstallKeepsLaterChanges(t *testing.T) {
	for _, c := range [][3]string{
		{`"allow":[`, `"allow":["Bash(ls)",`, mine[:len(mine)-1] + `,"permissions":{"allow":["Bash(ls)"]}}`},
		{`echo mine`, `echo newer`, strings.Replace(mine, "mine", "newer", 1)},
		{`"refreshInterval":1`, `"refreshInterval":3`, strings.Replace(mine, `"padding":1`, `"padding":1,"refreshInterval":3`, 1)},
		{prefix + `/bin/topicline-statusline --base 'echo mine && true'`, `other`,
			`{"statusLine":{"type":"command","command":"other","padding":1,"refreshInterval":1},"n":9007199254740993}`},
	} {
		b := newBox(t)
		b.write(settingsFile, mine)
		b.ok("install")
		b.replace(settingsFile, c[0], c[1])
		b.ok("uninstall")
		b.equal(b.read(settingsFile), c[2])
	}
}

func TestUninstallWithoutItsRecord(t *testing.T) {
	b := newBox(t)
	b.write(settingsFile, mine)
	b.ok("install")
	check(os.Remove(b.path("tl/install.json")))
	b.ok("uninstall")
	b.equal(b.read(settingsFile), mine)
	b.lacks(b.read(".claude.json"), "topicline")
	b.equal(b.read(noteSkill), "")
}

func TestStoredInstallRecordStillUndoes(t *testing.T) {
	b := newBox(t)
	b.write("tl/install.json", strings.ReplaceAll(string(must(os.ReadFile("testdata/formats/install-v1.json"))), "/home/u", b.home))
	b.write(settingsFile, `{"statusLine":{"type":"command","command":"/old/topicline statusline --base 'a && b'","refreshInterval":1},`+
		`"permissions":{"allow":["mcp__topicline__publish_status"]}}`)
	b.write(".claude.json", `{"mcpServers":{"topicline":{"command":"/old/topicline-mcp"}}}`)
	b.write(noteSkill, "an older release\n")
	b.ok("uninstall")
	b.equal(b.read(settingsFile), `{"statusLine":{"type":"command","command":"a \u0026\u0026 b","refreshInterval":30}}`)
	b.lacks(b.tree(), ".claude.json", "skills")
}

func TestInstallFollowsProgramsToOddPaths(t *testing.T) {
	b := newBox(t)
	const folder = "my claude"
	b = b.with("CLAUDE_CONFIG_DIR=" + b.path(folder))
	b.write(folder+"/settings.json", mine)
	b.ok("install")

	moved := b.path(`it's "$HOME" & é`)
	check(exec.Command("cp", "-R", prefix+"/bin", moved).Run())
	b.succeeded(b.exec(nil, moved+"/topicline", "install"))
	b.equal(b.succeeded(b.exec(nil, moved+"/topicline", "install")), "Nothing to change.")
	b.lacks(b.read(folder+"/settings.json"), prefix+"/bin")
	b.equal(gjson.Get(b.read(folder+"/.claude.json"), "mcpServers.topicline.command").Str, moved+"/topicline-mcp")
	b.becomes(b.hostLine(folder+"/settings.json"), "mine")
	b.ok("doctor")

	b.ok("uninstall")
	b.equal(b.read(folder+"/settings.json"), mine)
	b.equal(len(must(filepath.Glob(b.path(".claude*")))), 0)
}

func TestInstallRegistersThroughClaude(t *testing.T) {
	b := newBox(t)
	b.script("claude", `[ "$1" = --version ] || echo "$@" >>"$HOME/calls"`)
	const state = `{"mcpServers":{"topicline":{"command":"/old/topicline-mcp","args":["--config","x"],"env":{"A":"b"}}}}`
	b.write(".claude.json", state)
	b.ok("install", "--dry-run")
	b.ok("install")
	b.equal(b.read(".claude.json"), state)
	b.equal(b.read("calls"), "mcp remove --scope user topicline\n"+
		"mcp add --scope user topicline --env A=b --env TOPICLINE_HOME="+b.path("tl")+" -- "+prefix+"/bin/topicline-mcp --config x\n")

	b.script("claude", "echo policy says no; exit 3")
	b.ok("uninstall")
	before := b.tree()
	b.contains(b.fails("install"), "policy says no", "nothing was changed", "run the command again")
	b.equal(b.tree(), before)
}

func TestSkillsAreUpdatedUnlessEditedOrForeign(t *testing.T) {
	b := newBox(t)
	b.ok("install")
	current := b.read(noteSkill)
	b.replace("tl/install.json", digest(current), digest("an older release"))
	b.write(noteSkill, "an older release")
	b.contains(b.ok("install"), "copy the skill status-note")
	b.equal(b.read(noteSkill), current)

	b.write(noteSkill, "edited")
	b.contains(b.ok("install"), "has been edited")
	b.contains(b.ok("uninstall"), "so it stays")
	b.contains(b.ok("install"), "another skill named status-note")
	b.ok("uninstall")
	b.equal(b.read(noteSkill), "edited")
}

func TestInstallUpgradesAnOlderInstallation(t *testing.T) {
	b := newBox(t)
	b.write("tl/install.json", strings.ReplaceAll(string(must(os.ReadFile("testdata/formats/install-v1.json"))), "/home/u", b.home))
	b.write(
		settingsFile,
		`{"statusLine":{"type":"command","command":"`+prefix+`/bin/topicline statusline --base 'a && b'","refreshInterval":1}}`,
	)
	b.contains(b.try("doctor").stdout, "topicline-statusline draws the same line faster")
	b.ok("install")
	b.contains(b.read(settingsFile), `"`+prefix+`/bin/topicline-statusline --base 'a && b'"`)
	b.ok("uninstall")
	b.equal(b.read(settingsFile), `{"statusLine":{"type":"command","command":"a \u0026\u0026 b","refreshInterval":30}}`)
}

func TestUninstallKeepsWhatWasChainedToOurs(t *testing.T) {
	b := newBox(t)
	b.write(settingsFile, mine)
	b.ok("install")
	b.replace(settingsFile, `true'"`, `true'; echo EXTRA"`)
	b.ok("uninstall")
	b.equal(b.hostLine(settingsFile)(), "mine\nEXTRA")
}

func TestTopicsShowOnceUnderAScriptThatCallsUs(t *testing.T) {
	b := newBox(t)
	b.script("theirs", "echo theirs; topicline-statusline --base 'echo oldest'")
	b.write(settingsFile, `{"statusLine":{"command":"cd ~/../topicline 2>&-; theirs statusline"}}`)
	b.ok("install")
	b.ok("publish", "t", "ours")
	b.becomes(b.hostLine(settingsFile), "theirs\noldest\nours")
}

func TestInstallOutlivesAnUpgradeOfLinkedPrograms(t *testing.T) {
	b := newBox(t)
	b.write("tl/config.toml", "")
	link := func(version string) {
		b.develop(
			`cd "$BOX" && rm -rf store && mkdir -p store/` + version + ` bin && cp ` + prefix + `/plain/* store/` + version +
				` && ln -sf "$BOX"/store/*/* bin`,
		)
	}
	link("1.0")
	b.succeeded(b.exec(nil, b.path("store/1.0/topicline"), "install"))
	link("1.1")
	b.ok("publish", "t", "v")
	b.equal(b.hostLine(settingsFile)(), "v")
	b.ok("doctor")

	b.replace(settingsFile, b.path("bin/topicline-statusline"), "~/bin/topicline statusline")
	b.succeeded(b.exec(nil, b.path("bin/topicline"), "install"))
	b.contains(b.read(settingsFile), `"~/bin/topicline-statusline"`)
}

func TestReadOnlySettingsChangeNothing(t *testing.T) {
	b := newBox(t)
	b.write(settingsFile, `{"apiKey":"SECRET"}`)
	check(os.Chmod(b.path(settingsFile), 0o444))
	before := b.tree()
	out := b.fails("install")
	b.contains(
		out,
		"is read-only",
		`{"statusLine":{"type":"command","command":"`+prefix,
		`"allow":["mcp__topicline__publish_status",`,
		`{"mcpServers":{"topicline":`,
	)
	b.lacks(out, "SECRET")
	b.equal(b.tree(), before)
}

func TestSettingsThatAreMountedByThemselves(t *testing.T) {
	b := newBox(t)
	unshare, _ := exec.LookPath("unshare")
	mount, _ := exec.LookPath("mount")
	if exec.Command(unshare, "-rm", mount, "--bind", b.home, b.home).Run() != nil {
		t.Skip("this system cannot make a private mount")
	}
	b.write("outside.json", mine)
	b.write(settingsFile, "")
	b.succeeded(b.exec(nil, unshare, "-rm", "/bin/sh", "-c", mount+" --bind ~/outside.json ~/"+settingsFile+" && topicline install"))
	b.contains(b.read("outside.json"), "topicline-statusline")
}

func TestServerAndLineShareARegistryWithoutTheVariables(t *testing.T) {
	b := newBox(t).with("TOPICLINE_HOME=")
	b.write(settingsFile, mine)
	b.with("XDG_STATE_HOME=" + b.path("my state")).ok("install")
	b.with("XDG_STATE_HOME=" + gjson.Get(b.read(".claude.json"), "mcpServers.topicline.env.XDG_STATE_HOME").Str).
		connect().
		publish(`{"topic":"t","value":"v"}`)
	b.contains(b.read("my state/topicline/status-topics.json"), `"v"`)
	b.becomes(b.hostLine(settingsFile), "mine\nv")
}
