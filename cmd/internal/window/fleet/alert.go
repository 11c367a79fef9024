package fleet

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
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

// unnoticed returns the windows that need a person who has not seen that, and is not looking at them now.
func unnoticed(windows []roster.Window, watched map[string]bool) []roster.Window {
	return slices.DeleteFunc(slices.Clone(windows), func(w roster.Window) bool { return !isUnseen(w) || watched[w.Key()] })
}

// raiseAlerts raises one for each window that has gone unnoticed for as long as a channel allows.
func raiseAlerts(p paths.Paths, c config.Config, windows []roster.Window, now time.Time) (err error) {
	for name, channel := range c.Channels {
		var incidents []alert.Incident
		for _, w := range windows {
			if after, isWanted := c.AlertsAfter(channel, kindOfAlert(w)); isWanted && now.Sub(w.Since) > after {
				incidents = append(incidents, incident(w, after, channel.Quote, now))
			}
		}
		err = errors.Join(err, alert.Raise(p, []string{name}, incidents, now))
	}
	return err
}

func kindOfAlert(w roster.Window) string {
	switch w.Reason {
	case roster.Finished:
		return config.Finished
	case roster.Quiet:
		return config.Quiet
	default:
		return config.Waiting
	}
}

// incident leaves out the window's own words, unless it may quote them.
func incident(w roster.Window, after time.Duration, quote bool, now time.Time) alert.Incident {
	name, age := printable.Short(w.Name, 80), render.Age(now.Sub(w.Since))
	e := channel.Event{Topic: Topic, Project: w.Folder, Alert: kindOfAlert(w), Heading: heading(w), Need: w.NeedID()}
	e.Level = core.Warn
	// This is the key of release 0.3, so that what that has sent is not sent again.
	i := alert.Incident{Key: files.Key(w.Key() + " " + w.Name), Since: w.Since, After: max(after, time.Second)}
	switch w.Reason {
	case roster.Finished:
		e.Value = name + " finished " + age + " ago"
		e.Level = core.OK
	case roster.Quiet:
		e.Value = name + " has given no sign of life for " + age
		// Its Since moves on while the machine sleeps, so the key tells one silence from the next.
		i.Key = e.Need
		i.Since = time.Unix(0, 0)
	default:
		e.Value = name + " has waited " + age
		if w.Why() != w.State {
			e.Value += ": " + printable.Short(w.Why(), 200)
		}
	}
	if quote && w.Words() != "" {
		e.Value += "\n" + w.Words()
	}
	i.Event = e
	return i
}

// heading names the window and its project, and says what it needs.
func heading(w roster.Window) string {
	name := printable.Short(w.Shown(), 80)
	if project := filepath.Base(cmp.Or(w.Project, w.Folder)); w.Folder != "" && !strings.Contains(name, project) {
		name += " in " + printable.Short(project, 80)
	}
	return name + " " + w.Phrase()
}
