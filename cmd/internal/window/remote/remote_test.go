//go:build unix

package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode"

	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/render"
)

var asking = roster.Window{
	Name: "api-1", Label: "api", Title: "Tax", Source: "codex", ID: "1", State: roster.Waiting, Reason: roster.Question, Said: "Which?",
	Folder: "/w/api", PID: 7, Since: test.Noon.Add(-time.Minute), Need: 1,
}

func line(windows ...roster.Window) []byte {
	return test.Must(json.Marshal(Report{Now: test.Noon, Windows: WindowsOf(windows), Errors: []string{"it failed"}}))
}

func script(body string) Remote { return Remote{"dev", []string{"sh", "-c", body, "sh"}} }

func TestAReportIsReadAgainstItsOwnClock(t *testing.T) {
	now := test.Noon.Add(100 * time.Hour)
	list, ok := parse("dev", line(asking), now)
	test.Equal(t, "it is a report", ok, true)
	test.Equal(t, "the list", list, List{Notes: []string{"on dev, it failed"}, Entries: []roster.Entry{{
		ID: "dev:" + asking.Handle(), Name: "dev:api-1", Label: "dev:api", Title: "Tax", Origin: "codex", Folder: "/w/api",
		Listing: roster.Listing{
			State: roster.Waiting, Reason: roster.Question, Said: "Which?", Need: asking.NeedID(), Touched: now.Add(-time.Minute),
		},
	}}})
	list, _ = parse("dev", line(roster.Window{Reason: "bored", Since: test.Noon.Add(time.Hour)}), now)
	odd := list.Entries[0].Listing
	test.Equal(t, "an odd window", odd, roster.Listing{State: roster.Idle, Need: odd.Need, Touched: now})
	list, _ = parse("dev", line(make([]roster.Window, 300)...), now)
	test.Equal(t, "the windows of a flood", len(list.Entries), maxWindows)
	for _, other := range []string{"Welcome", "{}", `{"members":[]}`, strings.Replace(string(line(asking)), asking.Handle(), "; reboot", 1)} {
		_, ok := parse("dev", []byte(other), now)
		test.Equal(t, other+" is a report", ok, false)
	}
}

func TestWhyARemoteCannotBeKnown(t *testing.T) {
	for body, want := range map[string][2]string{
		"echo Hello >&2; echo 'No route' >&2; exit 255": {"unreachable", "dev is unreachable: No route"},
		"exit 3":   {"unreachable", "exit status 3"},
		"":         {"unreachable", "the connection has ended"},
		"exit 127": {"lacks topicline", "PATH"},

		`echo 'exec: "topicline": executable file not found' >&2; exit 126`: {"lacks topicline", "PATH"},
		"echo 'topicline: unknown flag: --follow' >&2; exit 1":              {"too old", "too old"},
		"yes Banner | head -n 900 >&2; echo Denied >&2; exit 255":           {"unreachable", "dev is unreachable: Denied"},
		"yes":           {"unreadable", "not a list"},
		"cat /dev/zero": {"unreadable", "not a list"},
	} {
		_, err := script(body).Ask(t.Context())
		failure, _ := errors.AsType[Failure](err)
		test.Equal(t, body, failure.State, want[0])
		test.Has(t, err, want[1])
	}
	test.Has(t, script("sleep 600").follow(t.Context(), 50*time.Millisecond, nil), "dev is silent")
	test.Has(t, Remote{"dev", []string{"/no/such"}}.Follow(t.Context(), nil), "dev is unreachable", "/no/such")
}

func TestAFloodOfComplaintsIsSlowedAndNotKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c complaints
		start := time.Now()
		test.Must(c.Write(make([]byte, maxComplaintBytes)))
		test.Equal(t, "the pause for what fits", time.Since(start), 0)
		test.Must(c.Write([]byte("more")))
		test.Equal(t, "the pause for more", time.Since(start), complaintPause)
		test.Equal(t, "the bytes kept", len(c.end), maxComplaintBytes)
	})
}

func TestARemoteIsFollowedPastItsGreetingAndIsNeverAskedForAPassword(t *testing.T) {
	const expected = `[ "$* $SSH_ASKPASS_REQUIRE" = "topicline fleet --json --follow never" ] && ! (: </dev/tty) 2>/dev/null`
	r := script(fmt.Sprintf(expected+" && echo Welcome && echo '%s' && echo '%s'; sleep 600", line(), line(asking)))
	var counts []int
	test.Check(r.Follow(t.Context(), func(list List) bool {
		counts = append(counts, len(list.Entries))
		return len(counts) < 2
	}))
	test.Equal(t, "the windows in each report", counts, []int{0, 1})
}

func TestActingOnARemotesWindow(t *testing.T) {
	w := roster.Window{Label: "dev:api", Remote: "dev", ID: "dev:0123456789abcdef"}
	test.Check(script(`[ "$*" = "topicline dismiss 0123456789abcdef" ]`).Dismiss(t.Context(), w))
	test.Has(t, script("echo gone >&2; exit 1").Dismiss(t.Context(), w), "on dev, topicline dismiss failed", "gone")
	test.Has(t, Remote{Name: "dev"}.Dismiss(t.Context(), w), "no longer")
	for answer, want := range map[string]string{
		`{}`:                                   "dev:api is now in front on dev.",
		`{"directions":"api is in /w"}`:        "On dev, api is in /w",
		`{"attach":["tmux","attach"]}`:         "sh tmux attach",
		`{"attach":["-oProxyCommand=reboot"]}`: "dev:api is now in front on dev.",
	} {
		test.Has(t, test.Must(script("echo Welcome; echo '"+answer+"'").Jump(t.Context(), w)), want)
	}
	_, err := script("echo Welcome").Jump(t.Context(), w)
	test.Has(t, err, "no answer")

	attach := []string{"tmux", "-S", "/a b", "attach"}
	test.Equal(t, "over ssh", Remote{Command: []string{"ssh", "dev"}}.attachCommand(attach), `ssh -t dev "tmux -S '/a b' attach"`)
	test.Equal(t, "in docker", Remote{Command: []string{"docker", "exec", "-i", "box"}}.attachCommand(attach),
		"docker exec -it box tmux -S '/a b' attach")
}

func FuzzARemotesOutput(f *testing.F) {
	f.Add(line(asking))
	f.Add(line(roster.Window{Name: "\x1b[2J", Said: strings.Repeat("\u202ea\n", 500), State: "\t"}))
	f.Fuzz(func(t *testing.T, output []byte) {
		list, _ := parse("dev", output, test.Noon)
		texts := list.Notes
		for _, e := range list.Entries {
			l := e.Listing
			texts = append(texts, e.ID, e.Name, e.Label, e.Title, e.Origin, e.Folder, l.State, l.WaitingFor, l.Said, l.Doing, l.Need)
			if e.PID != 0 || l.Touched.After(test.Noon) || l.Reason != "" && !l.Reason.IsKnown() {
				t.Errorf("%+v", e)
			}
		}
		for _, text := range texts {
			if strings.ContainsFunc(text, unicode.IsControl) || (render.Ruler{}).Width(text) > 320 {
				t.Errorf("%q", text)
			}
		}
	})
}
