package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/line/statusline"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

func listCommand(g *globals) *cobra.Command {
	var all, asJSON, watching bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the topics that are visible here, newest first",
		Example: `  topicline list
  topicline list --watch
  topicline list --all --json | jq -r '.[].topic'`,
		Args: cobra.NoArgs,
		RunE: g.withPaths(func(_ *cobra.Command, p paths.Paths, _ []string) error {
			read := store.Store.Visible
			if all {
				read = store.Store.All
			}
			if watching {
				return redraw(func(columns int) string { return listScreen(p, read, columns) })
			}
			s := store.Open(p)
			say.Warning(errors.Join(s.Config.Err, s.CatchUp()))
			now := time.Now()
			topics, err := read(s, now)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(store.Records(topics, now))
			case len(topics) > 0:
				fmt.Fprint(stdout, printable.Table(topicRows(s, topics, now), s.Config.Options(0).Ruler))
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "list every project's topics")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array of records")
	cmd.Flags().BoolVarP(&watching, "watch", "w", false, "keep the list current, and mark what the line has no room for")
	cmd.MarkFlagsMutuallyExclusive("json", "watch")
	return cmd
}

func topicRows(s store.Store, topics []core.Topic, now time.Time) [][]string {
	rows, options := [][]string{{"TOPIC", "LEVEL", "AGE", "TTL", "SIZE", "SCOPE", "VALUE"}}, s.Options(0)
	for _, t := range topics {
		value := t.Value
		for _, item := range render.NewFrame([]core.Topic{t}, options, now).Items {
			if item.Note != "" {
				value = item.Value + " (" + item.Note + ")"
			}
		}
		if lasted := now.Sub(t.SinceAt(now)); t.Level == core.Error && lasted-now.Sub(t.LastSeen()) >= time.Second {
			value += " (for " + render.Age(lasted) + ")"
		}
		scope := cmp.Or(t.Project, t.Channel, string(t.Scope()))
		if t.From != "" && t.From != t.Channel {
			scope += "/" + t.From
		}
		rows = append(rows, []string{
			t.Name,
			string(t.LevelAt(now)),
			render.Age(now.Sub(t.LastSeen())),
			cmp.Or(t.TTL, s.Config.TTL).String(),
			strconv.Itoa(t.Size),
			scope,
			value,
		})
	}
	return rows
}

// listScreen is the default line as a host of this width would show it, and the list with what its +N stands for.
func listScreen(p paths.Paths, read func(store.Store, time.Time) ([]core.Topic, error), terminalWidth int) string {
	s, now := store.OpenWithProject(p), time.Now()
	d := draw.Preview(s, statusline.ColumnsIn(s, terminalWidth), now)
	d.KeepFresh()
	line := d.Fit(d.DefaultLayout(), "")
	topics, _ := read(s, now) // The drawing has the same fault.
	rows, view, drawn := topicRows(s, topics, now), store.NewView(p), slices.Clone(line.Topics)
	rows[0] = slices.Insert(rows[0], 1, "LINE")
	for i, t := range topics {
		state := "hidden"
		if at := slices.Index(drawn, render.Clean(t.Name)); t.Value == "" || !view.Reaches(t) {
			state = "-"
		} else if at >= 0 {
			state, drawn = "shown", slices.Delete(drawn, at, at+1)
		}
		rows[i+1] = slices.Insert(rows[i+1], 1, state)
	}
	return draw.ANSI(line) + "\n\n" + printable.Table(rows, d.Frame.Ruler) + errorLines(d.Faults.Err())
}

func errorLines(err error) string {
	if err == nil {
		return ""
	}
	return printable.Lines("error: ", err.Error())
}
