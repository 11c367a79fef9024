package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/board"
	"github.com/topicline/topicline/cmd/internal/team/hub"
	"github.com/topicline/topicline/cmd/internal/topic/alert"
)

func serveCommand(dir *hub.Dir) *cobra.Command {
	var listen string
	var web board.Address
	cmd := &cobra.Command{
		Use:   "serve --dir DIR",
		Short: "Run the hub",
		Long:  "Run the hub until it is interrupted. Members always connect with TLS and their own credentials.",
		Example: `  topicline-hub serve --dir ~/hub
  topicline-hub serve --dir /var/lib/topicline-hub --listen 0.0.0.0:4222 --http 127.0.0.1:8080`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if web.Listen == "" && web != (board.Address{}) {
				return errors.New("the TLS flags are for the page, and need --http; members use the hub's own certificate")
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			h, err := hub.Start(ctx, *dir, listen)
			if err != nil {
				return err
			}
			defer h.Stop()
			if web.Listen == "" {
				fmt.Printf("listening on %s\n", h.Address)
				<-ctx.Done()
				return nil
			}
			b, err := newBoard(ctx, h, *dir)
			if err != nil {
				return err
			}
			defer alert.Watch(ctx, b.Publisher.Paths)()
			listener, url, err := b.Listen(web)
			if err != nil {
				return fmt.Errorf("--http: %w", err)
			}
			fmt.Printf("listening on %s\nboard at %s\n", h.Address, url)
			return b.Serve(ctx, listener)
		},
	}
	cmd.Flags().StringVar(&listen, "listen", hub.DefaultListen, "take members' connections on `ADDR`")
	cmd.Flags().StringVar(&web.Listen, "http", "", "also serve the board and its HTTP routes on `ADDR`")
	web.AddFlags(cmd.Flags())
	return cmd
}
