package alert

import (
	"slices"
	"strconv"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/render"
)

// raiseOverdue raises an alert for each topic that has missed its promise.
func raiseOverdue(s store.Store, now time.Time) error {
	var channels []string
	for name, c := range s.Config.Channels {
		if slices.Contains(c.Forward, string(core.Error)) || slices.Contains(c.Forward, config.Overdue) {
			channels = append(channels, name)
		}
	}
	if len(channels) == 0 {
		return nil
	}
	topics, _ := s.All(now) // The line reports a broken registry.
	// The update of a shared topic may only not have arrived, and a topic and its shared copy are one incident.
	isLeftOut := func(t core.Topic) bool {
		return t.Channel != "" && (!mirror.Of(s.Paths, t.Channel).Current(now) || isCopy(t, topics, s.Config.Channels[t.Channel].Share))
	}
	var incidents []Incident
	for _, t := range topics {
		if t.Promise() != 0 && t.Value != "" && t.Overdue(now) && !isLeftOut(t) {
			incidents = append(incidents, overdue(t, now))
		}
	}
	return Raise(s.Paths, channels, incidents, now)
}

func isCopy(shared core.Topic, all []core.Topic, share []string) bool {
	return shared.From == "" && glob.Match(share, shared.Name) && slices.ContainsFunc(all, func(t core.Topic) bool {
		return store.SameTopic(t, core.Topic{Name: shared.Name}) && t.Value == shared.Value && t.Promise() > 0
	})
}

func overdue(t core.Topic, now time.Time) Incident {
	i := Incident{Key: files.Key(t.Name, t.Project, t.From), Since: t.LastSeen(), After: t.Promise()}
	i.Event = channel.Event{Topic: t.Name, Status: status.Of(t), Project: t.Project, Scoped: t.Project != "", Alert: config.Overdue}
	i.Event.Level = core.Error
	i.Event.Value += " (overdue: no update for " + render.Age(now.Sub(t.LastSeen())) + ")"
	if t.From != "" {
		i.Event.Value, i.formerKey = t.From+": "+i.Event.Value, i.Key
	}
	if t.Channel != "" || t.Window != 0 {
		i.Key = files.Key(i.Key, t.Channel, strconv.Itoa(t.Window))
	}
	return i
}
