package doctor

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/claude"
	"github.com/topicline/topicline/cmd/internal/jsonedit"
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
