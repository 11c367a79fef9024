package share

import (
	"cmp"
	"context"
	"slices"

	"github.com/topicline/topicline/cmd/internal/team/bucket"
	"github.com/topicline/topicline/cmd/internal/team/outbox"
	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/core"
)

// Ask returns a topic as the server has it at this moment, for a caller that cannot go by the mirror.
// It has no value if it is cleared or has expired, or if this machine does not show it.
func (m Client) Ask(ctx context.Context, name string) (core.Topic, error) {
	e, err := m.get(ctx, name)
	if err != nil || e.Value == "" || !m.shows(e.Topic) {
		return core.Topic{}, err
	}
	t := m.labelled(e, m.box.Origin())
	t.Channel = m.Channel
	return t, nil
}

func (m Client) get(ctx context.Context, name string) (bucket.Entry, error) {
	conn, err := m.connect()
	if err != nil {
		return bucket.Entry{}, err
	}
	defer conn.Close()
	return conn.Get(ctx, name)
}

// Present returns what a change to a topic would replace, for QueueUndo. While the
// server cannot be reached, or has yet to get this machine's own change, the mirror stands in.
func (m Client) Present(ctx context.Context, name string) bucket.Entry {
	waiting, _ := m.box.Items()
	if !slices.ContainsFunc(waiting, func(i outbox.Item) bool { return i.Topic == name }) {
		if e, err := m.get(ctx, name); err == nil {
			return e
		}
	}
	t := byName(m.mirror.AsPublished())[name]
	t.From = cmp.Or(t.From, m.settings.Name)
	return bucket.Entry{Topic: t}
}

// Names lists the live topics that match, also those for which the mirror has no room.
// If there are very many, more says that the list has only some of them.
func (m Client) Names(ctx context.Context, patterns []string) (names []string, more bool, err error) {
	conn, err := m.connect()
	if err != nil {
		return nil, false, err
	}
	defer conn.Close()
	view, err := conn.Open(ctx, func(name string) bool { return m.wants(name) && glob.Match(patterns, name) })
	if err != nil {
		return nil, false, err
	}
	defer view.Close()
	for e := range view.Entries() {
		if e.Value != "" && m.shows(e.Topic) {
			names = append(names, e.Name)
		}
	}
	return names, view.Partial && len(names) > 0, nil
}
