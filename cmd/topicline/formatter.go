package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/roster"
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
	cmd.AddCommand(formatterNewCommand(), formatterCheckCommand(g), formatterTestCommand(g), formatterRequestCommand(g),
		formatterAddCommand(g), formatterTrustCommand(g))
	return cmd
}

// trialColumns is what Claude Code leaves of a terminal of 80.
const trialColumns = 76

// A trial is the flags for trying a formatter by hand.
type trial struct {
	width    uint
	hostFile string
}

func (t *trial) addFlags(cmd *cobra.Command, width uint) {
	cmd.Flags().UintVar(&t.width, "width", width, "ask for a line of `N` terminal cells; 0 means no limit")
	cmd.Flags().StringVar(&t.hostFile, "host", "", "take the host's JSON from `FILE`, not from a sample")
}

// drawing has the live topics.
func (t *trial) drawing(g *globals) (*draw.Drawing, error) {
	var host hostjson.Host
	if t.hostFile != "" {
		var err error
		if host, err = hostjson.ReadFile(t.hostFile); err != nil {
			return nil, fmt.Errorf("--host: %w", err)
		}
	}
	p, err := paths.Find(g.config, g.project, host.Folder())
	if err != nil {
		return nil, err
	}
	p.Window = roster.Own(p)
	host = cmp.Or(host, hostjson.Sample(p.Folder, time.Now()))
	d := draw.Prepare(store.OpenWithProject(p), host, int(t.width), time.Now())
	d.AddWindows()
	return d, nil
}

func formatterRequestCommand(g *globals) *cobra.Command {
	var t trial
	cmd := &cobra.Command{
		Use:     "request",
		Short:   "Print the request that a formatter would get now",
		Long:    "Print the request that a formatter would get now. Its host fields come from a sample, or from --host.",
		Example: "  topicline formatter request --width 80 | go run .",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			drawing, err := t.drawing(g)
			if err != nil {
				return err
			}
			request, err := drawing.Request()
			if err != nil {
				return err
			}
			if err := printJSON(json.RawMessage(request)); err != nil {
				return err
			}
			return drawing.Faults.Err()
		},
	}
	t.addFlags(cmd, 0)
	return cmd
}
