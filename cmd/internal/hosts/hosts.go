// Package hosts describes where each coding agent keeps its set-up.
//
// A place is the names that lead to a value in a file, joined by dots.
package hosts

import (
	"os"
	"os/exec"
	"path/filepath"
)

// ServerName is the name under which topicline-mcp is registered.
const ServerName = "topicline"

// Tools are the MCP server's tools.
var Tools = []string{"publish_status", "fleet_status"}

// A Host is one kind of coding agent.
type Host struct {
	// Name is what --host takes.
	Name, Title string
	// Program is its command, and Folder holds a user's set-up. Either shows that it is present.
	Program, Folder string
	// Strict is set if its JSON may have no comments.
	Strict bool

	// ServerFile lists MCP servers at the place Servers. It is TOML if its name says so.
	ServerFile, Servers string
	// Entry is the JSON of a new server, with %s for the program, and EnvKey names its variables.
	Entry, EnvKey string
	// FiltersEnv is set if a server gets a secret variable only when its entry names it.
	FiltersEnv bool
	// RewritesServerFile is set if that file is safer changed by the host's own command.
	RewritesServerFile bool

	// SettingsFile has the places StatusLine and Allow, a list of permission rules. Either may be empty.
	SettingsFile, StatusLine, Allow string
	// NoInterval is set if its status line has no refreshInterval.
	NoInterval bool
	// Files are whole files of ours, by path.
	Files map[string]string
	// Skills is the folder that it reads skills from.
	Skills string
}

// All returns every host, the default first.
func All() ([]Host, error) {
	home, err := os.UserHomeDir()
	if err != nil && os.Getenv("CLAUDE_CONFIG_DIR") == "" {
		return nil, err
	}
	return []Host{claude(home)}, nil
}

// Present reports whether the host seems to be installed.
func (h Host) Present() bool {
	_, folderErr := os.Stat(h.Folder)
	_, programErr := exec.LookPath(h.Program)
	return folderErr == nil || programErr == nil
}

// Rules are the permission rules that spare the prompt for each of our tools, under a server's name.
func Rules(server string) (rules []string) {
	for _, tool := range Tools {
		rules = append(rules, "mcp__"+server+"__"+tool)
	}
	return rules
}

// folder is the one that a variable names, or else the usual one.
func folder(variable string, usual ...string) string {
	if dir := os.Getenv(variable); dir != "" {
		dir, _ = filepath.Abs(dir)
		return dir
	}
	return filepath.Join(usual...)
}
