package hosts

import (
	"path/filepath"

	"github.com/BurntSushi/toml"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/internal/files"
)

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
