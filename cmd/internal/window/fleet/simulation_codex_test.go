package fleet

import (
	"fmt"
	"slices"
	"time"
)

// codexHost is Codex with its background server, which a window's end does not stop, and so no kill is a window's own.
func codexHost() host {
	const server = 99
	actions := actionsWith("subagent", "subagent", "task end", "task end", "clear")
	actions = slices.DeleteFunc(actions, func(a string) bool { return a == "kill" })
	bySession := func(w *window) string { return w.session }
	return host{source: "codex", id: bySession, server: server, holdsReports: true, tell: codexTells, actions: actions}
}

func codexTells(world *world, w *window, h happening) {
	tell := func(name, fields string) {
		world.hook(w, name, fmt.Sprintf(`{"transcript_path":"/nowhere","session_id":%q,"turn_id":%q%s}`, w.session, w.turn, fields))
	}
	record := func(payload string) {
		world.write(w, func(timestamp string) string {
			return fmt.Sprintf(`{"timestamp":%s,"payload":{%s}}`, timestamp, payload)
		})
	}
	// The real server waits a minute, in which it is right to list the session.
	endSession := func(session string) {
		world.after(time.Second, func() { world.hook(&window{session: session}, "SessionEnd", fmt.Sprintf(`{"session_id":%q}`, session)) })
	}
	switch h.kind {
	case "opened":
		w.isUnannounced = true
	case "cleared":
		w.isUnannounced = true
		endSession(h.text)
	case "quit":
		endSession(w.session)
	case "prompted":
		for i := range w.tasks {
			w.tasks[i].isLeft = true
		}
		w.stopAwaitingShells()
		if w.isUnannounced {
			world.hook(w, "SessionStart", fmt.Sprintf(`{"session_id":%q,"source":"startup"}`, w.session))
		}
		w.isUnannounced = false
		tell("UserPromptSubmit", fmt.Sprintf(`,"prompt":%q`, world.fresh("prompt")))
	case "tool started":
		tell("PreToolUse", codexTool(h.call)+fmt.Sprintf(`,"tool_use_id":%q`, h.call.id))
		if h.call.isAsking && !h.call.isQuestion {
			tell("PermissionRequest", codexTool(h.call))
		}
		if h.task.id != "" {
			tell("SubagentStart", fmt.Sprintf(`,"agent_id":%q`, h.task.id))
		}
	case "tool ended":
		record(fmt.Sprintf(`"item":{"type":"CommandExecution","id":%q,"cwd":"file:///","exit_code":0}`, h.call.id))
		tell("PostToolUse", codexTool(h.call)+fmt.Sprintf(`,"tool_use_id":%q`, h.call.id))
	case "refused":
		// Esc in a subagent's dialog stops that subagent.
		w.tasks = slices.DeleteFunc(w.tasks, func(t task) bool { return t.id == h.call.agent })
		w.calls = slices.DeleteFunc(w.calls, func(c *call) bool { return c.agent == h.call.agent })
		tell("Interrupt", agentOf(h.call, "agent_id"))
	case "task ended":
		tell("SubagentStop", fmt.Sprintf(`,"agent_id":%q`, h.task.id))
	case "ended":
		tell("Stop", fmt.Sprintf(`,"last_assistant_message":%q`, h.text))
	case "failed":
		record(fmt.Sprintf(`"type":"task_complete","turn_id":%q,"error":{"message":%q}`, w.turn, h.text))
	case "interrupted":
		tell("Interrupt", "")
	}
	w.hideApprovals()
}

func codexTool(c *call) string {
	if c.isQuestion {
		return `,"tool_name":"request_user_input","tool_input":` + questionsOf(c)
	}
	return agentOf(c, "agent_id") + fmt.Sprintf(`,"tool_name":"Bash","tool_input":{"command":%q}`, c.command)
}
