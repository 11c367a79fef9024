//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const fourTopics = "ODM→DDDVI..o..o | 2↑ 1↓ idle | AVMS→██░░░░ | deploy after 5pm"

func (a agent) publishFour() {
	a.Helper()
	a.publish(`{"topic":"note","value":"deploy after 5pm","size":20}`)
	a.publish(`{"topic":"pm-avms","value":"AVMS→██░░░░","size":20}`)
	a.publish(`{"topic":"fleet","value":"2↑ 1↓ idle"}`)
	a.publish(`{"topic":"pm-odm","value":"ODM→DDDVI..o..o","size":20}`)
}

func TestMainJob(t *testing.T) {
	b := newBox(t)
	a := b.connect()
	b.contains(b.ok("list", "--json"), `"topic":"fleet","value":""`)
	b.equal(b.statusline(""), "")
	a.publishFour()
	b.equal(b.statusline(""), fourTopics)

	check(a.Close())
	a = b.connect()
	b.equal(b.statusline(""), fourTopics)

	a.publish(`{"topic":"pm-odm"}`)
	b.write("tl/config.toml", `separator = " · "`)
	b.equal(b.statusline(""), "2↑ 1↓ idle · AVMS→██░░░░ · deploy after 5pm")
	b.write("tl/config.toml", `ttl = "1ms"`)
	b.becomes(b.plain, "")

	// The running server removes by the config as it is now.
	a.publish(`{"topic":"new","value":"new","ttl":"never"}`)
	b.lacks(b.read(registryFile), "deploy")
	topics := must(a.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "topicline://topics"})).Contents[0].Text
	b.equal(gjson.Get(topics, "#.value").Raw, `["new"]`)
}

func TestToolDefinition(t *testing.T) {
	b := newBox(t)
	tool := b.connect().tool("publish_status")
	b.equal(tool.Meta["anthropic/alwaysLoad"], true)
	b.contains(tool.Description, "Omit value to clear", "collide", "label", "failures")

	out := b.succeeded(b.exec(strings.NewReader(initialize+`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`), "topicline-mcp"))
	wire := gjson.Get(out, `..1.result.tools.#(name=="publish_status")`)
	b.equal(wire.Get("annotations").Raw, `{"readOnlyHint":false,"destructiveHint":true,"idempotentHint":false,"openWorldHint":true}`)
	if len(wire.Raw) >= 1600 {
		t.Errorf("the tool is %d bytes", len(wire.Raw))
	}
	instructions := gjson.Get(out, "..0.result.instructions").Str
	b.contains(instructions, "publish_status", "scope window")
	b.equal(len(instructions) < 400, true)
}

func TestToolArguments(t *testing.T) {
	b := newBox(t)
	a := b.connect()
	b.equal(a.publish(`{"topic":"t","value":42,"size":"12"}`), "t: 42")
	b.equal(
		a.publish(`{"topic":"t","value":9007199254740993,"size":"null","channel":"","level":null}`),
		"t: 90071992547… (cut from 16 cells to size 12)",
	)
	b.equal(a.publish(`{"topic":"t","value":false,"size":12.0,"channel":"StatusLine"}`), "t: false")

	before := b.read(registryFile)
	b.contains(a.refused(`{"topic":"t","value":"x","size":"wide"}`), `size is "wide"`)
	b.contains(a.refused(`{}`), "topic is missing", `{"topic":`)
	b.contains(a.refused(`{"topic":"t","text":"ok"}`), `unknown argument "text"`, `"value":`)
	b.contains(a.refused(`{"topic":"t","value":{}}`), "plain text")
	b.contains(a.refused(`{"topic":"t","value":"x","ttl":90}`), "no unit")
	b.contains(a.refused(`{"topic":"t","scope":"tab"}`), "global", "window")
	b.contains(a.refused(`{"topic":"a\u001bb","value":"x"}`), "control character")
	b.contains(a.publish(`{"topic":"t","channel":"pager"}`), "not configured")
	b.equal(b.read(registryFile), before)

	for _, clear := range []string{`null`, `""`, `" \n"`} {
		a.publish(`{"topic":"t","value":"x"}`)
		b.equal(a.publish(`{"topic":"t","value":`+clear+`}`), "t: cleared")
	}
}

func TestPipelinedCallsAreStoredInOrderBeforeTheServerExits(t *testing.T) {
	b := newBox(t)
	var in strings.Builder
	in.WriteString(initialize)
	for i := 1; i <= 100; i++ {
		in.WriteString(callLine(i, fmt.Sprintf(`{"topic":"t%d","value":"%d"}`, i%3, i)))
	}
	out := b.succeeded(b.exec(strings.NewReader(in.String()), "topicline-mcp"))
	b.equal(strings.Count(out, `"result"`), 101)
	b.equal(b.plain(), "100 | 99 | 98")
}

func TestServerStartRemovesWhatExpired(t *testing.T) {
	b := newBox(t)
	b.writeRegistry(record("old", "old", 25*time.Hour))
	b.connect()
	b.lacks(b.read(registryFile), "old")
}

func TestProgramsLinkOnlyWhatTheyNeed(t *testing.T) {
	b := newBox(t)
	for program, unwanted := range map[string][]string{
		"topicline-statusline": {"cobra", "pflag", "wazero", "starlark", "\nnet/http\n", "nats-io", "mcp-go", "mvdan.cc", "runtime/cgo"},
		"topicline-mcp":        {"wazero", "starlark", "nats-server"},
		"topicline":            {"mcp-go", "nats-server"},
	} {
		for _, system := range []string{"linux", "darwin", "windows"} {
			list := exec.Command("go", "list", "-deps", "../cmd/"+program)
			list.Env = append(os.Environ(), "GOOS="+system)
			packages := string(must(list.Output()))
			b.contains(packages, "topicline/core\n")
			b.lacks(packages, unwanted...)
		}
	}
}
