package fleet

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

// lastSummary is kept in a file, so that the next watcher can tell it from a value published by hand even if this one is killed.
func lastSummary(p paths.Paths) string {
	data, _ := files.ReadStored(p.FleetSummary(), files.MiB)
	return strings.TrimSpace(string(data))
}

// publishSummary blanks the topic if the summary is empty. A value that someone
// published by hand gives way only to a summary that is news.
func publishSummary(p *publish.Publisher, s summary, news bool) error {
	file := p.Paths.FleetSummary()
	unlock, err := files.Lock(file, files.WriterWait)
	if err != nil {
		return err
	}
	defer unlock()
	last := lastSummary(p.Paths)
	if s.text == "" && last == "" {
		return nil
	}

	request := publish.Request{
		Topic:     Topic,
		Value:     s.value(),
		Level:     string(s.level),
		Scope:     string(core.Global),
		FitSize:   true,
		Publisher: Topic,
	}
	c := config.Load(p.Paths)
	for name, channel := range c.Channels {
		if _, isAlerted := c.AlertsAfter(channel, config.Waiting); isAlerted && s.level == core.Warn {
			request.NotForwardedTo = append(request.NotForwardedTo, name)
		}
	}
	if !news || s.text == "" {
		request.OnlyOver = []string{"", last}
	}
	result, err := p.Publish(context.Background(), request)
	say.Warning(result.Warning)
	switch {
	case err != nil:
		return err
	case s.text == "":
		return errors.Join(p.Register(Topic), os.Remove(file))
	default:
		return files.Replace(file, []byte(s.value()+"\n"))
	}
}

// Status asks the configured sources, and publishes the summary.
func Status(ctx context.Context, p *publish.Publisher) Report {
	c := config.Load(p.Paths)
	r := Look(ctx, p.Paths, c, AskAll).Chosen(c)
	// Having found nobody is no news if a source could not be asked.
	if len(r.Windows) > 0 || len(r.Errors) == 0 {
		if err := publishSummary(p, summarize(r.Windows).lacking(r.missingRemotes), true); err != nil {
			r.Errors = append(r.Errors, err.Error())
		}
	}
	return r
}

// publishAgain is the pause after the summary could not be published.
const publishAgain = 5 * time.Second

// A keeper decides when the watcher publishes the summary.
type keeper struct {
	publish func(s summary, news bool) error
	last    summary
	// wasComplete is set once every source has answered. Until then the summary changes only because the watcher
	// learns how things stand, which must not replace a value that was published by hand.
	wasComplete, posted, news, failed bool
	// notBefore ends the wait for every source's first answer, and the pause after a failure.
	notBefore time.Time
}

// update takes the summary as it is now, and the last one that any process has published.
func (k *keeper) update(current summary, published string, complete bool, now time.Time) error {
	if k.wasComplete && current != k.last {
		k.news = true
	}
	k.last = current
	k.wasComplete = k.wasComplete || complete
	// What was published differs if `topicline fleet` has done so since, perhaps with a source missing.
	isUpToDate := k.posted && !k.news && published == current.value()
	mustWait := now.Before(k.notBefore) && (!complete || k.failed)
	if isUpToDate || mustWait {
		return nil
	}
	err := k.publish(current, k.news)
	k.failed = err != nil
	k.posted = !k.failed
	if k.failed {
		k.notBefore = now.Add(publishAgain)
	} else {
		k.news = false
	}
	return err
}
