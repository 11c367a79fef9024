package pane

import (
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func TestOnlyOtherWindowsThatWaitAndErrorsHereAreToasts(t *testing.T) {
	c := Of(fleet.Report{Errors: []string{"no answer"}, Windows: []roster.Window{
		{Name: "own", PID: 1, State: roster.Waiting}, {Name: "done", Reason: roster.Finished, Since: test.Noon}, {Name: "idle"},
		{Name: "api", PID: 2, State: roster.Waiting, Reason: roster.Question, Said: "Which?", Since: test.Noon.Add(-2 * time.Minute)},
	}}, []core.Topic{
		{Name: "job", Value: "a\nb\x1b[2J", Expect: 1}, {Name: "ci", Value: "broke", Level: core.Error, Project: "/other"}, {Name: "blank"},
	}, paths.Paths{Window: 1}, test.Noon)
	titles := func(entries []Entry) (all []string) {
		for _, e := range entries {
			all = append(all, e.Title)
		}
		return all
	}
	test.Equal(t, "the windows", titles(c.Agents), []string{"The windows cannot be seen", "✓ done 0s", "? api 2m"})
	test.Equal(t, "the topics", titles(c.Topics), []string{"job", "ci in other"})
	test.Equal(t, "the toasts", titles(c.Toasts), []string{"api needs you", "job"})
	test.Equal(t, "a topic's text", c.Topics[0].Text, "a\nb (overdue)")
	test.Equal(t, "which can be dismissed", []bool{c.Agents[0].IsWindow, c.Agents[1].IsWindow}, []bool{false, true})
}

func TestAButtonFindsItsWindowOnlyWhileThatNeedsTheSame(t *testing.T) {
	report := fleet.Report{Windows: []roster.Window{{ID: "a", Reason: roster.Question, Need: 1}, {ID: "b", Reason: roster.Question, Need: 1}}}
	key := Of(report, nil, paths.Paths{}, test.Noon).Agents[1].Key
	w, _ := Window(report, key)
	test.Equal(t, "the window", w.ID, "b")
	report.Windows[1].Need = 2
	_, found := Window(report, key)
	test.Equal(t, "whether it is found after a new question", found, false)
}
