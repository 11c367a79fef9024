// Package webhook posts events, and tries again where that may help.
package webhook

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/channel"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/inert"
)

const (
	totalTime  = 10 * time.Second
	firstPause = 500 * time.Millisecond
)

var errWithdrawn = errors.New("it was withdrawn")

// Post sends an event to a channel, and says how that went. No error repeats the URL.
func Post(ctx context.Context, name string, c config.Channel, e channel.Event) (string, error) {
	url, err := c.URL()
	if err != nil {
		return "", err
	}
	message, err := channel.For(c.Type, url, e)
	if err != nil {
		return "", err
	}
	token, err := c.Token()
	if err != nil {
		return "", err
	}
	return poster{http.DefaultTransport, c.Type, token, url}.post(ctx, name, message)
}

type poster struct {
	transport http.RoundTripper
	// url is the channel's, which may differ from a message's.
	kind, token, url string
}

func (p poster) post(ctx context.Context, name string, m channel.Message) (string, error) {
	body, err := inert.JSON(m.Body)
	if err != nil {
		return "", err
	}
	deadline := time.Now().Add(totalTime)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for tries, pause := 1, firstPause; ctx.Err() == nil; tries, pause = tries+1, 2*pause {
		a := p.attempt(ctx, m.URL, body)
		switch wait := max(pause, a.retryAfter); {
		case a.err == nil && m.Confirms && a.status == http.StatusOK && (p.kind != config.Slack || a.word == "ok"):
			return "sent to " + name, nil
		case a.err == nil:
			return "accepted by " + name + ", which does not confirm delivery", nil
		case !a.retry:
			return "", a.err
		case wait >= time.Until(deadline):
			return "", fmt.Errorf("%w; gave up after try %d, as the next would not come within %v", a.err, tries, totalTime)
		default:
			select {
			case <-time.After(wait):
			case <-ctx.Done():
			}
		}
	}
	return "", errWithdrawn
}

type answer struct {
	status int
	// word is the body, if it is one of Slack's words such as channel_is_archived, or else the reason in it.
	word       string
	err        error
	retry      bool
	retryAfter time.Duration
}

// attempt words every error itself. Go's own quote the URL, which is the
// secret, and so may a server's page.
func (p poster) attempt(ctx context.Context, url, body string) answer {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return answer{err: errors.New("its URL is not valid")}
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
	if word := strings.TrimSpace(string(start)); word == "ok" || len(word) <= 64 && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz_") == "" && !strings.Contains(url, word) {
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
		if a.retryAfter = retryAfter(response.Header.Get("Retry-After")); a.retryAfter > 0 {
			a.err = fmt.Errorf("%s, retry after %v", status, a.retryAfter.Round(time.Second))
		}
	}
	return a
}

// reason finds the explanation in an error of ntfy or Discord, unless it repeats part of a secret.
func (p poster) reason(body []byte) string {
	field := map[string]string{config.Ntfy: "error", config.Discord: "message"}[p.kind]
	reason := gjson.GetBytes(body, field).Str
	// The scheme and the host are no secret, and ntfy's reasons link to its own site.
	parts := strings.FieldsFunc(p.token+"/"+p.url, func(r rune) bool { return strings.ContainsRune("/:@?&=", r) })
	if u, err := url.Parse(p.url); field == "" || err != nil || slices.ContainsFunc(parts, func(part string) bool {
		return part != u.Scheme && part != u.Hostname() && len(part) > 3 && strings.Contains(reason, part)
	}) {
		return ""
	}
	return inert.Short(reason, 160)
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
