package main

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/line"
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
func (g *globals) trialDrawing(width uint) (*line.Drawing, error) {
	site, err := g.site()
	if err != nil {
		return nil, err
	}
	return line.Prepare(site, site.LoadWithProject(), line.SampleHost, int(width), time.Now()), nil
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
			guest, _ := drawing.Site.Guest(drawing.Config.Formatter) // a request needs no module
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
		RunE: func(*cobra.Command, []string) error {
			site, err := g.site()
			if err != nil {
				return err
			}
			module, digest, err := site.Trust()
			if err == nil {
				fmt.Printf("trusted %s\nsha256  %s\n", render.Clean(module), digest)
			}
			return err
		},
	}
}
