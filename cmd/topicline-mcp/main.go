// Command topicline-mcp is the MCP server through which agents publish topics.
//
// It is a program of its own because mcp-go takes longer to initialise than a
// whole script takes to run, and topicline is started for that.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/install"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/version"
)

func main() {
	if err := run(); err != nil {
		say.Error(err)
		os.Exit(1)
	}
}

func run() error {
	configFile := flag.String("config", "", "read settings from `FILE`, not from the user's config.toml")
	project := flag.String("project", "", "act as if in `DIR`")
	asPlugin := flag.Bool("plugin", false, "offer nothing if Claude Code also has this server registered")
	topicsOnly := flag.Bool("topics-only", false, "offer publish_status alone, and do not watch the fleet")
	showVersion := flag.Bool("version", false, "print the version")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "topicline-mcp is an MCP server on stdin and stdout. An agent's host starts it.")
		flag.PrintDefaults()
	}
	flag.Parse()
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; see topicline-mcp --help", flag.Arg(0))
	case *showVersion:
		fmt.Println("topicline-mcp version", version.Number)
		return nil
	}
	p, err := paths.Find(*configFile, *project, "")
	if err != nil {
		return err
	}
	if *asPlugin && isRegistered() {
		t := &transport{server: server.NewMCPServer("topicline", version.Number, server.WithToolCapabilities(false)), out: os.Stdout}
		return t.serve(context.Background(), os.Stdin)
	}
	p.Window = roster.Host(p)
	return serve(p, *topicsOnly)
}

// isRegistered reports whether Claude Code starts this server for the user anyway. The plugin would then double every tool.
func isRegistered() bool {
	known, err := hosts.All()
	if err != nil {
		return false
	}
	registered, _, _ := install.ReadServer(known[0])
	return registered.IsOurs() && !slices.Contains(registered.Args, "--plugin")
}

func serve(p paths.Paths, topicsOnly bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A write to any broken pipe or connection raises SIGPIPE, and only that write should fail.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	publisher := &publish.Publisher{Paths: p, Name: "agent", WebhookWait: 2 * time.Second}
	defer publisher.Wait()
	purpose := background.ForRemotes
	if topicsOnly {
		purpose = background.ForChannels
	}
	defer fleet.KeepWatcher(ctx, p, purpose)()
	s := server.NewMCPServer("topicline", version.Number, server.WithRecovery(), server.WithInstructions(instructions),
		server.WithToolCapabilities(false), server.WithResourceCapabilities(false, false))
	t := &transport{server: s, out: os.Stdout}
	s.AddTools(publishTool(publisher, t.clientName))
	if !topicsOnly {
		s.AddTools(fleetTool(publisher))
		say.Warning(publisher.Register(fleet.Topic)) // A server that dies is not restarted, so a broken registry must not stop it.
	}
	s.AddResources(resources(p)...)
	return t.serve(ctx, os.Stdin)
}
