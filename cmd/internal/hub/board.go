package hub

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/cmd/internal/alert"
	"github.com/topicline/topicline/cmd/internal/board"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/publish"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/cmd/internal/share"
	"github.com/topicline/topicline/cmd/internal/store"
	"github.com/topicline/topicline/cmd/internal/tomledit"
	"github.com/topicline/topicline/internal/files"
)

// channel is what the hub calls its own bucket.
const channel = "team"

// Board returns the page for the team's topics, and keeps it current until ctx ends.
//
// For this the hub is a member of itself, with a home in its folder like a user's.
// Only the channel is written to that home's config, so alerts can be added there.
func (h *Hub) Board(ctx context.Context) (*board.Board, error) {
	p, err := paths.Under(h.dir.path("board"))
	if err != nil {
		return nil, err
	}
	data, err := files.ReadOptional(p.UserConfig, files.MiB)
	if err = cmp.Or(err, tomledit.Decode(string(data), new(map[string]any))); err != nil {
		return nil, fmt.Errorf("%s:%w", p.UserConfig, err)
	}
	text := string(data)
	for _, setting := range [][2]string{{"type", config.NATS}, {"url", "tls://" + h.own.Address}, {"creds", "invitation"}, {"name", "(hub)"}} {
		text = tomledit.Set(text, tomledit.Line(setting[0], setting[1]), "channels", channel, setting[0])
	}
	if err := cmp.Or(files.Replace(filepath.Join(p.State, "invitation"), []byte(h.own.String())), files.Replace(p.UserConfig, []byte(text))); err != nil {
		return nil, err
	}
	_, err = share.In(store.Open(p), channel).Once(ctx)
	say.Warning(err)
	go func() {
		// It ends early if the channel is gone from the config, as it is for a moment while an editor saves.
		for ; ctx.Err() == nil; time.Sleep(time.Second) {
			say.Warning(share.Run(ctx, p, func(string) {}, func(store.Store) bool { return false }))
		}
	}()
	go alert.WatchOverdue(ctx, p)
	return &board.Board{
		Title: channel, Channel: channel, Publisher: &publish.Publisher{Paths: p, Syncs: true},
		Admit: func(token string) (board.Holder, bool) {
			m := h.gate.holder(token)
			return board.Holder{Name: m.Name, ReadOnly: m.Role == ReadOnly}, m.Role == Token || m.Role == ReadOnly
		},
	}, nil
}
