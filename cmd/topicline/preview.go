package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/config/theme"
	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/line/statusline"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/store"
)

// previewColumns is the width where there is no terminal to ask.
const previewColumns = 96

func previewCommand(g *globals) *cobra.Command {
	var width uint
	var watching, gallery bool
	cmd := &cobra.Command{
		Use:   "preview",
		Short: "Draw the whole status line here, from the live topics and sample host data",
		Example: `  topicline preview --width 60
  topicline preview --watch      # beside your editor
  topicline preview --gallery`,
		Args: cobra.NoArgs,
		RunE: g.withPaths(func(_ *cobra.Command, p paths.Paths, _ []string) error {
			if watching {
				return redraw(func(int) string {
					text, _ := preview(p, int(width))
					return text
				})
			}
			if gallery {
				printGallery(p, int(width))
				return nil
			}
			text, broken := preview(p, int(width))
			fmt.Fprint(stdout, text)
			if broken {
				return exitCode(1)
			}
			return nil
		}),
	}
	cmd.Flags().UintVar(&width, "width", 0, "fit the line into `N` terminal cells; by default, what a host in this terminal would have")
	cmd.Flags().BoolVarP(&watching, "watch", "w", false, "draw again when the topics, the config, the script or the module change")
	cmd.Flags().BoolVar(&gallery, "gallery", false, "show every theme, style and bundled layout, with the config that gives it")
	cmd.MarkFlagsMutuallyExclusive("watch", "gallery")
	return cmd
}

func previewStore(p paths.Paths, width int) (store.Store, int) {
	s := store.OpenWithProject(p)
	terminalWidth, _ := terminalSize()
	return s, cmp.Or(width, statusline.ColumnsIn(s, terminalWidth), previewColumns)
}

// preview returns the line, and below it what is broken.
func preview(p paths.Paths, width int) (text string, broken bool) {
	s, columns := previewStore(p, width)
	d := draw.Preview(s, columns, time.Now())
	d.KeepFresh()
	return finishPreview(d), len(d.Faults) > 0
}

func finishPreview(d *draw.Drawing) string {
	layout := d.Layout(context.Background())
	return strings.TrimPrefix(draw.ANSI(d.Fit(layout, d.Faults.Marker()))+"\n", "\n") + errorLines(d.Faults.Err())
}

func printGallery(p paths.Paths, width int) {
	s, columns := previewStore(p, width)
	show := func(example draw.Look) string {
		return finishPreview(draw.Showcase(store.Store{Paths: p, Config: s.Config.WithLook(example.Config)}, columns, time.Now()))
	}
	for _, name := range theme.Names() {
		fmt.Fprintf(stdout, "── theme = %q, with style = \"plain\", \"powerline\" and \"capsule\"\n\n", name)
		for _, style := range look.Styles {
			fmt.Fprint(stdout, show(draw.ThemeLook(name, style)))
		}
		fmt.Fprintln(stdout)
	}
	for _, example := range draw.Layouts() {
		fmt.Fprintf(stdout, "── %s\n\n%s\n%s\n", example.Name, show(example), printable.Lines("    ", example.Config))
	}
	printLine("To use one, run topicline config pick, or put its lines in your config: topicline config edit")
}
