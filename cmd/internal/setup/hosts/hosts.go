// Package hosts describes where each coding agent keeps its set-up.
//
// A place is the names that lead to a value in a file, joined by dots.
package hosts

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/cmd/internal/text/typo"
	"github.com/topicline/topicline/cmd/internal/window/hook"
)

// TopicsOnly is the argument that keeps the server from watching the windows.
const TopicsOnly = "--topics-only"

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
	// Passes are more variables that a server needs, and gets only when its entry names them.
	Passes []string
	// AllowedServers and ExcludedServers are places in ServerFile with lists of names, which can keep a server from starting.
	AllowedServers, ExcludedServers string
	// RewritesServerFile is set if that file is safer changed by the host's own command.
	RewritesServerFile bool

	// SettingsFile has the places StatusLine and Allow, a list of permission rules. Either may be empty.
	SettingsFile, StatusLine, Allow string
	// NoInterval is set if its status line has no refreshInterval.
	NoInterval bool
	// LineSwitch is a setting beside the status line's command that must be true.
	LineSwitch string
	// BuiltInLine is the type of a status line that the host draws itself.
	BuiltInLine string
	// UsesCmd is set if it runs the status line with cmd.exe on Windows.
	UsesCmd bool
	Hooks   Hooks
	// Files, if set, returns whole files of ours that allow the tools, by path. It gets the call of our hooks.
	Files func(shellcmd.Hook) map[string]string
	// Skills is the folder that it reads skills from.
	Skills string
}

var table = []struct {
	name     string
	describe func(home string) Host
}{{Claude, claude}, {"codex", codex}, {"gemini", gemini}, {"qwen", qwen}, {"copilot", copilot}, {"opencode", opencode}, {"cursor", cursor}}

const usualEntry = `{"command": %s, "args": []}`

// sharedSkills is the one folder of skills that all hosts but Claude Code read.
func sharedSkills(home string) string { return filepath.Join(home, ".agents", "skills") }

// All returns every host, the default first.
func All() ([]Host, error) {
	home, err := os.UserHomeDir()
	if err != nil && os.Getenv("CLAUDE_CONFIG_DIR") == "" {
		return nil, err
	}
	var all []Host
	for _, row := range table {
		if home != "" || row.name == Claude {
			h, _ := Named(row.name)
			all = append(all, h)
		}
	}
	return all, nil
}

// Named returns one host.
func Named(name string) (h Host, found bool) {
	home, _ := os.UserHomeDir()
	for _, row := range table {
		if row.name == name {
			h = row.describe(home)
			h.Name = name
			h.Hooks.Dialect = hook.DialectOf(cmp.Or(h.Hooks.Source, name))
			h.Hooks.Profile = h.Folder
			return h, true
		}
	}
	return h, false
}

// Shell is what the host runs its status line with.
func (h Host) Shell() shellcmd.Shell {
	if h.UsesCmd && runtime.GOOS == "windows" {
		return shellcmd.Cmd
	}
	return shellcmd.Current()
}

// Names lists what --host takes.
func Names() (names []string) {
	for _, row := range table {
		names = append(names, row.name)
	}
	return append(names, "all")
}

// Choose returns the hosts that are named. The name "all" stands for each that counts.
func Choose(names []string, counts func(Host) bool) ([]Host, error) {
	all, err := All()
	if err != nil {
		return nil, err
	}
	named := map[string]bool{}
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(Names(), name) {
			return nil, fmt.Errorf("there is no host %.40q; %s", name, typo.Nearest(name, Names()))
		}
		named[name] = true
	}
	return slices.DeleteFunc(all, func(h Host) bool { return !named[h.Name] && (!named["all"] || !counts(h)) }), nil
}

// Present reports whether the host seems to be installed.
func (h Host) Present() bool {
	_, err := exec.LookPath(h.Program)
	return err == nil || exists(h.Folder)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Rules are the permission rules that spare the prompt for each of our tools, under a server's name.
func Rules(server string) (rules []string) {
	for _, tool := range Tools {
		rules = append(rules, "mcp__"+server+"__"+tool)
	}
	return rules
}
