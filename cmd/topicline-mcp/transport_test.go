package main

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/test"
)

// exchange returns the id and the error code of each answer to some lines, in the order in which they were written.
func exchange(t *testing.T, tool server.ToolHandlerFunc, lines ...string) (answers []string) {
	s, out := server.NewMCPServer("test", "1"), new(strings.Builder)
	s.AddTool(mcp.NewTool("tool"), tool)
	synctest.Test(t, func(t *testing.T) {
		test.Check((&transport{server: s, out: out}).serve(t.Context(), strings.NewReader(strings.Join(lines, "\n"))))
	})
	for line := range strings.Lines(out.String()) {
		answers = append(answers, gjson.Get(line, "[id,error.code]").Raw)
	}
	return answers
}

func call(id int, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"tool","arguments":{%s}}}`, id, arguments)
}

// slowTool takes the seconds that it is told to, and may first end its turn.
func slowTool(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if request.GetBool("yields", false) {
		endTurn(ctx)
	}
	time.Sleep(time.Duration(request.GetInt("seconds", 0)) * time.Second)
	return mcp.NewToolResultText("done"), nil
}

func TestCallsKeepTheirOrderUnlessOneEndsItsTurn(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":3,"method":"ping"}`
	test.Equal(t, "the answers", fmt.Sprint(exchange(t, slowTool, call(1, `"seconds":5`), call(2, ""), ping)), "[[3] [1] [2]]")
	test.Equal(t, "the answers", fmt.Sprint(exchange(t, slowTool, call(1, `"seconds":5,"yields":true`), call(2, ""))), "[[2] [1]]")
}

func TestACancelledCallIsNotAnswered(t *testing.T) {
	const cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`
	test.Equal(t, "the answers", fmt.Sprint(exchange(t, slowTool, call(1, `"seconds":5`), call(2, ""), call(3, ""), cancel)), "[[1] [3]]")
}

func TestAMessagePastTheLimitIsRefusedAndTheNextIsServed(t *testing.T) {
	huge := call(1, `"text":"`+strings.Repeat("x", 3*maxMessageBytes)+`"`)
	test.Equal(t, "the answers", fmt.Sprint(exchange(t, slowTool, huge, "", "\uFEFF"+call(2, "")+"\r")), "[[1,-32600] [2]]")
}
