package main

import (
	"fmt"
	"html"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/line"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

var formats = []string{"ansi", "plain", "tmux", "waybar"}

func renderCommand(g *globals) *cobra.Command {
	var format string
	var width uint
	cmd := &cobra.Command{
		Use:   "render",
		Short: "Draw the line for a person, a prompt or a bar",
		Long: `Draw the line. It never reads stdin. If something is broken it draws what it
can, explains on stderr and exits 1.`,
		Example: `  topicline render
  topicline render --format tmux --width 60`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !slices.Contains(formats, format) {
				return fmt.Errorf("unknown --format %q; %s", format, say.Nearest(format, formats))
			}
			site, err := g.site()
			if err != nil {
				return err
			}
			cfg := site.LoadWithProject()
			if format == "tmux" {
				cfg.MaxRows = 1
			}
			drawing := line.Prepare(site, cfg, "", int(width), time.Now())
			layout := drawing.Layout(cmd.Context())
			if format == "tmux" {
				layout = oneRow(layout)
			}
			switch fitted := fit(layout, drawing.Frame.Options); format {
			case "ansi":
				printLine(fitted.ANSI())
			case "plain":
				printLine(fitted.Plain())
			case "tmux":
				printLine(fitted.Tmux())
			case "waybar":
				drawing.Faults.Add("output", printWaybar(fitted, drawing.Frame.Items))
			}
			return drawing.Faults.Err()
		},
	}
	cmd.Flags().StringVar(&format, "format", "ansi", "`FORMAT` of the output: "+strings.Join(formats, ", "))
	cmd.Flags().UintVar(&width, "width", 0, "fit the line into `N` terminal cells; 0 means no limit")
	completeFlag(cmd, "format", formats...)
	return cmd
}

// fit is the last pass, honouring NO_COLOR.
func fit(layout render.Layout, options render.Options) render.Line {
	fitted := render.Fit(layout, options)
	if os.Getenv("NO_COLOR") != "" {
		return fitted.Unstyled()
	}
	return fitted
}

// oneRow moves all segments into the first row, for a host that shows no more.
func oneRow(layout render.Layout) render.Layout {
	for i := 1; i < len(layout.Rows); i++ {
		layout.Rows[0].Segments = append(layout.Rows[0].Segments, layout.Rows[i].Segments...)
	}
	layout.Rows = layout.Rows[:min(len(layout.Rows), 1)]
	return layout
}

// printWaybar gives the whole values as the tooltip, and the worst level as the class.
func printWaybar(fitted render.Line, items []render.Item) error {
	text := fitted.Pango()
	if text == "" {
		return nil
	}
	levels, worst := []core.Level{core.Info, core.OK, core.Warn, core.Error}, 0
	tooltip := make([]string, len(items))
	for i, item := range items {
		tooltip[i] = html.EscapeString(item.Topic + ": " + item.Value)
		worst = max(worst, slices.Index(levels, item.Level))
	}
	return printJSON(map[string]string{"text": text, "tooltip": strings.Join(tooltip, "\n"), "class": string(levels[worst])})
}

// printLine prints nothing for an empty line, not even its line break.
func printLine(text string) {
	if text != "" {
		_, _ = os.Stdout.WriteString(text + "\n")
	}
}
