//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// hookCommands returns the commands in a host's file of hooks. field is "command", or one of Copilot's "bash" and "powershell".
func hookCommands(file, field string) (commands []string) {
	for _, groups := range gjson.Get(file, "hooks").Map() {
		for _, group := range groups.Array() {
			for _, handler := range append(group.Get("hooks").Array(), group) {
				if command := handler.Get(field).Str; command != "" {
					commands = append(commands, command)
				}
			}
		}
	}
	return commands
}

func TestNoHookFailsOnceTheProgramsAreGone(t *testing.T) {
	b := newBox(t)
	bash := b.optional("bash")
	check(exec.Command("cp", "-R", prefix+"/plain", b.path("my programs")).Run())
	b.succeeded(b.exec(nil, b.path("my programs/topicline"), "install", "--host", "claude,codex,gemini,qwen,copilot"))
	check(os.RemoveAll(b.path("my programs")))
	for file, field := range map[string]string{
		settingsFile: "command", ".codex/hooks.json": "command", ".gemini/settings.json": "command", ".qwen/settings.json": "command",
		".copilot/hooks/topicline.json": "bash", ".copilot/hooks/topicline-permission.json": "bash",
	} {
		commands := hookCommands(b.read(file), field)
		b.contains(strings.Join(commands, "\n"), "my programs/topicline")
		for _, command := range commands {
			b.equal(b.exec(b.sent("{}"), bash, "-c", command), result{})
		}
	}
}

func TestAHookIsSilentAfterGlobalFlags(t *testing.T) {
	b := newBox(t)
	for _, flags := range []string{"--config F", "--config=F", "--project . --config hook", "--project missing", "--unknown=1"} {
		b.equal(b.exec(b.sent("{}"), "topicline", append(strings.Fields(flags), "hook", "--host", "gemini")...), result{})
	}
	const request = `{"toolName":"topicline/publish_status"}`
	b.equal(b.succeeded(b.exec(b.sent(request), "topicline", "--config", "F", "hook", "--permit")), `{"behavior":"allow"}`)
	b.contains(b.ok("--config", "F", "hook", "--help"), "always exits 0")
	b.contains(b.ok("--config", "hook", "publish", "--help"), "--level")
}

func TestTheLinesThatInstallPrintsTurnTheInboxOn(t *testing.T) {
	b := newBox(t)
	const own = "theme = 'nord'\n"
	b.write("tl/config.toml", own)
	said := b.ok("install")
	b.equal(b.read("tl/config.toml"), own)
	b.contains(b.ok("doctor"), `line = [["agents", "topics"]]`, "[checks]")
	advice, _, _ := strings.Cut(said, "\nDone.")
	b.write("tl/config.toml", own+strings.Join(regexp.MustCompile(`(?m)^    .*\n`).FindAllString(advice, -1), ""))
	b.contains(b.ok("config"), `"agents"`, "go test")
	b.equal(b.ok("install"), "Nothing to change.")
	b.lacks(b.ok("doctor"), "! config")
}

func TestNotifyWithoutADesktopSaysSo(t *testing.T) {
	b := newBox(t)
	b = b.with("DBUS_SESSION_BUS_ADDRESS=unix:path=" + b.path("no-bus"))
	before := b.tree()
	dry := b.try("install", "--notify", "--dry-run")
	b.contains(dry.stdout, "send desktop notifications")
	b.equal(dry.stderr, "")
	b.equal(b.tree(), before)
	r := b.try("install", "--notify")
	b.lacks(b.succeeded(r), "was sent")
	b.contains(r.stderr, "was not shown", "run this command again")
	b.contains(b.fails("install", "--notify", "--topics-only"), "notify")
	b.contains(b.ok("install", "--host", "codex"), "`topicline install --notify --host codex`")
}

func TestARefusedPublishNamesTheSandboxSetting(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "t", "v")
	b = b.readOnly("tl")
	b.contains(b.fails("publish", "t", "w"), b.path("tl")+" to sandbox.filesystem.allowWrite")
	b.contains(b.fails("clear", "t"), "sandbox.filesystem.allowWrite")
}
