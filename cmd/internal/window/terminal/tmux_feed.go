package terminal

import (
	"bufio"
	"context"
	"io"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"
)

// A tmuxFeed is one tmux command that repeats a server's state every second, because starting tmux each time would cost
// the watcher all that it may spend. It is attached to no session, so it changes nothing for the person, and it ends by itself.
type tmuxFeed struct {
	latest atomic.Pointer[tmuxAnswer]
	// started is closed at the first answer, and ended once the command has.
	started, ended chan struct{}
	stop           context.CancelFunc
	began          time.Time
}

type tmuxAnswer struct {
	text string
	at   time.Time
}

const (
	// feedRounds keeps the command within the 16 KB that tmux allows.
	feedRounds = 30
	// feedLate is the age at which an answer shows that the server has stopped answering.
	feedLate = 2 * time.Second
	// feedPause is how long a server that has never answered is left alone.
	feedPause = 10 * time.Second
	endOfFeed = "end"
)

func startTmuxFeed(socket string) *tmuxFeed {
	ctx, stop := context.WithCancel(context.Background())
	f := &tmuxFeed{started: make(chan struct{}), ended: make(chan struct{}), stop: stop, began: time.Now()}
	var rounds []string
	for range feedRounds {
		rounds = append(rounds, tmuxQuestion()...)
		rounds = append(rounds, ";", "display-message", "-p", endOfFeed, ";", "run-shell", "-d", "1", ";")
	}
	output, input := io.Pipe()
	cmd := exec.CommandContext(ctx, "tmux", tmuxArguments(socket, rounds...)...)
	cmd.Stdout = input
	cmd.WaitDelay = pipeDelay
	go func() { input.CloseWithError(cmd.Run()) }()
	go f.read(output)
	return f
}

func (f *tmuxFeed) read(output io.Reader) {
	defer close(f.ended)
	var text strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if lines.Text() != endOfFeed {
			text.WriteString(lines.Text() + "\n")
			continue
		}
		if f.latest.Swap(&tmuxAnswer{text.String(), time.Now()}) == nil {
			close(f.started)
		}
		text.Reset()
	}
	_, _ = io.Copy(io.Discard, output)
}

// isSpent reports whether another feed should take its place.
func (f *tmuxFeed) isSpent() bool {
	latest := f.latest.Load()
	if latest == nil {
		return time.Since(f.began) > feedPause
	}
	select {
	case <-f.ended:
		return true
	default:
		return time.Since(latest.at) > feedLate
	}
}

// tmuxAnswer returns what a server has said last, or nothing.
func (l *Lookout) tmuxAnswer(ctx context.Context, socket string) string {
	l.closeFeeds((*tmuxFeed).isSpent)
	f := l.feeds[socket]
	if f == nil {
		f = startTmuxFeed(socket)
		l.feeds[socket] = f
		f.await(ctx)
	}
	if latest := f.latest.Load(); latest != nil {
		return latest.text
	}
	return ""
}

func (f *tmuxFeed) await(ctx context.Context) {
	select {
	case <-f.started:
	case <-f.ended:
	case <-ctx.Done():
	}
}

func (l *Lookout) closeFeeds(isDone func(*tmuxFeed) bool) {
	for socket, f := range l.feeds {
		if isDone(f) {
			f.stop()
			<-f.ended
			delete(l.feeds, socket)
		}
	}
}
