package join

import (
	"errors"
	"os"
	"testing"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/team/hub"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

func TestJoiningAndLeavingGiveTheConfigBack(t *testing.T) {
	dir := hub.Dir(t.TempDir())
	defer test.Must(hub.Start(t.Context(), dir, "127.0.0.1:0")).Stop()
	const mine = "# mine\nttl = '1h'\n[channels.slack]\n"
	p, first := testhome.New(t, mine), test.Must(dir.Invite("first", ""))
	stranger := first
	stranger.Secret = "wrong"
	test.Has(t, Join(t.Context(), p, "team", stranger), "refused")
	test.Has(t, Join(t.Context(), p, "slack", first), "there already is a channel slack")
	test.Check(errors.Join(Join(t.Context(), p, "team", first), Join(t.Context(), p, "team", test.Must(dir.Invite("second", "")))))
	test.Equal(t, "the member's name", config.Load(p).Channels["team"].Name, "second")

	_, err := Leave(t.Context(), p, "slack")
	test.Has(t, err, "did not add the channel")
	test.Equal(t, "what was left unsent", len(test.Must(Leave(t.Context(), p, "team"))), 0)
	test.Equal(t, "the config", string(test.Must(os.ReadFile(p.UserConfig))), mine)
	test.Equal(t, "the channel's files", files.Glob(p.Shared("team"), "*"), nil)
}
