package fleet

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/window/roster"
)

// A window is the truth of one.
type window struct {
	// slot is the terminal that it is in, where another can open once it has closed.
	slot, pid     int
	isOpen        bool
	session, turn string
	working       bool
	queued        bool
	// inMenu is set while the person has a dialog of their own open, such as /config.
	inMenu bool
	// isTyping is set while the person writes a prompt, during which the host holds back a dialog.
	isTyping         bool
	question, ending truth
	calls            []*call
	tasks            []task
	hasCron          bool
	// changed is when something last happened in it.
	changed time.Duration

	// isUntold is set by a host that has given no way to know the truth, until the next turn that a person starts.
	isUntold   bool
	transcript []byte
	// isUnannounced is set while its host, which tells of a window with its first prompt, has not.
	isUnannounced bool
	// hadTaskEnd is set if a task has ended since the host last listed them.
	hadTaskEnd bool
	// hadRefusal is set once a subagent's dialog has been refused, until the next turn that a person starts.
	hadRefusal bool
	// silentTurn is the last that Esc has ended with no trace in the transcript.
	silentTurn string
	// unqueued is when a queued prompt last began its turn, and escaped when Esc last ended one.
	unqueued, escaped time.Duration
	// hadQueuedTurn is set from then until a prompt of the person's that cannot pass for a queued one.
	hadQueuedTurn bool
	// listed is what the host's list says of it, and told what that will say by listedDue. touched is the time of its hint.
	listed, told string
	touched      time.Time
	listedDue    time.Duration
}

type call struct {
	agent, id, command string
	isAsking           bool
	// isQuestion marks a tool that does nothing but ask the person.
	isQuestion bool
	isApproved bool
}

type task struct {
	// kind is subagent, shell, server or teammate.
	id, kind  string
	isAwaited bool
	// isLeft is set once the person has gone on to other work, in a host that does not list its tasks.
	isLeft bool
}

// A happening is a change to the truth, which the host may tell of.
type happening struct {
	kind, text string
	call       *call
	// stopped are the calls that Esc has ended.
	stopped []*call
	task    task
}

type truth struct {
	state  string
	reason roster.Reason
	said   string
}

func (t truth) kind() string { return cmp.Or(string(t.reason), t.state) }

func (w *window) dialogs() []*call {
	return slices.DeleteFunc(slices.Clone(w.calls), func(c *call) bool { return !c.isAsking })
}

func (w *window) has(kinds ...string) bool {
	return slices.ContainsFunc(w.tasks, func(t task) bool { return slices.Contains(kinds, t.kind) })
}

func (w *window) truth() truth {
	switch dialogs := w.dialogs(); {
	case !w.isOpen:
		return truth{state: "gone"}
	case len(dialogs) > 0 && dialogs[0].isQuestion:
		return truth{roster.Waiting, roster.Question, dialogs[0].command}
	case len(dialogs) > 0:
		return truth{roster.Waiting, roster.Permission, dialogs[0].command}
	case w.question.reason != "":
		return w.question
	case w.working:
		return truth{state: roster.Busy}
	case w.ending.reason == roster.Error:
		return w.ending
	case slices.ContainsFunc(w.tasks, func(t task) bool { return t.isAwaited }):
		return truth{state: roster.Busy}
	default:
		return cmp.Or(w.ending, truth{state: roster.Idle})
	}
}

// admits reports whether an answer is right. Where the host gives no way to know, all but a false calm is.
func (w *window) admits(want, got truth) bool {
	if w.isUnannounced && got.state == "gone" {
		return true
	}
	if w.isUntold && w.isOpen {
		isCalm := func(t truth) bool { return t.state != roster.Waiting && t.state != roster.Busy && t.reason == "" }
		return got.state != "gone" && (isCalm(want) || !isCalm(got)) && (want.state != roster.Waiting || got.state == roster.Waiting)
	}
	// No host tells which of two open dialogs it shows, nor which of them has been answered.
	if w.isOpen && len(w.dialogs()) > 0 && (len(w.calls) > 1 || w.hadRefusal) {
		return got.state == roster.Waiting
	}
	return want.state == got.state && want.reason == got.reason && containsWords(got.said, want.said)
}

func containsWords(said, want string) bool {
	return len(said) >= len(want) && said[len(said)-len(want):] == want
}

// personsActions take a person, who needs half a second to answer what has just happened.
var personsActions = []string{"prompt", "type on", "queue", "approve", "escape", "clear", "quit", "menu", "open", "resume"}

func (world *world) do(s step) {
	world.random = rand.New(rand.NewPCG(s.seed, 1))
	var w *window
	for _, other := range world.windows {
		if other.slot == s.window {
			w = other
		}
	}
	if w == nil {
		w = world.open(s.window, &window{})
	}
	change := world.changeFor(w, s.action)
	if change == nil {
		return
	}
	pause := 60*time.Millisecond + world.upTo([]time.Duration{20 * time.Millisecond, time.Second, 4 * time.Second}[world.random.IntN(3)])
	if slices.Contains(personsActions, s.action) {
		pause = max(pause, w.changed+500*time.Millisecond-world.now.Awake)
	}
	world.pass(pause)
	world.note("%s in %d", s.action, w.pid)
	change()
	w.changed = world.now.Awake
}

func (world *world) tell(w *window, h happening) { world.host.tell(world, w, h) }

// open starts a window, which takes up the session of an earlier one if that has any.
func (world *world) open(slot int, earlier *window) *window {
	w := &window{slot: slot, pid: 100 + len(world.windows), isOpen: true, question: earlier.question, changed: world.now.Awake}
	w.session = cmp.Or(earlier.session, world.fresh("session"))
	w.isUntold = earlier.isUntold
	world.windows = append(world.windows, w)
	world.tell(w, happening{kind: "opened", text: earlier.session})
	return w
}

// changeFor returns what an action does to a window, or nil if it cannot happen there now.
func (world *world) changeFor(w *window, action string) func() {
	when := func(possible bool, change func()) func() {
		if !possible {
			return nil
		}
		return change
	}
	if !w.isOpen {
		earlier := map[string]*window{"open": {}, "resume": w}[action]
		return when(earlier != nil, func() {
			world.pass(4 * time.Second) // The last hooks of the earlier window have arrived by then.
			world.open(w.slot, earlier)
		})
	}
	dialogs := w.dialogs()
	isAtPrompt := !w.working && len(dialogs) == 0 && !w.inMenu
	isThinking := w.working && !slices.ContainsFunc(w.calls, func(c *call) bool { return c.agent == "" })
	switch action {
	case "prompt":
		return when(isAtPrompt, func() { world.beginTurn(w, "prompted") })
	case "type on":
		return when(isAtPrompt && world.hasList && w.has("subagent") && len(w.calls) == 0, func() {
			w.isTyping = true
			world.changeForNewCall(w, "dialog")()
			world.pass(world.upTo(5 * time.Second))
			w.isTyping = false
			world.beginTurn(w, "prompted")
		})
	case "queue":
		return when(isThinking && !w.queued && len(dialogs) == 0 && !w.inMenu, func() {
			w.queued = true
			world.tell(w, happening{kind: "queued"})
		})
	case "cron":
		return when(isAtPrompt && w.hasCron, func() {
			world.pass(time.Second)
			world.beginTurn(w, "scheduled")
		})
	case "tool", "dialog", "ask":
		return world.changeForNewCall(w, action)
	case "approve":
		return when(len(dialogs) > 0, func() { world.approve(w, dialogs[0]) })
	case "tool end":
		i := slices.IndexFunc(w.calls, func(c *call) bool { return !c.isAsking })
		return when(i >= 0, func() { world.endCall(w, w.calls[i], task{}) })
	case "escape":
		return when(w.working && !w.queued && !w.inMenu || len(dialogs) > 0, func() { world.escape(w) })
	case "finish", "question", "fail":
		return when(isThinking && (!w.queued || action != "fail"), func() { world.endTurn(w, action) })
	case "subagent", "shell", "server", "teammate":
		return when(isThinking && len(w.tasks) < 3, func() { world.startTask(w, action) })
	case "task end":
		i := slices.IndexFunc(w.tasks, func(t task) bool {
			isAtWork := slices.ContainsFunc(w.calls, func(c *call) bool { return c.agent == t.id })
			return t.kind == "shell" || t.kind == "subagent" && !isAtWork
		})
		return when(i >= 0 && !w.inMenu && (w.working || isAtPrompt), func() { world.endTask(w, i) })
	case "menu":
		return when(isAtPrompt && len(w.tasks) == 0 || w.inMenu, func() {
			w.inMenu = !w.inMenu
			world.tell(w, happening{kind: "menu"})
		})
	case "clear":
		return when(isAtPrompt && len(w.tasks) == 0, func() {
			earlier := w.session
			w.session, w.turn, w.question, w.ending, w.hasCron, w.isUntold = world.fresh("session"), "", truth{}, truth{}, false, false
			world.tell(w, happening{kind: "cleared", text: earlier})
		})
	case "quit", "kill":
		return when(isAtPrompt || action == "kill", func() {
			world.tell(w, happening{kind: action})
			w.isOpen = false
		})
	case "sleep", "clock":
		isAtWork := func(w *window) bool { return w.working || world.now.Awake-w.changed < 5*time.Second }
		if action == "clock" && world.host.goesByTheClock && slices.ContainsFunc(world.windows, isAtWork) {
			return nil
		}
		return func() {
			world.now.Time = world.now.Time.Add(map[string]time.Duration{"sleep": 9 * time.Hour, "clock": -30 * time.Second}[action])
		}
	default:
		return nil
	}
}

// beginTurn takes prompted, scheduled, reported or unqueued.
func (world *world) beginTurn(w *window, cause string) {
	w.turn, w.working, w.ending = world.fresh("turn"), true, truth{}
	if cause == "prompted" || cause == "unqueued" {
		w.question = truth{}
	}
	if cause == "prompted" && len(w.calls) == 0 {
		w.isUntold = false
		w.hadRefusal = false
	}
	if cause == "prompted" || cause == "scheduled" {
		w.stopAwaitingShells()
	}
	world.tell(w, happening{kind: cause})
}

func (w *window) stopAwaitingShells() {
	for i, t := range w.tasks {
		w.tasks[i].isAwaited = t.kind == "subagent" && !t.isLeft
	}
}

func (world *world) changeForNewCall(w *window, action string) func() {
	var agents []string
	if w.working {
		agents = append(agents, "")
	}
	for _, t := range w.tasks {
		if t.kind == "subagent" && action != "ask" {
			agents = append(agents, t.id)
		}
	}
	if len(agents) == 0 || len(w.calls) >= 3 {
		return nil
	}
	c := &call{agent: agents[world.random.IntN(len(agents))], isAsking: action != "tool", isQuestion: action == "ask"}
	return func() {
		c.id, c.command = world.fresh("call"), world.fresh("make ")
		w.calls = append(w.calls, c)
		world.tell(w, happening{kind: "tool started", call: c})
	}
}

func (world *world) approve(w *window, c *call) {
	c.isAsking = false
	c.isApproved = true
	world.tell(w, happening{kind: "approved", call: c})
	if c.isQuestion {
		world.endCall(w, c, task{})
	}
}

func (world *world) endCall(w *window, c *call, left task) {
	w.calls = slices.DeleteFunc(w.calls, func(other *call) bool { return other == c })
	if c.agent == "" {
		w.queued = false
	}
	world.tell(w, happening{kind: "tool ended", call: c, task: left})
}

// escape refuses a subagent's dialog if that is the one on show, and otherwise ends the turn.
func (world *world) escape(w *window) {
	if dialogs := w.dialogs(); len(dialogs) > 0 && dialogs[0].agent != "" {
		w.calls = slices.DeleteFunc(w.calls, func(c *call) bool { return c == dialogs[0] })
		w.hadRefusal = true
		world.tell(w, happening{kind: "refused", call: dialogs[0]})
		return
	}
	h := happening{kind: "interrupted"}
	if i := slices.IndexFunc(w.calls, func(c *call) bool { return c.agent == "" }); i >= 0 {
		h.call = w.calls[i]
	}
	h.stopped = slices.DeleteFunc(slices.Clone(w.calls), func(c *call) bool { return c.agent != "" })
	w.calls = slices.DeleteFunc(w.calls, func(c *call) bool { return c.agent == "" })
	w.working, w.queued = false, false
	w.stopAwaitingShells()
	world.tell(w, h)
}

func (world *world) endTurn(w *window, action string) {
	w.working = false
	switch text := world.fresh("Part "); action {
	case "fail":
		w.ending = truth{roster.Waiting, roster.Error, text + " is overloaded"}
		world.tell(w, happening{kind: "failed", text: w.ending.said})
	case "question":
		w.question = truth{roster.Waiting, roster.Question, text + " in Postgres or SQLite?"}
		w.hasCron = w.hasCron || world.random.IntN(2) == 0
		world.tell(w, happening{kind: "ended", text: w.question.said})
	default:
		w.ending = truth{roster.Idle, roster.Finished, text + " is done."}
		world.tell(w, happening{kind: "ended", text: w.ending.said})
	}
	if w.queued {
		w.queued = false
		world.beginTurn(w, "unqueued")
	}
}

func (world *world) startTask(w *window, kind string) {
	t := task{id: world.fresh(kind), kind: kind, isAwaited: kind == "subagent" || kind == "shell"}
	c := &call{id: world.fresh("call"), command: map[string]string{"shell": "make all", "server": "npm run dev"}[kind]}
	world.tell(w, happening{kind: "tool started", call: c, task: t})
	w.tasks = append(w.tasks, t)
	world.endCall(w, c, t)
}

// endTask starts a turn in which the task reports, unless one is going on.
func (world *world) endTask(w *window, i int) {
	t := w.tasks[i]
	w.tasks = slices.Delete(w.tasks, i, i+1)
	world.tell(w, happening{kind: "task ended", task: t})
	if !w.working && !world.host.holdsReports {
		world.beginTurn(w, "reported")
	}
}
