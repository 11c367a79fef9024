package install

import (
	"os/exec"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/config/hostsettings"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
)

// HasPlugin reports whether Claude Code's user settings turn topicline's plugin on.
func HasPlugin(h hosts.Host) bool {
	if h.Name != hosts.Claude {
		return false
	}
	settings, _ := hostsettings.Read(h.SettingsFile).First("enabledPlugins")
	for name, enabled := range settings.Get("enabledPlugins").Map() {
		if strings.HasPrefix(name, hosts.ServerName+"@") && enabled.Type == gjson.True {
			return true
		}
	}
	return false
}

// HasCopiedSkills reports whether install has put skills into a host's own folder.
func HasCopiedSkills(h hosts.Host, p paths.Paths) bool {
	r, _ := readRecord(p.InstallRecord())
	return r.Homes[h.Folder] != nil && len(r.Homes[h.Folder].Skills) > 0
}

// yieldToPlugin takes back the skills and the server that the plugin also gives. It
// reports whether the plugin's server is the one that will offer the tools.
func (s session) yieldToPlugin() bool {
	s.uninstallSkills(s.host.Skills, s.changes)
	if _, err := exec.LookPath("topicline-mcp"); err != nil {
		s.note("The plugin gives the skills. It cannot find topicline-mcp on PATH, so the server is registered with its whole path.")
		return false
	}
	uninstallServer(s.servers)
	if _, stays := s.servers.server(); stays {
		return false
	}
	s.note("The plugin gives the MCP server and the skills.")
	return true
}
