package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/render"
)

// Claude Code kills a run after one second, and blanks the line if it fails.
const statuslineLimit = 770 * time.Millisecond

type statusline struct {
	*globals
	faults line.Faults
}

func statuslineCommand(g *globals) *cobra.Command {
	s := &statusline{globals: g}
	cmd := &cobra.Command{
		Use:   "statusline",
		Short: "Draw the line for Claude Code, or a host like it",
		Long: `Draw the line for Claude Code, or a host like it. It takes the host's JSON on
stdin if there is any, and fits COLUMNS less the margin. It always exits 0
within 0.8 s: whatever is broken, it shows what it can and a ⚠ marker.`,
		Example: `  topicline statusline
  echo '{"cwd": "/work/shop"}' | COLUMNS=80 topicline statusline`,
		Run: func(cmd *cobra.Command, args []string) {
			s.faults.Add("arguments", cobra.NoArgs(cmd, args))
			s.run()
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		s.faults.Add("arguments", err)
		s.run()
		return nil
	})
	return cmd
}

func (s *statusline) run() {
	// Nothing can interrupt a read from a dead network folder or a pipe.
	watchdog := time.AfterFunc(statuslineLimit, func() {
		fmt.Println(line.Faults{{Part: "timeout"}}.Marker())
		os.Exit(0)
	})
	text := s.draw(time.Now())
	if !watchdog.Stop() {
		select {} // it is ending the process
	}
	printLine(text)
	say.Warning(s.faults.Err())
}

func (s *statusline) draw(now time.Time) string {
	host, err := line.ReadHost(os.Stdin)
	s.faults.Add("host JSON", err)
	site, err := config.Locate(s.config, s.project, host.Folder())
	if s.faults.Add("folders", err); !filepath.IsAbs(site.State) {
		return s.faults.Marker()
	}
	cfg := site.LoadWithProject()
	drawing := line.Prepare(site, cfg, host, host.Columns(cfg.Margin), now)
	ctx, cancel := context.WithDeadline(context.Background(), now.Add(line.FormatterTime))
	defer cancel()
	layout := drawing.Layout(ctx)
	s.faults = append(s.faults, drawing.Faults...)
	layout.Notice = s.faults.Marker()
	return terminalText(render.Fit(layout, drawing.Frame.Options))
}
