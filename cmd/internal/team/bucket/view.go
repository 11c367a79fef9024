package bucket

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// maxEntries is how many entries a View keeps once it has grown to twice as many.
const maxEntries = 2000

// ErrStale means that a View may have missed something, and that a new one will be right.
var ErrStale = Trouble{Unreachable, "the bucket changed while it was being read"}

// A View is a bucket's contents, kept up to date by calls from one goroutine.
type View struct {
	conn *Conn
	// Messages has what arrives for Apply. It is nil if there is no bucket.
	Messages chan jetstream.Msg
	// Lost is closed when the connection ends.
	Lost <-chan struct{}
	// News has the entries that were applied since the caller last emptied it.
	News []Entry
	// Through is the server's time of the latest entry.
	Through time.Time
	// Partial is set once the bucket has had more topics than a View holds.
	Partial bool

	wants     func(string) bool
	entries   map[string]Entry
	consumer  jetstream.PushConsumer
	stop      func()
	created   time.Time
	offset    time.Duration
	delivered uint64
	// revision is the last one seen. behind is the bucket's, if that was later at the last Check.
	revision, behind uint64
}

// Open reads the bucket's topics that are wanted, and goes on receiving their changes.
func (c *Conn) Open(ctx context.Context, wants func(name string) bool) (*View, error) {
	v := &View{conn: c, wants: wants, Lost: c.closed, entries: map[string]Entry{}, stop: func() {}}
	s, err := c.stream(ctx)
	if s == nil {
		return v, err
	}
	info := s.CachedInfo()
	v.created, v.offset = info.Created, c.offset
	if err = v.subscribe(ctx, s); err == nil {
		err = v.catchUp(ctx, info.State.LastSeq)
	}
	if err != nil {
		v.Close()
	}
	v.revision = max(v.revision, info.State.LastSeq)
	return v, err
}

func (v *View) subscribe(ctx context.Context, s jetstream.Stream) (err error) {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	v.consumer, err = s.CreatePushConsumer(ctx, jetstream.ConsumerConfig{
		DeliverSubject: v.conn.nats.NewInbox(), FilterSubject: v.conn.prefix() + ">", DeliverPolicy: jetstream.DeliverLastPerSubjectPolicy,
		AckPolicy: jetstream.AckNonePolicy, FlowControl: true, IdleHeartbeat: 30 * time.Second,
		MemoryStorage: true, Replicas: 1, InactiveThreshold: 5 * time.Second,
	})
	if err != nil {
		v.consumer = nil
		return v.conn.explain(err)
	}
	stopped := make(chan struct{})
	v.Messages = make(chan jetstream.Msg, 64)
	consuming, err := v.consumer.Consume(func(m jetstream.Msg) {
		select {
		case v.Messages <- m:
		case <-stopped:
		}
	})
	if err != nil {
		return v.conn.explain(err)
	}
	v.stop = sync.OnceFunc(func() { close(stopped); consuming.Stop() })
	return nil
}

// catchUp ends at a revision, or when nothing is left: that message may have been removed.
func (v *View) catchUp(ctx context.Context, last uint64) error {
	for info := v.consumer.CachedInfo(); v.revision < last && info.NumPending+info.Delivered.Consumer > v.delivered; {
		select {
		case m := <-v.Messages:
			if err := v.Apply(m); err != nil {
				return err
			}
			if meta, _ := m.Metadata(); meta.NumPending == 0 {
				return nil
			}
		case <-time.After(answerTime):
			return v.conn.explain(ErrStale)
		case <-ctx.Done():
			return explain(ctx.Err())
		}
	}
	return nil
}

// Apply takes in one of the Messages.
func (v *View) Apply(m jetstream.Msg) error {
	meta, err := m.Metadata()
	v.delivered++
	if err != nil || meta.Sequence.Consumer != v.delivered {
		return ErrStale
	}
	e := v.conn.entry(m.Subject(), m.Headers(), m.Data(), meta.Timestamp, meta.Sequence.Stream)
	v.revision, v.Through = max(v.revision, e.revision), e.Stored
	if e.Name == "" || !v.wants(e.Name) {
		return nil
	}
	v.entries[e.Name] = e
	v.News = append(v.News, e)
	if len(v.News) > 2*maxEntries {
		v.News = slices.Delete(v.News, 0, maxEntries)
	}
	if len(v.entries) > 2*maxEntries {
		v.shrink()
	}
	return nil
}

// shrink forgets clears before it forgets any topic, and the oldest of each first.
func (v *View) shrink() {
	order := slices.SortedFunc(v.Entries(), func(a, b Entry) int {
		return cmp.Or(min(len(a.Value), 1)-min(len(b.Value), 1), cmp.Compare(a.revision, b.revision))
	})
	for _, e := range order[:len(order)-maxEntries] {
		delete(v.entries, e.Name)
		v.Partial = v.Partial || e.Value != ""
	}
}

func (v *View) forgetBefore(revision uint64) (forgot bool) {
	before := len(v.entries)
	maps.DeleteFunc(v.entries, func(_ string, e Entry) bool { return e.revision < revision })
	return len(v.entries) < before
}

// Entries are the latest for each name, clears included.
func (v *View) Entries() iter.Seq[Entry] { return maps.Values(v.entries) }

// Check finds what no message tells: a dead link, a bucket that was made again
// or restored, messages that were removed, and a clock that was set.
func (v *View) Check(ctx context.Context) (changed bool, err error) {
	s, err := v.conn.stream(ctx)
	if err != nil || s == nil && v.consumer == nil {
		return false, err
	}
	if s == nil || !s.CachedInfo().Created.Equal(v.created) || (v.conn.offset-v.offset).Abs() > answerTime {
		return false, ErrStale
	}
	state := s.CachedInfo().State
	changed = v.forgetBefore(state.FirstSeq)
	isStuck := v.behind > v.revision && len(v.Messages) == 0
	if isStuck || state.LastSeq < v.revision || state.LastSeq == v.revision && state.NumSubjects < uint64(len(v.entries)) {
		return false, ErrStale
	}
	v.behind = state.LastSeq
	return changed, nil
}

// Close stops the messages. It waits for no answer, because the server also forgets a reader by itself.
func (v *View) Close() {
	v.stop()
	if v.consumer != nil {
		info := v.consumer.CachedInfo()
		_ = v.conn.nats.PublishRequest(jetstream.DefaultAPIPrefix+"CONSUMER.DELETE."+info.Stream+"."+info.Name, v.conn.nats.NewInbox(), nil)
	}
}
