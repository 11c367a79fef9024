// Command topicline-mcp is the MCP server through which agents publish topics.
//
// It is a program of its own because mcp-go takes longer to initialise than a
// whole status line takes to draw.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/fleet"
	"github.com/topicline/topicline/cmd/internal/publish"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/cmd/internal/version"
	"github.com/topicline/topicline/cmd/internal/webhook"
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
	post := flag.String("post", "", "internal: post the event on stdin to channel `NAME`, for the CLI")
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
	site, err := config.Locate(*configFile, *project, "")
	if err != nil {
		return err
	}
	if *post != "" {
		return postForCLI(site, *post)
	}
	return serve(site)
}

func serve(site config.Site) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()

	// Later calls queue behind one that waits for a webhook.
	publisher := &publish.Publisher{Site: site, Post: webhook.Post, Patience: 2 * time.Second}
	defer publisher.Wait()
	// A server that dies is not restarted, so a broken registry must not stop it.
	say.Warning(publisher.Register(fleet.Topic, time.Now()))

	watching, stopWatching := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { fleet.Watch(watching, publisher) })
	defer watcher.Wait()
	defer stopWatching()

	s := server.NewMCPServer("topicline", version.Number, server.WithRecovery(),
		server.WithToolCapabilities(false), server.WithResourceCapabilities(false, false))
	s.AddTools(publishTool(publisher), fleetTool(publisher))
	s.AddResources(topicsResource(site))
	return (&transport{server: s, out: os.Stdout}).serve(ctx, os.Stdin)
}
