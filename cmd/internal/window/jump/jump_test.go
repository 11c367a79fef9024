package jump

import (
	"fmt"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/test"
)

func TestJumpsGoRoundAllButTheWindowThatThePersonIsIn(t *testing.T) {
	windows := []roster.Window{
		{Name: "here", PID: 1, State: roster.Waiting}, {Name: "far", State: "blocked"}, {Name: "dialog", PID: 2, State: roster.Waiting},
		{Name: "done", PID: 3, Reason: roster.Finished}, {Name: "seen", PID: 4, State: roster.Waiting, Seen: true}, {Name: "idle", PID: 5},
	}
	var order []string
	for jump := range time.Duration(6) {
		next, _ := Next(windows, 0)
		order = append(order, next.Name)
		for i := range windows {
			if windows[i].Name == next.Name {
				windows[i].Visited = jump + 1
			}
		}
	}
	test.Equal(t, "the order", order, []string{"dialog", "done", "far", "seen", "dialog", "done"})
	_, found := Next(windows[:1], 0)
	test.Equal(t, "found with no other", found, false)
}

func TestANameIsAnyPartThatFitsOneWindow(t *testing.T) {
	windows := []roster.Window{
		{ID: "1", PID: 41, Name: "payments-57", Label: "payments", Title: "Mend the refunds"},
		{ID: "2", Name: "payments-1c", Label: "payments-retry", Title: "payments", Folder: "/w/retry"},
	}
	for text, want := range map[string]string{
		"payments": "1", "PAYMENTS-1C": "2", "41": "1", "refund": "1", "retry": "2", "pay…try": "2", windows[1].Handle(): "2",
	} {
		test.Equal(t, text, test.Must(Named(windows, text)).ID, want)
	}
	for text, want := range map[string]string{
		"pay": "fits 2 windows; say which:\n", "ay": "/w/retry", "paymnets": `did you mean "payments"`, "": "empty", "0": "no window",
		"try…pay": "no window",
	} {
		_, err := Named(windows, text)
		test.Has(t, err, want)
	}
	_, err := Named(nil, "shop")
	test.Has(t, err, "and no other either")
}

func TestOnlyAJumpThatSwitchesCountsAsSeeing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("its commands are for sh")
	}
	for name, c := range map[string]struct {
		command    string
		attach     []string
		directions string
	}{
		"switched":     {command: "true"},
		"not switched": {command: "false", directions: "shop"},
		"in the background": {
			command: "true", attach: []string{"claude", "attach", "a b"}, directions: "own. To go there, run:\nclaude attach 'a b'",
		},
	} {
		p := testhome.New(t, fmt.Sprintf("jump.command = %q", c.command))
		window := func() roster.Window { return roster.Read(p, roster.Now()).Windows(roster.Now())[0] }
		test.Must(roster.Update(p, func(r *roster.Roster) {
			rec := r.Record("host", "1", os.Getpid())
			rec.Folder, rec.Attach, rec.Terminal = "/shop", c.attach, map[string]string{"TERM_PROGRAM": "unknown"}
			rec.Add(roster.Event{Kind: roster.TurnEnd, At: roster.Now()})
		}))
		test.Has(t, test.Must(To(t.Context(), p, config.Load(p), window())), c.directions)
		test.Equal(t, name+" is seen", window().Seen, c.directions == "")
		test.Equal(t, name+" is visited", window().Visited != 0, true)
	}
}

func TestARemotesWindowIsDismissedThereOrNotAtAll(t *testing.T) {
	p := testhome.New(t, "remotes = {up = ['go', 'env'], down = ['no-such-program']}")
	test.Must(roster.Update(p, func(r *roster.Roster) {
		for _, name := range []string{"up", "down"} {
			r.List(roster.Answer{Source: roster.Remote, Profile: name, Asked: roster.Now()},
				[]roster.Entry{{ID: name + ":1", Listing: roster.Listing{State: roster.Waiting}}})
		}
	}))
	windows := func() []roster.Window { return roster.Read(p, roster.Now()).Windows(roster.Now()) }
	dismissed, err := Dismiss(t.Context(), p, windows()...)
	test.Has(t, err, "on down, topicline dismiss failed")
	test.Equal(t, "how many have gone", len(dismissed), 1)
	test.Equal(t, "where that was", dismissed[0].Remote, "up")
	test.Equal(t, "still on the list", []bool{windows()[0].NeedsPerson(), windows()[1].NeedsPerson()}, []bool{false, true})
}
