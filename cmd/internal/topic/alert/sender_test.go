package alert

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

func TestAPassSaysWhatIsLeftToDo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := store.Open(testhome.New(t, chat+"[channels.slack]\nurl_env = 'NOT_SET_ANYWHERE'\nforward = ['info']"))
		var sender Sender
		pass := func() bool {
			defer sender.Wait()
			return sender.Pass(t.Context(), s, time.Now())
		}
		test.Check(Forward(s.Paths, "slack", channel.Event{Time: time.Now()}))
		test.Equal(t, "queued with only what another process must send", pass(), false)

		test.Must(s.Writer().Publish(promised("later", 2*time.Hour), time.Now()))
		test.Must(s.Writer().Publish(promised("job", time.Hour), time.Now()))
		test.Equal(t, "queued with promises", pass(), false)

		log := filepath.Join(s.Paths.State, "topics.log")
		test.Check(os.Mkdir(log, 0o700))
		test.Check(Forward(s.Paths, "chat", channel.Event{Time: time.Now()}))
		test.Has(t, test.Stderr(t, func() { pass() }), "a message for chat is unsent")
		test.Equal(t, "queued after a failure", pass(), true)

		test.Check(os.Remove(log))
		time.Sleep(firstPause)
		pass()
		test.Equal(t, "queued once it is sent", pass(), false)
	})
}

func TestAFloodIsSentWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := testhome.New(t, chat+"[channels.quiet]\ntype = 'log'\npath = 'quiet.log'")
		test.Check(store.Open(p).Writer().Edit(func(topics []core.Topic) []core.Topic {
			for i := range 200 {
				topics = append(topics, core.Topic{Name: fmt.Sprint(i), Value: "x", Updated: time.Now(), Expect: core.Duration(time.Second)})
			}
			return topics
		}, func() {}, time.Time{}))
		stop := Watch(t.Context(), p)
		time.Sleep(4 * time.Second)
		stop()
		test.Equal(t, "the lines in the log", bytes.Count(test.Must(os.ReadFile(filepath.Join(p.State, "topics.log"))), []byte("\n")), 200)
		test.Equal(t, "the files of a channel that forwards nothing", files.Glob(p.State, "quiet*"), nil)
	})
}
