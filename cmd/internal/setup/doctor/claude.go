package doctor

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/config/hostsettings"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/install"
)

// checkClaudeCode adds what only Claude Code has: layers of settings, switches and trust.
func (c hostCheck) checkClaudeCode(ctx context.Context) {
	managed := c.readLayers(paths.ClaudeManagedSettings(c.managed)...)
	all := slices.Concat(managed, c.readLayers(paths.ClaudeSettings(c.host.Folder, c.paths)...))
	settings := hostsettings.Claude{Managed: managed, All: all}
	c.checkStatusLine(all)
	c.checkSwitches(settings)

	server := hosts.ServerName
	if install.HasPlugin(c.host) {
		server = c.checkPlugin()
	}
	if file := settings.OnlyFromPlugins("mcp"); file != "" && server == hosts.ServerName {
		c.fault("registration", "ask your administrator to allow topicline's plugin",
			"%s sets strictPluginOnlyCustomization, so only a plugin can give the MCP server", file)
	}
	if file := managed.TurnsOn("allowManagedPermissionRulesOnly"); file != "" {
		c.print("!", "permission", file+" sets allowManagedPermissionRulesOnly, so only an administrator's rules count")
		c.checkPermission(managed, server)
	} else {
		c.checkPermission(all, server)
	}
	for _, state := range c.readLayers(c.host.ServerFile) {
		c.checkTrust(state)
		disabled := state.Get("projects", filepath.ToSlash(c.paths.Project), "disabledMcpServers").Array()
		if slices.ContainsFunc(disabled, func(name gjson.Result) bool { return name.Str == hosts.ServerName }) {
			c.fault("registration", "enable it with /mcp in Claude Code", "the MCP server is disabled in this project")
		}
		if server == hosts.ServerName {
			c.checkServer(ctx)
		} else {
			c.checkHandshake(ctx, install.Server{})
		}
	}
}

// checkPlugin returns the name of the server that offers the tools.
func (c hostCheck) checkPlugin() string {
	if install.HasCopiedSkills(c.host, c.paths) {
		c.print("!", "plugin", "the skills come from both the plugin and install; to keep only the plugin's, "+c.reinstall())
	}
	if _, registered, _ := install.ReadServer(c.host); registered {
		return hosts.ServerName
	}
	_, err := exec.LookPath("topicline-mcp")
	c.report("registration", "the plugin gives the MCP server", err, "put topicline's programs on PATH, or "+c.reinstall())
	return hosts.PluginServer
}

func (c hostCheck) checkSwitches(settings hostsettings.Claude) {
	if file := settings.All.TurnsOn("disableAllHooks"); file != "" {
		c.fault("settings", "remove it there", "%s sets disableAllHooks, which turns the status line off", file)
	}
	_, hasLine := settings.Managed.First("statusLine")
	if file := settings.Managed.TurnsOn("allowManagedHooksOnly"); file != "" && !hasLine {
		c.fault("settings", "ask your administrator to set the statusLine there",
			"%s sets allowManagedHooksOnly, which turns a user's status line off", file)
	}
}

// checkTrust passes a folder that Claude Code has not seen, because it will ask there.
func (c hostCheck) checkTrust(state hostsettings.File) {
	trust := func(dir string) string {
		return state.Get("projects", filepath.ToSlash(dir), "hasTrustDialogAccepted").Raw
	}
	if trust(c.paths.Project) != "false" {
		return
	}
	for dir := c.paths.Project; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if trust(filepath.Dir(dir)) == "true" {
			return
		}
	}
	c.fault(
		"folder",
		"start Claude Code there and accept its trust dialog",
		"%s is not trusted, so the status line is off in it",
		c.paths.Project,
	)
}
