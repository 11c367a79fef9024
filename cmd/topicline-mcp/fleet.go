package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
)

func fleetTool(publisher *publish.Publisher) server.ServerTool {
	tool := mcp.NewTool("fleet_status",
		mcp.WithDescription("List the user's agents (their windows and apra-fleet members) with their states and why they need a person, "+
			"and refresh their summary in the status line's fleet topic."),
		mcp.WithString("format", mcp.Enum("text", "json"), mcp.Description("Default text")),
		mcp.WithReadOnlyHintAnnotation(false), mcp.WithDestructiveHintAnnotation(true),
		mcp.WithIdempotentHintAnnotation(true), mcp.WithOpenWorldHintAnnotation(false),
	)
	return server.ServerTool{Tool: tool, Handler: func(ctx context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		asJSON, err := wantsJSON(call.GetArguments())
		if err != nil {
			return toolError(err), nil
		}
		endTurn(ctx) // It waits for other programs, and no publish should wait for it.
		report := fleet.Status(ctx, publisher)
		if !asJSON {
			return mcp.NewToolResultText(report.String()), nil
		}
		text, err := printable.JSON(report)
		return mcp.NewToolResultText(text), err
	}}
}

func wantsJSON(arguments map[string]any) (bool, error) {
	for name := range arguments {
		if name != "format" && !publish.IsHostArgument(name) {
			return false, fmt.Errorf(`unknown argument %.40q; the only one is "format"`, name)
		}
	}
	switch format := arguments["format"]; strings.ToLower(fmt.Sprint(format)) {
	case "json":
		return true, nil
	case "text", "", "null", fmt.Sprint(nil):
		return false, nil
	default:
		return false, errors.New(`format must be "text" or "json"`)
	}
}
