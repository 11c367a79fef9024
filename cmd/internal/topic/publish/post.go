package publish

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
)

const (
	maxQueuedPosts = 100
	// drainTime is how long a process that is ending goes on posting.
	drainTime = 12 * time.Second
)

// A post is a publish that named a webhook as its channel. It is not kept on disk, because its caller is told the outcome.
type post struct {
	ctx     context.Context
	name    string
	channel config.Channel
	event   channel.Event
	done    func(outcome)
}

type outcome struct {
	text string
	err  error
}

func (o outcome) log() {
	say.Warning(o.err)
	if o.err == nil {
		say.Note(o.text)
	}
}

// postQueues sends each channel's posts one at a time. They arrive in order,
// and a slow webhook costs one connection and holds up no other channel.
type postQueues struct {
	mutex   sync.Mutex
	byName  map[string]chan post
	pending sync.WaitGroup
	// ended stops every post, once drainTime has passed.
	ended context.Context
	end   context.CancelFunc
}

func (q *postQueues) add(p post) error {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.byName == nil {
		q.byName = map[string]chan post{}
		q.ended, q.end = context.WithCancel(context.Background())
	}
	if q.byName[p.name] == nil {
		q.byName[p.name] = make(chan post, maxQueuedPosts)
		go q.work(q.byName[p.name])
	}
	if len(q.byName[p.name]) == maxQueuedPosts {
		return failed(p.event, p.name, fmt.Errorf("it was dropped, because the limit of %d posts are waiting for that webhook", maxQueuedPosts))
	}
	q.pending.Add(1)
	q.byName[p.name] <- p
	return nil
}

func (q *postQueues) work(queue <-chan post) {
	for p := range queue {
		ctx, cancel := context.WithCancel(p.ctx)
		stop := context.AfterFunc(q.ended, cancel)
		text, err := "", errors.New("it was dropped, because topicline is ending")
		if q.ended.Err() == nil {
			text, err = channel.Post(ctx, p.name, p.channel, p.event)
		}
		stop()
		cancel()
		p.done(outcome{p.event.Topic + ": " + text, failed(p.event, p.name, err)})
		q.pending.Done()
	}
}

func (q *postQueues) drain() {
	q.mutex.Lock()
	end := q.end
	q.mutex.Unlock()
	if end != nil {
		defer time.AfterFunc(drainTime, end).Stop()
		q.pending.Wait()
	}
}
