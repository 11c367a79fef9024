package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/cmd/internal/board"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/tomledit"
	"github.com/topicline/topicline/cmd/internal/team/hub"
	"github.com/topicline/topicline/cmd/internal/team/share"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/alert"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/internal/files"
)

// channel is what the hub calls its own bucket.
const channel = "team"

// newBoard returns the page for the team's topics, and keeps it current until ctx ends.
//
// For this the hub is a member of itself, with a home in its folder like a user's.
// Only the channel is written to that home's config, so alerts can be added there.
func newBoard(ctx context.Context, h *hub.Hub, dir hub.Dir) (*board.Board, error) {
	p, err := paths.Under(filepath.Join(string(dir), "board"))
	if err != nil {
		return nil, err
	}
	data, err := files.ReadOptional(p.UserConfig, files.MiB)
	if err = cmp.Or(err, tomledit.Decode(string(data), new(map[string]any))); err != nil {
		return nil, fmt.Errorf("%s:%w", p.UserConfig, err)
	}
	text := string(data)
	for _, setting := range [][2]string{{"type", config.NATS}, {"url", "tls://" + h.Own.Address}, {"creds", "invitation"}, {"name", "(hub)"}} {
		text = tomledit.Set(text, tomledit.Line(setting[0], setting[1]), "channels", channel, setting[0])
	}
	if err := cmp.Or(
		files.Replace(filepath.Join(p.State, "invitation"), []byte(h.Own.String())),
		files.Replace(p.UserConfig, []byte(text)),
	); err != nil {
		return nil, err
	}
	_, err = share.In(p, config.Load(p), channel).Once(ctx)
	say.Warning(err)
	go func() {
		// It ends early if the channel is gone from the config, as it is for a moment while an editor saves.
		for ; ctx.Err() == nil; time.Sleep(time.Second) {
			say.Warning(share.Run(ctx, p, func(string) {}, func(config.Config) bool { return false }))
		}
	}()
	go alert.WatchOverdue(ctx, p)
	return &board.Board{
		Title: channel, Channel: channel, Publisher: &publish.Publisher{Paths: p, Syncs: true},
		Admit: func(token string) (board.Holder, bool) {
			m := h.Holder(token)
			return board.Holder{Name: m.Name, ReadOnly: m.Role == hub.ReadOnly}, m.Role == hub.Token || m.Role == hub.ReadOnly
		},
	}, nil
}
