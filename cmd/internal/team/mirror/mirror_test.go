package mirror

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func set(m Mirror, partial bool, topics ...core.Topic) {
	test.Check(m.Update(func(s *State) bool { *s = State{topics, test.Noon, partial}; return true }))
}

func TestAMirrorKeepsTheNewestAndSaysIfItLacksAny(t *testing.T) {
	m := Mirror(t.TempDir())
	for _, c := range []struct {
		count, bytes int
		want         string
	}{{1001, 1, "1000 true 1000"}, {1000, 1, "1000 false 999"}, {200, 4000, "128 true 199"}, {1, 1, "1 false 0"}} {
		var topics []core.Topic
		for i := range c.count {
			topics = append(
				topics,
				core.Topic{Name: fmt.Sprint(i), Value: strings.Repeat("x", c.bytes), Updated: test.Noon.Add(time.Duration(i) * time.Second)},
			)
		}
		set(m, false, topics...)
		kept := m.Read(core.Registry{}, test.Noon)
		test.Prints(t, c.want, len(kept), m.Partial(), kept[0].Name)
	}
}

func TestAnUpdateGetsTheStateAsItWasWritten(t *testing.T) {
	m := Mirror(t.TempDir())
	set(m, true, core.Topic{Name: "a", Value: "x", Updated: test.Noon}, core.Topic{Name: "b", Value: "x", Size: 5, Updated: test.Noon})
	test.Check(m.Update(func(s *State) bool {
		test.Prints(t, "0 5 true true", s.Topics[0].Size, s.Topics[1].Size, s.Through.Equal(test.Noon), s.Partial)
		s.Topics = nil
		return false
	}))
	test.Prints(t, "16", m.Read(core.Registry{}, test.Noon)[0].Size)
}

func TestAMirrorAgesWithoutBeats(t *testing.T) {
	m := Mirror(t.TempDir())
	test.Check(m.beat(test.Noon))
	for seconds, want := range map[time.Duration]string{3: "true false", 4: "false false", 19: "false false", 20: "false true"} {
		now := test.Noon.Add(seconds * time.Second)
		test.Prints(t, want, m.Current(now), m.OutOfDate(now))
	}
}

func TestTroubleLastsUntilTheNextCopy(t *testing.T) {
	m := Mirror(t.TempDir())
	state := func() string {
		return fmt.Sprintln(m.Current(time.Now()), m.OutOfDate(time.Now()), m.LastingTrouble(), m.FailedSince(time.Now().Add(-time.Hour)))
	}
	test.Check(errors.Join(m.Beat(), m.Fail(io.EOF)))
	test.Prints(t, "false true EOF true\n false", state(), m.FailedSince(time.Now().Add(time.Hour)))
	test.Check(m.Fail(nil))
	test.Prints(t, "false true <nil> true\n", state())
	test.Check(m.Copied())
	test.Prints(t, "false false <nil> false\n", state())
	m.NoteRefusal(io.EOF)
	test.Prints(t, "EOF", m.Refusal())
	m.NoteRefusal(nil)
	test.Prints(t, "<nil>", m.Refusal())
}

func TestAMirrorOfRelease02OpensWhole(t *testing.T) {
	stored, m := test.Must(os.ReadFile("testdata/mirror.json")), Mirror(t.TempDir())
	test.Write(m.File(), string(stored))
	test.Check(m.Update(func(*State) bool { return true }))
	test.Prints(t, string(stored)+" CI ✓", string(test.Must(os.ReadFile(m.File()))), m.Read(core.Registry{}, test.Noon)[0].Value)
}
