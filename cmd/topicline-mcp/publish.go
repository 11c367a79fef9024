package main

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/render"
)

// These are in every request to the model. A test keeps the instructions under 400 bytes, and the tool's JSON under 1,600.
const (
	instructions = "Call publish_status when the user would want to see something without asking: the stage of a long task, " +
		"a test, build or deploy result, or a blocker. Publish failures too, and clear what no longer holds. Skip routine steps. " +
		"Use scope window for this session's own progress, repo for results in this worktree, and global only for what matters everywhere."
	publishDescription = "Show a short value in the user's status line until it is cleared or expires. " +
		"Only the value shows, so put a label in it: 'CI ✓ 41/41'. Omit value to clear. " +
		"Topics are shared by all agents and the last write wins, so choose a name unlikely to collide: 'ci-shop'. " +
		"Publish failures too, or the last good value stays up."
	publishSchema = `{"type":"object","required":["topic"],"properties":{
		"topic":{"type":"string"},
		"value":{"type":"string"},
		"size":{"type":"integer","description":"Terminal cells to show, 1-500; longer is cut. Default 16, then kept"},
		"level":{"type":"string","enum":["info","ok","warn","error"],"description":"Colour of this value"},
		"ttl":{"type":"string","description":"Lifetime, kept: 90s, 30m, 7d, never, default (24h)"},
		"scope":{"type":"string","enum":["global","project","repo","window"],
	"description":"project: only here; repo: all its worktrees; window: this session"},
		"expect":{"type":"string","description":"Promise an update within this, kept: 10m, never. Else shows overdue"},
		"until":{"type":"string","description":"Count down to: 12m, 17:30 or RFC 3339"},
		"url":{"type":"string","description":"http(s) link"},
		"channel":{"type":"string","description":"statusline (default), log, or one that the user named"}}}`
)

func publishTool(publisher *publish.Publisher, client func() string) server.ServerTool {
	tool := mcp.NewToolWithRawSchema("publish_status", publishDescription, json.RawMessage(publishSchema))
	tool.Meta = mcp.NewMetaFromMap(map[string]any{"anthropic/alwaysLoad": true})
	tool.Annotations = mcp.ToolAnnotation{
		ReadOnlyHint:    new(false),
		DestructiveHint: new(true),  // it overwrites and clears, whoever published before
		IdempotentHint:  new(false), // a log or a chat gets every repeat
		OpenWorldHint:   new(true),  // the config can name a webhook at any time
	}
	return server.ServerTool{Tool: tool, Handler: func(ctx context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		request, err := publish.ParseArguments(call.Params.RawArguments)
		if err != nil {
			return toolError(err), nil
		}
		request.Publisher, request.InOrder = client(), func() { endTurn(ctx) }
		request.Window = callersWindow(call.Params.Meta)
		result, err := publisher.Publish(ctx, request)
		say.Warning(result.Warning)
		if err != nil {
			return toolError(err), nil
		}
		if result.Warning != nil {
			result.Text += "; warning: " + printable.Short(result.Warning.Error(), 400)
		}
		return mcp.NewToolResultText(result.Text), nil
	}}
}

// callersWindow is zero unless the call is from Codex, where one process runs the sessions of all windows.
func callersWindow(meta *mcp.Meta) int {
	if meta == nil || meta.AdditionalFields["x-codex-turn-metadata"] == nil {
		return 0
	}
	session, _ := meta.AdditionalFields["sessionId"].(string)
	if session == "" {
		return 0
	}
	return paths.SessionWindow(roster.Starter(), session)
}

// toolError is a result that the model reads and can act on, which a protocol error is not.
func toolError(err error) *mcp.CallToolResult {
	return mcp.NewToolResultError(render.Clean(err.Error()))
}
