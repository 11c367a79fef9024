package hosts

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/cmd/internal/window/hook"
	"github.com/topicline/topicline/internal/files"
)

const usualEntry = `{"command": %s, "args": []}`

// sharedSkills is the one folder of skills that all hosts but Claude Code read.
func sharedSkills(home string) string { return filepath.Join(home, ".agents", "skills") }

func codex(home string) Host {
	dir := paths.Named("CODEX_HOME", home, ".codex")
	return Host{
		Title: "Codex", Program: "codex", Folder: dir, Skills: sharedSkills(home),
		ServerFile: filepath.Join(dir, "config.toml"), Servers: "mcp_servers", FiltersEnv: true,
		Passes: []string{
			"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR",
			"CLAUDE_CONFIG_DIR", "APRA_FLEET_DATA_DIR", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR",
		},
		Hooks: Hooks{
			File: filepath.Join(dir, "hooks.json"), Handler: asyncHandler, AlwaysWaits: []string{"SessionEnd"},
			// It uses the session's shell, which is PowerShell as a rule, and else cmd.exe.
			OnWindows: shellcmd.CmdOrPowerShell,
			Note:      "Codex runs new hooks only once you have reviewed them: type /hooks there.",
		},
	}
}

// HidesPanes reports whether the host's windows run in a background server, so that their terminals cannot be known.
func (h Host) HidesPanes() bool {
	if h.Hooks.PaneCure == "" {
		return false
	}
	var settings struct {
		Features struct {
			StartsServer *bool `toml:"daemon_auto_start"`
		}
	}
	text, _ := files.ReadStored(h.ServerFile, 16*files.MiB)
	_ = toml.Unmarshal(text, &settings) // Doctor's other checks tell of a file that is broken.
	return settings.Features.StartsServer == nil || *settings.Features.StartsServer
}

func gemini(home string) Host {
	home = paths.Named("GEMINI_CLI_HOME", home)
	dir, policy := filepath.Join(home, ".gemini"), "# Written by `topicline install`, and removed by `topicline uninstall`.\n"
	for _, tool := range Tools {
		policy += fmt.Sprintf("\n[[rule]]\nmcpName = %q\ntoolName = %q\ndecision = \"allow\"\npriority = 100\n", ServerName, tool)
	}
	return Host{
		Title: "Gemini CLI", Program: "gemini", Folder: dir, Skills: sharedSkills(home),
		ServerFile: filepath.Join(dir, "settings.json"), Servers: "mcpServers", Entry: usualEntry, EnvKey: "env", FiltersEnv: true,
		Files: func(shellcmd.Hook) map[string]string {
			return map[string]string{filepath.Join(dir, "policies", "topicline.toml"): policy}
		},
		AllowedServers: "mcp.allowed", ExcludedServers: "mcp.excluded",
		Hooks: Hooks{
			// It has no asynchronous hooks, so it waits the few milliseconds that ours take.
			File: filepath.Join(dir, "settings.json"), Handler: `{"type": "command", "command": %s, "name": "topicline", "timeout": 5000}`,
			OnWindows: shellcmd.PowerShell,
		},
	}
}

func qwen(home string) Host {
	dir := paths.Named("QWEN_HOME", home, ".qwen")
	settings := filepath.Join(dir, "settings.json")
	// On Windows it runs hooks in Git Bash if it was started there, and else in whatever ComSpec names.
	shell := shellcmd.CmdOrPowerShell
	if os.Getenv("MSYSTEM") != "" {
		shell = shellcmd.POSIX
	}
	return Host{
		Title: "Qwen Code", Program: "qwen", Folder: dir, Skills: sharedSkills(home),
		// Without alwaysLoadTools, the model has to search for the tool before it can call it.
		ServerFile: settings, Servers: "mcpServers", Entry: `{"command": %s, "args": [], "alwaysLoadTools": true}`, EnvKey: "env",
		SettingsFile: settings, StatusLine: "ui.statusLine", Allow: "permissions.allow",
		AllowedServers: "mcp.allowed", ExcludedServers: "mcp.excluded",
		LineSwitch: "respectUserColors", BuiltInLine: "preset", UsesCmd: true,
		Hooks: Hooks{File: settings, Handler: asyncHandler, OnWindows: shell},
	}
}

func copilotHooks(calls map[string]shellcmd.Hook) string {
	hooks := map[string]any{}
	for event, call := range calls {
		hooks[event] = []any{map[string]any{
			"type": "command", "bash": call.Command(shellcmd.POSIX), "powershell": call.Command(shellcmd.PowerShell), "timeoutSec": 5,
		}}
	}
	text, _ := json.MarshalIndent(map[string]any{"version": 1, "hooks": hooks}, "", "  ") // It has only text and numbers.
	return string(text) + "\n"
}

// Permit answers Copilot CLI's request for permission to use a tool. For any tool but ours it says nothing, and the person is asked.
func Permit(request []byte) string {
	if tool, ours := strings.CutPrefix(gjson.GetBytes(request, "toolName").Str, ServerName+"/"); ours && slices.Contains(Tools, tool) {
		return `{"behavior":"allow"}`
	}
	return ""
}

func copilot(home string) Host {
	dir := paths.Named("COPILOT_HOME", home, ".copilot")
	hooksFile := func(usual shellcmd.Hook) string {
		calls := map[string]shellcmd.Hook{}
		for _, e := range hook.DialectOf("copilot").Events {
			call := usual
			call.Args = slices.Concat(usual.Args, []string{"--event", e.Name}) // Its input does not name the event.
			call.MustSucceed = e.Name == "preToolUse"
			calls[e.Name] = call
		}
		return copilotHooks(calls)
	}
	return Host{
		Title: "Copilot CLI", Program: "copilot", Folder: dir, Skills: sharedSkills(home),
		ServerFile: filepath.Join(dir, "mcp-config.json"), Servers: "mcpServers", EnvKey: "env",
		Entry:        `{"type": "local", "command": %s, "args": [], "tools": ["*"]}`,
		SettingsFile: filepath.Join(dir, "settings.json"), StatusLine: "statusLine",
		// It keeps approvals only for single repositories, so a hook gives them.
		Files: func(call shellcmd.Hook) map[string]string {
			call.Args = slices.Concat(call.Args, []string{"--permit"})
			call.Answers = true
			allow := copilotHooks(map[string]shellcmd.Hook{"permissionRequest": call})
			return map[string]string{filepath.Join(dir, "hooks", "topicline-permission.json"): allow}
		},
		Hooks: Hooks{
			File: filepath.Join(dir, "hooks", "topicline.json"), Whole: hooksFile,
		},
	}
}

//go:embed opencode.js
var opencodePlugin string

func opencode(home string) Host {
	dir := filepath.Join(paths.Named("XDG_CONFIG_HOME", home, ".config"), "opencode")
	// It reads both files. The entry stays in the one that has it, also once the other appears.
	file := filepath.Join(dir, "opencode.json")
	if text, _ := files.ReadStored(file, 16*files.MiB); exists(file+"c") && !bytes.Contains(text, []byte(strconv.Quote(ServerName))) {
		file += "c"
	}
	return Host{
		Title: "opencode", Program: "opencode", Folder: dir, Skills: sharedSkills(home),
		ServerFile: file, Servers: "mcp", Entry: `{"type": "local", "command": [%s]}`, EnvKey: "environment",
		Hooks: Hooks{
			File: filepath.Join(dir, "plugins", "topicline.js"),
			Note: "opencode fetches its plugin package from npm before it loads any plugin. On a machine that is never online, " +
				"set npm_config_offline=true or install with --topics-only, or each start waits a minute.",
			Whole: func(call shellcmd.Hook) string {
				list, _ := json.Marshal(call.Words()) // Text always encodes.
				return strings.Replace(opencodePlugin, `["topicline", "hook"]`, string(list), 1)
			},
		},
	}
}

func cursor(home string) Host {
	dir := filepath.Join(home, ".cursor")
	h := Host{
		Title: "Cursor", Program: "cursor-agent", Folder: dir, Skills: sharedSkills(home),
		ServerFile: filepath.Join(dir, "mcp.json"), Servers: "mcpServers", Entry: usualEntry, EnvKey: "env",
	}
	// Only its command-line agent has a status line, and that writes this file itself.
	folders := []string{os.Getenv("CURSOR_CONFIG_DIR"), dir}
	if base := os.Getenv("XDG_CONFIG_HOME"); base != "" && runtime.GOOS == "linux" {
		folders = slices.Insert(folders, 1, filepath.Join(base, "cursor"))
	}
	for _, folder := range folders {
		if settings, _ := filepath.Abs(filepath.Join(folder, "cli-config.json")); folder != "" && exists(settings) {
			h.SettingsFile, h.StatusLine, h.NoInterval = settings, "statusLine", true
			break
		}
	}
	return h
}
