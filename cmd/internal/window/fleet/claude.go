package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

const (
	claudeTime        = 5 * time.Second
	agentViewVariable = "CLAUDE_CODE_DISABLE_AGENT_VIEW"
)

// claudeMembers asks Claude Code for its windows. Unlike hooks, that is right
// after an interrupt and after a kill.
func claudeMembers(ctx context.Context) ([]roster.Member, error) {
	program, err := exec.LookPath("claude")
	if err != nil {
		return nil, errNoList
	}
	ctx, cancel := context.WithTimeout(ctx, claudeTime)
	defer cancel()
	stdout, stderr := &proc.Buffer{Limit: files.MiB}, &proc.Buffer{Limit: 200}
	cmd := proc.Group(ctx, program, "agents", "--json")
	cmd.Stdout, cmd.Stderr = stdout, stderr
	switch err := proc.Run(cmd); {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("`claude agents --json` did not answer within %v", claudeTime)
	case err != nil && agentViewIsOff():
		return nil, errNoList
	case err != nil:
		return nil, fmt.Errorf("`claude agents --json` failed (%w) %s", err, stderr.Bytes)
	}
	unexpected := fmt.Errorf("`claude agents --json` printed %.60q, which is not a list of windows", stdout.Bytes)
	windows := gjson.ParseBytes(stdout.Bytes)
	if !json.Valid(stdout.Bytes) || !windows.IsArray() {
		return nil, unexpected
	}
	var members []roster.Member
	for _, window := range windows.Array() {
		if !window.IsObject() {
			return nil, unexpected
		}
		// Any field may be absent. Only background agents have a state.
		status, state := window.Get("status").Str, window.Get("state").Str
		switch state {
		case "blocked":
			status = state
		case "done", "failed", "stopped":
			if status == "" {
				continue // it has ended
			}
		}
		name := cmp.Or(window.Get("name").Str, window.Get("cwd").Str, window.Get("pid").String(), "unnamed")
		m := roster.Member{
			Name:       name,
			State:      cmp.Or(status, state, roster.Idle),
			Folder:     window.Get("cwd").Str,
			WaitingFor: window.Get("waitingFor").Str,
		}
		m.ID, m.PID = window.Get("pid").String(), int(window.Get("pid").Int())
		if info, err := os.Stat(roster.SessionFile(m.PID)); err == nil {
			m.Since = info.ModTime()
		}
		members = append(members, m)
	}
	return members, nil
}

// agentViewIsOff reports whether the user has turned `claude agents` off, which is no fault.
func agentViewIsOff() bool {
	if value := strings.ToLower(os.Getenv(agentViewVariable)); value != "" && value != "0" && value != "false" {
		return true
	}
	for _, path := range append(paths.ClaudeSettings(paths.Paths{Folder: "."}),
		filepath.Join(paths.ClaudeManagedFolder(), "managed-settings.json")) {
		data, _ := files.ReadStored(path, files.MiB)
		if gjson.GetBytes(data, "disableAgentView").Bool() || gjson.GetBytes(data, "env."+agentViewVariable).Bool() {
			return true
		}
	}
	return false
}

// claudeHint has the times of the files that Claude Code touches at each change.
func claudeHint() string {
	var hint strings.Builder
	entries, _ := os.ReadDir(filepath.Dir(roster.SessionFile(0)))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), ".json") {
			hint.WriteString(entry.Name() + files.Stamp(info))
		}
	}
	return hint.String()
}
