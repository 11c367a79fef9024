package channel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

// answers stands in for the network. Each is a status, a space and a Retry-After.
type answers struct {
	left  []string
	start time.Time
	times []string
}

func (a *answers) RoundTrip(r *http.Request) (*http.Response, error) {
	a.times = append(a.times, time.Since(a.start).String())
	status, wait, _ := strings.Cut(a.left[min(len(a.times), len(a.left))-1], " ")
	code, err := strconv.Atoi(status)
	if status == "hang" {
		<-r.Context().Done()
	}
	if err != nil {
		return nil, syscall.ECONNREFUSED
	}
	return &http.Response{StatusCode: code, Header: http.Header{"Retry-After": {wait}}, Body: io.NopCloser(strings.NewReader("ok"))}, nil
}

func TestRetriesOnAFakeClock(t *testing.T) {
	for _, c := range []struct{ answers, times, want string }{
		{"503,429,200", "0s 500ms 1.5s", "sent to chat"},
		{"429 3,200", "0s 3s", "sent to chat"},
		{"503 Sat, 01 Jan 2000 00:00:04 GMT,202", "0s 4s", "accepted by chat"},
		{"429 60", "0s", "retry after 1m0s; gave up after try 1"},
		{"404", "0s", "HTTP 404"},
		{"307", "0s", "not followed"},
		{"refused", "0s 500ms 1.5s 3.5s 7.5s", "the connection was refused; gave up after try 5"},
		{"hang", "0s", "no answer within 10s"},
	} {
		synctest.Test(t, func(t *testing.T) {
			a := &answers{left: regexp.MustCompile(`(?:, |[^,])+`).FindAllString(c.answers, -1), start: time.Now()}
			text, err := poster{transport: a, message: message{url: "https://hook.invalid/secret", confirms: always}}.post(t.Context(), "chat")
			got := fmt.Sprint(text, err)
			if !strings.Contains(got, c.want) || strings.Contains(got, "secret") || strings.Join(a.times, " ") != c.times {
				t.Errorf("%s: %s, at %s", c.answers, got, a.times)
			}
		})
	}
}

func TestAWithdrawnPostIsNotTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		a := &answers{left: []string{"429 5"}}
		_, err := (poster{transport: a, message: message{url: "https://hook.invalid"}}).post(ctx, "chat")
		if !errors.Is(err, errWithdrawn) || len(a.times) != 1 {
			t.Errorf("%v after %d tries", err, len(a.times))
		}
	})
}
