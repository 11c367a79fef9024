package main

import (
	"context"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/core"
)

func topicsResource(site config.Site) server.ServerResource {
	const uri, mimeType = "topicline://topics", "application/json"
	return server.ServerResource{
		Resource: mcp.NewResource(uri, "topics", mcp.WithMIMEType(mimeType),
			mcp.WithResourceDescription("The live topics visible in this project, newest first, with their whole values")),
		Handler: func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			topics, err := site.Reader(site.Load()).Read(time.Now())
			if err != nil {
				return nil, err
			}
			text, err := say.JSON(append([]core.Topic{}, core.Visible(topics, site.Project)...))
			return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: mimeType, Text: text}}, err
		},
	}
}
