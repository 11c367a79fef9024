package main

import (
	"cmp"
	"encoding/json"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/line/pane"
	"github.com/topicline/topicline/cmd/internal/line/statusline"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/jump"
	"github.com/topicline/topicline/cmd/internal/window/roster"
)

// modCommand is hidden, because it is between the mod and the programs of one release, and may change.
func modCommand(g *globals) *cobra.Command {
	var statusLine, clearKey, dismissKey string
	var widths []int
	var withTopics bool
	cmd := &cobra.Command{
		Use:    "mod",
		Short:  "Answer the Claude Code mod, which sends the host's JSON on stdin",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A desktop app starts without the shell's variables, so the status line's command says where the files are.
			call, isOurs := shellcmd.Current().Find(statusLine)
			flags, _ := statusline.ParseFlags(call.Args) // The status line reports its own mistakes.
			host, _ := hostjson.Read(os.Stdin)
			envErr := flags.SetEnv()
			p, err := paths.Find(cmp.Or(g.config, flags.Config), g.project, host.Folder())
			if err = cmp.Or(envErr, err); err != nil {
				return err
			}
			p.Window = roster.Host(p)
			s, now := store.OpenWithProject(p), time.Now()
			if t, found := s.ByKey(clearKey, now); found {
				if _, err := newPublisher(p).Publish(cmd.Context(), publish.ClearOf(t)); err != nil {
					return err
				}
			}
			report := fleet.Look(cmd.Context(), p, s.Config, fleet.AskNone)
			if w, found := pane.Window(report, dismissKey); found {
				if _, err := jump.Dismiss(cmd.Context(), p, w); err != nil {
					return err
				}
				report = fleet.Look(cmd.Context(), p, s.Config, fleet.AskNone)
			}
			topics, _ := s.All(now) // The line has the marker for that.
			contents := pane.Of(report, topics, p, now)
			if !withTopics {
				contents.Topics = nil
			}
			lines := map[int]json.RawMessage{}
			for _, width := range widths {
				lines[width] = json.RawMessage(draw.Whole(cmd.Context(), s, host, width, now).JSON())
			}
			return printJSON(map[string]any{"is_status_line": isOurs, "lines": lines, "pane": contents})
		},
	}
	cmd.Flags().StringVar(&statusLine, "status-line", "", "the `COMMAND` in the host's statusLine setting")
	cmd.Flags().IntSliceVar(&widths, "width", nil, "draw the line in `N` cells")
	cmd.Flags().BoolVar(&withTopics, "topics", false, "list every topic")
	cmd.Flags().StringVar(&clearKey, "clear", "", "first clear the topic with this `KEY`")
	cmd.Flags().StringVar(&dismissKey, "dismiss", "", "first dismiss the window with this `KEY`")
	return cmd
}
