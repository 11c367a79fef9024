//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/mcpclient"
)

// values are in the order of publishing.
var values = []string{"deploy after 5pm", "AVMS→██░░░░", "2↑ 1↓ idle", "ODM→DDDVI..o..o"}

func program(name string) string { return filepath.Join(*prefix, "bin", name) }

func (c *benchCase) publish(topic, value string) {
	registry := core.Registry{Path: filepath.Join(c.home, ".local/state/topicline/status-topics.json")}
	must(registry.Publish(core.Change{Topic: topic, Value: value, Size: new(20)}, time.Now()))
}

func topiclineCase(dir, name string, topics int, config string, args ...string) *benchCase {
	args = append([]string{program("topicline")}, args...)
	if slices.Index(args, "statusline") == 1 {
		args = append([]string{program("topicline-statusline")}, args[2:]...)
	}
	c := newCase(dir, name, values[3], args...)
	for i := range topics {
		c.publish(fmt.Sprint("topic-", i), values[i%len(values)])
	}
	if config != "" {
		c.write(".config/topicline/config.toml", config)
	}
	return c
}

// ownCases starts with the two that ratios are taken to.
func ownCases(dir string) []*benchCase {
	base := topiclineCase(dir, "statusline, with a base line", 4, "", "statusline", "--base", "echo mine")
	base.want = "mine\n" + values[3]
	throughCLI := topiclineCase(dir, "`topicline statusline`", 4, "", "statusline")
	throughCLI.args = []string{program("topicline"), "statusline"}
	cases := []*benchCase{
		newCase(dir, "empty Go program", "", filepath.Join(*prefix, "bench/empty")),
		topiclineCase(dir, "statusline, default", 4, "", "statusline"),
		topiclineCase(dir, "statusline, 100 topics", 100, "", "statusline"),
		topiclineCase(dir, "statusline, 1,000 topics", 1000, "", "statusline"),
		sharedCase(dir, "statusline, 100 shared topics", values[3]),
		sharedCase(dir, "statusline, a flood of long shared values", values[3]+strings.Repeat("e\u0301", 1350)),
		base,
		topiclineCase(dir, "statusline, with a config", 4, "max_rows = 1", "statusline"),
		throughCLI,
		pollCase(dir),
	}
	cases = append(cases, formatterCases(dir, "compact", `module = "compact"`)...)
	cases = append(cases, formatterCases(dir, "dashboard", "module = 'dashboard'\n"+
		`host_fields = ["model.display_name", "context_window.used_percentage"]`)...)
	cases = append(cases, formatterCases(dir, "powerline", `module = "powerline"`)...)
	for _, language := range []string{"starlark", "go", "rust", "zig"} {
		cases = append(cases, starterCases(dir, language)...)
	}
	return append(
		cases,
		publishCase(dir, "publish", ""),
		publishCase(dir, "publish, history off", "history = false"),
		roundTripCase(dir),
		logCase(dir),
	)
}

// starterCases builds a starter by its own instructions.
func starterCases(dir, language string) []*benchCase {
	folder := must(os.MkdirTemp(dir, language))
	said := strings.Split(string(must(exec.Command(program("topicline"), "formatter", "new", "--lang", language, folder).Output())), "\n\n")
	steps, _, _ := strings.Cut(said[1], "topicline formatter test")
	if out, err := exec.Command("sh", "-ec", steps).CombinedOutput(); err != nil {
		log.Printf("Skipping the %s starter, which cannot be built: %s", language, out)
		return nil
	}
	return formatterCases(dir, language+" starter", strings.TrimPrefix(strings.TrimSpace(said[3]), "[formatter]"))
}

func formatterCases(dir, name, config string) []*benchCase {
	isModule := name == "powerline" || strings.Contains(config, ".wasm")
	variant := func(when string, every int) *benchCase {
		c := topiclineCase(dir, name+", "+when, 4, "[formatter]\n"+config, "statusline")
		c.every = every
		if !isModule {
			c.every = min(every, 3)
			return c
		}
		compiled := false
		c.after = func() {
			// The compiler must not run beside another case.
			await("machine code", func() bool {
				compiled = compiled && when != "cold" || len(must(filepath.Glob(c.home+"/.cache/topicline/code/*/ready"))) > 0
				return compiled
			})
		}
		return c
	}
	repeated, changed, cold := variant("repeated", 1), variant("after a publish", 10), variant("cold", 100)
	// The default line, which stands in for a late answer, must not pass for the formatter's.
	for _, c := range []*benchCase{repeated, changed, cold} {
		c.unwanted = " | "
		if strings.HasSuffix(name, "starter") { // A starter differs from the default line only in its bold errors.
			check(c.command(program("topicline"), "publish", "topic-1", "broken", "--level", "error").Run())
			c.unwanted = "\x1b[31m"
		}
	}
	count := 0
	changed.before = func() {
		count++
		changed.want = fmt.Sprint("build ", count)
		changed.publish("topic-0", changed.want)
	}
	cold.before = func() { check(os.RemoveAll(cold.home + "/.cache")) }
	return []*benchCase{repeated, changed, cold}
}

// pollCase has two polls that are not due, and a topic from another worktree.
func pollCase(dir string) *benchCase {
	const poll = "[poll.%s]\ncommand = 'echo %[1]s'\nevery = '1h'\n"
	c := topiclineCase(dir, "statusline, two polls and a repo topic", 1, fmt.Sprintf(poll, "ci")+fmt.Sprintf(poll, "disk"), "statusline")
	c.write("other/.git", "gitdir: ../project/.git")
	check(c.command(program("topicline"), "publish", "tests", "41/50", "--scope", "repo", "--project", "../other").Run())
	c.want = "disk"
	return c
}

// publishCase changes the value each time, so that there is something to record.
func publishCase(dir, name, config string) *benchCase {
	c, count := topiclineCase(dir, name, 4, config, "publish", "topic-3", ""), 0
	c.before = func() {
		count++
		c.want = fmt.Sprint("build ", count)
		c.args[3] = c.want
	}
	return c
}

// logCase has a full history, of which the last hundred entries are recent.
func logCase(dir string) *benchCase {
	c := topiclineCase(dir, "log --since, full history", 0, "", "log", "--since", "2h")
	line := func(age time.Duration) string {
		return fmt.Sprintf(`{"time":%q,"topic":"ci","value":%q,"level":"info","scope":"global","project":"/home/u/shop","publisher":"cli"}`+"\n",
			time.Now().Add(-age).UTC().Format(time.RFC3339Nano), values[3])
	}
	old := line(48 * time.Hour)
	lines := 2 << 20 / len(old)
	c.write(".local/state/topicline/history.jsonl.1", strings.Repeat(old, lines))
	c.write(".local/state/topicline/history.jsonl", strings.Repeat(old, lines-101)+strings.Repeat(line(0), 100))
	c.every = 10
	return c
}

func roundTripCase(dir string) *benchCase {
	call := fmt.Sprintf(`{"name":"publish_status","arguments":{"topic":"topic-3","value":%q}}`, values[3])
	c := topiclineCase(dir, "MCP publish round trip", 4, "fleet.sources = []")
	c.args, c.stdin = []string{program("topicline-mcp")}, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":`+call+"}\n"
	// The server ends with this program, when its input closes.
	client := must(mcpclient.Start(c.command(c.args...)))
	c.timed = func() { must(client.Call("tools/call", call)) }
	return c
}
