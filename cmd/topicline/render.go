package main

import (
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/text/typo"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

var formats = []string{"ansi", "plain", "tmux", "waybar", "json"}

func renderCommand(g *globals) *cobra.Command {
	var format string
	var width uint
	var withMarker bool
	var segments []string
	cmd := &cobra.Command{
		Use:   "render",
		Short: "Draw the line for a person, a prompt or a bar",
		Long: `Draw the line. It never reads stdin. If something is broken it draws what it
can, explains on stderr and exits 1.`,
		Example: `  topicline render
  topicline render --format tmux --width 60 --segments agents,topics`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !slices.Contains(formats, format) {
				return fmt.Errorf("unknown --format %q; %s", format, typo.Nearest(format, formats))
			}
			// A bar goes on drawing for a pane whose folder has been deleted.
			p, err := g.paths()
			if err != nil && !errors.Is(err, paths.ErrNoProject) {
				return err
			}
			say.Warning(err)
			cfg := config.LoadWithProject(p)
			cfg.Line = look.DefaultLine()
			if cmd.Flags().Changed("segments") {
				if cfg, err = cfg.WithSegments(segments); err != nil {
					return fmt.Errorf("--segments: %w", err)
				}
			}
			if format == "tmux" {
				cfg.MaxRows = 1
			}
			drawing := draw.Prepare(store.Store{Paths: p, Config: cfg}, "", int(width), time.Now())
			drawing.Live = true
			drawing.KeepFresh()
			layout := drawing.Layout(cmd.Context())
			if format == "tmux" {
				layout = oneRow(layout)
			}
			marker := ""
			if withMarker {
				marker = drawing.Faults.Marker()
				drawing.Faults.Record(p.State, p.Project)
			}
			switch fitted := drawing.Fit(layout, marker); format {
			case "ansi":
				printLine(draw.ANSI(fitted))
			case "plain":
				printLine(fitted.Plain())
			case "tmux":
				printLine(strings.ReplaceAll(fitted.Tmux(), "\n", " "))
			case "json":
				printLine(fitted.JSON())
			case "waybar":
				drawing.Faults.Add("output", printWaybar(fitted, drawing.Frame))
			}
			if withMarker {
				say.Warning(drawing.Faults.Err())
				return nil
			}
			return drawing.Faults.Err()
		},
	}
	cmd.Flags().StringVar(&format, "format", "ansi", "`FORMAT` of the output: "+strings.Join(formats, ", "))
	cmd.Flags().UintVar(&width, "width", 0, "fit the line into `N` terminal cells; 0 means no limit")
	cmd.Flags().StringSliceVar(&segments, "segments", []string{look.Topics}, "draw the segments with these `NAMES`, such as agents,topics")
	cmd.Flags().BoolVar(&withMarker, "marker", false,
		"if something is broken, show the ⚠ marker and exit 0; prompts and bars drop the output of a command that fails")
	completeFlag(cmd, "segments", look.Names()...)
	completeFlag(cmd, "format", formats...)
	return cmd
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
func printWaybar(fitted render.Line, frame render.Frame) error {
	text := fitted.Pango()
	if text == "" {
		return nil
	}
	levels, worst := []core.Level{core.Info, core.OK, core.Warn, core.Error}, 0
	for _, segment := range slices.Concat(frame.Line...) {
		worst = max(worst, slices.Index(levels, segment.Level))
	}
	tooltip := make([]string, len(frame.Items))
	for i, item := range frame.Items {
		tooltip[i] = html.EscapeString(item.Topic + ": " + item.Value)
	}
	return printJSON(map[string]string{"text": text, "tooltip": strings.Join(tooltip, "\n"), "class": string(levels[worst])})
}
