package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/topicline/topicline/cmd/internal/base"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/core"
)

// Claude Code kills a run after one second, and blanks the line if it fails.
const statuslineLimit = 770 * time.Millisecond

type statusline struct {
	*globals
	base, baseRefresh string
	faults            line.Faults
}

func (s *statusline) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.base, "base", "", "show the output of this shell `COMMAND` above the line")
	flags.StringVar(&s.baseRefresh, "base-refresh", "", "run the base command again after this `TIME` even if nothing changed (default 10s)")
}

// quickStatusline draws without building every other command first, which
// would cost a fifteenth of the whole run. It leaves help and mistakes to cobra.
func quickStatusline(args []string) (handled bool) {
	s := &statusline{globals: new(globals)}
	if len(args) > 0 {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		flags.SetOutput(io.Discard)
		s.addFlags(flags)
		s.globals.addFlags(flags)
		if flags.Parse(args) != nil || flags.NArg() > 0 {
			return false
		}
	}
	s.run()
	return true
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
  topicline statusline --base 'npx ccstatusline' --base-refresh 30s`,
		Run: func(cmd *cobra.Command, args []string) {
			s.faults.Add("arguments", cobra.NoArgs(cmd, args))
			s.run()
		},
	}
	s.addFlags(cmd.Flags())
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		s.faults.Add("arguments", err)
		s.run()
		return nil
	})
	return cmd
}

func refreshBaseCommand() *cobra.Command {
	return &cobra.Command{
		Use: base.RefreshCommand, Hidden: true, DisableFlagParsing: true, Args: cobra.ExactArgs(4),
		RunE: func(_ *cobra.Command, args []string) error { return base.Refresh(args, os.Stdin) },
	}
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
	baseLine := new(base.Line)
	if s.base != "" {
		baseLine = base.Start(site, host, s.base, s.refresh(), now)
	}

	cfg := site.LoadWithProject()
	drawing := line.Prepare(site, cfg, host, host.Columns(cfg.Margin), now)
	ctx, cancel := context.WithDeadline(context.Background(), now.Add(line.FormatterTime))
	defer cancel()
	layout := drawing.Layout(ctx)

	s.faults = append(s.faults, drawing.Faults...)
	s.faults.Add("base line", baseLine.Wait())
	layout.Notice = s.faults.Marker()
	return baseLine.Above(fit(layout, drawing.Frame.Options).ANSI())
}

func (s *statusline) refresh() time.Duration {
	if s.baseRefresh != "" {
		d, err := core.ParseDuration(s.baseRefresh)
		if err == nil {
			return time.Duration(d)
		}
		s.faults.Add("arguments", fmt.Errorf("--base-refresh: %w", err))
	}
	return base.DefaultRefresh
}
