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

// raiseOverdue raises an alert for each topic that has missed a promised update. It returns
// when the next promise runs out, which is zero if there is none or no channel would be told.
func raiseOverdue(s store.Store, now time.Time) (next time.Time, err error) {
	channels := Takers(s.Config, core.Error, config.Overdue)
	if len(channels) == 0 {
		return next, nil
	}
	topics, _ := s.All(now) // The line reports a broken registry.
	// The update of a shared topic may only not have arrived, and a topic and its shared copy are one incident.
	isLeftOut := func(t core.Topic) bool {
		return t.Channel != "" && (!mirror.Of(s.Paths, t.Channel).Current(now) || isCopy(t, topics, s.Config.Channels[t.Channel].Share))
	}
	var incidents []Incident
	var outlook Outlook
	for _, t := range topics {
		switch {
		case t.Promise() == 0 || t.Value == "" || isLeftOut(t):
		case t.Overdue(now):
			incidents = append(incidents, overdue(t, now))
		default:
			outlook.dueAt(t.LastSeen().Add(t.Promise()))
		}
	}
	return outlook.Next, Raise(s.Paths, channels, incidents, now)
}

func isCopy(shared core.Topic, all []core.Topic, share []string) bool {
	return shared.From == "" && glob.Match(share, shared.Name) && slices.ContainsFunc(all, func(t core.Topic) bool {
		return store.SameTopic(t, core.Topic{Name: shared.Name}) && t.Value == shared.Value && t.Promise() > 0
	})
}

func overdue(t core.Topic, now time.Time) Incident {
	i := Incident{Key: files.Key(t.Name, t.Project, t.From), Since: t.LastSeen(), After: t.Promise()}
	i.Event = channel.Event{Topic: t.Name, Status: status.Of(t), Project: t.Project, Alert: config.Overdue}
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
