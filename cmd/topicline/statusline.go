package main

import (
	"errors"
	"flag"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/line/statusline"
)

// drawStatusLine ends the process, unless the arguments ask for help.
func drawStatusLine(args []string) {
	if flags, err := statusline.ParseFlags(args); !errors.Is(err, flag.ErrHelp) {
		statusline.Run(flags, err)
	}
}

func statuslineCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "statusline",
		Short: "Draw the line for Claude Code, or a host like it",
		Long: `Draw the line for Claude Code, or a host like it. It takes the host's JSON on
stdin if there is any, and fits COLUMNS less the margin. It always exits 0
within 0.8 s: whatever is broken, it shows what it can and a ⚠ marker.

The program topicline-statusline does the same, and starts faster.`,
		Example: `  topicline statusline
  topicline statusline --base 'npx ccstatusline' --base-refresh 30s`,
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			drawStatusLine(args)
			return cmd.Help()
		},
	}
	cmd.Flags().AddGoFlagSet(new(statusline.Flags).Set())
	return cmd
}
