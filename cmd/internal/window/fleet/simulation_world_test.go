package fleet

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/window/hook"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/test"
)

// A host is the model of one coding agent.
type host struct {
	source string
	// actions are those that can happen there. One that is named more often happens more often.
	actions []string
	// id is the window's in the roster.
	id func(*window) string
	// server, if set, is the one process that runs all windows.
	server int
	// holdsReports is set if the end of a task starts no turn.
	holdsReports bool
	// goesByTheClock is set if only the time of day ties its transcript to a turn. The clock is then set back only between turns.
	goesByTheClock bool
	// tell emits what the host would: hooks, records in the transcript and changes to its list.
	tell func(*world, *window, happening)
	// look, if set, does what the watcher does for this host beside reading transcripts.
	look func(*world)
}

func hosts() []host {
	return []host{claudeHost(), codexHost(), geminiHost(), qwenHost(), copilotHost(), opencodeHost()}
}

// A world has windows whose truth is known, and the roster that their hooks write to.
type world struct {
	host    host
	dialect hook.Dialect
	hasList bool
	windows []*window
	roster  *roster.Roster

	now      roster.Moment
	nextLook time.Duration
	// pending is all that is on its way, in the order of its arrival.
	pending []arrival
	random  *rand.Rand
	count   int
	// overhear, if set, is told of each hook as the host runs it.
	overhear func(name, input string)
	// log is nil unless the history is being played to be shown.
	log []string
	// told has the hooks that the host has run, if a log is kept.
	told []toldHook
}

type toldHook struct{ name, input string }

type arrival struct {
	at     time.Duration
	arrive func()
}

const simulatedProfile = "/nowhere"

func newWorld(h host, hasList, keepsLog bool) *world {
	world := &world{host: h, dialect: hook.DialectOf(h.source), hasList: hasList, now: roster.Moment{Time: test.Noon, Awake: time.Hour}}
	world.dialect.Profile = simulatedProfile
	world.nextLook = world.now.Awake
	world.roster = &roster.Roster{FindProcess: func(pid int) (proc.Process, bool) {
		if pid == h.server || slices.ContainsFunc(world.windows, func(w *window) bool { return w.pid == pid && w.isOpen }) {
			return proc.Process{PID: pid, Start: "start"}, true
		}
		return proc.Process{}, false
	}}
	if keepsLog {
		world.log = []string{}
	}
	return world
}

func (world *world) note(format string, args ...any) {
	if world.log != nil {
		world.log = append(world.log, fmt.Sprintf("%9.3f ", (world.now.Awake-time.Hour).Seconds())+fmt.Sprintf(format, args...))
	}
}

// fresh returns an id that nothing has had.
func (world *world) fresh(prefix string) string {
	world.count++
	return fmt.Sprint(prefix, world.count)
}

func (world *world) upTo(most time.Duration) time.Duration {
	return time.Duration(world.random.Int64N(int64(most)))
}

func (world *world) after(delay time.Duration, arrive func()) {
	a := arrival{world.now.Awake + delay, arrive}
	i := len(world.pending)
	for i > 0 && world.pending[i-1].at > a.at {
		i--
	}
	world.pending = slices.Insert(world.pending, i, a)
}

// pass lets time go by, with the arrivals and the watcher's looks that fall in it.
func (world *world) pass(d time.Duration) {
	for end := world.now.Awake + d; ; {
		next := min(end, world.nextLook)
		isArrival := len(world.pending) > 0 && world.pending[0].at <= next
		if isArrival {
			next = world.pending[0].at
		}
		world.now = world.now.Add(next - world.now.Awake)
		switch {
		case isArrival:
			a := world.pending[0]
			world.pending = world.pending[1:]
			a.arrive()
		case next == world.nextLook:
			world.nextLook += time.Second
			world.look()
		default:
			return
		}
	}
}

// hook runs one. Its process starts a moment late, so hooks that follow each other closely can start out of order.
// It can then take seconds to store its event, and some hooks run twice.
func (world *world) hook(w *window, name, input string) {
	if world.overhear != nil {
		world.overhear(name, input)
	}
	id, pid := world.host.id(w), cmp.Or(world.host.server, w.pid)
	if world.log != nil {
		world.told = append(world.told, toldHook{name, input})
	}
	dialect, transcript := world.dialect, w.transcript
	dialect.ReadTail = func(string, int64) []byte { return transcript }
	for range 1 + world.random.IntN(8)/7 {
		lag := 5 * time.Millisecond
		if world.random.IntN(4) == 0 {
			lag = 3 * time.Second
		}
		lag = world.upTo(lag)
		world.after(world.upTo(40*time.Millisecond), func() {
			started := world.now
			world.note("    hook %s %s", name, input)
			world.after(lag, func() {
				if in, ok := dialect.Parse(name, []byte(input), started); ok {
					dialect.Note(world.roster, world.roster.Record(world.host.source, id, pid), in)
					world.roster.Tidy(world.now)
				}
			})
		})
	}
}

// write adds a record to a window's transcript. It gets the time as JSON.
func (world *world) write(w *window, record func(timestamp string) string) {
	w.transcript = append(w.transcript, record(`"`+world.now.Time.Format(time.RFC3339Nano)+`"`)+"\n"...)
}

func (world *world) look() {
	world.roster.Tidy(world.now)
	if world.host.look != nil {
		world.host.look(world)
	}
	for _, w := range world.windows {
		record := world.roster.Of(roster.Window{Source: world.host.source, ID: world.host.id(w)})
		if record == nil || len(w.transcript) == 0 {
			continue
		}
		if f := record.Facts(); hook.MayEndUntold(record, f) {
			if e := world.dialect.Untold(w.transcript, f, world.now); e.Kind != "" {
				world.note("    transcript of %d: %s", w.pid, e.Kind)
				record.Add(e)
			}
		}
	}
}
