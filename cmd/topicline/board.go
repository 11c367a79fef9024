package main

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"sync"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/board"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/jump"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/render"
)

func boardCommand(g *globals) *cobra.Command {
	var address board.Address
	var noOpen bool
	cmd := &cobra.Command{
		Use:   "board",
		Short: "Show every topic, live, in the browser",
		Long: `Serve a live page with every topic and the agents that wait, print its URL and
open it. The URL holds the token, which also lets a script use GET /topics,
PUT /topics/NAME and DELETE /topics/NAME.`,
		Example: `  topicline board
  topicline board --listen 127.0.0.1:8080 --no-open`,
		Args: cobra.NoArgs,
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, _ []string) error {
			ctx, stop := untilInterrupted()
			defer stop()
			token, err := board.LocalToken(p.State)
			if err != nil {
				return err
			}
			host, _ := os.Hostname()
			b := &board.Board{Title: host, Publisher: &publish.Publisher{Paths: p, WebhookWait: 2 * time.Second}, Admit: board.Only(token)}
			defer b.Publisher.Wait()
			listener, url, err := b.Listen(address)
			if errors.As(err, new(*net.OpError)) && !cmd.Flags().Changed("listen") {
				address.Listen = "127.0.0.1:0"
				listener, url, err = b.Listen(address)
			}
			if err != nil {
				return err
			}
			url += "?token=" + token
			printLine(url)
			if !noOpen {
				go func() {
					browser.Stdout = os.Stderr
					if browser.OpenURL(url) != nil {
						say.Note("could not start a browser; open the URL above")
					}
				}()
			}
			c := config.Load(p)
			b.ShowWindows(boardWindows(p, fleet.Look(ctx, p, c, fleet.AskNone).Chosen(c)))
			var following sync.WaitGroup
			defer following.Wait()
			defer stop()
			following.Go(func() {
				fleet.Follow(ctx, p, func(r fleet.Report, c config.Config) { b.ShowWindows(boardWindows(p, r.Chosen(c))) })
			})
			return b.Serve(ctx, listener)
		}),
	}
	cmd.Flags().StringVar(&address.Listen, "listen", "127.0.0.1:7416", "listen on `ADDR`; if the default is taken, on a free port")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "do not open a browser")
	address.AddFlags(cmd.Flags())
	return cmd
}

func boardWindows(p paths.Paths, r fleet.Report) board.Windows {
	windows := board.Windows{Errors: r.Errors, Unknown: r.Unknown}
	for _, w := range r.Windows {
		shown := board.Window{
			Key: files.Key(w.NeedID()), Name: render.Clean(w.Shown()), Title: render.Clean(w.Title), Sign: w.Sign(),
			Since: w.Since, Seen: w.Seen,
			Words: printable.Text(cmp.Or(w.Whole, w.Words(), w.WaitingFor, w.Why())), Folder: render.Clean(w.Folder), Number: w.Number(),
			Dismiss: func(ctx context.Context) error {
				_, err := jump.Dismiss(ctx, p, w)
				return err
			},
		}
		if w.NeedsPerson() {
			shown.Reason = cmp.Or(string(w.Reason), roster.Waiting)
		}
		windows.All = append(windows.All, shown)
	}
	return windows
}
