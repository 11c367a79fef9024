package doctor

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/base"
	"github.com/topicline/topicline/cmd/internal/claude"
	"github.com/topicline/topicline/cmd/internal/jsonedit"
	"github.com/topicline/topicline/cmd/internal/line"
	"github.com/topicline/topicline/core"
)

// A layer is one of Claude Code's settings files.
type layer struct {
	path string
	*jsonedit.Document
}

// layers are in order of strength, the strongest first.
type layers []layer

// first returns the file that decides a setting.
func (all layers) first(path ...string) (layer, bool) {
	for _, l := range all {
		if value := l.Get(path...); value != "" && value != "null" {
			return l, true
		}
	}
	return layer{}, false
}

func (d *doctor) checkClaudeCode(ctx context.Context) {
	project := filepath.Join(d.site.Project, ".claude")
	var all layers
	for _, path := range slices.Compact([]string{
		d.home.ManagedFile, filepath.Join(project, "settings.local.json"), filepath.Join(project, "settings.json"), d.home.SettingsFile(),
	}) {
		if doc := d.readJSON(path); doc != nil {
			all = append(all, layer{path, doc})
		}
	}
	d.checkStatusLine(all)
	d.checkSwitches(all)
	d.checkPermission(all)
	if state := d.readJSON(d.home.StateFile); state != nil {
		d.checkTrust(state)
		d.checkServer(ctx, state)
	}
}

func (d *doctor) readJSON(path string) *jsonedit.Document {
	doc, err := claude.ReadJSON(path)
	if err != nil {
		d.report("settings", "", err, "mend the file; Claude Code cannot read it either")
	}
	return doc
}

func (d *doctor) checkStatusLine(all layers) {
	l, found := all.first("statusLine")
	if !found {
		d.fault("status line", reinstall, "%s sets no statusLine", d.home.SettingsFile())
		return
	}
	text := jsonedit.Unquote(l.Get("statusLine", "command"))
	command, ours := claude.ParseStatusCommand(text)
	switch {
	case !ours && l.path == d.home.SettingsFile():
		d.fault("status line", reinstall+", which keeps it as the base line", "%s has another status line: %s", l.path, text)
		return
	case !ours:
		d.fault("status line", "remove statusLine there, or make its command `topicline statusline --base 'COMMAND'`",
			"%s has its own statusLine, which hides yours", l.path)
		return
	}
	if _, err := exec.LookPath(command.ExpandedProgram()); err != nil {
		d.fault("status line", reinstall, "%s names a program that cannot be run: %w", l.path, err)
	} else if err := checkArguments(command); err != nil {
		d.fault("status line", "mend statusLine.command; see `topicline statusline --help`", "%s: %w", l.path, err)
	} else {
		d.print("✓", "status line", text)
	}

	if seconds, _ := strconv.ParseFloat(l.Get("statusLine", "refreshInterval"), 64); seconds >= 1 {
		d.print("✓", "refreshInterval", fmt.Sprintf("a publish shows within %g s", seconds))
	} else {
		d.fault("refreshInterval", `set "refreshInterval": 1 in that statusLine`,
			"%s has no refreshInterval of 1 or more, so a publish shows only after the next message", l.path)
	}
	if command := command.Flag("--base"); command != "" {
		start := time.Now()
		_, finish, err := base.Run(command, strings.NewReader(string(line.SampleHost.In(d.site.Project))))
		took := time.Since(start)
		finish(0)
		d.report("base line", fmt.Sprintf("%s (%d ms, in the background)", command, took.Milliseconds()), err, "mend the command after --base in "+l.path)
	}
}

// checkArguments finds what makes statusline show its marker for arguments.
func checkArguments(command claude.StatusCommand) error {
	for i := 0; i < len(command.Args); i++ {
		name, _, hasValue := strings.Cut(command.Args[i], "=")
		if !strings.HasPrefix(name, "-") {
			break // the rest belongs to the shell, as in a pipeline
		}
		if !slices.Contains([]string{"--base", "--base-refresh", "--config", "--project"}, name) {
			return fmt.Errorf("statusline has no flag %s", name)
		}
		if !hasValue {
			i++
		}
	}
	if refresh := command.Flag("--base-refresh"); refresh != "" {
		if _, err := core.ParseDuration(refresh); err != nil {
			return fmt.Errorf("--base-refresh: %w", err)
		}
	}
	return nil
}

func (d *doctor) checkSwitches(all layers) {
	if l, found := all.first("disableAllHooks"); found && l.Get("disableAllHooks") == "true" {
		d.fault("settings", "remove it there", "%s sets disableAllHooks, which turns the status line off", l.path)
	}
	if l, found := all.first("allowManagedHooksOnly"); found && l.path == d.home.ManagedFile &&
		l.Get("allowManagedHooksOnly") == "true" && l.Get("statusLine") == "" {
		d.fault("settings", "ask your administrator to set the statusLine there",
			"%s sets allowManagedHooksOnly, which turns a user's status line off", l.path)
	}
}

func (d *doctor) checkPermission(all layers) {
	server := "mcp__" + claude.ServerName
	faults := d.faults
	for _, tool := range claude.Rules {
		// matching returns a file that has a rule for the tool in a list.
		matching := func(list string) (layer, bool) {
			for _, rule := range []string{tool, server, server + "__*"} {
				if l, found := all.first("permissions", list, rule); found {
					return l, true
				}
			}
			return layer{}, false
		}
		if l, denied := matching("deny"); denied {
			d.fault("permission", "remove the rule there", "permissions.deny in %s blocks %s", l.path, tool)
		} else if l, asked := matching("ask"); asked {
			d.fault("permission", "remove the rule there", "permissions.ask in %s prompts for %s", l.path, tool)
		} else if _, allowed := matching("allow"); !allowed {
			d.fault("permission", reinstall, "%s is not in permissions.allow, so each call may prompt", tool)
		}
	}
	if d.faults == faults {
		d.print("✓", "permission", strings.Join(claude.Rules, ", "))
	}
}

// checkTrust passes a folder that Claude Code has not seen, because it will ask there.
func (d *doctor) checkTrust(state *jsonedit.Document) {
	trust := func(dir string) string { return state.Get("projects", filepath.ToSlash(dir), "hasTrustDialogAccepted") }
	if trust(d.site.Project) != "false" {
		return
	}
	for dir := d.site.Project; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if trust(filepath.Dir(dir)) == "true" {
			return
		}
	}
	d.fault("folder", "start Claude Code there and accept its trust dialog", "%s is not trusted, so the status line is off in it", d.site.Project)
}
