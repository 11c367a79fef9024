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
		count, bytes, kept int
	}{{1001, 1, 1000}, {1000, 1, 1000}, {200, 4000, 128}, {1, 1, 1}} {
		var topics []core.Topic
		for i := range c.count {
			topics = append(
				topics,
				core.Topic{Name: fmt.Sprint(i), Value: strings.Repeat("x", c.bytes), Updated: test.Noon.Add(time.Duration(i) * time.Second)},
			)
		}
		set(m, false, topics...)
		kept := m.Read(core.Registry{}, test.Noon)
		test.Equal(t, fmt.Sprint("the count that is kept of ", c.count), len(kept), c.kept)
		test.Equal(t, fmt.Sprint("whether it is partial with ", c.count), m.Partial(), c.kept < c.count)
		test.Equal(t, "the newest", kept[0].Name, fmt.Sprint(c.count-1))
	}
}

func TestAnUpdateGetsTheStateAsItWasWritten(t *testing.T) {
	m := Mirror(t.TempDir())
	set(m, true, core.Topic{Name: "a", Value: "x", Updated: test.Noon}, core.Topic{Name: "b", Value: "x", Size: 5, Updated: test.Noon})
	test.Check(m.Update(func(s *State) bool {
		test.Equal(t, "the sizes", []int{s.Topics[0].Size, s.Topics[1].Size}, []int{0, 5})
		test.Equal(t, "the time", s.Through, test.Noon)
		test.Equal(t, "whether it is partial", s.Partial, true)
		s.Topics = nil
		return false
	}))
	test.Equal(t, "the size for a reader", m.Read(core.Registry{}, test.Noon)[0].Size, core.DefaultSize)
}

type health struct {
	current, outOfDate, failed bool
	trouble                    string
}

func TestAMirrorAgesWithoutBeats(t *testing.T) {
	m := Mirror(t.TempDir())
	test.Check(m.beat(test.Noon))
	for seconds, want := range map[time.Duration]health{3: {current: true}, 4: {}, 19: {}, 20: {outOfDate: true}} {
		now := test.Noon.Add(seconds * time.Second)
		test.Equal(t, fmt.Sprint("the state at second ", int(seconds)), health{current: m.Current(now), outOfDate: m.OutOfDate(now)}, want)
	}
}

func TestTroubleLastsUntilTheNextCopy(t *testing.T) {
	m := Mirror(t.TempDir())
	state := func() health {
		h := health{current: m.Current(time.Now()), outOfDate: m.OutOfDate(time.Now()), failed: m.FailedSince(time.Now().Add(-time.Hour))}
		if trouble := m.LastingTrouble(); trouble != nil {
			h.trouble = trouble.Error()
		}
		return h
	}
	test.Check(errors.Join(m.Beat(), m.Fail(io.EOF)))
	test.Equal(t, "the state after lasting trouble", state(), health{outOfDate: true, failed: true, trouble: "EOF"})
	test.Equal(t, "whether it has failed since a later time", m.FailedSince(time.Now().Add(time.Hour)), false)
	test.Check(m.Fail(nil))
	test.Equal(t, "the state after passing trouble", state(), health{outOfDate: true, failed: true})
	test.Check(m.Copied())
	test.Equal(t, "the state after a copy", state(), health{})
	m.NoteRefusal(io.EOF)
	test.Has(t, m.Refusal(), "EOF")
	m.NoteRefusal(nil)
	test.Equal(t, "the refusal once forgotten", m.Refusal(), nil)
}

func TestAMirrorOfRelease02OpensWhole(t *testing.T) {
	stored, m := test.Must(os.ReadFile("testdata/mirror.json")), Mirror(t.TempDir())
	test.Write(m.File(), string(stored))
	test.Check(m.Update(func(*State) bool { return true }))
	test.Equal(t, "the file after a write", string(test.Must(os.ReadFile(m.File()))), string(stored))
	test.Equal(t, "the value", m.Read(core.Registry{}, test.Noon)[0].Value, "CI ✓")
}
