package share

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/cmd/internal/team/bucket"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/cmd/internal/team/outbox"
	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

// raceTime is how long a mirror that another process wrote may be ahead of this one's view.
const raceTime = 2 * time.Second

// reflect writes a view into the mirror, and its news into the history. It does
// neither if another process has just written a later state.
func (m Client) reflect(view *liveView) (written bool, err error) {
	origin := m.box.Origin()
	err = m.mirror.Update(func(state *mirror.State) bool {
		if state.Through.After(view.Through) && files.Age(m.mirror.File(), time.Now()) < raceTime {
			return false
		}
		told, shown := byName(state.Topics), map[string]core.Topic{}
		for e := range view.Entries() {
			shown[e.Name] = m.labelled(e, origin)
		}
		news := m.news(view.News, state.Through, told)
		if !view.opened.IsZero() && !state.Through.IsZero() {
			news = append(news, m.silentChanges(view, state.Partial, told, shown)...)
		}
		waiting, _ := m.box.Items()
		for _, item := range waiting {
			if old := shown[item.Topic]; old.From == "" || !old.Updated.After(item.At) {
				shown[item.Topic] = m.pending(item, old)
			}
		}
		m.record(news...)
		*state = mirror.State{Topics: m.showing(shown), Through: view.Through, Partial: view.Partial}
		view.News, view.opened, written = nil, time.Time{}, true
		return true
	})
	return written, err
}

// news returns the history of the entries that reached the bucket after a time. It brings
// told, which has the topics as the history last had them, up to date.
func (m Client) news(entries []bucket.Entry, after time.Time, told map[string]core.Topic) (news []history.Entry) {
	issued, origin := m.box.Issued(), m.box.Origin()
	for _, e := range entries {
		if !e.Stored.After(after) {
			continue
		}
		// This machine's own changes were recorded as they were made.
		t := m.labelled(e, origin)
		t.Channel = m.Channel
		switch isProgress := e.Tick && status.Of(t) != status.Of(told[t.Name]); {
		case issued(e.ID) || !m.shows(t):
		case e.RestoredBy != "" && t.Value != "":
			news = append(news, history.PutBack(t, "", e.RestoredBy, e.At))
		case !isProgress:
			news = append(news, m.changes(told[t.Name], t, t.From, e.At)...)
		}
		told[e.Name] = e.Topic
	}
	return news
}

// silentChanges returns the history of what differs in a new view although no message told
// of it, as after a hub was restored from a backup. It leaves out what this machine was sending meanwhile.
func (m Client) silentChanges(view *liveView, wasPartial bool, told, shown map[string]core.Topic) (changes []history.Entry) {
	names := slices.Concat(slices.Collect(maps.Keys(told)), slices.Collect(maps.Keys(shown)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		before, wasKnown := told[name]
		after, isKnown := shown[name]
		isSending := before.Updated.After(view.opened) || slices.ContainsFunc(view.unsent, func(i outbox.Item) bool { return i.Topic == name })
		if isSending || !wasKnown && wasPartial || !isKnown && view.Partial || !m.shows(cmp.Or(after, before)) {
			continue
		}
		if status.Of(before) != status.Of(after) {
			after.Name = name
			changes = append(changes, m.changes(before, after, cmp.Or(after.From, m.Channel), m.now())...)
		}
	}
	return changes
}

func (m Client) changes(before, after core.Topic, publisher string, at time.Time) []history.Entry {
	before.Channel, after.Channel = m.Channel, m.Channel
	return history.Changes(before, after, "", publisher, at)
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
		if publisher != "" {
			m.record(m.changes(before, after, publisher, item.At)...)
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

// wants reports whether this machine shows the channel's topic of a name.
func (m Client) wants(name string) bool { return glob.Match(m.settings.Show, name) }

func (m Client) shows(t core.Topic) bool {
	return m.wants(t.Name) && !m.expiry.Expired(t, m.now())
}

func (m Client) showing(topics map[string]core.Topic) []core.Topic {
	return slices.DeleteFunc(slices.Collect(maps.Values(topics)), func(t core.Topic) bool { return t.Value == "" || !m.shows(t) })
}

func (m Client) record(entries ...history.Entry) {
	if m.history {
		say.Warning(history.Append(paths.HistoryIn(string(m.mirror)), entries...))
	}
}

// A liveView is a view of the bucket, with what is needed to compare it with the mirror that it first replaces.
type liveView struct {
	*bucket.View
	// opened is zero once that is done.
	opened time.Time
	// unsent is what waited in the outbox as it was opened.
	unsent []outbox.Item
}

func (m Client) open(ctx context.Context, conn *bucket.Conn) (v *liveView, err error) {
	v = &liveView{opened: m.now()}
	v.unsent, _ = m.box.Items()
	v.View, err = conn.Open(ctx, m.wants)
	return v, err
}

// labelled says who a topic is from, unless it is from this machine.
func (m Client) labelled(e bucket.Entry, origin string) core.Topic {
	e.From = cmp.Or(e.From, m.Channel)
	const formerCells = 24 // Release 0.3 cut a machine's name to this.
	hasOwnName := e.From == m.settings.Name || e.From == printable.Short(m.settings.Name, formerCells)
	if origin != "" && outbox.OriginOf(e.ID) == origin && hasOwnName {
		e.From = ""
	}
	return e.Topic
}
