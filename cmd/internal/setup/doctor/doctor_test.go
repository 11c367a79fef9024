//go:build unix

package doctor

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/fault"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/install"
	"github.com/topicline/topicline/cmd/internal/setup/join"
	"github.com/topicline/topicline/cmd/internal/team/hub"
	"github.com/topicline/topicline/cmd/internal/team/share"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

const (
	settings      = ".claude/settings.json"
	localSettings = "work/shop/.claude/settings.local.json"
	configFile    = ".config/topicline/config.toml"
	registry      = ".local/state/topicline/status-topics.json"
	// server answers each request with the one result that satisfies them all.
	server = `while read -r line; do case $line in *'"id"'*) echo '{"result":{"tools":[{"name":"publish_status"}]}}';; esac; done`
)

// A home is a throw-away one, with scripts in the place of the programs. In what it writes, ~ stands for its path.
type home struct {
	*testing.T
	dir string
}

func newHome(t *testing.T) home {
	h := home{t, testhome.NewUser(t)}
	h.write("work/shop/.git/HEAD", "")
	h.script("topicline", "")
	h.script("topicline-statusline", "")
	h.script("topicline-mcp", server)
	return h
}

func (h home) path(name string) string { return filepath.Join(h.dir, name) }

func (h home) paths() paths.Paths { return test.Must(paths.Find("", h.path("work/shop"), "")) }

func (h home) write(name, text string) {
	test.Write(h.path(name), strings.ReplaceAll(text, "~", h.dir))
}

func (h home) script(name, body string) {
	h.write("bin/"+name, "#!/bin/sh\n"+body+"\n")
	test.Check(os.Chmod(h.path("bin/"+name), 0o755))
}

func (h home) replace(name, old, with string) {
	text := string(test.Must(os.ReadFile(h.path(name))))
	test.Has(h, text, old)
	h.write(name, strings.ReplaceAll(text, old, with))
}

func (h home) install(options install.Options, names ...string) {
	test.Check(test.Must(install.Install(test.Must(hosts.Choose(names, nil)), h.paths(), options)).Apply())
}

func (h home) report(width int) (text string, faults int) {
	var out strings.Builder
	faults = Run(h.Context(), &out, h.paths(), test.Must(hosts.All()), width)
	return out.String(), faults
}

func (h home) matches(report string, patterns ...string) {
	h.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(report) {
			h.Errorf("%q does not match:\n%.4000s", pattern, report)
		}
	}
}

func (h home) topics(records ...string) {
	h.write(registry, `{"version":1,"topics":[`+strings.Join(records, ",")+`]}`)
}

func topic(name, value string, age time.Duration) string {
	return fmt.Sprintf(`{"topic":%q,"value":%q,"size":10,"last_updated":%q}`, name, value, time.Now().Add(-age).Format(time.RFC3339Nano))
}

func manyTopics(count int, age time.Duration) (records []string) {
	for i := range count {
		records = append(records, topic(fmt.Sprint("t", i), "v", age))
	}
	return records
}

func file(name, text string) func(home) { return func(h home) { h.write(name, text) } }

func edit(name, old, with string) func(home) { return func(h home) { h.replace(name, old, with) } }

// Each case is a line that the report must have. Only one that starts with ✗ counts as a fault.
func TestWhatDoctorFindsInClaudeCode(t *testing.T) {
	trust := func(projects string) func(home) {
		return edit(".claude.json", `"mcpServers"`, `"projects":{`+projects+`},"mcpServers"`)
	}
	const untrusted = `"~/work/shop":{"hasTrustDialogAccepted":false}`
	plugin := edit(settings, `"statusLine"`, `"enabledPlugins":{"topicline@topicline":true},"statusLine"`)
	for want, cause := range map[string]func(home){
		"✓ config +/.*config.toml":                       func(home) {},
		"✓ config +the defaults; there is no":            func(h home) { test.Check(os.Remove(h.path(configFile))) },
		"✗ config .*ttl: 24 has no unit":                 file(configFile, "ttl = 24"),
		"! config +the line does not show which windows": file(configFile, ""),
		"✗ project file .*may not set this":              file("work/shop/.topicline.toml", "margin = 1"),
		"! project file .*shapes this line":              file("work/shop/.topicline.toml", "size = 20"),
		"✗ poll .*poll.p.ok":                             file(configFile, "poll.p = {command = 'true', every = '1h', ok = '('}"),
		"✗ checks .*checks.web is not the start":         file(configFile, "checks.web = ['cd web && npm test']"),
		"✗ checks .*checks.ci is not the start":          file(configFile, "checks.ci = ['make A=1', 'CI=1 ./lint.sh']"),
		"✗ formatter .*no bundled formatter":             file(configFile, "formatter.module = 'x'"),
		"✗ git .*corrupt": func(h home) {
			h.script("git", "echo corrupt >&2; exit 128")
			h.write(configFile, "line = ['changes']")
		},
		"✗ registry .*\n +fix: mend the file by hand":   file(registry, "{"),
		"✗ registry .*\n +fix: upgrade":                 file(registry, `{"version":2}`),
		"✗ registry .*1,000 topics":                     func(h home) { h.topics(manyTopics(1000, 0)...) },
		"✓ registry":                                    func(h home) { h.topics(manyTopics(999, 0)...) },
		"✗ channel +slack: the environment variable":    file(configFile, "channels.slack.url_env = 'NO_SUCH_HOOK'"),
		"✓ channel +slack has a URL":                    file(configFile, "channels.slack.url = 'https://example.invalid'"),
		`! channel +log forwards "waiting"`:             file(configFile, "fleet.alert_after = 'never'\nchannels.log.forward = ['waiting']"),
		"✗ settings .*settings.local.json:1:2":          file(localSettings, "{,}"),
		"✗ settings (?s).*AllHooks.*! hooks .*AllHooks": file(localSettings, `{"disableAllHooks":true}`),
		"✓ status line":                                 file(localSettings, `{"statusLine":null,"disableAllHooks":false}`),
		"✗ status line .*sets no statusLine":            edit(settings, "statusLine", "unused"),
		"✗ status line .*has another status line":       edit(settings, "topicline-statusline", "other"),
		"✗ status line .*hides yours":                   file(localSettings, `{"statusLine":{"command":"other"}}`),
		"✗ status line .*cannot be run":                 edit(settings, "topicline-statusline", "moved/topicline-statusline"),
		"✗ status line .*no flag --bsae":                edit(settings, "statusline", "statusline --bsae x"),
		"! status line .*faster.* `topicline install`":  edit(settings, "topicline-statusline", "topicline statusline"),
		"✓ refreshInterval +a publish shows within 1 s": func(home) {},
		"✗ refreshInterval":                             edit(settings, "refreshInterval", "unused"),
		"✗ base line .*exit status 7":                   edit(settings, "statusline", "statusline --base 'exit 7'"),
		"✗ permission .*not in permissions.allow":       edit(settings, "publish_status", "other"),
		"✗ permission .*permissions.deny":               file(localSettings, `{"permissions":{"deny":["mcp__topicline"]}}`),
		"✗ permission .*permissions.ask":                file(localSettings, `{"permissions":{"ask":["mcp__topicline__*"]}}`),
		"✓ hooks":                                       func(home) {},
		"✗ hooks .*cannot be run":                       edit(settings, "topicline hook", "moved/topicline hook"),
		"! hooks +none for Stop,":                       edit(settings, `"Stop"`, `"Other"`),
		"! hooks +they are not as this release writes":  unguard,
		"! hooks +they cannot work: .*2.1.100 is older": func(h home) {
			h.script("claude", `[ "$1" = agents ] && echo [] || echo 2.1.100`)
		},
		"✗ fleet .*exit status 4":                   func(h home) { h.script("claude", "exit 4") },
		"✓ fleet":                                   func(home) {},
		"✗ registration .*no MCP server named":      file(".claude.json", "{}"),
		"✗ registration .*is another program":       edit(".claude.json", "topicline-mcp", "other"),
		"✗ registration .*disabled in this project": trust(`"~/work/shop":{"disabledMcpServers":["topicline"]}`),
		"✗ folder .*is not trusted":                 trust(untrusted),
		"✓ registration":                            trust(untrusted + `,"~":{"hasTrustDialogAccepted":true}`),
		"! plugin +the skills come from both":       plugin,
		"✓ registration +the plugin gives":          func(h home) { plugin(h); h.install(install.Options{}, "claude") },
		"✗ MCP server .*did not answer":             func(h home) { h.script("topicline-mcp", "exit 1") },
		"✗ MCP server .*no tool publish_status": func(h home) {
			h.script("topicline-mcp", strings.Replace(server, "publish_", "", 1))
		},
		"! environment +HOOK, which a channel reads": func(h home) {
			h.Setenv("HOOK", "https://x.invalid")
			h.write(configFile, "channels.slack.url_env = 'HOOK'")
		},
	} {
		t.Run(want, func(t *testing.T) {
			h := newHome(t)
			h.install(install.Options{}, "claude")
			cause(h)
			report, faults := h.report(100)
			h.matches(report, want)
			test.Equal(t, "the count of faults", faults, strings.Count("\n"+report, "\n✗ "))
			test.Equal(t, "whether there is a fault", faults > 0, strings.HasPrefix(want, "✗"))
			test.Equal(t, "whether the only host is named", strings.Contains(report, "• host"), false)
		})
	}
}

func unguard(h home) {
	h.replace(settings, "test ! -x "+h.path("bin/topicline")+" || exec ", "")
	h.replace(settings, " >/dev/null 2>&1", "")
}

func TestWhatDoctorFindsInOtherHosts(t *testing.T) {
	preset := file(".qwen/settings.json", `{"ui":{"statusLine":{"type":"preset"}}}`)
	allowOthers := edit(".gemini/settings.json", `"mcpServers"`, `"mcp":{"allowed":["x"]},"mcpServers"`)
	for want, c := range map[string]struct {
		host  string
		cause func(home)
	}{
		"• host +Qwen Code\n✓ status line.*\n.*\n✓ permission": {"qwen", func(home) {}},
		"! status line +Qwen Code draws its own preset line":   {"qwen", preset},
		"✓ hooks": {"copilot", func(home) {}},
		"! hooks +they are not as this release writes them":    {"opencode", file(".config/opencode/plugins/topicline.js", "earlier")},
		"✗ registration +mcp.allowed":                          {"gemini", allowOthers},
		"✗ registration .*config.toml:1:1":                     {"codex", file(".codex/config.toml", "]")},
		"✗ environment +XDG_CACHE_HOME is .*\n.*--host codex`": {"codex", func(h home) { h.Setenv("XDG_CACHE_HOME", h.path("other")) }},
		"✗ environment +HOOK would not reach the server":       {"gemini", file(configFile, "channels.slack.url_env = 'HOOK'")},
	} {
		t.Run(want, func(t *testing.T) {
			h := newHome(t)
			h.install(install.Options{}, c.host)
			c.cause(h)
			report, _ := h.report(100)
			h.matches(report, want)
		})
	}
}

func TestWithTopicsOnlyDoctorLeavesOutTheWindows(t *testing.T) {
	h := newHome(t)
	report, _ := h.report(100)
	h.matches(report, "✗ status line .*sets no statusLine", "! config +the windows and the checks are not all on; run `topicline install`")
	h.install(install.Options{TopicsOnly: true}, "claude", "codex")
	h.replace(settings, "publish_status", "other")
	report, _ = h.report(100)
	h.matches(report, "• host +Claude Code", "fix: run `topicline install --topics-only`")
	test.Equal(t, "what it says of windows", regexp.MustCompile(`(?m)^. (hooks|fleet|jump) .*|^! config.*`).FindString(report), "")
}

func TestDoctorSaysWhyATopicIsNotShownWhole(t *testing.T) {
	h := newHome(t)
	h.topics(topic("expired", "x", 30*time.Hour), topic("empty", "", 0), topic("long", "eleven cell", 0), topic("fits", "ten cells!", 0))
	report, _ := h.report(100)
	h.matches(report, "expired is hidden: it expired", "empty is hidden: it has no value",
		"long is cut: it is 11 cells wide and its size is 10", `time: config [\d.]+ ms`)
	test.Equal(t, "whether a whole topic is explained", strings.Contains(report, "fits is"), false)

	h.topics(topic("first", "ten cells!", 0), topic("second", "ten others", time.Minute))
	report, _ = h.report(14)
	h.matches(report, "first is cut: the line has only 10 cells", "second is hidden: no room in 10 cells")

	for count, more := range map[int]string{maxExplained: "", maxExplained + 2: "2 more are hidden"} {
		h.topics(manyTopics(count, 30*time.Hour)...)
		report, _ = h.report(100)
		test.Equal(t, "the topics that are explained", strings.Count(report, "it expired"), maxExplained)
		test.Equal(t, "the count of the rest", regexp.MustCompile(`\d+ more are hidden`).FindString(report), more)
	}
}

func TestDoctorSaysWhereAPastFailureWas(t *testing.T) {
	h := newHome(t)
	p := h.paths()
	for project, want := range map[string]string{"": `ago\):`, p.Project: `ago\):`, "/other": `ago, in /other\):`} {
		fault.List{{Part: "formatter", Err: errors.New("trapped")}}.Record(p.State, project)
		var report strings.Builder
		(&doctor{out: &report, paths: p}).showPastFailures()
		h.matches(report.String(), "^! last failure +formatter, .*"+want+"\n +trapped\n$")
	}
}

func TestDoctorCountsWhatWaitsForASharedChannel(t *testing.T) {
	h, dir := newHome(t), hub.Dir(t.TempDir())
	defer test.Must(hub.Start(t.Context(), dir, "127.0.0.1:0")).Stop()
	p := h.paths()
	test.Check(join.Join(t.Context(), p, "team", test.Must(dir.Invite("me", ""))))
	team := share.In(p, config.Load(p), "team")
	check := func() string {
		var report strings.Builder
		(&doctor{out: &report}).checkShared(t.Context(), team)
		return report.String()
	}
	h.matches(check(), "^✓ channel +team is connected\n$")
	test.Must(team.Queue(core.Change{Topic: "ci", Value: "ok"}, ""))
	h.matches(check(), "^✓ channel .*\n! outbox +1 waiting for team, .*\n$")
}
