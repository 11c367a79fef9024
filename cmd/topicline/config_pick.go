package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/configfile"
	"github.com/topicline/topicline/cmd/internal/setup/picker"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/render"
)

func configPickCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "pick",
		Short: "Choose the theme, style, icons and segments, and see the line at each key",
		Long: `Choose the theme, the style, the icons, and which segments stand where. Enter
saves those keys in your config and keeps all else, comments too. Esc changes nothing.`,
		Example: "  topicline config pick",
		Args:    cobra.NoArgs,
		RunE: g.withPaths(func(_ *cobra.Command, p paths.Paths, _ []string) error {
			if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
				return fmt.Errorf("the picker needs a terminal; without one, set theme, style, icons and line in %s, "+
					"and see the choices with `topicline preview --gallery`", p.Config())
			}
			s := store.Open(p)
			if s.Config.LineIsWrong {
				return fmt.Errorf("%w\nthe picker cannot show that line, so nothing was changed; mend it with `topicline config edit`", s.Config.Err)
			}
			say.Warning(s.Config.Err)
			ctx, stop := untilInterrupted()
			defer stop()
			chosen, saved, err := picker.Run(ctx, os.Stdin, os.Stdout, picker.Of(s.Config), func(c picker.Choices, columns int) string {
				d := draw.Showcase(store.Store{Paths: p, Config: c.On(s.Config)}, max(columns-s.Config.Margin, 1), time.Now())
				return draw.ANSI(d.Fit(d.Layout(ctx), ""))
			})
			changes := chosen.Changes(picker.Of(s.Config))
			if err != nil || !saved || len(changes) == 0 {
				printLine("Nothing was changed.")
				return err
			}
			if now := config.Load(p); now.LineIsWrong || picker.Of(now).Overlaps(changes, picker.Of(s.Config)) {
				return errors.New("nothing was changed: the same settings were edited while the picker was open; run it again")
			}
			if err := configfile.Set(p, "", changes...); err != nil {
				return fmt.Errorf("nothing was changed: %w", err)
			}
			printLine("Saved in " + render.Clean(p.Config()) + ".")
			if file := config.LoadWithProject(p).ProjectFile; file != "" {
				say.Note("in this project, the keys that " + file + " sets come first")
			}
			return nil
		}),
	}
}
