package fleet

import (
	"context"
	"time"

	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
)

const lookEvery = time.Second

// Watch keeps the roster and the topic current until ctx ends. Of all the processes
// that call it, one watches and the others wait to take over.
func Watch(ctx context.Context, p *publish.Publisher) {
	l := newLease(p.Paths.State)
	defer l.release()
	for more := true; more; more = pause(ctx) {
		if !l.hold(time.Now()) {
			continue
		}
		k := keeper{notBefore: time.Now().Add(lookEvery), publish: func(s summary, news bool) error { return publishSummary(p, s, news) }}
		followAll(ctx, p.Paths, func(r Report, complete bool) bool {
			holds := l.hold(time.Now())
			if holds {
				k.look(summarize(r.Members), lastSummary(p.Paths), complete, time.Now())
			}
			return holds
		})
		if ctx.Err() != nil {
			say.Warning(publishSummary(p, summary{}, false))
		}
	}
}

// pause waits for the next look, and reports whether there should be one.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(lookEvery):
		return ctx.Err() == nil
	}
}

// A keeper decides when the summary is published.
type keeper struct {
	publish func(s summary, news bool) error
	last    summary
	// wasComplete is set once every source has answered. Until then a difference is how things stood, and no news.
	wasComplete, posted, news bool
	// notBefore ends the wait for every source's first answer, and the pause after a failure.
	notBefore time.Time
	failure   say.Once
}

// look takes the summary as it is now, and the last one that any process has published.
func (k *keeper) look(current summary, published string, complete bool, now time.Time) {
	k.news = k.news || k.wasComplete && current != k.last
	k.last, k.wasComplete = current, complete
	// What was published differs if a survey has done so since, perhaps with a source missing.
	isUpToDate := k.posted && !k.news && published == current.value()
	if isUpToDate || now.Before(k.notBefore) && (!complete || k.failure != "") {
		return
	}
	err := k.publish(current, k.news)
	k.failure.Warning(err)
	if err != nil {
		k.posted, k.notBefore = false, now.Add(5*lookEvery)
		return
	}
	k.posted, k.news = true, false
}
