package hosts

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/internal/files"
)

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
