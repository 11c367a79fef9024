package share

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/team/bucket"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/cmd/internal/team/outbox"
	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/history"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

// raceTime is how long a mirror that another process wrote may be ahead of this one's view.
const raceTime = 2 * time.Second

// reflect writes a view into the mirror, and its news into the history. It does
// neither if another process has just written a later state.
func (m Client) reflect(view *bucket.View) (written bool, err error) {
	origin := m.box.Origin()
	isOwn := func(e bucket.Entry) bool { return origin != "" && outbox.OriginOf(e.ID) == origin }
	label := func(e bucket.Entry) core.Topic {
		e.From = cmp.Or(e.From, m.Channel)
		if isOwn(e) && e.From == m.settings.Name {
			e.From = ""
		}
		return e.Topic
	}
	err = m.mirror.Update(func(state *mirror.State) bool {
		if state.Through.After(view.Through) && files.Age(m.mirror.File(), time.Now()) < raceTime {
			return false
		}
		shown := byName(state.Topics)
		var news []history.Entry
		for _, e := range view.News {
			// This machine's own changes were recorded as they were made.
			if t := label(e); !isOwn(e) && !e.Tick && e.Stored.After(state.Through) && m.shows(t) && history.IsChange(shown[t.Name], t) {
				news = append(news, m.historyEntry(t, t.From))
			}
			shown[e.Name] = e.Topic
		}
		clear(shown)
		for e := range view.Entries() {
			shown[e.Name] = label(e)
		}
		waiting, _ := m.box.Items()
		for _, item := range waiting {
			if old := shown[item.Topic]; old.From == "" || !old.Updated.After(item.At) {
				shown[item.Topic] = m.pending(item, old)
			}
		}
		m.record(news...)
		state.Topics, state.Through, view.News, written = m.showing(shown), view.Through, nil, true
		return true
	})
	return written, err
}

// Show puts an item that was just queued into the mirror, so that this machine sees it even offline.
// If a publisher is named, the history gets it too.
func (m Client) Show(item outbox.Item, publisher string) (before, after core.Topic, err error) {
	after = item.Over(core.Topic{})
	err = m.mirror.Update(func(state *mirror.State) bool {
		shown := byName(state.Topics)
		before = shown[item.Topic]
		if m.expiry.Expired(before, m.now()) {
			before = core.Topic{}
		}
		after = m.pending(item, before)
		shown[item.Topic] = after
		state.Topics = m.showing(shown)
		if publisher != "" && history.IsChange(before, after) {
			m.record(m.historyEntry(after, publisher))
		}
		return true
	})
	return before, after, err
}

// pending is the topic that an item will make once it has arrived.
func (m Client) pending(item outbox.Item, old core.Topic) core.Topic {
	t := item.Over(old)
	if item.From != m.settings.Name {
		t.From = bucket.Sender(item.From)
	}
	return t
}

func byName(topics []core.Topic) map[string]core.Topic {
	all := make(map[string]core.Topic, len(topics))
	for _, t := range topics {
		all[t.Name] = t
	}
	return all
}

func (m Client) wants(name string) bool { return glob.Match(m.settings.Show, name) }

func (m Client) shows(t core.Topic) bool {
	return m.wants(t.Name) && !m.expiry.Expired(t, m.now())
}

func (m Client) showing(topics map[string]core.Topic) []core.Topic {
	return slices.DeleteFunc(slices.Collect(maps.Values(topics)), func(t core.Topic) bool { return t.Value == "" || !m.shows(t) })
}

func (m Client) historyEntry(t core.Topic, publisher string) history.Entry {
	t.Channel = m.Channel
	return history.NewEntry(t, "", publisher, t.Updated)
}

func (m Client) record(entries ...history.Entry) {
	if m.history {
		say.Warning(history.Append(history.File(string(m.mirror)), entries...))
	}
}
