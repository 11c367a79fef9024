// Package webhook posts events to Slack and Teams.
//
// Only topicline-mcp may link it. net/http alone would make every status line
// a fifth slower, so the CLI hands its posts to that program.
package webhook

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/topicline/topicline/cmd/internal/channel"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/say"
)

const (
	totalTime  = 10 * time.Second
	firstPause = 500 * time.Millisecond
)

var client = http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Post implements publish.Poster.
func Post(name string, c config.Channel, e channel.Event) (string, error) {
	url, err := c.URL()
	if err != nil {
		return "", err
	}
	message := channel.Teams
	if c.Type == config.Slack {
		message = channel.Slack
	}
	body, err := say.JSON(message(e))
	if err != nil {
		return "", err
	}
	deadline := time.Now().Add(totalTime)
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	for tries, pause := 1, firstPause; ; tries, pause = tries+1, 2*pause {
		a := attempt(ctx, url, body)
		switch wait := max(pause, a.retryAfter); {
		case a.err == nil && a.word == "ok" && c.Type == config.Slack:
			return "sent to " + name, nil
		case a.err == nil:
			return "accepted by " + name + ", which does not confirm delivery", nil
		case !a.retry:
			return "", a.err
		case wait >= time.Until(deadline):
			return "", fmt.Errorf("%w; gave up after try %d, as the next would not come within %v", a.err, tries, totalTime)
		default:
			time.Sleep(wait)
		}
	}
}

type answer struct {
	// word is the body, if it is one of Slack's words such as channel_is_archived.
	word       string
	err        error
	retry      bool
	retryAfter time.Duration
}

// attempt words every error itself. Go's own quote the URL, which is the
// secret, and so may a server's page.
func attempt(ctx context.Context, url, body string) answer {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return answer{err: errors.New("its URL is not valid")}
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return connectionFailure(ctx, err)
	}
	defer response.Body.Close()

	var a answer
	start, _ := io.ReadAll(io.LimitReader(response.Body, 64))
	if word := strings.TrimSpace(string(start)); word == "ok" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz_") == "" && !strings.Contains(url, word) {
		a.word = word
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
