package channel

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/internal/backoff"
)

const (
	totalTime  = 10 * time.Second
	firstPause = 500 * time.Millisecond
)

var errWithdrawn = errors.New("it was withdrawn")

// Post sends an event to a webhook, tries again for a while where that may help, and says how it went. No error repeats the URL.
func Post(ctx context.Context, name string, c config.Channel, e Event) (string, error) {
	if c.Type == config.Desktop {
		return desktopOutcome(runtime.GOOS, name), showOnce(ctx, e)
	}
	p, err := newPoster(c, e)
	if err != nil {
		return "", err
	}
	return p.post(ctx, name)
}

// A poster has one message for one webhook.
type poster struct {
	message
	transport http.RoundTripper
	// secretURL is the channel's, which may differ from the message's.
	token, secretURL string
}

func newPoster(c config.Channel, e Event) (p poster, err error) {
	if err := c.CheckSecrets(); err != nil {
		return p, err
	}
	p.transport = http.DefaultTransport
	p.secretURL, _ = c.URL()
	p.token, _ = c.Token()
	p.message, err = messageFor(c.Type, p.secretURL, e)
	return p, err
}

func (p poster) post(ctx context.Context, name string) (string, error) {
	deadline := time.Now().Add(totalTime)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for tries := 1; ctx.Err() == nil; tries++ {
		a := p.attempt(ctx)
		switch wait := max(backoff.Pause(tries, firstPause, totalTime), a.retryAfter); {
		case a.err == nil && a.status == http.StatusOK && p.confirms != nil && p.confirms(a.word):
			return "sent to " + name, nil
		case a.err == nil:
			return "accepted by " + name + ", which does not confirm delivery", nil
		case !a.retry:
			return "", a.err
		case wait >= time.Until(deadline):
			return "", fmt.Errorf("%w; gave up after try %d, as the next would not come within %v", a.err, tries, totalTime)
		default:
			backoff.Sleep(ctx, wait)
		}
	}
	return "", errWithdrawn
}

type answer struct {
	status int
	// word is the body, if it is one word such as channel_is_archived, or else the reason in it.
	word       string
	err        error
	retry      bool
	retryAfter time.Duration
}

// attempt words every error itself. Go's own quote the URL, which is the
// secret, and so may a server's page.
func (p poster) attempt(ctx context.Context) answer {
	body, err := printable.JSON(p.body)
	if err != nil {
		return answer{err: err}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.url, strings.NewReader(body))
	if err != nil {
		return answer{err: errInvalidURL}
	}
	request.Header.Set("Content-Type", "application/json")
	if p.token != "" {
		request.Header.Set("Authorization", "Bearer "+p.token)
	}
	client := http.Client{Transport: p.transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return connectionFailure(ctx, err)
	}
	defer response.Body.Close()

	a := answer{status: response.StatusCode}
	start, _ := io.ReadAll(io.LimitReader(response.Body, 1024))
	word := strings.TrimSpace(string(start))
	isWord := len(word) <= 64 && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz_") == ""
	if word == "ok" || isWord && !strings.Contains(p.url, word) {
		a.word = word
	} else {
		a.word = p.reason(start)
	}
	status := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", response.StatusCode, a.word))
	switch code := response.StatusCode; code / 100 {
	case 2:
	case 3:
		a.err = fmt.Errorf("%s, a redirect, which is not followed", status)
	default:
		a.err, a.retry = errors.New(status), code == http.StatusTooManyRequests || code/100 == 5
		a.retryAfter = retryAfter(response.Header.Get("Retry-After"))
		if a.retryAfter > 0 {
			a.err = fmt.Errorf("%s, retry after %v", status, a.retryAfter.Round(time.Second))
		}
	}
	return a
}

// reason finds the explanation in a service's error, unless it repeats part of a secret.
func (p poster) reason(body []byte) string {
	u, err := url.Parse(p.secretURL)
	if p.reasonField == "" || err != nil {
		return ""
	}
	reason := gjson.GetBytes(body, p.reasonField).Str
	for _, part := range strings.FieldsFunc(p.token+"/"+p.secretURL, func(r rune) bool { return strings.ContainsRune("/:@?&=", r) }) {
		// The scheme and the host are no secret, and a reason may link to the service's own site.
		if part != u.Scheme && part != u.Hostname() && len(part) > 3 && strings.Contains(reason, part) {
			return ""
		}
	}
	return printable.Short(reason, 160)
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	return 0
}

func connectionFailure(ctx context.Context, err error) answer {
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return answer{err: fmt.Errorf("%w while it was going out, and may or may not have arrived", errWithdrawn)}
	case ctx.Err() != nil:
		return answer{err: fmt.Errorf("no answer within %v; the message may or may not have arrived", totalTime)}
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return answer{err: errors.New("the server's certificate is not trusted")}
	case errors.As(err, new(*net.DNSError)):
		return answer{err: errors.New("its host was not found"), retry: true}
	case errors.Is(err, syscall.ECONNREFUSED):
		return answer{err: errors.New("the connection was refused"), retry: true}
	default:
		return answer{err: errors.New("the connection failed"), retry: true}
	}
}

// A Refusal is a failure that says when another try may help.
type Refusal struct {
	error
	// Final is set if the channel will most likely refuse this same event again.
	Final      bool
	RetryAfter time.Duration
}

// Try makes one attempt to deliver an event to a channel of any type but a shared one.
func Try(ctx context.Context, c config.Channel, state string, e Event) error {
	switch c.Type {
	case config.Log:
		_, err := Append(c, state, e)
		return err
	case config.Desktop:
		return showOnce(ctx, e)
	}
	p, err := newPoster(c, e)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, totalTime)
	defer cancel()
	if a := p.attempt(ctx); a.err != nil {
		return Refusal{a.err, a.status != 0 && !a.retry, a.retryAfter}
	}
	return nil
}
