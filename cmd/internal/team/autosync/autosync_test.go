package autosync

import (
	"errors"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

const team = "[channels.team]\ntype = 'nats'\nurl = 'nats://127.0.0.1:1'"

// No topicline lies beside a test, so a try to start the sync shows as an error.
const tried = "cannot start topicline sync"

func TestASyncIsStartedOnlyForAMirrorThatNeedsOne(t *testing.T) {
	t.Setenv("PATH", "")
	want := func(p paths.Paths) error { return Want(p, config.Load(p), time.Now()) }
	none := testhome.New(t, "")
	test.Check(errors.Join(want(none), Await(none, config.Load(none))))
	test.Equal(t, "wanted with no channel", background.Sync(none).Wanted().Age(time.Now()) < time.Hour, false)
	test.Has(t, want(testhome.New(t, team)), tried)
	test.Has(t, want(testhome.New(t, "channels.team.type = 'nats'")), "team: it has neither url nor url_env in the config")

	p := testhome.New(t, team)
	for _, step := range []struct{ seconds, unwanted time.Duration }{{-3, 0}, {0, 3}, {1, 0}} {
		now := test.Noon.Add(step.seconds * time.Second)
		test.Check(errors.Join(files.Touch(filepath.Join(p.Shared("team"), "beat"), now), Want(p, config.Load(p), now)))
		test.Equal(t, "the age of the wish", background.Sync(p).Wanted().Age(now), step.unwanted*time.Second)
	}

	test.Check(mirror.Of(p, "team").Fail(errors.New("revoked")))
	test.Has(t, want(p), "team: revoked")
}

func TestAReaderWaitsTwoSecondsAtMostForAMirror(t *testing.T) {
	t.Setenv("PATH", "")
	synctest.Test(t, func(t *testing.T) {
		p := testhome.New(t, team)
		start := time.Now()
		test.Has(t, Await(p, config.Load(p)), tried)
		test.Equal(t, "the wait", time.Since(start), 2*time.Second)

		test.Check(mirror.Of(p, "team").Beat())
		start = time.Now()
		_ = Await(p, config.Load(p))
		test.Equal(t, "the wait", time.Since(start), 0)
		p = testhome.New(t, "channels.team.type = 'nats'")
		test.Has(t, Await(p, config.Load(p)), "neither url")
		test.Equal(t, "the wait", time.Since(start), 0)
	})
}
