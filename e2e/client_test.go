//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An agent drives topicline-mcp with the official SDK, which shares no code with mcp-go.
type agent struct {
	box
	*mcp.ClientSession
	process *exec.Cmd
	// log is the server's stderr, to be read after Close.
	log *strings.Builder
}

func (b box) connect() agent {
	b.Helper()
	cmd := b.command("topicline-mcp")
	log := new(strings.Builder)
	cmd.Stderr = log
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(b.Context(), &mcp.CommandTransport{Command: cmd, TerminateDuration: patience}, nil)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		// Any status but a test's own kill is a crash, or a race that the detector found.
		if err := session.Close(); cmd.ProcessState.ExitCode() > 0 {
			b.Errorf("topicline-mcp: %v\n%s", err, log)
		}
	})
	return agent{b, session, cmd, log}
}

func (a agent) call(tool, arguments string) (text string, isError bool) {
	a.Helper()
	result, err := a.CallTool(a.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		a.Fatal(err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func (a agent) publish(arguments string) string {
	a.Helper()
	text, isError := a.call("publish_status", arguments)
	if isError {
		a.Fatalf("%s: %s", arguments, text)
	}
	return text
}

func (a agent) refused(arguments string) string {
	a.Helper()
	text, isError := a.call("publish_status", arguments)
	if !isError {
		a.Fatalf("%s was accepted: %s", arguments, text)
	}
	return text
}

func (a agent) tool(name string) *mcp.Tool {
	a.Helper()
	for _, tool := range must(a.ListTools(a.Context(), nil)).Tools {
		if tool.Name == name {
			return tool
		}
	}
	a.Fatalf("no tool %s", name)
	return nil
}

const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},` +
	`"clientInfo":{"name":"test","version":"1"}}}` + "\n"

// callLine is a publish_status call for tests that write the protocol themselves.
func callLine(id int, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"publish_status","arguments":%s}}`+"\n", id, arguments)
}
