// Package claude sets topicline up in Claude Code, and takes it out again.
package claude

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/topicline/topicline/cmd/internal/jsonedit"
	"github.com/topicline/topicline/internal/files"
)

const (
	// ServerName is the name under which topicline-mcp is registered.
	ServerName = "topicline"

	maxJSONBytes = 256 * files.MiB // .claude.json grows with use
)

// Rules are the permission rules that spare the prompt for each of our tools.
var Rules = []string{"mcp__topicline__publish_status", "mcp__topicline__fleet_status"}

// Home is where Claude Code keeps a user's set-up.
type Home struct {
	// Folder holds the settings, the skills and the sessions.
	Folder string
	// StateFile is .claude.json, which has the MCP servers.
	StateFile string
	// ManagedFile has an organisation's settings, which beat all others.
	ManagedFile string
}

// FindHome honours CLAUDE_CONFIG_DIR.
func FindHome() (h Home, err error) {
	h.ManagedFile = filepath.Join(map[string]string{
		"linux": "/etc/claude-code", "darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`,
	}[runtime.GOOS], "managed-settings.json")
	if folder := os.Getenv("CLAUDE_CONFIG_DIR"); folder != "" {
		h.Folder, err = filepath.Abs(folder)
		h.StateFile = filepath.Join(h.Folder, ".claude.json")
		return h, err
	}
	home, err := os.UserHomeDir()
	h.Folder, h.StateFile = filepath.Join(home, ".claude"), filepath.Join(home, ".claude.json")
	return h, err
}

// SettingsFile is the user's settings.json.
func (h Home) SettingsFile() string { return filepath.Join(h.Folder, "settings.json") }

// ReadJSON reads one of Claude Code's files. A missing or blank one is an empty object.
func ReadJSON(path string) (*jsonedit.Document, error) {
	text, _, err := readText(path)
	if err != nil {
		return nil, err
	}
	return parseJSON(path, text)
}

func readText(path string) (text string, missing bool, err error) {
	data, err := files.Read(path, maxJSONBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return "", true, nil
	}
	return string(data), false, err
}

func isBlank(text string) bool { return strings.TrimSpace(strings.TrimPrefix(text, files.BOM)) == "" }

func parseJSON(path, text string) (*jsonedit.Document, error) {
	if isBlank(text) {
		text = "{}\n"
	}
	doc, err := jsonedit.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return doc, nil
}
