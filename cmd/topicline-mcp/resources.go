package main

import (
	"context"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/recap"
)

// recentEntries keeps the history resource small, because an agent pays for it in tokens.
const recentEntries = 50

func resources(p paths.Paths) []server.ServerResource {
	return []server.ServerResource{
		resource("topics", "The live topics visible in this project, newest first, with their whole values", func(context.Context) (any, error) {
			s := store.Open(p)
			say.Warning(s.CatchUp())
			topics, err := s.Visible(time.Now())
			return store.Records(topics, time.Now()), err
		}),
		resource("recap", "Who needs the user and why, what is broken, and what recovered or finished in the last 12 hours",
			func(ctx context.Context) (any, error) {
				endTurn(ctx) // It waits for other programs, and no publish should wait for it.
				return recap.Gather(ctx, p, recap.UsualPeriod), nil
			}),
		resource("history", "The latest changes to the topics visible in this project, oldest first", func(context.Context) (any, error) {
			entries, err := history.NewReader(p, time.Time{}).Next()
			view := store.NewView(p)
			entries = slices.DeleteFunc(entries, func(e history.Entry) bool { return !view.Reaches(e.AsTopic()) })
			return append([]history.Entry{}, entries[max(len(entries)-recentEntries, 0):]...), err
		}),
	}
}

// resource serves a value as JSON.
func resource(name, description string, read func(context.Context) (any, error)) server.ServerResource {
	uri, mimeType := "topicline://"+name, "application/json"
	return server.ServerResource{
		Resource: mcp.NewResource(uri, name, mcp.WithMIMEType(mimeType), mcp.WithResourceDescription(description)),
		Handler: func(ctx context.Context, _ mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			value, err := read(ctx)
			if err != nil {
				return nil, err
			}
			text, err := printable.JSON(value)
			return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: mimeType, Text: text}}, err
		},
	}
}
