package hook

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/words"
)

// This file has the events and the inputs that several hosts have borrowed from Claude Code.

// usualEvents are those that have the same name in each of these hosts.
func usualEvents(more ...Subscription) []Subscription {
	return append([]Subscription{
		{Name: "SessionStart", Kind: roster.SessionStart},
		{Name: "SessionEnd", Kind: roster.SessionEnd},
		{Name: "UserPromptSubmit", Kind: roster.Prompt},
		{Name: "PermissionRequest", Kind: roster.Dialog},
		{Name: "PostToolUse", Kind: roster.ToolEnd},
		{Name: "Stop", Kind: roster.TurnEnd},
		{Name: "SubagentStart", Kind: roster.SubagentStart},
		{Name: "SubagentStop", Kind: roster.SubagentEnd},
	}, more...)
}

// firstQuestion reads the input of a tool that asks the person.
func firstQuestion(toolInput gjson.Result) string {
	return words.Short(toolInput.Get("questions.0.question").Str)
}

// allQuestions reads the same input as firstQuestion, with the choices.
func allQuestions(toolInput gjson.Result) string {
	var lines []string
	for _, question := range toolInput.Get("questions").Array() {
		lines = append(lines, question.Get("question").Str)
		for _, option := range question.Get("options").Array() {
			lines = append(lines, strings.TrimSuffix("• "+option.Get("label").Str+": "+option.Get("description").Str, ": "))
		}
	}
	return words.Long(strings.Join(lines, "\n"))
}

// scheduled returns the digests of the prompts that a host lists as due to be sent by itself.
func scheduled(list gjson.Result) (digests []string) {
	list.ForEach(func(_, job gjson.Result) bool {
		digests = append(digests, digest(job.Get("prompt").Str))
		return len(digests) < roster.MaxTasks
	})
	return digests
}

// runningSubagents reads the list of tasks of a host that has no other kind.
func runningSubagents(list gjson.Result) (tasks []roster.Task) {
	list.ForEach(func(_, task gjson.Result) bool {
		if id := task.Get("id").Str; id != "" && cmp.Or(task.Get("status").Str, "running") == "running" {
			text := words.Short(task.Get("description").Str)
			tasks = append(tasks, roster.Task{ID: shortID(id), Text: text, Subagent: true, Background: true, Awaited: true})
		}
		return len(tasks) < roster.MaxTasks
	})
	return tasks
}
