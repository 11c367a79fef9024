package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/line"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/render"
)

var formats = []string{"ansi", "plain"}

func renderCommand(g *globals) *cobra.Command {
	var format string
	var width int
	cmd := &cobra.Command{
		Use:   "render",
		Short: "Draw the line for a person, a prompt or a bar",
		Long: `Draw the line. It never reads stdin. If something is broken it draws what it
can, explains on stderr and exits 1.`,
		Example: `  topicline render
  topicline render --format plain --width 60`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !slices.Contains(formats, format) {
				return fmt.Errorf("unknown --format %q; %s", format, say.Nearest(format, formats))
			}
			if width < 0 {
				return errors.New("--width is negative; give a number of cells, or 0 for no limit")
			}
			site, err := g.site()
			if err != nil {
				return err
			}
			drawing := line.Prepare(site, site.LoadWithProject(), "", width, time.Now())
			fitted := render.Fit(drawing.Layout(cmd.Context()), drawing.Frame.Options)
			if format == "plain" {
				printLine(fitted.Plain())
			} else {
				printLine(terminalText(fitted))
			}
			return drawing.Faults.Err()
		},
	}
	cmd.Flags().StringVar(&format, "format", "ansi", "`FORMAT` of the output: ansi or plain")
	cmd.Flags().IntVar(&width, "width", 0, "fit the line into `N` terminal cells; 0 means no limit")
	completeFlag(cmd, "format", formats...)
	return cmd
}

func noColor() bool { return os.Getenv("NO_COLOR") != "" }

func terminalText(l render.Line) string {
	if noColor() {
		return l.Plain()
	}
	return l.ANSI()
}

// printLine prints nothing for an empty line, not even its line break.
func printLine(text string) {
	if text != "" {
		_, _ = os.Stdout.WriteString(text + "\n")
	}
}
