package bucket

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/topicline/topicline/internal/files"
)

const (
	// maxReaders is above the server's default, which a thousand members would use up.
	maxReaders = 8192
	maxBytes   = 128 * files.MiB
)

// These are the server's answers to settings that it cannot give.
const (
	replicasNotSupported jetstream.ErrorCode = 10074 // from a single server that has a cluster's name
	tooManyReaders       jetstream.ErrorCode = 10026
	tooLittleStorage     jetstream.ErrorCode = 10047
	tooManyStreamBytes   jetstream.ErrorCode = 10122
)

// MaxLife is how long a bucket keeps a topic that is not updated, whatever its ttl.
const MaxLife = 30 * 24 * time.Hour

// Create makes the bucket within the account's limits, with three copies on a cluster that has room for them.
// A bucket that is full refuses new names. It never drops a topic to make room.
func (c *Conn) Create(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 3*answerTime)
	defer cancel()
	settings := jetstream.StreamConfig{
		Name: "KV_" + c.bucket, Subjects: []string{c.prefix() + ">"}, MaxMsgsPerSubject: 1, DenyDelete: true,
		MaxAge: MaxLife, Discard: jetstream.DiscardNew, MaxMsgSize: 32 << 10, MaxBytes: maxBytes, MaxConsumers: maxReaders,
	}
	if c.nats.ConnectedClusterName() != "" {
		settings.Replicas = 3
	}
	for {
		_, err := c.js.CreateStream(ctx, settings)
		if err == nil || errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
			return nil
		}
		if refusal, ok := errors.AsType[*jetstream.APIError](err); !ok || !askForLess(&settings, refusal.ErrorCode) {
			return c.explain(err)
		}
	}
}

// askForLess lowers the setting that a server has refused, and reports whether it could.
func askForLess(settings *jetstream.StreamConfig, refusal jetstream.ErrorCode) bool {
	switch {
	case refusal == replicasNotSupported && settings.Replicas > 1:
		settings.Replicas = 1
	case refusal == tooManyReaders && settings.MaxConsumers > 0:
		settings.MaxConsumers = 0 // The account's own limit then applies.
	case (refusal == tooLittleStorage || refusal == tooManyStreamBytes) && settings.MaxBytes > files.MiB:
		settings.MaxBytes /= 2
	default:
		return false
	}
	return true
}

// Prepare makes the bucket if it is missing, and lifts the limit of 2,000 messages with which release 0.2 made it.
func (c *Conn) Prepare(ctx context.Context) error {
	s, err := c.stream(ctx)
	if err != nil {
		return err
	}
	if s == nil {
		return c.Create(ctx)
	}
	if settings := s.CachedInfo().Config; dropsTopics(settings) {
		settings.MaxMsgs, settings.Discard = -1, jetstream.DiscardNew
		if _, err := c.js.UpdateStream(ctx, settings); err != nil {
			return c.explain(err)
		}
	}
	return nil
}

func dropsTopics(settings jetstream.StreamConfig) bool {
	return settings.MaxMsgs > 0 && settings.Discard == jetstream.DiscardOld
}

// Health is what can be learnt of a bucket without writing to it.
type Health struct {
	Exists bool
	// DropsAt, if not zero, is the count of topics and clears past which the bucket drops the oldest.
	DropsAt int64
}

// Check reads the bucket's state.
func (c *Conn) Check(ctx context.Context) (h Health, err error) {
	s, err := c.stream(ctx)
	h.Exists = s != nil
	if h.Exists && dropsTopics(s.CachedInfo().Config) {
		h.DropsAt = s.CachedInfo().Config.MaxMsgs
	}
	return h, err
}

// RefuseAll answers every request to JetStream with a reason, for a server whose store is out of use.
func (c *Conn) RefuseAll(reason string) error {
	refusal, _ := json.Marshal(map[string]jetstream.APIError{"error": {Code: 503, ErrorCode: storeFailed, Description: reason}})
	_, err := c.nats.Subscribe(jetstream.DefaultAPIPrefix+">", func(m *nats.Msg) { _ = m.Respond(refusal) })
	return cmp.Or(err, c.nats.Flush())
}
