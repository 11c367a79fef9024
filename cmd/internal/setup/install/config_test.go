//go:build unix

package install

import (
	"os"
	"strings"
	"testing"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

const ownLine = `{"statusLine":{"type":"command","command":"echo mine"}}`

var notify = Options{Notify: true}

func TestAFirstInstallTurnsOnTheWindowsAndTheChecks(t *testing.T) {
	for name, c := range map[string]struct{ host, settings, want string }{
		"with no status line":          {"claude", "{}", wholeConfig},
		"beside a status line":         {"claude", ownLine, inboxConfig},
		"over our line with no config": {"claude", `{"statusLine":{"command":"/old/topicline statusline"}}`, inboxConfig},
		"in a host that has no line":   {"codex", "{}", inboxConfig},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.write(claudeSettings, c.settings)
			before := h.tree()
			test.Has(t, h.install(c.host), "who needs you", "tests and builds")
			test.Equal(t, "the config", h.read(userConfig), c.want)
			test.Equal(t, "its mistakes", config.Load(h.paths).Err, nil)
			test.Equal(t, "what it lacks", ConfigAdvice(h.paths), "")
			h.uninstall(c.host)
			test.Equal(t, "the home after uninstall", h.tree(), before)
		})
	}
}

func TestTheConfigServesEveryHostUntilTheLastHasGone(t *testing.T) {
	h := newHome(t)
	h.install("codex")
	h.install("claude")
	test.Equal(t, "the config once a host has no line", h.read(userConfig), wholeConfig)
	h.install("codex")
	h.uninstall("claude")
	test.Equal(t, "the config while a host is left", h.read(userConfig), wholeConfig)
	h.installWith(Options{TopicsOnly: true}, "codex")
	test.Equal(t, "the config with topics only", h.read(userConfig), "")
}

func TestAfterTopicsOnlyAWholeInstallFillsAnEmptyLine(t *testing.T) {
	for settings, want := range map[string]string{"{}": wholeConfig, ownLine: inboxConfig} {
		h := newHome(t)
		h.write(claudeSettings, settings)
		h.installWith(Options{TopicsOnly: true})
		test.Equal(t, "the config with topics only", h.read(userConfig), "")
		h.install()
		test.Equal(t, "the config after "+settings, h.read(userConfig), want)
	}
}

func TestAnEarlierConfigIsUpdatedUnlessItWasEdited(t *testing.T) {
	const ofRelease02 = "# Try other looks with `topicline preview --gallery`. For topics alone, delete the next line.\n" +
		`line = [["folder", "branch", "model", "context", "fill", "limits", "cost"], ["topics"]]` + "\n"
	for _, edit := range []string{"", "theme = 'nord'\n"} {
		h := newHome(t)
		h.install()
		h.replace(recordName, files.SHA256([]byte(wholeConfig)), files.SHA256([]byte(ofRelease02)))
		h.write(userConfig, ofRelease02+edit)
		said := h.install()
		if edit == "" {
			test.Equal(t, "the unedited config", h.read(userConfig), wholeConfig)
			continue
		}
		test.Has(t, said, "in the place of its line", `"cost"], ["agents", "topics"]]`, "[checks]")
		test.Has(t, h.uninstall(), "so it stays")
		test.Equal(t, "the edited config", h.read(userConfig), ofRelease02+edit)
	}
}

func TestTheAdviceHasOnlyWhatIsMissing(t *testing.T) {
	const off = "\nchecks.tests = []"
	for text, want := range map[string]string{
		off:                                    `before any [table]:` + "\n" + `    line = [["agents", "topics"]]`,
		`line = ["model"]` + off:               `    line = [["model", "agents"]]`,
		`line = [["topics"], ["model"]]` + off: `    line = [["agents", "topics"], ["model"]]`,
		`line = ["agents"]`:                    `"dotnet build"]`,
		`line = ["agents"]` + off:              "",
		`line = ["modle"]`:                     "",
	} {
		h := newHome(t)
		h.write(userConfig, text)
		advice := ConfigAdvice(h.paths)
		if !strings.HasSuffix(advice, want) || want == "" && advice != "" {
			t.Errorf("the advice for %q does not end with %q:\n%s", text, want, advice)
		}
	}
}

func TestAConfigThatIsALinkIsTheUsers(t *testing.T) {
	h := newHome(t)
	h.write(".config/topicline/other", "")
	test.Check(os.Symlink("../../dotfiles/config.toml", h.path(userConfig)))
	test.Equal(t, "whether install writes a config", strings.Contains(h.install(), "tests and builds"), false)
	test.Equal(t, "what the link leads to", h.read(userConfig), "")
}

func TestNotifyKeepsAllElseInTheUsersConfig(t *testing.T) {
	const forward = `forward = ["waiting", "finished", "quiet", "error"]`
	for before, want := range map[string]string{
		"# mine\nsize = 20 # wide\n": "# mine\nsize = 20 # wide\n\n[channels.desktop]\n" + forward + "\nquote = true\n",
		"\uFEFF[channels.log]\r\nforward = ['ok']\r\n": "\uFEFF[channels.log]\r\nforward = ['ok']\r\n\r\n[channels.desktop]\r\n" +
			forward + "\r\nquote = true\r\n",
		"[channels.me]\ntype = 'Desktop'\nforward = ['error', 'warn'] # mine\nquote = false\n": "[channels.me]\ntype = 'Desktop'\n" +
			`forward = ["error", "warn", "waiting", "finished", "quiet"] # mine` + "\nquote = false\n",
		"[channels.desktop]\nforward = ['error','quiet','finished','waiting']\n": "[channels.desktop]\n" +
			"forward = ['error','quiet','finished','waiting']\nquote = true\n",
	} {
		h := newHome(t)
		h.write(userConfig, before)
		test.Has(t, h.installWith(notify), "send desktop notifications")
		test.Equal(t, "its mistakes", config.Load(h.paths).Err, nil)
		test.Equal(t, "the steps of a second run", len(test.Must(h.programs.install(named(), h.paths, notify)).Steps), 0)
		h.uninstall()
		test.Equal(t, "the config", h.read(userConfig), want)
	}
}

func TestNotifyRefusesAConfigThatItCannotAddTo(t *testing.T) {
	for text, want := range map[string]string{
		"size = ":                             "config.toml:1:",
		"channels = {log = {}}":               "config.toml: channels is written in a form that cannot be added to",
		"[channels.desktop]\ntype = 'log'":    `config.toml: the channel desktop has the type "log"`,
		"[channels.desktop]\nforward = 'all'": "config.toml: ",
	} {
		h := newHome(t)
		h.write(userConfig, text)
		test.Has(t, h.refusal(notify), want)
		test.Equal(t, "the refusal without --notify", h.refusal(Options{}), nil)
	}
	h := newHome(t)
	h.write(userConfig, "size = 20")
	test.Check(os.Chmod(h.path(userConfig), 0o400))
	test.Has(t, h.refusal(notify), "is read-only", "[channels.desktop]\nforward = ")
}

func TestAConfigThatOnlyInstallHasWrittenKeepsItsNotifications(t *testing.T) {
	h := newHome(t)
	h.install("codex")
	test.Equal(t, "whether --notify does only that", strings.HasPrefix(h.installWith(notify, "codex"), "send desktop notifications"), true)
	test.Equal(t, "whether an update repeats it", strings.Contains(h.install("claude"), "notifications"), false)
	test.Equal(t, "the updated config", h.read(userConfig), wholeConfig+"\n"+notificationsTable())
	h.uninstall("claude", "codex")
	test.Equal(t, "what is left", h.tree(), nil)
}

func TestATestNotificationSaysWhyItWasNotSent(t *testing.T) {
	h := newHome(t)
	h.write(userConfig, "[channels.desktop]\nfroward = []")
	_, err := TryNotification(t.Context(), h.paths)
	test.Has(t, err, "has a mistake", "froward")
}
