package bucket

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/topicline/topicline/cmd/internal/text/printable"
)

// A Kind of trouble is the word for it in messages.
type Kind string

// The kinds. Only Unreachable passes by itself.
const (
	Unreachable        Kind = "unreachable"
	Refused            Kind = "refused"
	Revoked            Kind = "revoked"
	ChangedCertificate Kind = "changed certificate"
	Untrusted          Kind = "untrusted certificate"
	Misconfigured      Kind = "not set up"
	// Forbidden and Rejected come from a server that has let this machine in.
	Forbidden Kind = "forbidden"
	Rejected  Kind = "rejected"
)

// A Trouble is why a server cannot be used. It never repeats the URL, which may hold a password.
type Trouble struct {
	Kind   Kind
	Detail string
}

func (t Trouble) Error() string { return string(t.Kind) + ": " + t.Detail }

// KindOf returns the kind of an error, or "" if it is no Trouble.
func KindOf(err error) Kind {
	t, _ := errors.AsType[Trouble](err)
	return t.Kind
}

// explain adds what the server said by itself. To the one who asked, being forbidden looks like a timeout.
func (c *Conn) explain(err error) error {
	if last := c.nats.LastError(); last != nil && KindOf(explain(last)) != Unreachable {
		return explain(last)
	}
	return explain(err)
}

func explain(err error) error {
	is := func(targets ...error) bool {
		return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
	}
	apiErr, isAnswer := errors.AsType[*jetstream.APIError](err)
	netErr, isNetwork := errors.AsType[net.Error](err)
	switch {
	case is(errWrongPin):
		return Trouble{ChangedCertificate, "the server's key is not the one in the invitation, so nothing was sent to it"}
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return Trouble{Untrusted, "the server's certificate is not signed by a known authority, has expired or is for another name"}
	case is(nats.ErrSecureConnWanted):
		return Trouble{Untrusted, "the server offers no TLS"}
	case is(nats.ErrAuthRevoked):
		return Trouble{Revoked, "the server has withdrawn these credentials"}
	case is(nats.ErrAuthExpired, nats.ErrAccountAuthExpired):
		return Trouble{Refused, "the credentials have expired"}
	case is(nats.ErrAuthorization):
		return Trouble{Refused, "the server does not accept these credentials"}
	case is(nats.ErrPermissionViolation):
		return Trouble{Forbidden, "the server refused a request that these credentials have no permission for"}
	case is(jetstream.ErrJetStreamNotEnabled, jetstream.ErrJetStreamNotEnabledForAccount):
		return Trouble{Misconfigured, "JetStream is not enabled on the server"}
	case is(nats.ErrNoResponders, jetstream.ErrNoStreamResponse):
		return Trouble{Unreachable, "JetStream does not answer; is it enabled on the server?"}
	case is(nats.ErrMaxPayload):
		return Trouble{Rejected, "the message is larger than the server allows"}
	case isAnswer && apiErr.ErrorCode == tooLittleStorage:
		return Trouble{Rejected, "the server has less than 1 MiB of storage for the bucket; raise the account's max_file"}
	case isAnswer && (apiErr.Code < 500 || apiErr.ErrorCode == storeFailed):
		return Trouble{Rejected, "the server says: " + printable.Short(apiErr.Description, 200)}
	case isAnswer:
		return Trouble{Unreachable, "the server says: " + printable.Short(apiErr.Description, 200)}
	case errors.As(err, new(*url.Error)):
		return Trouble{Misconfigured, "its URL is not valid"}
	case errors.As(err, new(*net.DNSError)):
		return Trouble{Unreachable, "its host was not found"}
	case is(nats.ErrNoServers):
		return Trouble{Unreachable, "nothing listens at its address"}
	case is(nats.ErrTimeout) || isNetwork && netErr.Timeout():
		return Trouble{Unreachable, fmt.Sprintf("no answer within %v", answerTime)}
	default:
		return Trouble{Unreachable, "the connection failed"}
	}
}

// storeFailed is the answer when a bucket is full.
const storeFailed jetstream.ErrorCode = 10077
