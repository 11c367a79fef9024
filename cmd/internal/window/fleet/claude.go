package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/config/hostsettings"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/hook"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

const (
	// ClaudeProgram is Claude Code's command, which is the only one that Programs can list.
	ClaudeProgram     = "claude"
	claudeTime        = 5 * time.Second
	agentViewVariable = "CLAUDE_CODE_DISABLE_AGENT_VIEW"
)

// Programs lists those that the watcher needs and that this process has on its PATH.
func Programs() []string {
	if _, err := exec.LookPath(ClaudeProgram); err != nil {
		return nil
	}
	return []string{ClaudeProgram}
}

// claudeSources has one for this process's profile, and one for each other in which a window is open.
func claudeSources(r *roster.Roster) (all []source) {
	if Programs() == nil {
		return nil
	}
	profiles := []string{paths.ClaudeFolder()}
	for _, rec := range r.Records {
		if rec.Source == config.ClaudeCode && rec.Gone.IsZero() && rec.Profile != "" && !slices.Contains(profiles, rec.Profile) {
			profiles = append(profiles, rec.Profile)
		}
	}
	for _, profile := range profiles {
		all = append(all, source{
			name: config.ClaudeCode, profile: profile, retry: 30 * time.Second, isCostly: true,
			list: func(ctx context.Context) ([]roster.Entry, error) { return claudeList(ctx, profile) },
			doubts: func(r *roster.Roster, now roster.Moment) []string {
				return claudeDoubts(r, profile, hintsIn(profile), now)
			},
		})
	}
	return all
}

// claudeList asks Claude Code for its windows. Unlike hooks, that is right after Esc and after an approval.
func claudeList(ctx context.Context, profile string) ([]roster.Entry, error) {
	hints := hintsIn(profile)
	ctx, cancel := context.WithTimeout(ctx, claudeTime)
	defer cancel()
	stdout, stderr := &proc.Buffer{Limit: files.MiB}, &proc.Buffer{Limit: 200}
	cmd := proc.Group(ctx, ClaudeProgram, "agents", "--json")
	cmd.Stdout, cmd.Stderr = stdout, stderr
	cmd.Env = environmentOf(profile)
	switch err := proc.Run(cmd); {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("`claude agents --json` did not answer within %v", claudeTime)
	case err != nil && agentViewIsOff(profile):
		return nil, errNoList
	case err != nil:
		return nil, fmt.Errorf("`claude agents --json` failed (%w) %s", err, stderr.Bytes)
	}
	return parseClaudeList(stdout.Bytes, hints)
}

// environmentOf leaves the variable out for the usual profile, because Claude Code then looks for .claude.json elsewhere.
func environmentOf(profile string) []string {
	const variable = "CLAUDE_CONFIG_DIR="
	if profile == paths.ClaudeFolder() {
		return nil
	}
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, variable) })
	if home, _ := os.UserHomeDir(); profile != filepath.Join(home, ".claude") {
		env = append(env, variable+profile)
	}
	return env
}

// parseClaudeList reads what `claude agents --json` has printed. hints are the windows' as they were before it was asked.
func parseClaudeList(output []byte, hints map[int]time.Time) (entries []roster.Entry, err error) {
	windows := gjson.ParseBytes(output)
	isNoObject := func(window gjson.Result) bool { return !window.IsObject() }
	if !json.Valid(output) || !windows.IsArray() || slices.ContainsFunc(windows.Array(), isNoObject) {
		return nil, fmt.Errorf("`claude agents --json` printed %.60q, which is not a list of windows", output)
	}
	for _, window := range windows.Array() {
		listing, hasEnded := claudeListing(window)
		if hasEnded {
			continue
		}
		// Any field may be absent.
		name, folder, id := window.Get("name").Str, window.Get("cwd").Str, window.Get("id").Str
		e := roster.Entry{ID: cmp.Or(window.Get("pid").String(), id), PID: int(window.Get("pid").Int()), Folder: folder, Listing: listing}
		e.Name = cmp.Or(name, folder, e.ID, "unnamed")
		e.IsNamed = name != "" && !isGeneratedName(name, folder)
		e.Listing.Touched = hints[e.PID]
		if kind := window.Get("kind").Str; id != "" && kind != "interactive" && !strings.HasPrefix(id, "-") {
			e.Attach = []string{ClaudeProgram, "attach", id}
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func claudeListing(window gjson.Result) (l roster.Listing, hasEnded bool) {
	status, state := window.Get("status").Str, window.Get("state").Str // Only a background session has a state.
	if status == "" && slices.Contains([]string{"done", "failed", "stopped"}, state) {
		return l, true
	}
	l = roster.Listing{State: cmp.Or(status, state, roster.Idle), WaitingFor: window.Get("waitingFor").Str}
	if state == "blocked" {
		l.State = state
	}
	switch {
	case l.WaitingFor == "dialog open":
		return roster.Listing{}, false // It is the person's own, such as /config, and hides what the agent does.
	case l.WaitingFor == hook.InputNeeded:
		l.Reason = roster.Question
	case l.State == roster.Waiting || l.State == "blocked":
		l.Reason = roster.Permission
	}
	l.InDialog = l.Reason != ""
	return l, false
}

// isGeneratedName reports whether a name is the one that Claude Code makes of a folder's name and two hexadecimal digits.
func isGeneratedName(name, folder string) bool {
	i := strings.LastIndexByte(name, '-')
	if _, err := strconv.ParseUint(name[i+1:], 16, 8); i <= 0 || err != nil {
		return false
	}
	letters := func(text string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune("-_. ", r) }), "")
	}
	// A window keeps its name when it enters a worktree.
	checkout, _, _ := strings.Cut(filepath.ToSlash(folder), "/.claude/worktrees/")
	isMadeOf := func(folder string) bool { return strings.HasPrefix(letters(filepath.Base(folder)), letters(name[:i])) }
	return isMadeOf(folder) || isMadeOf(checkout)
}

// agentViewIsOff reports whether the user has turned `claude agents` off, which is no fault.
func agentViewIsOff(profile string) bool {
	isSet := func(value string) bool { return !slices.Contains([]string{"", "0", "false"}, strings.ToLower(value)) }
	settings := hostsettings.ReadClaude(paths.ClaudeManagedFolder(), profile, paths.Paths{}).All
	const place = "env." + agentViewVariable
	file, _ := settings.First(place)
	return isSet(os.Getenv(agentViewVariable)) || isSet(file.At(place).String()) || settings.TurnsOn("disableAgentView") != ""
}
