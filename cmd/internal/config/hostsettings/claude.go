package hostsettings

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/paths"
)

const pluginsOnly = "strictPluginOnlyCustomization"

// Claude is what Claude Code goes by in one folder. Some settings count only in Managed, with which All begins.
type Claude struct {
	Managed, All Layers
}

// ReadClaude reads an organisation's settings, those of p's folder if it has one, and a profile's.
func ReadClaude(managedFolder, profile string, p paths.Paths) Claude {
	managed := Read(paths.ClaudeManagedSettings(managedFolder)...)
	return Claude{Managed: managed, All: slices.Concat(managed, Read(paths.ClaudeSettings(profile, p)...))}
}

// OnlyFromPlugins returns the managed file that lets only plugins give "hooks" or "mcp" servers, or "".
func (c Claude) OnlyFromPlugins(kind string) string {
	f, _ := c.Managed.First(pluginsOnly)
	value := f.At(pluginsOnly)
	isNamed := slices.ContainsFunc(value.Array(), func(item gjson.Result) bool { return item.Str == kind })
	if value.Type == gjson.True || isNamed {
		return f.Path
	}
	return ""
}

// HooksOff names the file and the setting that keep a user's hooks from running. Both results are empty if none does.
func (c Claude) HooksOff() (reason, cure string) {
	const askAdministrator = "ask your administrator to allow hooks"
	if file := c.OnlyFromPlugins("hooks"); file != "" {
		return file + " sets " + pluginsOnly, askAdministrator
	}
	if file := c.Managed.TurnsOn("allowManagedHooksOnly"); file != "" {
		return file + " sets allowManagedHooksOnly", askAdministrator
	}
	if file := c.All.TurnsOn("disableAllHooks"); file != "" {
		return file + " sets disableAllHooks", "remove it there"
	}
	return "", ""
}
