package checks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

const (
	publisherName = "check"
	// aside ends the name of a check's topic while something else has published the check's own.
	aside = " (check)"
)

// IsBroken reports whether a topic is a check that has failed, and has not passed in full since.
func IsBroken(t core.Topic) bool {
	return store.IsCheck(t) && (t.Level == core.Error || t.Level == core.Warn)
}

// apply publishes what follows from a verdict and from what the check has shown before.
func apply(p paths.Paths, v verdict, r Run, at time.Time) error {
	// Each window's hook is a process, and the failures of all must add up.
	unlock, err := files.Lock(p.Checks(), files.WriterWait)
	if err != nil {
		return err
	}
	defer unlock()
	s := store.Open(p)
	now := time.Now()
	topics, _ := s.All(now) // The publish reports a broken registry.
	name, before := place(p, topics, v.check)
	id, isLatest := runID(before, at, now)
	if !isLatest {
		return nil
	}
	if !r.Began.IsZero() && before.Level == core.Error && before.Updated.After(r.Began) {
		v.passes = nil
	}
	was := recordOf(p, before)
	request, next := v.after(was, r)
	if request.Value == "" {
		return nil
	}
	request.Topic = name
	request.Run.ID = id
	request.FitSize = true
	request.Expect = "never"
	request.Scope = string(core.Repo)
	if repo.Find(p.Project).Common == "" {
		request.Scope = string(core.Project)
	}
	publisher := &publish.Publisher{Paths: p, Name: publisherName}
	defer publisher.Wait()
	if before.Name != "" && before.Name != name {
		_, err = publisher.Publish(context.Background(), publish.ClearOf(before))
	}
	if _, publishErr := publisher.Publish(context.Background(), request); publishErr != nil {
		return errors.Join(err, publishErr)
	}
	if !s.Config.History {
		next.output = ""
	}
	return errors.Join(err, next.save(p, core.Topic{Name: name, Project: p.Project, Run: request.Run}))
}

// place returns the name for a check's topic, and the topic that the check has now.
func place(p paths.Paths, topics []core.Topic, check string) (name string, own core.Topic) {
	name = check
	view := store.NewView(p)
	for _, t := range topics {
		isOwn := isCheck(p, t) && files.SamePath(t.Project, p.Project)
		switch {
		case isOwn && (t.Name == check || t.Name == check+aside):
			own = cmp.Or(own, t)
		case t.Name == check && t.Value != "" && view.Owns(t):
			name = check + aside
		}
	}
	return name, own
}

// isCheck also knows the topics of release 0.3, which did not mark them.
func isCheck(p paths.Paths, t core.Topic) bool {
	if store.IsCheck(t) || t.Run.ID == "" || t.Project == "" {
		return store.IsCheck(t)
	}
	_, err := os.Stat(store.CheckFile(p, t))
	return err == nil || t.Value == "✓ "+t.Name || t.Value == t.Name+" ran"
}

// runID keeps a run that is reported late from covering a later one. A report from the future shows that the clock was set back.
func runID(before core.Topic, at, now time.Time) (id string, isLatest bool) {
	earlier, _ := strconv.ParseInt(strings.TrimSuffix(before.Run.ID, store.CheckMark), 10, 64)
	if earlier > at.UnixNano() && earlier <= now.UnixNano() {
		return "", false
	}
	return fmt.Sprintf("%019d", max(at.UnixNano(), earlier+1)) + store.CheckMark, true
}

// after returns the check's next value and record. The value is empty if the topic is to stay as it is.
func (v verdict) after(was record, r Run) (publish.Request, record) {
	next := was
	next.Failures = unmended(was.Failures, v.passes...)
	switch {
	case len(v.failures) > 0:
		next.add(v.failures, v.project)
		next.output = lastLines(r.Output)
		if !slices.Contains(next.Windows, r.Window) {
			next.Windows = append(next.Windows, r.Window)
		}
		value := "✗ " + v.check
		if v.status > 0 {
			value += " exit " + strconv.Itoa(v.status)
		}
		return publish.Request{Value: value, Level: string(core.Error), HoldsForward: true}, next
	case len(v.passes) > 0 && len(next.Failures) > 0:
		return publish.Request{Value: v.check + " partly ✓", Level: string(core.Warn), HoldsForward: true}, next
	case len(v.passes) > 0:
		return publish.Request{Value: "✓ " + v.check, Level: string(core.OK)}, record{}
	case len(was.Failures) > 0:
		return publish.Request{}, was
	default:
		return publish.Request{Value: v.check + " ran", TTL: "1m", Run: core.Run{OwnTTL: true}}, record{}
	}
}

// TurnEnded forwards the failures of a window's checks that are still red. Until then, its agent may be mending them.
func TurnEnded(p paths.Paths, window string) error {
	if len(files.Glob(p.Checks(), "*"+recordEnding)) == 0 {
		return nil
	}
	unlock, err := files.Lock(p.Checks(), files.WriterWait)
	if err != nil {
		return err
	}
	defer unlock()
	s := store.Open(p)
	topics, err := s.Reader().Read(time.Now())
	// Nothing else tells of a topic that has expired.
	err = cmp.Or(err, s.SweepChecks(time.Now()))
	publisher := &publish.Publisher{Paths: p, Name: publisherName}
	defer publisher.Wait()
	for _, t := range topics {
		if kept := recordOf(p, t); IsBroken(t) && slices.Contains(kept.Windows, window) {
			kept.Windows = nil
			named := t
			named.Value += " in " + filepath.Base(t.Project)
			err = errors.Join(err, publisher.Forward(named), kept.save(p, t))
		}
	}
	return err
}
