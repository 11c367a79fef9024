package fleet

import (
	"fmt"
	"strings"
)

func qwenHost() host {
	actions := actionsWith("subagent", "subagent", "task end", "task end", "cron", "clear", "resume")
	return host{source: "qwen", id: byPID, tell: qwenTells, actions: actions}
}

func qwenTells(world *world, w *window, h happening) {
	tellOf := func(session, name, fields string) {
		world.hook(w, name, fmt.Sprintf(`{"session_id":%q,"timestamp":%s%s}`, session, world.stamp(), fields))
	}
	tell := func(name, fields string) { tellOf(w.session, name, fields) }
	const idle = `,"notification_type":"idle_prompt"`
	switch h.kind {
	case "opened":
		tell("SessionStart", `,"source":"startup"`)
	case "cleared":
		tellOf(h.text, "SessionEnd", `,"reason":"clear"`)
		tell("SessionStart", `,"source":"clear"`)
		tell("Notification", idle)
	case "quit":
		tell("SessionEnd", `,"reason":"prompt_input_exit"`)
	case "prompted":
		tell("UserPromptSubmit", fmt.Sprintf(`,"prompt":%q`, world.fresh("prompt")))
	case "scheduled":
		tell("UserPromptSubmit", `,"prompt":"check the build"`)
	case "tool started", "approved":
		if h.call.isAsking {
			tell("PermissionRequest", qwenTool(h.call))
			return
		}
		tell("PreToolUse", qwenTool(h.call)+fmt.Sprintf(`,"tool_use_id":%q`, h.call.id))
		if h.task.id != "" {
			tell("SubagentStart", fmt.Sprintf(`,"agent_id":%q`, h.task.id))
		}
	case "tool ended":
		const response = `,"tool_use_id":%q,"tool_response":{"llmContent":"Background agent launched successfully.\ntask_id: %s (internal)"}`
		tell("PostToolUse", qwenTool(h.call)+fmt.Sprintf(response, h.call.id, h.task.id))
		if h.call.agent == "" {
			tell("UserPromptSubmit", `,"prompt":""`)
		}
	case "refused":
		w.isUntold = true
	case "task ended":
		tell("SubagentStop", fmt.Sprintf(`,"agent_id":%q`, h.task.id))
	case "ended":
		tell("Stop", fmt.Sprintf(`,"last_assistant_message":%q`, h.text)+qwenBackground(w))
		tell("Notification", idle)
	case "failed":
		tell("StopFailure", fmt.Sprintf(`,"error_details":%q`, h.text))
		tell("Notification", idle)
	case "interrupted":
		tell("Notification", idle)
	}
}

func qwenTool(c *call) string {
	if c.isQuestion {
		return `,"tool_name":"ask_user_question","tool_input":` + questionsOf(c)
	}
	if c.command == "" {
		return `,"tool_name":"agent","tool_input":{"description":"scan docs"}`
	}
	return agentOf(c, "agent_id") + fmt.Sprintf(`,"tool_name":"run_shell_command","tool_input":{"command":%q}`, c.command)
}

func qwenBackground(w *window) string {
	var tasks []string
	for _, t := range w.tasks {
		tasks = append(tasks, fmt.Sprintf(`{"id":%q,"status":"running"}`, t.id))
	}
	crons := ""
	if w.hasCron {
		crons = `{"prompt":"check the build"}`
	}
	return `,"background_tasks":[` + strings.Join(tasks, ",") + `],"crons":[` + crons + `]`
}
