package recap

import (
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func TestWhatBecameOfATopicThatBroke(t *testing.T) {
	ago := func(hours time.Duration) time.Time { return test.Noon.Add(-hours * time.Hour) }
	failed := core.Topic{Name: "job", Value: "failed", Level: core.Error}
	daily := core.Topic{Name: "job", Value: "done", Level: core.OK, Expect: core.Duration(25 * time.Hour)}
	brief, gone := failed, core.Topic{Name: "job"}
	brief.TTL = core.Duration(time.Hour)
	at := func(t core.Topic, hours time.Duration) core.Topic {
		t.Updated = ago(hours)
		return t
	}
	said := func(t core.Topic, hours time.Duration) history.Entry {
		return history.NewEntry(t, "", "cli", ago(hours))
	}
	repeated := func(t core.Topic, hours time.Duration) history.Entry {
		e := said(t, hours)
		e.Repeated = true
		return e
	}
	channels := map[string]config.Channel{"team": {Share: []string{"job"}}}
	copied, theirs, unshared := failed, failed, failed
	copied.Channel = "team"
	theirs.Channel, theirs.From = "team", "box"
	unshared.Channel = "other"
	const calm, expired = "Nobody needs you, nothing is broken, and nothing has recovered or finished in that time.\n", "Expired unmended\n"
	for name, c := range map[string]struct {
		live    []core.Topic
		entries []history.Entry
		want    string
	}{
		"an error that has expired": {nil, []history.Entry{said(failed, 26)}, expired + "  ✗ job  2h ago  failed\n"},
		"one with a ttl of its own": {nil, []history.Entry{said(brief, 4)}, expired + "  ✗ job  3h ago  failed\n"},
		"one that was repeated":     {nil, []history.Entry{said(failed, 99), repeated(failed, 25)}, expired + "  ✗ job  1h ago  failed\n"},
		"one that expired long ago": {nil, []history.Entry{said(failed, 40)}, calm},
		"one that was cleared":      {nil, []history.Entry{said(failed, 26), said(gone, 25)}, calm},
		"a dead job":                {nil, []history.Entry{said(daily, 99), repeated(daily, 50)}, expired + "  ✗ job  1h ago  done (overdue)\n"},
		"a job that still reports":  {[]core.Topic{at(daily, 1)}, []history.Entry{said(daily, 99), repeated(daily, 1)}, calm},
		"an error that was put back": {
			[]core.Topic{at(failed, 3)}, []history.Entry{said(failed, 5), said(gone, 2), history.PutBack(failed, "", "board", ago(1))},
			"Still broken\n  ✗ job  for 5h  failed\n",
		},
		"an error that expired and came again": {
			[]core.Topic{at(brief, 0)}, []history.Entry{said(brief, 5), said(brief, 0)}, "Still broken\n  ✗ job  for 0s  failed\n",
		},
		"an error and its shared copy": {[]core.Topic{at(failed, 3), at(copied, 3)}, nil, "Still broken\n  ✗ job  for 3h  failed\n"},
		"an error and a teammate's": {
			[]core.Topic{at(failed, 3), at(theirs, 2)}, nil, "Still broken\n  ✗ job          for 3h  failed\n  ✗ job in team  for 2h  failed\n",
		},
		"an error and one in a channel that gets no copy": {
			[]core.Topic{at(failed, 3), at(unshared, 2)}, nil, "Still broken\n  ✗ job           for 3h  failed\n  ✗ job in other  for 2h  failed\n",
		},
		"a copy of an error that has changed": {
			[]core.Topic{{Name: "other", Value: "failed"}, at(copied, 2)}, nil, "Still broken\n  ✗ job in team  for 2h  failed\n",
		},
		"an error that a person has replaced": {
			nil, []history.Entry{said(failed, 3), said(core.Topic{Name: "job", Value: "ok"}, 2)},
			"Broke and recovered\n  ✓ job  2h ago  ok, after 1h of failed\n",
		},
		"a teammate's error that a copy replaced": {nil, []history.Entry{said(theirs, 26), said(gone, 25)}, calm},
		"a teammate's error that came later": {
			nil, []history.Entry{said(gone, 27), said(theirs, 26)}, expired + "  ✗ job in team  2h ago  failed\n",
		},
		"an error with no history": {
			[]core.Topic{{Name: "job", Value: "failed", Level: core.Error, Updated: ago(1), Since: ago(7)}}, nil,
			"Still broken\n  ✗ job  for 7h  failed\n",
		},
	} {
		p := past{c.live, c.entries, core.Registry{TTL: core.Duration(24 * time.Hour)}, func(core.Topic) string { return "" }, channels}
		test.Equal(t, "the recap of "+name, build(nil, p, ago(12), test.Noon).Text(100, test.Noon), c.want)
	}
}
