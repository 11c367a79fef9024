package main

import (
	"context"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/history"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
)

// recentEntries keeps the history resource small, because an agent pays for it in tokens.
const recentEntries = 50

func resources(p paths.Paths) []server.ServerResource {
	return []server.ServerResource{
		resource("topics", "The live topics visible in this project, newest first, with their whole values", func() ([]core.Topic, error) {
			s := store.Open(p)
			say.Warning(s.CatchUp())
			return s.Visible(time.Now())
		}),
		resource("history", "The latest changes to the topics visible in this project, oldest first", func() ([]history.Entry, error) {
			entries, err := history.NewReader(p, time.Time{}).Next()
			view := store.NewView(p)
			entries = slices.DeleteFunc(entries, func(e history.Entry) bool { return !view.Reaches(e.AsTopic()) })
			return entries[max(len(entries)-recentEntries, 0):], err
		}),
	}
}

// resource serves a list as JSON.
func resource[T any](name, description string, read func() ([]T, error)) server.ServerResource {
	uri, mimeType := "topicline://"+name, "application/json"
	return server.ServerResource{
		Resource: mcp.NewResource(uri, name, mcp.WithMIMEType(mimeType), mcp.WithResourceDescription(description)),
		Handler: func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			items, err := read()
			if err != nil {
				return nil, err
			}
			text, err := printable.JSON(append([]T{}, items...))
			return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: mimeType, Text: text}}, err
		},
	}
}
