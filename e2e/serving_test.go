//go:build unix

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
)

// A wire is a server to which a test writes the protocol itself.
type wire struct {
	box
	in  io.WriteCloser
	out *bufio.Scanner
}

func (b box) openWire(first string) wire {
	cmd := b.command("topicline-mcp")
	w := wire{b, must(cmd.StdinPipe()), bufio.NewScanner(must(cmd.StdoutPipe()))}
	check(cmd.Start())
	b.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	w.ask(first)
	return w
}

func (w wire) send(lines string) { must(io.WriteString(w.in, lines)) }

// ask returns the next answer.
func (w wire) ask(lines string) string {
	w.Helper()
	w.send(lines)
	if !w.out.Scan() {
		w.Fatal("the server has ended")
	}
	return w.out.Text()
}

const ping = `{"jsonrpc":"2.0","id":"ping","method":"ping"}` + "\n"

func TestSlowPostsHoldUpNothingAndCanBeCancelled(t *testing.T) {
	b := newBox(t)
	release := make(chan struct{})
	h := b.hook("slack", func(w http.ResponseWriter, r *http.Request) { <-release; reply(200, "ok")(w, r) })
	w := b.openWire(initialize)
	for id := 1; id <= 3; id++ {
		w.send(callLine(id, fmt.Sprintf(`{"topic":"post","value":"number %d","channel":"chat"}`, id)))
	}
	w.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}` + "\n")
	b.contains(w.ask(ping), `"ping"`)
	b.contains(w.ask(callLine(4, `{"topic":"t","value":"v"}`)), `"id":4`)
	close(release)
	b.contains(w.ask("")+w.ask(""), `"id":1`, `"id":3`)
	requests, _ := h.received()
	b.matches(strings.Join(requests, ""), `^[^}]*number 1"}[^}]*number 3"}$`)
}

func TestForwardsToASlowWebhookWaitOnDisk(t *testing.T) {
	b := newBox(t)
	h := b.hook("slack", hang)
	w, last := b.openWire(initialize), ""
	for id := 1; id <= 150; id++ {
		last = w.ask(callLine(id, fmt.Sprintf(`{"topic":"t","value":%d,"level":"error"}`, id)))
	}
	b.contains(last, "t: 150 (forwarding to chat)")
	b.contains(b.try("doctor").stdout, "150 unsent for chat")
	if h.count() > 10 {
		t.Errorf("%d connections", h.count())
	}
}

func TestABrokenPipeDoesNotEndTheServer(t *testing.T) {
	b := newBox(t)
	a := b.connect()
	a.publish(`{"topic":"t","value":"before"}`)
	check(a.process.Process.Signal(syscall.SIGPIPE)) // as a write to a reset connection raises it
	a.publish(`{"topic":"t","value":"meanwhile"}`)   // The signal is pending by now, so the server has had it once it answers.
	b.equal(a.publish(`{"topic":"t","value":"after"}`), "t: after")
}

func TestBatchesAreAnswered(t *testing.T) {
	b := newBox(t)
	w := b.openWire(strings.Replace(initialize, "2025-06-18", "2025-03-26", 1))
	batch := "[" + callLine(1, `{"topic":"t","value":"1"}`) + `,{"jsonrpc":"2.0","method":"notifications/initialized"},` +
		callLine(2, `{"topic":"t","value":"2"}`) + "]"
	b.equal(gjson.Get(w.ask(strings.ReplaceAll(batch, "\n", "")+"\n"), "#.result.content.0.text").Raw, `["t: 1","t: 2"]`)
}

func TestRevisionWithoutInitialize(t *testing.T) {
	b := newBox(t)
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},` +
		`"io.modelcontextprotocol/clientInfo":{"name":"new-client","version":"1"}}`
	request := func(method, params string) string {
		return `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{` + params + meta + "}}\n"
	}
	w := b.openWire(ping)
	b.contains(gjson.Get(w.ask(request("server/discover", "")), "result").Raw, "2026-07-28")
	b.contains(w.ask(request("tools/list", "")), "publish_status")
	b.contains(w.ask(request("tools/call", `"name":"publish_status","arguments":{"topic":"t","value":"v"},`)), `"t: v"`)
	b.equal(gjson.Get(b.ok("log", "--json"), "publisher").Str, "new-client")
}
