package roster

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/proc"
)

// wrappers are programs that may stand between a host and what it starts.
var wrappers = []string{"sh", "bash", "dash", "zsh", "fish", "busybox", "env", "timeout", "direnv", "mise", "cmd", "powershell", "pwsh"}

// Own returns the number of the window that this run belongs to, or zero outside one. Claude Code
// names it in a variable, which a host that was started from its shell inherits, so a nearer window comes first.
func Own(p paths.Paths) int {
	if p.Window == os.Getppid() || !p.HasWindows() {
		return p.Window
	}
	// Every window of another host is in the summary, since only its hooks make it known.
	windows := ReadSummary(p, Now()).Windows
	ancestors := proc.Ancestors(proc.Parent())
	if p.Window != 0 && !slices.ContainsFunc(ancestors, func(a proc.Process) bool { return a.PID == p.Window }) {
		return p.Window
	}
	for _, a := range ancestors {
		i := slices.IndexFunc(windows, func(w Window) bool { return w.PID == a.PID })
		if session := os.Getenv("CODEX_SESSION_ID"); i >= 0 && windows[i].SessionNumber != 0 && session != "" {
			return paths.SessionWindow(a.PID, session)
		}
		if i >= 0 || a.PID == p.Window {
			return a.PID
		}
	}
	return 0
}

// Host is Own for a server, which only a host starts, and which no variable tells of its window.
func Host(p paths.Paths) int {
	windows := ReadSummary(p, Now()).Windows
	for _, a := range proc.Ancestors(proc.Parent()) {
		_, err := os.Lstat(SessionFile(paths.ClaudeFolder(), a.PID))
		if err == nil || a.PID == p.Window || slices.ContainsFunc(windows, func(w Window) bool { return w.PID == a.PID }) {
			return a.PID
		}
	}
	return Starter()
}

// Starter returns the id of the process that started this one, through any shells, or zero.
func Starter() int {
	for _, a := range proc.Ancestors(proc.Parent()) {
		if !slices.Contains(wrappers, proc.Program(a.PID)) {
			return a.PID
		}
	}
	return 0
}

// SessionFile is one that Claude Code touches at each change to a window. It is undocumented and may hold keys, so it is never opened.
func SessionFile(profile string, pid int) string {
	return filepath.Join(profile, "sessions", strconv.Itoa(pid)+".json")
}
