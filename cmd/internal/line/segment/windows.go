package segment

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

const maxNameCells, shortNameCells = 24, 12

// questionColor tells a question from a dialog, which has the colour of a warning.
const questionColor = "32"

func (in *Input) glance() *roster.Glance {
	if in.Glance == nil {
		in.Glance = new(roster.ReadGlance(in.Paths, in.Frame.Now))
	}
	return in.Glance
}

func (in *Input) isOwn(m roster.Member) bool { return m.PID != 0 && m.PID == in.Paths.Window }

func (in *Input) ownWindow() (own roster.Member) {
	if i := slices.IndexFunc(in.glance().Members, in.isOwn); i >= 0 {
		own = in.glance().Members[i]
	}
	return own
}

func window(in *Input, _ string) []drawn { return in.outside(in.ownWindow().Name, shortNameCells) }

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
	g, working := in.glance(), 0
	if g.Trouble != "" {
		in.Faults.Add("fleet", errors.New(g.Trouble))
	}
	for _, m := range roster.InOrder(g.Members, in.Frame.StaleAfter, in.Frame.Now) {
		switch {
		case in.isOwn(m):
		case m.NeedsPerson():
			all = append(all, in.waiting(m))
		case m.Works():
			working++
		}
	}
	// A server of release 0.2 may be the watcher, and tells only the topic of those who wait.
	if i := slices.IndexFunc(in.Frame.Items, isFleet); i >= 0 && !g.Watched && in.Frame.Items[i].Level == core.Warn {
		all = append(all, drawn{long: []piece{{in.Frame.Items[i].Text, core.Warn}}, counts: true})
	}
	if working > 0 {
		all = append(all, plain(strconv.Itoa(working)+" working")...)
	}
	return all
}

func (in *Input) waiting(m roster.Member) drawn {
	level, waited := m.Level(), in.Frame.Now.Sub(m.Since)
	long, short := m.Sign()+" "+in.Frame.Cut(m.Name, maxNameCells), m.Sign()+" "+in.Frame.Cut(m.Name, shortNameCells)
	d := drawn{long: []piece{{long + " " + render.Age(waited), level}}, short: []piece{{short, level}}, counts: true}
	if m.Reason == roster.Question {
		d.style = cmp.Or(in.Frame.Colors[look.Question], questionColor)
	}
	if waited < time.Minute {
		d.steady = long
	}
	return d
}
