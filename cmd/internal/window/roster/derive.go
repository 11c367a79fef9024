package roster

import (
	"cmp"
	"slices"
	"time"
)

// derive says what a window is doing and what it needs. The first case that holds decides.
func derive(f Facts) Window {
	dialogs := f.Dialogs()
	awaited := f.awaitedTask()
	switch {
	case f.Heard.IsZero():
		l := f.Listing
		return Window{
			State: cmp.Or(l.State, Idle), WaitingFor: l.WaitingFor, Reason: l.Reason, InDialog: l.InDialog,
			Said: l.Said, Whole: l.Whole, Doing: l.Doing, Seen: l.Seen, Since: l.Since.Time, Need: l.Since.Awake,
		}
	case len(dialogs) > 0:
		d := dialogs[0]
		w := needing(Waiting, Ending{Reason: d.Reason, Said: d.words(), Whole: d.Whole, At: d.Asked})
		w.WaitingFor = d.WaitingFor
		w.InDialog = true
		return w
	case f.worksUntold():
		return f.working("", f.Listing.Since)
	case f.Question.Reason != "":
		return needing(Waiting, f.Question)
	case f.Working:
		return f.working(f.latestCall(), f.Changed)
	case f.Pause != "":
		return f.working(f.Pause, f.Changed)
	case f.Ending.Reason == Error:
		return needing(Waiting, f.Ending)
	case awaited != nil:
		return f.working(cmp.Or(awaited.Text, "a task in the background"), f.Changed)
	case f.Ending.Reason == Finished:
		return needing(Idle, f.Ending)
	default:
		return Window{State: Idle, Since: cmp.Or(f.Changed, f.Heard).Time}
	}
}

// since leaves out the needs that had begun by a time.
func (f Facts) since(awake time.Duration) Facts {
	if f.Question.At.Awake <= awake {
		f.Question = Ending{}
	}
	if f.Ending.At.Awake <= awake {
		f.Ending = Ending{}
	}
	f.Calls = slices.DeleteFunc(slices.Clone(f.Calls), func(c Call) bool { return c.isAsking() && c.Asked.Awake <= awake })
	return f
}

// newestNeed is when the latest of the window's needs began, of which derive tells only the most pressing.
func (f Facts) newestNeed() time.Duration {
	newest := max(f.Question.At.Awake, f.Ending.At.Awake)
	for _, c := range f.Dialogs() {
		newest = max(newest, c.Asked.Awake)
	}
	return newest
}

func needing(state string, e Ending) Window {
	return Window{State: state, Reason: e.Reason, Said: e.Said, Whole: e.Whole, Since: e.At.Time, Need: e.At.Awake}
}

// working is a window at work. What it may come to need is a look, if its last sign of life grows old.
func (f Facts) working(doing string, since Moment) Window {
	return Window{State: Busy, Doing: doing, Since: cmp.Or(since, f.Heard).Time, Need: max(f.Heard.Awake, since.Awake)}
}

// worksUntold reports whether the source has seen a turn that no hook has told of, such as that of a queued prompt.
// The source also calls a window busy for as long as any of its tasks runs, and then tells nothing.
func (f Facts) worksUntold() bool {
	isListedBusy := Window{State: f.Listing.State}.Works() && f.Listing.At.After(f.Changed)
	hasTasks := slices.ContainsFunc(f.Tasks, func(t Task) bool { return t.Ended.IsZero() || t.Ended.After(f.Listing.At) })
	return isListedBusy && !hasTasks && !f.Working && f.Pause == ""
}

func (f Facts) awaitedTask() *Task {
	isListedIdle := f.Listing.State == Idle && f.Listing.At.After(f.Heard)
	i := slices.IndexFunc(f.Tasks, func(t Task) bool { return t.Awaited && t.Ended.IsZero() })
	if i < 0 || isListedIdle {
		return nil
	}
	return &f.Tasks[i]
}

// latestCall is the newest tool call that still runs, or else the last of this turn that was more than a question.
func (f Facts) latestCall() (words string) {
	for _, c := range slices.Backward(f.Calls) {
		if c.Ended.IsZero() && !c.Listed {
			return c.words()
		}
		if words == "" && c.Ended.After(f.Changed) && c.Reason != Question {
			words = c.words()
		}
	}
	return words
}

func (f Facts) subagents() (count int) {
	for _, t := range f.Tasks {
		if t.Subagent && t.Ended.IsZero() {
			count++
		}
	}
	return count
}
