package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/team/autosync"
	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/text/zone"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/watch"
	"github.com/topicline/topicline/render"
)

func logCommand(g *globals) *cobra.Command {
	var since string
	var only []string
	var all, follow, asJSON, erase bool
	cmd := &cobra.Command{
		Use:   "log [TOPIC]",
		Short: "Show how the topics changed, oldest first",
		Example: `  topicline log --since 2h
  topicline log 'ci-*' --all --follow --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeTopic(g),
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, args []string) error {
			if erase && len(args) > 0 {
				return errors.New("--erase empties the whole history, and takes no topic")
			} else if erase {
				return history.Erase(p)
			}
			age, err := core.ParseDuration(cmp.Or(since, "never"))
			if err != nil {
				return fmt.Errorf("--since: %w", err)
			}
			for i, name := range only {
				level, err := core.ParseLevel(name)
				if err != nil {
					return fmt.Errorf("--level: %w", err)
				}
				only[i] = string(level)
			}
			s := store.Open(p)
			say.Warning(s.CatchUp())
			if !s.Config.History {
				say.Note("history = false in the config, so no new changes are recorded")
			}
			reader, view := history.NewReader(p, time.Now().Add(-time.Duration(age))), store.NewView(p)
			if slices.Contains(only, string(core.Error)) {
				reader = reader.WithOverdue()
			}
			var changed <-chan struct{}
			if follow {
				changed = watch.Folders(cmd.Context(), s.Folders()...)
			}
			for {
				entries, err := reader.Next()
				printEntries(slices.DeleteFunc(entries, func(e history.Entry) bool {
					isOfAnotherLevel := len(only) > 0 && (e.Value == "" || !slices.Contains(only, string(e.Level)))
					return !all && !view.Reaches(e.AsTopic()) || len(args) > 0 && !glob.Match(args, e.Topic) || isOfAnotherLevel
				}), asJSON)
				if err != nil || !follow || stdout.err != nil {
					return err
				}
				_ = autosync.Want(p, s.Config, time.Now()) // CatchUp has told of any trouble.
				select {
				case <-changed:
				case <-time.After(10 * time.Second): // This keeps the sync alive, and sees a write on a network folder.
				}
			}
		}),
	}
	cmd.Flags().StringVar(&since, "since", "", "show only the last `TIME`, such as 2h")
	cmd.Flags().StringSliceVar(&only, "level", nil, "show only values of this `LEVEL`, or of several, as in warn,error")
	completeFlag(cmd, "level", levels...)
	cmd.Flags().BoolVar(&all, "all", false, "show every project's topics")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on showing changes as they come")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object for each change")
	cmd.Flags().BoolVar(&erase, "erase", false, "empty the history")
	cmd.MarkFlagsMutuallyExclusive("erase", "since")
	cmd.MarkFlagsMutuallyExclusive("erase", "follow")
	return cmd
}

func printEntries(entries []history.Entry, asJSON bool) {
	out := bufio.NewWriter(stdout)
	var rows [][]string
	for _, e := range entries {
		if asJSON {
			line, _ := printable.JSON(e) // It was read from JSON.
			fmt.Fprintln(out, line)
			continue
		}
		where := e.Channel
		if e.Project != "" {
			where = filepath.Base(e.Project)
		}
		rows = append(
			rows,
			[]string{zone.Format(e.Time.Local(), time.DateTime), where, e.Publisher, string(e.Level), e.Topic, e.Text()},
		)
	}
	fmt.Fprint(out, printable.Table(rows, render.Ruler{}))
	_ = out.Flush() // stdout remembers the error
}
