package fleet

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/window/remote"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/test"
)

func TestTheWatcherIsWantedOnlyIfThereAreWindowsToWatch(t *testing.T) {
	for name, c := range map[string]struct {
		settings             string
		hasClaude, hasWindow bool
		purpose              background.Purpose
		want                 bool
	}{
		"nothing to watch":         {purpose: background.ForWindows},
		"a window":                 {hasWindow: true, purpose: background.ForWindows, want: true},
		"a remote":                 {settings: "remotes.dev = ['dev']", purpose: background.ForRemotes, want: true},
		"Claude Code":              {hasClaude: true, purpose: background.ForWindows, want: true},
		"Claude Code, left out":    {settings: "fleet.sources = []", hasClaude: true, purpose: background.ForWindows},
		"a caller who only queues": {hasWindow: true, purpose: background.ForChannels},
	} {
		m := newMachine(t, c.settings)
		if c.hasClaude {
			m.lists("[]")
		}
		if c.hasWindow {
			m.tell("codex", question)
		}
		synctest.Test(t, func(t *testing.T) {
			defer KeepWatcher(t.Context(), m.Paths, c.purpose)()
			synctest.Wait()
			test.Equal(t, name, c.purpose.IsWanted(m.Paths, time.Now()), c.want)
		})
	}
}

func TestAStreamWithNoNewsGivesASignOfLifeWithinEachBeat(t *testing.T) {
	m := newMachine(t, "")
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 7*time.Second)
		defer cancel()
		start, sent := time.Now(), map[time.Duration]bool{}
		test.Check(Stream(ctx, m.Paths, func(_ Report, isNews bool) error {
			sent[time.Since(start)] = isNews
			return nil
		}))
		test.Equal(t, "whether each report is news", sent, map[time.Duration]bool{0: true, 3 * time.Second: false, 6 * time.Second: false})
	})
}

func TestAStreamSaysWhenTheConfigLeavesOutAWindowThatNeedsAPerson(t *testing.T) {
	for settings, want := range map[string][]string{
		"fleet.sources = ['codex']": {},
		"fleet.sources = []":        {"a window that needs you is left out; add codex to sources under [fleet]"},
	} {
		m := newMachine(t, settings)
		m.tell("codex", question)
		err := Stream(t.Context(), m.Paths, func(r Report, _ bool) error {
			test.Equal(t, "what is unknown with "+settings, r.Unknown, want)
			return errors.New("one is enough")
		})
		test.Has(t, err, "one is enough")
	}
}

// followFor follows the remote dev for some of a bubble's time, and counts the news.
func (m machine) followFor(d time.Duration) (news int) {
	synctest.Test(m.t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), d)
		defer cancel()
		follow(ctx, m.Paths, remote.Remote{Name: "dev", Command: []string{"dev"}}, func() { news++ })
	})
	return news
}

func TestARemoteThatKeepsHangingUpIsTriedLessAndLess(t *testing.T) {
	m := newMachine(t, "")
	m.script("dev", `printf x >>"$HOME/asked"; echo '`+remoteReport+`'`)
	m.followFor(13 * time.Second)
	test.Equal(t, "the connections, with pauses of 1, 2 and 4 seconds", m.asked(), "xxxx")
}

func TestARemoteThatRepeatsItselfIsNoNews(t *testing.T) {
	m := newMachine(t, "")
	answered := strings.Replace(remoteReport, `"state":"waiting","reason":"question"`, `"state":"busy"`, 1)
	m.script("dev", `[ -e "$HOME/asked" ] && exit; : >"$HOME/asked"; printf '%s\n' '`+remoteReport+`' '`+remoteReport+`' '`+answered+`'`)
	test.Equal(t, "the news", m.followFor(3*time.Second), 2)
}

func TestAWatchIsWokenByAnAnswerAndNotByAFailure(t *testing.T) {
	for name, c := range map[string]struct {
		err  error
		want int
	}{"an answer": {nil, 1}, "a failure": {errors.New("broken"), 0}} {
		w := StartWatch(t.Context(), newMachine(t, "").Paths)
		w.ask(source{
			name: config.ApraFleet, list: func(context.Context) ([]roster.Entry, error) { return nil, c.err },
			doubts: func(*roster.Roster, roster.Moment) []string { return nil },
		}, true)
		test.Equal(t, "signals after "+name, len(w.Answers), c.want)
		w.Stop(false)
	}
}
