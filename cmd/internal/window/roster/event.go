package roster

import (
	"time"

	"github.com/topicline/topicline/internal/proc"
)

// A Moment is a time on two clocks. People read Time. Order and silence are measured in Awake, which neither sleep nor a new setting moves.
type Moment struct {
	Time  time.Time     `json:"time"`
	Awake time.Duration `json:"awake"`
}

// Now is the present moment.
func Now() Moment { return Moment{time.Now().Round(0), proc.Awake()} }

// Add returns a moment that is later by d.
func (m Moment) Add(d time.Duration) Moment { return Moment{m.Time.Add(d), m.Awake + d} }

// Sub is the time that the machine has been awake since an earlier moment.
func (m Moment) Sub(earlier Moment) time.Duration { return m.Awake - earlier.Awake }

// After reports whether m is later than other.
func (m Moment) After(other Moment) bool { return m.Awake > other.Awake }

// IsSteadySince reports whether the two clocks have run alike since an earlier moment, so that times of day in between can be compared.
func (m Moment) IsSteadySince(earlier Moment) bool {
	return (m.Time.Sub(earlier.Time) - m.Sub(earlier)).Abs() < time.Second
}

// IsZero reports whether the moment has not come.
func (m Moment) IsZero() bool { return m.Awake == 0 }

// A Kind is what has happened in a window, whatever its host calls that.
type Kind string

// The kinds of event.
const (
	SessionStart Kind = "session start"
	// SessionReset empties the conversation of a window that stays open, as /clear does.
	SessionReset Kind = "session reset"
	SessionEnd   Kind = "session end"
	Prompt       Kind = "prompt"
	ToolStart    Kind = "tool start"
	Dialog       Kind = "dialog"
	// DialogEnd says that a tool may run, and so closes its dialog if it had one.
	DialogEnd   Kind = "dialog end"
	ToolEnd     Kind = "tool end"
	TurnEnd     Kind = "turn end"
	TurnFailure Kind = "turn failure"
	// Pause stops a turn that the host will take up again by itself.
	Pause Kind = "pause"
	// Interrupt says that the host waits for a prompt. It ends a turn that has not told of its own end.
	Interrupt     Kind = "interrupt"
	SubagentStart Kind = "subagent start"
	SubagentEnd   Kind = "subagent end"
	// Life is any other sign that the window is at work.
	Life Kind = "life"
	// Listed is a source's answer, and not a hook.
	Listed Kind = "listed"
)

// An Event is one thing that a hook, a transcript or a source has told of a window.
type Event struct {
	Kind Kind `json:"kind"`
	// At is when the hook's process started, or when the source was asked.
	At Moment `json:"at"`
	// These are the host's ids, where it gives them. Agent is empty for the window's main agent.
	Session string `json:"session,omitempty"`
	Turn    string `json:"turn,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Call    string `json:"call,omitempty"`
	Tool    string `json:"tool,omitempty"`
	// Text is clean and short. It is a tool's command or file, a turn's last words or its error.
	Text string `json:"text,omitempty"`
	// Asks is set if Text is a question.
	Asks bool `json:"asks,omitempty"`
	// Whole is that question at length, with its choices, if Text leaves any of it out.
	Whole string `json:"whole,omitempty"`
	// WaitingFor is the host's own name for a dialog.
	WaitingFor string `json:"waiting_for,omitempty"`
	// Unlisted is as in the Task of a subagent that starts.
	Unlisted bool `json:"unlisted,omitempty"`
	// IsRead marks an event that was read from a transcript. It has no exact place, so it is never too late.
	IsRead bool `json:"-"`
	// Inferred marks the end of a dialog of which no hook has told. Its call may be over by then.
	Inferred bool `json:"inferred,omitempty"`
	// Folder is where a shell command starts.
	Folder string `json:"folder,omitempty"`

	// Digest stands for a prompt's text, which is not kept. Automatic marks one that no person typed,
	// or a subagent's end whose report, if it comes from the background, starts a turn with no hook.
	Digest    string `json:"digest,omitempty"`
	Automatic bool   `json:"automatic,omitempty"`
	// Scheduled has the digests of the prompts that the host will send by itself.
	Scheduled []string `json:"scheduled,omitempty"`
	// Tasks are all that still run at a turn's end, or those that a tool has left running.
	Tasks   []Task  `json:"tasks,omitempty"`
	Listing Listing `json:"listing,omitzero"`
}

// A Task is a subagent, or a command that runs in the background.
type Task struct {
	ID       string `json:"id"`
	Text     string `json:"text,omitempty"`
	Subagent bool   `json:"subagent,omitempty"`
	// Background is set if it outlasts its turn, so that Esc does not end it.
	Background bool `json:"background,omitempty"`
	// Unlisted is set if its host never lists what still runs. Its end can then go untold, so a person's next prompt forgets it.
	Unlisted bool `json:"unlisted,omitempty"`
	// Awaited is set while the window is taken to wait for it, and so has not finished.
	Awaited bool `json:"awaited,omitempty"`
	// Left is when the window stopped waiting for it.
	Left Moment `json:"left,omitzero"`
	// Ended is kept for a moment, because the hook that tells of its start may come later.
	Ended Moment `json:"ended,omitzero"`
}

// A Listing is what a source has said of a window.
type Listing struct {
	// State is the source's own word. It is empty if that tells nothing of the agent, as while the person is in a menu.
	State      string `json:"state,omitempty"`
	WaitingFor string `json:"waiting_for,omitempty"`
	// A source on this machine gives a Reason only for a dialog. A remote tells all that it has derived.
	Reason   Reason `json:"reason,omitempty"`
	InDialog bool   `json:"in_dialog,omitempty"`
	Said     string `json:"said,omitempty"`
	Whole    string `json:"whole,omitempty"`
	Doing    string `json:"doing,omitempty"`
	Need     string `json:"need,omitempty"`
	Seen     bool   `json:"seen,omitempty"`
	// Touched is the time of the window's hint as the source was asked, if it has one.
	Touched time.Time `json:"touched,omitzero"`
	// At is when the source was asked, and Since when it first gave this state.
	At    Moment `json:"at,omitzero"`
	Since Moment `json:"since,omitzero"`
}
