package main

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/draw"
	"github.com/topicline/topicline/cmd/internal/hostjson"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/store"
	"github.com/topicline/topicline/render"
)

func formatterCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "formatter",
		Short: "Write, try and trust a layout of your own",
		Example: `  topicline formatter new --lang starlark mylayout
  topicline formatter check mylayout/layout.star`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(formatterNewCommand(), formatterCheckCommand(g), formatterRequestCommand(g), formatterTrustCommand(g))
	return cmd
}

// trialDrawing has the live topics and a sample host, for trying a formatter by hand.
func (g *globals) trialDrawing(width uint) (*draw.Drawing, error) {
	p, err := g.paths()
	if err != nil {
		return nil, err
	}
	return draw.Prepare(store.Store{Paths: p, Config: config.LoadWithProject(p)}, hostjson.Sample(p.Project, time.Now()), int(width), time.Now()), nil
}

func formatterRequestCommand(g *globals) *cobra.Command {
	var width uint
	cmd := &cobra.Command{
		Use:     "request",
		Short:   "Print the request that a formatter would get now",
		Long:    "Print the request that a formatter would get now. Its host fields come from a sample.",
		Example: "  topicline formatter request --width 80 | go run .",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			drawing, err := g.trialDrawing(width)
			if err != nil {
				return err
			}
			guest, _ := drawing.Guest(drawing.Config.Formatter) // a request needs no module
			request, err := guest.Request(drawing.Frame)
			if err != nil {
				return err
			}
			if err := printJSON(json.RawMessage(request)); err != nil {
				return err
			}
			return drawing.Faults.Err()
		},
	}
	cmd.Flags().UintVar(&width, "width", 0, "ask for a line of `N` terminal cells; 0 means unknown")
	return cmd
}

func formatterTrustCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "trust",
		Short: "Let this project's own module draw the line",
		Long: `Record the hash of the module that this project's .topicline.toml names. The
module runs from then on, until it changes.`,
		Example: "  topicline formatter trust",
		Args:    cobra.NoArgs,
		RunE: g.withPaths(func(_ *cobra.Command, p paths.Paths, _ []string) error {
			module, digest, err := config.Trust(p)
			if err == nil {
				fmt.Fprintf(stdout, "trusted %s\nsha256  %s\n", render.Clean(module), digest)
			}
			return err
		}),
	}
}
