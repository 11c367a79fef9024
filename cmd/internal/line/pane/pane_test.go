package pane

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func TestOnlyOtherWindowsThatWaitAndErrorsHereAreToasts(t *testing.T) {
	c := Of(fleet.Report{Errors: []string{"no answer"}, Members: []roster.Member{
		{Name: "own", PID: 1, State: roster.Waiting}, {Name: "done", Reason: roster.Finished, Since: test.Noon}, {Name: "idle"},
		{Name: "api", PID: 2, State: roster.Waiting, Reason: roster.Question, Said: "Which?", Since: test.Noon.Add(-2 * time.Minute)},
	}}, []core.Topic{
		{Name: "job", Value: "a\nb\x1b[2J", Expect: 1}, {Name: "ci", Value: "broke", Level: core.Error, Project: "/other"}, {Name: "blank"},
	}, paths.Paths{Window: 1}, test.Noon)
	test.Prints(t, `[["The agents cannot be seen","✓ done 0s","? api 2m"],["job","ci in other"],["api needs you","job"],"a\nb (overdue)"]`,
		gjson.GetBytes(test.Must(json.Marshal(c)), "[agents.#.title,topics.#.title,toasts.#.title,topics.0.text]").Raw)
}
