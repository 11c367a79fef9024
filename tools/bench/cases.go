//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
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
	c := newCase(dir, name, values[3], append([]string{program("topicline")}, args...)...)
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
	cases := []*benchCase{
		newCase(dir, "empty Go program", "", filepath.Join(*prefix, "bench/empty")),
		topiclineCase(dir, "statusline, default", 4, "", "statusline"),
		topiclineCase(dir, "statusline, 100 topics", 100, "", "statusline"),
		topiclineCase(dir, "statusline, 1,000 topics", 1000, "", "statusline"),
		base,
	}
	bundled := filepath.Join(*prefix, "share/topicline/formatters")
	cases = append(cases, formatterCases(dir, "compact.star", fmt.Sprintf("script = %q", bundled+"/compact.star"))...)
	cases = append(cases, formatterCases(dir, "dashboard.star", fmt.Sprintf("script = %q\n", bundled+"/dashboard.star")+
		`host_fields = ["model.display_name", "context_window.used_percentage"]`)...)
	cases = append(cases, formatterCases(dir, "powerline", `module = "powerline"`)...)
	if _, err := os.Stat(bundled + "/zig.wasm"); err == nil {
		cases = append(cases, formatterCases(dir, "zig", `module = "zig"`)...)
	} else {
		log.Print("Skipping the Zig formatter: it is not built.")
	}
	return append(cases, topiclineCase(dir, "publish", 4, "", "publish", "topic-3", values[3]), roundTripCase(dir))
}

func formatterCases(dir, name, config string) []*benchCase {
	variant := func(when string, every int) *benchCase {
		c := topiclineCase(dir, name+", "+when, 4, "[formatter]\n"+config, "statusline")
		compiled := false
		c.every, c.after = every, func() {
			// The compiler must not run beside another case.
			await("machine code", func() bool {
				compiled = compiled && when != "cold" || len(must(filepath.Glob(c.home+"/.cache/topicline/code/*/ready"))) > 0
				return compiled
			})
		}
		return c
	}
	repeated, changed, cold := variant("repeated", 1), variant("after a publish", 10), variant("cold", 100)
	count := 0
	changed.before = func() {
		count++
		changed.want = fmt.Sprint("build ", count)
		changed.publish("topic-0", changed.want)
	}
	cold.before = func() { check(os.RemoveAll(cold.home + "/.cache")) }
	return []*benchCase{repeated, changed, cold}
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
