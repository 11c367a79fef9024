package main

import (
	"context"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/cmd/internal/board"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/configfile"
	"github.com/topicline/topicline/cmd/internal/team/hub"
	"github.com/topicline/topicline/cmd/internal/team/share"
	"github.com/topicline/topicline/cmd/internal/text/say"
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
	if err := files.Replace(p.OwnInvitation(), []byte(h.Own.String())); err != nil {
		return nil, err
	}
	err = configfile.Set(p, "channels "+channel,
		configfile.Key{Name: "type", Value: config.NATS}, configfile.Key{Name: "url", Value: "tls://" + h.Own.Address},
		configfile.Key{Name: "creds", Value: "invitation"}, configfile.Key{Name: "name", Value: "(hub)"})
	if err != nil {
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

	return &board.Board{
		Title: channel, Channel: channel, Publisher: &publish.Publisher{Paths: p, Syncs: true},
		Admit: func(token string) (board.Holder, error) {
			m, err := h.Holder(token)
			if err == nil && m.Role != hub.Token && m.Role != hub.ReadOnly {
				err = board.ErrUnknownToken
			}
			return board.Holder{Name: m.Name, ReadOnly: m.Role == hub.ReadOnly}, err
		},
	}, nil
}
