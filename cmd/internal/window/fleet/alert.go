package fleet

import (
	"errors"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/alert"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/render"
)

// raiseWaiting raises an alert for each member that has waited for longer than alert_after.
func raiseWaiting(p paths.Paths, c config.Config, members []roster.Member, watched map[string]bool, now time.Time) (err error) {
	members = slices.DeleteFunc(slices.Clone(members), func(m roster.Member) bool { return m.Seen || watched[m.Key()] })
	for _, name := range alert.Takers(c, core.Warn, config.Waiting) {
		incidents := waiting(members, time.Duration(c.Fleet.AlertAfter), c.Channels[name].Quote, now)
		err = errors.Join(err, alert.Raise(p, []string{name}, incidents, now))
	}
	return err
}

// waiting leaves out what the agents said, unless it may quote them.
func waiting(members []roster.Member, after time.Duration, quote bool, now time.Time) (all []alert.Incident) {
	for _, m := range members {
		waited := now.Sub(m.Since)
		if !m.Waits() || waited <= after {
			continue
		}
		e := channel.Event{Topic: Topic, Project: m.Folder, Alert: config.Waiting}
		e.Value, e.Level = printable.Short(m.Name, 80)+" has waited "+render.Age(waited), core.Warn
		if why := m.Why(); why != m.State {
			e.Value += ": " + printable.Short(why, 200)
		}
		if quote && m.Said != "" {
			e.Value += "\n" + m.Said
		}
		all = append(all, alert.Incident{Key: files.Key(m.Key() + " " + m.Name), Since: m.Since, After: after, Event: e})
	}
	return all
}
