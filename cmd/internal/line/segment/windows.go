package segment

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/line/fault"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/render"
)

const maxNameCells, shortNameCells = 24, 12

// questionColor tells a question from a dialog, which has the colour of a warning.
const questionColor = "32"

func (in *Input) windows() *roster.Summary {
	if in.Windows == nil {
		in.Windows = new(roster.ReadSummary(in.Paths, roster.Now()))
	}
	return in.Windows
}

func (in *Input) inOrder() []roster.Window {
	limits := roster.Limits{StaleAfter: in.Frame.StaleAfter, QuietAfter: in.QuietAfter}
	return roster.InOrder(in.windows().Windows, limits, roster.Moment{Time: in.Frame.Now, Awake: proc.Awake()})
}

// Windows returns all the windows for a frame.
func Windows(in *Input) (all []render.Window) {
	for _, w := range in.inOrder() {
		shown := render.Window{Name: w.Name, Label: w.Shown(), Title: w.Title, State: w.State, Since: w.Since, Own: in.isOwn(w)}
		// What a window at work is doing is left out, because a formatter would have to run again for each of its tools.
		if w.NeedsPerson() {
			shown.Reason = string(cmp.Or(w.Reason, roster.Permission))
			shown.Sign = w.Sign()
			shown.Level = w.Level()
			shown.Said = w.Words()
			shown.Seen = w.Seen
		}
		all = append(all, shown)
	}
	return all
}

// label gives a window's label in at most so many cells, cut so that it differs from the others'.
func (in *Input) label(w roster.Window, cells int) string {
	if in.labels == nil {
		for _, other := range in.windows().Windows {
			in.labels = append(in.labels, other.Shown())
		}
	}
	return cutName(in.Frame.Ruler, w.Shown(), in.labels, cells)
}

func (in *Input) isOwn(w roster.Window) bool { return w.PID != 0 && w.Number() == in.Paths.Window }

func (in *Input) ownWindow() (own roster.Window) {
	if i := slices.IndexFunc(in.windows().Windows, in.isOwn); i >= 0 {
		own = in.windows().Windows[i]
	}
	return own
}

func window(in *Input, _ string) []drawn {
	own := in.ownWindow()
	if slices.Contains(in.row, "folder") && own.Shown() == filepath.Base(in.workingFolder()) {
		return nil
	}
	return []drawn{{long: []piece{{text: in.label(own, maxCells)}}, short: []piece{{text: in.label(own, shortNameCells)}}}}
}

func subagents(in *Input, _ string) []drawn {
	switch n := in.ownWindow().Subagents; n {
	case 0:
		return nil
	case 1:
		return plain("1 subagent")
	default:
		return plain(strconv.Itoa(n) + " subagents")
	}
}

func isFleet(item render.Item) bool { return item.Topic == "fleet" && item.Channel == "" }

// agents has a part for each other window that needs a person, and one that counts those at work. The first has its words too.
func agents(in *Input, _ string) (all []drawn) {
	if trouble := in.windows().Trouble; trouble != "" {
		in.Faults.Add("fleet", errors.New(trouble))
	}
	working := 0
	for _, w := range in.inOrder() {
		switch {
		case in.isOwn(w):
		case w.NeedsPerson():
			d := in.needing(w)
			if len(all) == 0 && w.Words() != "" {
				d.more = ": " + w.Words()
			}
			all = append(all, d)
		case w.Works():
			working++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(in.Remotes)) {
		if state := in.windows().StateOf(name); state != "" {
			all = append(all, drawn{long: []piece{{fault.Sign + " " + name + " " + state, core.Warn}}, counts: true})
		}
	}
	if working > 0 {
		all = append(all, plain(strconv.Itoa(working)+" working")...)
	}
	return all
}

func (in *Input) needing(w roster.Window) drawn {
	level, waited := w.Level(), in.Frame.Now.Sub(w.Since)
	long := w.Sign() + " " + in.label(w, maxNameCells)
	short := w.Sign() + " " + in.label(w, shortNameCells)
	d := drawn{long: []piece{{long + " " + render.Age(waited), level}}, short: []piece{{short, level}}, counts: true, dim: w.Seen}
	if w.Reason == roster.Question {
		d.style = cmp.Or(in.Frame.Colors[look.Question], questionColor)
	}
	if waited < time.Minute {
		d.steady = long
	}
	return d
}
