package hostsettings

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/test"
)

func TestTheStrongestFileDecidesWhetherHooksRun(t *testing.T) {
	const (
		managed = "managed/managed-settings.json"
		dropIn  = "managed/managed-settings.d/1.json"
		local   = "shop/.claude/settings.local.json"
		project = "shop/.claude/settings.json"
		user    = "profile/settings.json"
		off, on = `{"disableAllHooks":true}`, `{"disableAllHooks":false}`
	)
	type texts = map[string]string
	plugins := func(value string) string { return `{"strictPluginOnlyCustomization":` + value + `}` }
	for name, c := range map[string]struct {
		files         texts
		file, setting string
	}{
		"no files":                  {},
		"only plugins":              {texts{managed: plugins("true")}, managed, pluginsOnly},
		"only plugins' hooks":       {texts{dropIn: plugins(`["hooks"]`)}, dropIn, pluginsOnly},
		"only plugins' skills":      {files: texts{managed: plugins(`["skills"]`)}},
		"a drop-in over the main":   {files: texts{managed: plugins("true"), dropIn: plugins("false")}},
		"managed keys of a user":    {files: texts{user: `{"strictPluginOnlyCustomization":true,"allowManagedHooksOnly":true}`}},
		"only managed hooks":        {texts{managed: `{"allowManagedHooksOnly":true}`}, managed, "allowManagedHooksOnly"},
		"a user's, with a BOM":      {texts{user: "\ufeff" + off}, user, "disableAllHooks"},
		"a project over the user":   {texts{project: off, user: on}, project, "disableAllHooks"},
		"local over the project":    {files: texts{local: on, project: off}},
		"managed over local":        {texts{managed: off, local: on}, managed, "disableAllHooks"},
		"null decides nothing":      {texts{local: `{"disableAllHooks":null}`, user: off}, user, "disableAllHooks"},
		"a broken file":             {texts{local: `{"disableAllHooks":false`, user: off}, user, "disableAllHooks"},
		"the last of a name counts": {texts{user: `{"disableAllHooks":false,"disableAllHooks":true}`}, user, "disableAllHooks"},
	} {
		dir := t.TempDir()
		in := func(name string) string { return filepath.Join(dir, name) }
		for name, text := range c.files {
			test.Write(in(name), text)
		}
		reason, _ := ReadClaude(in("managed"), in("profile"), paths.Paths{Folder: in("shop")}).HooksOff()
		file, setting, _ := strings.Cut(strings.TrimPrefix(filepath.ToSlash(reason), filepath.ToSlash(dir)+"/"), " sets ")
		test.Equal(t, name+": the file", file, c.file)
		test.Equal(t, name+": the setting", setting, c.setting)
	}
}
