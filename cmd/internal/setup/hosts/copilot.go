package hosts

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/cmd/internal/window/hook"
)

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
