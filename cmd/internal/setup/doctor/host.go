package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/config/hostsettings"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/install"
	"github.com/topicline/topicline/cmd/internal/setup/jsonedit"
	"github.com/topicline/topicline/cmd/internal/text/glob"
)

// A hostCheck is the doctor at work on one host.
type hostCheck struct {
	*doctor
	host hosts.Host
}

func (c hostCheck) check(ctx context.Context) {
	defer c.checkHooks()
	if c.host.Name == hosts.Claude {
		c.checkClaudeCode(ctx)
		return
	}
	if c.host.SettingsFile != "" {
		all := c.readLayers(c.host.SettingsFile)
		c.checkStatusLine(all)
		c.checkPermission(all, hosts.ServerName)
	}
	c.checkServer(ctx)
}

func isTopicsOnly(h hosts.Host) bool {
	server, _, _ := install.ReadServer(h)
	return server.IsTopicsOnly()
}

func (c hostCheck) reinstall() string {
	command := "topicline install"
	if c.host.Name != hosts.Claude {
		command += " --host " + c.host.Name
	}
	if isTopicsOnly(c.host) {
		command += " --topics-only"
	}
	return "run `" + command + "`"
}

// checkHooks counts missing hooks as no fault, because all else works without them.
func (c hostCheck) checkHooks() {
	if c.host.Hooks.File == "" || isTopicsOnly(c.host) {
		return
	}
	if obstacle := install.HookObstacle(c.host, c.managed, c.paths); obstacle.Reason != "" {
		c.print("!", "hooks", "they cannot work: "+obstacle.String())
		return
	}
	hooks := install.Hooked(c.host, c.paths)
	for _, program := range hooks.Programs {
		if _, err := exec.LookPath(program); err != nil {
			c.fault("hooks", c.reinstall(), "%s names a program that cannot be run: %w", c.host.Hooks.File, err)
			return
		}
	}
	if source := c.host.Hooks.Source; !slices.Contains(c.config.Fleet.Sources, source) {
		c.print("!", "fleet", fmt.Sprintf("sources under [fleet] lacks %q, so fleet, the board and alerts leave out its windows", source))
	}
	if c.host.HidesPanes() {
		c.print("!", "jump", c.host.Hooks.PaneCure)
	}
	switch {
	case len(hooks.Missing) > 0:
		c.print("!", "hooks", fmt.Sprintf("none for %s, so a window's question or error can go unnoticed; to add them, %s",
			strings.Join(hooks.Missing, ", "), c.reinstall()))
	case hooks.IsOutdated:
		c.print("!", "hooks", "they are not as this release writes them; "+c.reinstall())
	default:
		c.print("✓", "hooks", c.host.Hooks.File)
	}
}

// readLayers reports the files that hostsettings.Read passes over, and takes comments from a host that allows them.
func (c hostCheck) readLayers(paths ...string) (all hostsettings.Layers) {
	for _, path := range paths {
		if doc, err := install.ReadJSON(c.host, path); err != nil {
			c.report("settings", "", err, "mend the file; "+c.host.Title+" cannot read it either")
		} else {
			all = append(all, hostsettings.File{Path: path, JSON: jsonedit.Standard(doc.Get())})
		}
	}
	return all
}

func (c hostCheck) checkPermission(all hostsettings.Layers, server string) {
	if c.host.Allow == "" {
		return
	}
	faults := c.faults
	for _, tool := range hosts.Rules(server) {
		// matching returns a file that has a rule for the tool in a list.
		matching := func(list string) (hostsettings.File, bool) {
			for _, l := range all {
				var rules []string
				_ = json.Unmarshal([]byte(l.Get("permissions", list).Raw), &rules) // What is not text matches nothing.
				if glob.Match(rules, tool) || slices.Contains(rules, "mcp__"+server) {
					return l, true
				}
			}
			return hostsettings.File{}, false
		}
		if l, denied := matching("deny"); denied {
			c.fault("permission", "remove the rule there", "permissions.deny in %s blocks %s", l.Path, tool)
		} else if l, asked := matching("ask"); asked {
			c.fault("permission", "remove the rule there", "permissions.ask in %s prompts for %s", l.Path, tool)
		} else if _, allowed := matching("allow"); !allowed {
			c.fault("permission", c.reinstall(), "%s is not in permissions.allow, so each call may prompt", tool)
		}
	}
	if c.faults == faults {
		c.print("✓", "permission", strings.Join(hosts.Rules(server), ", "))
	}
}
