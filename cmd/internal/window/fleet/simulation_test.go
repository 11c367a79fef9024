package fleet

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	histories = flag.Uint64("histories", 1500, "how many histories the simulation tries for each host")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first history")
)

// A step is one thing that may happen in a window. One that cannot happen there just then is skipped, so any part of a history is one too.
type step struct {
	action string
	window int
	// seed decides the step's choices, its timing, and how its hooks arrive.
	seed uint64
}

type history struct {
	// hasList is false if the host's list of windows cannot be had.
	hasList bool
	steps   []step
}

func randomHistory(h host, seed uint64) history {
	random := rand.New(rand.NewPCG(seed, 28))
	made := history{hasList: random.IntN(4) > 0}
	windows := 1 + random.IntN(3)
	for range 1 + random.IntN(30*windows) {
		made.steps = append(made.steps, step{h.actions[random.IntN(len(h.actions))], random.IntN(windows), random.Uint64()})
	}
	return made
}

// shortest leaves out steps for as long as the history still goes wrong.
func shortest(h host, failing history) history {
	for size := len(failing.steps) / 2; size > 0; {
		before := len(failing.steps)
		for i := 0; i+size <= len(failing.steps); i++ {
			shorter := history{failing.hasList, slices.Delete(slices.Clone(failing.steps), i, i+size)}
			if live(h, shorter, false).mistake() != "" {
				failing = shorter
				i--
			}
		}
		if len(failing.steps) == before {
			size /= 2
		}
	}
	return failing
}

func TestSimulatedWindowsAreToldTruly(t *testing.T) {
	for _, h := range hosts() {
		t.Run(h.source, func(t *testing.T) {
			t.Parallel()
			truths := map[string]int{}
			for seed := *firstSeed; seed < *firstSeed+*histories; seed++ {
				made := randomHistory(h, seed)
				world := live(h, made, false)
				if world.mistake() != "" {
					world = live(h, shortest(h, made), true)
					t.Fatalf("seed %d, with a list %v: %s\n%s", seed, made.hasList, world.mistake(), strings.Join(world.log, "\n"))
				}
				for _, w := range world.windows {
					truths[w.truth().kind()]++
				}
			}
			t.Logf("%d histories ended with these windows: %v", *histories, truths)
			for _, kind := range []string{"gone", "idle", "busy", "permission", "question", "error", "finished"} {
				if truths[kind] == 0 {
					t.Errorf("no history ended with a window that is %s", kind)
				}
			}
		})
	}
}

func TestTheSimulationFindsAndShortensAMistake(t *testing.T) {
	deaf := claudeHost()
	tell := deaf.tell
	deaf.tell = func(world *world, w *window, h happening) {
		if h.kind != "failed" {
			tell(world, w, h)
		}
	}
	for seed := range uint64(200) {
		if made := randomHistory(deaf, seed); live(deaf, made, false).mistake() != "" {
			var actions []string
			for _, s := range shortest(deaf, made).steps {
				actions = append(actions, s.action)
			}
			if len(actions) > 4 || !slices.Contains(actions, "fail") {
				t.Fatalf("the shortest history is %v", actions)
			}
			return
		}
	}
	t.Fatal("a host that keeps its errors to itself went unnoticed")
}

// live plays a history, and then lets all that is on its way arrive.
func live(h host, made history, keepsLog bool) *world {
	world := newWorld(h, made.hasList, keepsLog)
	for _, s := range made.steps {
		world.do(s)
	}
	world.pass(6 * time.Second)
	return world
}

// mistake says how topicline's answer differs from the truth, if it does.
func (world *world) mistake() string {
	windows := world.roster.Windows(world.now)
	open := 0
	for _, w := range world.windows {
		want, got := w.truth(), truth{state: "gone"}
		for _, window := range windows {
			if window.ID == world.host.id(w) {
				got = truth{window.State, window.Reason, window.Said}
				open++
			}
		}
		if !w.admits(want, got) {
			return fmt.Sprintf("window %d is %+v, and topicline says %+v", w.pid, want, got)
		}
	}
	if open != len(windows) {
		return fmt.Sprintf("%d windows are open, and topicline lists %+v", open, windows)
	}
	return ""
}
