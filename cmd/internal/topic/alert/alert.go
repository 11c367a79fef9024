// Package alert forwards what needs a person although nobody published it.
//
// Any number of processes may watch. For each channel, a file of what has been raised makes each alert go out once.
package alert

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/render"
)

const (
	lookEvery = time.Second
	// maxAtOnce spreads out a flood, and maxRemembered bounds the file.
	maxAtOnce     = 10
	maxRemembered = 4000
)

// An incident is something that needs a person now.
type incident struct {
	key string
	// since is when it began. A later one with the same key begins more than gap after it.
	since time.Time
	gap   time.Duration
	event channel.Event
}

// takers lists the channels that forward an alert. One whose secret this process lacks is left to another.
func takers(c config.Config, level core.Level, alert string) (names []string) {
	for name, channel := range c.Channels {
		isUsable := channel.Type == config.Log || channel.CheckSecrets() == nil
		if isUsable && (slices.Contains(channel.Forward, string(level)) || slices.Contains(channel.Forward, alert)) {
			names = append(names, name)
		}
	}
	return names
}

// WatchOverdue forwards each topic that goes overdue, until ctx ends.
func WatchOverdue(ctx context.Context, p paths.Paths) {
	publisher := &publish.Publisher{Paths: p}
	defer publisher.Wait()
	var s store.Store
	for looks, seen := time.Tick(lookEvery), ""; ; {
		select {
		case <-ctx.Done():
			return
		case <-looks:
		}
		if stamp := files.Stamps(p.Config()); stamp != seen {
			s, seen = store.Open(p), stamp
		}
		if channels := takers(s.Config, core.Error, config.Overdue); len(channels) > 0 {
			topics, _ := s.All(time.Now()) // The line reports a broken registry.
			raise(
				publisher,
				s.Config,
				channels,
				overdue(topics, func(channel string) bool { return mirror.Of(p, channel).Current(time.Now()) }, time.Now()),
			)
		}
	}
}

// overdue leaves out a channel whose mirror is not current, because its update may only not have arrived.
func overdue(topics []core.Topic, current func(channel string) bool, now time.Time) (all []incident) {
	for _, t := range topics {
		if !t.Overdue(now) || t.Channel != "" && !current(t.Channel) {
			continue
		}
		value := t.Value
		if t.From != "" {
			value = t.From + ": " + value
		}
		// A topic and the copy of it that this machine shared are one incident.
		all = append(all, incident{
			files.Key(t.Name, t.Project, t.From),
			t.LastSeen(),
			time.Duration(t.Expect),
			channel.Event{
				Topic: t.Name,
				Status: status.Status{
					Value: fmt.Sprintf("%s (overdue: no update for %s)", value, render.Age(now.Sub(t.LastSeen()))),
					Level: core.Error,
					URL:   t.URL,
				},
				Project: t.Project,
				Alert:   config.Overdue,
			},
		})
	}
	return all
}

// Waiting forwards each of the members that has waited for longer than alert_after.
func Waiting(p *publish.Publisher, members []fleet.Member) {
	if !slices.ContainsFunc(members, fleet.Member.NeedsPerson) {
		return
	}
	c := config.Load(p.Paths)
	raise(p, c, takers(c, core.Warn, config.Waiting), waiting(members, time.Duration(c.Fleet.AlertAfter), time.Now()))
}

func waiting(members []fleet.Member, after time.Duration, now time.Time) (all []incident) {
	for _, m := range members {
		if waited := now.Sub(m.Since); m.NeedsPerson() && waited > after {
			value := strings.TrimSuffix(
				fmt.Sprintf("%s has waited %s: %s", printable.Short(m.Name, 80), render.Age(waited), printable.Short(m.WaitingFor, 200)),
				": ",
			)
			all = append(all, incident{files.Key(m.Key()), m.Since, after, channel.Event{
				Topic: fleet.Topic, Status: status.Status{Value: value, Level: core.Warn}, Project: m.Folder, Alert: config.Waiting,
			}})
		}
	}
	return all
}

func raise(p *publish.Publisher, c config.Config, channels []string, incidents []incident) {
	for _, name := range channels {
		fresh, err := claim(filepath.Join(p.Paths.State, "alerts", files.Key(name)+".json"), incidents)
		if err != nil && !errors.Is(err, files.ErrLocked) {
			say.Warning(fmt.Errorf("cannot raise an alert: %w", err))
		}
		for _, i := range fresh {
			i.event.Time = time.Now().UTC()
			say.Warning(p.Forward(name, c.Channels[name], i.event))
		}
	}
}

// claim returns the incidents that nobody has raised, which are then this caller's to raise.
func claim(file string, incidents []incident) (fresh []incident, err error) {
	if len(incidents) == 0 {
		return nil, nil
	}
	unlock, err := files.Lock(file, 0)
	if err != nil {
		return nil, err
	}
	defer unlock()
	var stored map[string]time.Time
	data, _ := files.ReadStored(file, files.MiB)
	_ = json.Unmarshal(data, &stored) // Without it, an alert is at worst repeated.
	raised := map[string]time.Time{}
	if len(stored) < maxRemembered {
		maps.Copy(raised, stored)
	}
	for _, i := range incidents {
		last, known := raised[i.key]
		if !known {
			last, known = stored[i.key]
		}
		if known && i.since.Sub(last).Abs() <= i.gap {
			raised[i.key] = last
		} else if len(fresh) < maxAtOnce {
			raised[i.key], fresh = i.since, append(fresh, i)
		}
	}
	if len(fresh) == 0 {
		return nil, nil
	}
	if data, err = json.Marshal(raised); err == nil {
		err = files.Replace(file, data)
	}
	if err != nil {
		return nil, err
	}
	return fresh, nil
}
