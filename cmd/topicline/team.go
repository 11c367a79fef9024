package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/join"
	"github.com/topicline/topicline/cmd/internal/team/invitation"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/cmd/internal/team/share"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/render"
)

func syncCommand(g *globals) *cobra.Command {
	var once bool
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Send the outbox, and keep the shared topics current",
		Long: `Send the outbox of each shared channel, and keep its mirror current. This starts
by itself when it is needed. Started by hand, it stays until it is interrupted.`,
		Example: "  topicline sync --once   # exits 1 unless all is sent and fetched",
		Args:    cobra.NoArgs,
		RunE: g.withPaths(func(_ *cobra.Command, p paths.Paths, _ []string) error {
			ctx, stop := untilInterrupted()
			defer stop()
			s := store.Open(p)
			if len(s.Config.Shared()) == 0 {
				return cmp.Or(s.Config.Err, share.ErrNoChannel)
			}
			say.Warning(s.Config.Err)
			if once {
				return syncOnce(ctx, s)
			}
			release, err := background.Sync(p).Slot().Hold()
			if errors.Is(err, files.ErrLocked) {
				printLine("a sync is already running")
				return nil
			} else if err != nil {
				return err
			}
			defer release()
			runtime.GOMAXPROCS(1) // See background.Task.
			return share.Run(ctx, p, say.Note, func(c config.Config) bool {
				_ = background.WantWatcher(p, c, time.Now()) // Doctor tells of what stays unsent.
				return false
			})
		}),
	}
	cmd.Flags().BoolVar(&once, "once", false, "send and fetch once, and exit")
	return cmd
}

func syncOnce(ctx context.Context, s store.Store) (failures error) {
	for _, name := range s.Config.Shared() {
		client := share.In(s.Paths, s.Config, name)
		sent, err := client.Once(ctx)
		say.Warning(client.TakeNotices())
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", name, err))
		} else {
			printLine(render.Clean(fmt.Sprintf("%s: sent %d, showing %d", name, sent, len(mirror.Of(s.Paths, name).Read(s.Reader(), time.Now())))))
		}
	}
	return failures
}

// teamFlag adds --channel, and returns its value as the config spells names.
func teamFlag(cmd *cobra.Command) func() string {
	name := cmd.Flags().String("channel", "team", "the channel's `NAME`")
	return func() string { return cmp.Or(strings.ToLower(strings.TrimSpace(*name)), "team") }
}

func joinCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "join INVITATION",
		Short: "Share topics with a team, through its hub",
		Long: `Check an invitation from topicline-hub invite, store it privately and add
[channels.team] to the config. With - it is read from stdin, which keeps it out
of the shell's history and the list of processes.`,
		Example: "  topicline join - < invitation.txt",
		Args:    cobra.ExactArgs(1),
	}
	channel := teamFlag(cmd)
	cmd.RunE = g.withPaths(func(cmd *cobra.Command, p paths.Paths, args []string) error {
		i, err := invitation.Parse(args[0])
		if args[0] == "-" {
			i, err = readInvitation(os.Stdin)
		}
		if err == nil {
			err = join.Join(cmd.Context(), p, channel(), i)
		}
		if err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		}
		fmt.Fprint(
			stdout,
			printable.Lines(
				"",
				fmt.Sprintf("Joined the hub at %s as %s, and added [channels.%s] to %s.\nTry: topicline publish hello \"hello team\" --channel %[3]s",
					i.Address, i.Name, channel(), p.Config()),
			),
		)
		return nil
	})
	return cmd
}

// readInvitation stops at the line that completes one, so that a person who pastes it need not end the input.
func readInvitation(input io.Reader) (invitation.Invitation, error) {
	var text strings.Builder
	for lines := bufio.NewScanner(io.LimitReader(input, 4<<10)); lines.Scan(); {
		text.WriteString(lines.Text())
		if i, err := invitation.Parse(text.String()); err == nil {
			return i, nil
		}
	}
	return invitation.Parse(text.String())
}

func leaveCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "leave",
		Short:   "Undo join",
		Long:    "Take the channel out of the config, and remove its invitation, mirror and history. What you published stays on the hub.",
		Example: "  topicline leave",
		Args:    cobra.NoArgs,
	}
	channel := teamFlag(cmd)
	cmd.RunE = g.withPaths(func(cmd *cobra.Command, p paths.Paths, _ []string) error {
		unsent, err := join.Leave(cmd.Context(), p, channel())
		for _, item := range unsent {
			say.Warning(fmt.Errorf("this was never sent: %s: %s", item.Topic, cmp.Or(item.Value, "(cleared)")))
		}
		if err == nil {
			printLine(render.Clean("Left " + channel() + "."))
		}
		return err
	})
	return cmd
}
