package fleet

import (
	"context"
	"io"
	"testing"
	"time"
)

var noon = time.Date(2026, 4, 17, 12, 0, 0, 0, time.UTC)

func TestWhenASourceIsAskedAndBelieved(t *testing.T) {
	var asked int
	var hint string
	var failure error
	f := follower{
		source: source{hint: func() string { return hint }, retry: 30 * time.Second, members: func(context.Context) ([]Member, error) {
			asked++
			return []Member{{}}, failure
		}},
	}
	for _, step := range []struct {
		second, asked, members int
		hint                   string
		failure                error
		fresh                  bool
	}{
		{0, 1, 1, "a", nil, true}, {54, 1, 0, "a", nil, false}, {55, 2, 1, "a", nil, true}, {56, 3, 1, "b", nil, true},
		{57, 4, 0, "c", io.EOF, false}, {86, 4, 0, "c", io.EOF, false}, {175, 5, 0, "c", io.EOF, false}, {176, 6, 0, "d", io.EOF, true},
	} {
		hint, failure = step.hint, step.failure
		members, fresh := f.look(t.Context(), true, noon.Add(time.Duration(step.second)*time.Second))
		if asked != step.asked || len(members) != step.members || fresh != step.fresh {
			t.Fatalf("%+v: asked %d times, got %v, %v", step, asked, members, fresh)
		}
	}
}

func TestASuspendedWatcherIsReplaced(t *testing.T) {
	state := t.TempDir()
	first, second := newLease(state), newLease(state)
	second.id += "b"
	defer first.release()
	for _, step := range []struct {
		who    *lease
		second time.Duration
		holds  bool
	}{{first, 0, true}, {second, 1, false}, {first, 5, true}, {second, 12, false}, {second, 13, true}, {first, 14, false}, {second, 15, true}} {
		if step.who.hold(noon.Add(step.second*time.Second)) != step.holds {
			t.Fatalf("at second %d", step.second)
		}
	}
	second.release()
	if !first.hold(noon.Add(16 * time.Second)) {
		t.Error("a lease that was given up is not taken at once")
	}
}

func TestTheLongestWaitComesFirst(t *testing.T) {
	cache, now := t.TempDir(), time.Now()
	noteSince(cache, "s", []Member{{Name: "a", State: "busy"}, {Name: "b", State: "waiting"}}, now)
	members := []Member{
		{Name: "idle"},
		{Name: "a", State: "waiting"},
		{Name: "b", State: "waiting"},
		{Name: "c", State: "blocked", Since: noon},
		{Name: "d", State: "verify"},
	}
	noteSince(cache, "s", members, now.Add(time.Minute))
	if got := summarize(
		allMembers(map[string][]Member{"s": members}),
	); got.text != "5↑ 4 waiting" ||
		got.value() != "5↑ 4 waiting: c, b, a, …" {
		t.Errorf("%+v", got)
	}
}
