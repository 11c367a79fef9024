package segment

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/window/roster"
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

func (in *Input) now() roster.Moment { return roster.Moment{Time: in.Frame.Now, Awake: proc.Awake()} }

func (in *Input) isOwn(m roster.Member) bool { return m.PID != 0 && m.PID == in.Paths.Window }

func (in *Input) ownWindow() (own roster.Member) {
	if i := slices.IndexFunc(in.windows().Members, in.isOwn); i >= 0 {
		own = in.windows().Members[i]
	}
	return own
}

func window(in *Input, _ string) []drawn { return in.outside(in.ownWindow().Shown(), shortNameCells) }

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

// agents has a part for each other window that needs a person, and one that counts those at work.
func agents(in *Input, _ string) (all []drawn) {
	g, working := in.windows(), 0
	if g.Trouble != "" {
		in.Faults.Add("fleet", errors.New(g.Trouble))
	}
	for _, m := range roster.InOrder(g.Members, roster.Limits{StaleAfter: in.Frame.StaleAfter, QuietAfter: in.QuietAfter}, in.now()) {
		switch {
		case in.isOwn(m):
		case m.NeedsPerson():
			all = append(all, in.waiting(m))
		case m.Works():
			working++
		}
	}
	if working > 0 {
		all = append(all, plain(strconv.Itoa(working)+" working")...)
	}
	return all
}

func (in *Input) waiting(m roster.Member) drawn {
	level, waited := m.Level(), in.Frame.Now.Sub(m.Since)
	long, short := m.Sign()+" "+in.Frame.Cut(m.Shown(), maxNameCells), m.Sign()+" "+in.Frame.Cut(m.Shown(), shortNameCells)
	d := drawn{long: []piece{{long + " " + render.Age(waited), level}}, short: []piece{{short, level}}, counts: true}
	if m.Reason == roster.Question {
		d.style = cmp.Or(in.Frame.Colors[look.Question], questionColor)
	}
	if waited < time.Minute {
		d.steady = long
	}
	return d
}
