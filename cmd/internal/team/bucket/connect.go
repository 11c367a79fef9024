package bucket

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/team/invitation"
	"github.com/topicline/topicline/internal/files"
)

// answerTime is how long the server may take over anything. It is what finds a silent network.
const answerTime = 2 * time.Second

// A Conn is one connection. After an error it is closed and another made,
// because the client's own reconnecting misses changes and repeats writes.
type Conn struct {
	nats   *nats.Conn
	js     jetstream.JetStream
	bucket string
	now    func() time.Time
	// closed is closed once the connection has ended.
	closed chan struct{}
	// offset turns the server's times into this machine's, once it is measured.
	offset   time.Duration
	measured bool
}

// Login is how to get into a server. All of it is secret.
type Login struct {
	URL string
	// Creds and CA are files. Invitation, if it has a name, takes the place of both.
	Creds, CA  string
	Invitation invitation.Invitation
	// Key changes whenever the credentials do.
	Key string
}

// LoginFor reads what a channel's settings point to.
func LoginFor(c config.Channel) (l Login, err error) {
	l.Creds, l.CA = c.Creds, c.CA
	var creds []byte
	if l.URL, err = c.URL(); err == nil && c.Creds != "" {
		creds, err = files.ReadStored(c.Creds, files.MiB)
	}
	if err == nil && bytes.Contains(creds, []byte(invitation.Prefix)) {
		l.Invitation, err = invitation.Parse(string(creds))
	} else if err == nil && c.Creds != "" && !bytes.Contains(creds, []byte("NKEY SEED")) {
		err = fmt.Errorf("%s is neither a NATS credentials file nor an invitation", c.Creds)
	}
	if err != nil {
		return l, Trouble{Misconfigured, err.Error()}
	}
	l.Key = files.Key(l.URL, string(creds))
	return l, nil
}

var errWrongPin = errors.New("wrong pin")

func (l Login) options() (options []nats.Option) {
	if i := l.Invitation; i.Name != "" {
		return []nats.Option{nats.UserInfo(i.Name, i.Secret), nats.CustomInboxPrefix(invitation.Inbox(i.Name)), nats.Secure(&tls.Config{
			MinVersion:         tls.VersionTLS13,
			InsecureSkipVerify: true, // The pin takes the place of an authority and a host name.
			VerifyConnection: func(s tls.ConnectionState) error {
				if invitation.PinOf(s.PeerCertificates[0]) != i.Pin {
					return errWrongPin
				}
				return nil
			},
		})}
	}
	if l.Creds != "" {
		options = append(options, nats.UserCredentials(l.Creds))
	}
	if l.CA != "" {
		options = append(options, nats.RootCAs(l.CA))
	}
	return options
}

// Connect reaches a bucket, which need not exist yet. Every error from it or from the Conn is a Trouble.
func Connect(l Login, bucket string, now func() time.Time) (c *Conn, err error) {
	if _, err := files.ReadStored(l.CA, files.MiB); l.CA != "" && err != nil {
		return nil, Trouble{Misconfigured, err.Error()}
	}
	c = &Conn{bucket: bucket, now: now, closed: make(chan struct{})}
	c.nats, err = nats.Connect(l.URL, append(l.options(),
		nats.Name("topicline"), nats.SkipHostLookup(), nats.NoReconnect(), nats.Timeout(answerTime), nats.FlusherTimeout(answerTime),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}), // The default one prints, and LastError has it.
		nats.ClosedHandler(func(*nats.Conn) { close(c.closed) }))...)
	if err == nil {
		c.js, err = jetstream.New(c.nats)
	}
	if err != nil {
		return nil, explain(err)
	}
	return c, nil
}

// Close ends the connection.
func (c *Conn) Close() { c.nats.Close() }

func (c *Conn) prefix() string { return "$KV." + c.bucket + "." }

// stream asks for the bucket's state, and reads the server's clock. It is nil if there is no such bucket.
func (c *Conn) stream(ctx context.Context) (jetstream.Stream, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	asked := c.now()
	s, err := c.js.Stream(ctx, "KV_"+c.bucket)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return nil, nil // A missing bucket is an empty one.
	} else if err != nil {
		return nil, c.explain(err)
	}
	serverTime := s.CachedInfo().TimeStamp
	if serverTime.IsZero() && !c.measured {
		// A server before 2.10 tells its time only as that at which it made something.
		asked = c.now()
		probe, err := s.CreateConsumer(ctx, jetstream.ConsumerConfig{MemoryStorage: true, Replicas: 1, InactiveThreshold: time.Second})
		if err != nil {
			return nil, c.explain(err)
		}
		serverTime = probe.CachedInfo().Created
	}
	if !serverTime.IsZero() {
		// The true offset lies between these two. Changing it no more than need be keeps ages steady.
		c.offset, c.measured = min(max(c.offset, asked.Sub(serverTime)), c.now().Sub(serverTime)), true
	}
	return s, nil
}

func (c *Conn) entry(subject string, header nats.Header, body []byte, stored time.Time, revision uint64) Entry {
	e := decode(strings.TrimPrefix(subject, c.prefix()), header, body, stored.Add(c.offset))
	e.Stored, e.revision = stored, revision
	return e
}
