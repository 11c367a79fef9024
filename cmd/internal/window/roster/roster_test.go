package roster

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

func describe(members []Member) (all []string) {
	for _, m := range members {
		all = append(all, strings.TrimSpace(m.Name+" "+m.State+" "+string(m.Reason)))
	}
	return all
}

func TestTheLaterOfAListingAndAHookDecides(t *testing.T) {
	for _, c := range []struct {
		listed string
		turn   Turn
		want   string
	}{
		{"idle", Turn{At: test.Noon.Add(-time.Second), Phase: Working}, "[w idle]"}, // Esc
		{"idle", Turn{At: test.Noon.Add(time.Second), Phase: Working}, "[w busy]"},
		{"idle", Turn{At: test.Noon.Add(-time.Second), Phase: Dialog}, "[w idle]"},
		{"idle", Turn{At: test.Noon.Add(-time.Second), Reason: Question}, "[w waiting question]"},
		{"busy", Turn{At: test.Noon.Add(-time.Second), Reason: Question}, "[w busy]"},
		{"busy", Turn{At: test.Noon.Add(time.Second), Reason: Finished}, "[w idle finished]"},
		{"waiting", Turn{At: test.Noon.Add(-time.Second), Reason: Finished}, "[w waiting permission]"},
		{"waiting", Turn{}, "[w waiting permission]"},
	} {
		r := new(Roster)
		r.Window("host", "1", os.Getpid()).Turn = c.turn
		r.List("host", "profile", []Member{{ID: "1", PID: os.Getpid(), Name: "w", State: c.listed}}, true, test.Noon)
		test.Prints(t, c.want, describe(r.Members(test.Noon)))
	}
}

func TestAListingHoldsForTwoMinutesAndOnlyForItsOwnProfile(t *testing.T) {
	r := new(Roster)
	r.List("host", "a", []Member{{ID: "1", Name: "one", State: Busy}}, true, test.Noon)
	r.List("host", "b", []Member{{ID: "2", Name: "two", State: Busy}}, true, test.Noon)
	r.List("host", "b", nil, true, test.Noon)
	r.Fail("host", io.EOF, test.Noon.Add(time.Minute))
	test.Prints(t, "[one busy] []", describe(r.Members(test.Noon.Add(time.Minute))), describe(r.Members(test.Noon.Add(2*time.Minute))))
}

func TestWhoComesFirst(t *testing.T) {
	member := func(name string, reason Reason, minutes time.Duration) Member {
		return Member{Name: name, Reason: reason, Since: test.Noon.Add(-minutes * time.Minute)}
	}
	var order string
	for _, m := range InOrder([]Member{
		member("stale", Finished, 121), member("done", Finished, 120), member("failed", Error, 500), member("new", Question, 1),
		member("old", Question, 9), member("dialog", Permission, 0),
	}, core.Duration(2*time.Hour), test.Noon) {
		order += m.Sign() + m.Name + " "
	}
	test.Prints(t, "!dialog ?old ?new ✗failed ✓done stale ", order)
}

func TestAReusedProcessIDInheritsNothing(t *testing.T) {
	p := testhome.New(t, "")
	asks := func(start string) func(*Roster) {
		return func(r *Roster) {
			w := r.Window("host", "1", os.Getpid())
			w.Name, w.Start, w.Turn = "w", cmp.Or(start, w.Start), Turn{At: test.Noon, Reason: Question, Said: "Which?"}
		}
	}
	test.Must(Update(p, test.Noon, asks("")))
	test.Prints(
		t,
		"[w waiting question] [w waiting question]",
		describe(Read(p, test.Noon).Members(test.Noon)),
		describe(ReadGlance(p, test.Noon).Members),
	)

	earlier := filepath.Join(p.Windows(), "topics", fmt.Sprint(os.Getpid(), "-earlier"))
	test.Write(paths.RegistryIn(earlier), "")
	test.Must(Update(p, test.Noon, asks("earlier")))
	test.Prints(t, "[] [] []", Read(p, test.Noon).Windows, ReadGlance(p, test.Noon).Members, files.Glob(p.Windows(), "topics/*"))
}

func TestGoingToAWindowEndsOnlyFinished(t *testing.T) {
	for reason, want := range map[Reason]Reason{Finished: "", Question: Question} {
		r := new(Roster)
		w := r.Window("host", "1", os.Getpid())
		w.Turn.Reason = reason
		r.See(Member{Source: "host", ID: "1"})
		test.Prints(t, string(want), w.Turn.Reason)
	}
}
