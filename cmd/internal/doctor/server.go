package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/cmd/internal/claude"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/jsonedit"
	"github.com/topicline/topicline/internal/mcpclient"
	"github.com/topicline/topicline/internal/proc"
)

const handshakeTime = 10 * time.Second

func (d *doctor) checkServer(ctx context.Context, state *jsonedit.Document) {
	entry := state.Get("mcpServers", claude.ServerName)
	server, ours := claude.ParseServer(entry)
	switch {
	case entry == "":
		d.fault("registration", reinstall, "%s has no MCP server named %s", d.home.StateFile, claude.ServerName)
	case !ours:
		d.fault("registration", "run `claude mcp remove --scope user topicline`, then `topicline install`",
			"the MCP server named %s in %s is another program", claude.ServerName, d.home.StateFile)
	case state.Get("projects", filepath.ToSlash(d.site.Project), "disabledMcpServers", claude.ServerName) != "":
		d.fault("registration", "enable it with /mcp in Claude Code", "the MCP server is disabled in this project")
	default:
		d.print("✓", "registration", d.home.StateFile)
	}
	var err error
	if !ours {
		server = claude.Server{}
		server.Command, err = config.Program("topicline-mcp")
	}
	if err == nil {
		if err = handshake(ctx, server); err != nil {
			err = fmt.Errorf("the handshake with %s failed: %w", server.Command, err)
		}
	}
	d.report("MCP server", server.Command+" offers publish_status", err, "install both programs again, then "+reinstall)
}

// handshake gives the server a home of its own, so that checking changes no topic.
func handshake(ctx context.Context, server claude.Server) error {
	home, err := os.MkdirTemp("", "topicline-doctor")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(home) }()
	if err := os.WriteFile(filepath.Join(home, "config.toml"), []byte("fleet.sources = []"), 0o600); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeTime)
	defer cancel()
	cmd := proc.Group(ctx, server.Command, server.Args...)
	cmd.Env = os.Environ()
	for name, value := range server.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Env = append(cmd.Env, "TOPICLINE_HOME="+home)
	client, err := mcpclient.Start(cmd)
	if err != nil {
		return err
	}
	tools, err := client.Call("tools/list", "{}")
	if err == nil && !tools.Get(`tools.#(name=="publish_status")`).Exists() {
		err = errors.New("it has no tool publish_status")
	}
	return errors.Join(err, client.Close())
}
