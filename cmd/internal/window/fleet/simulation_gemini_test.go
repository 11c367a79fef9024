package fleet

import (
	"fmt"
)

func geminiHost() host {
	return host{source: "gemini", id: byPID, tell: geminiTells, goesByTheClock: true, actions: actionsWith("clear", "resume")}
}

func geminiTells(world *world, w *window, h happening) {
	tellOf := func(session, name, fields string) {
		world.hook(w, name, fmt.Sprintf(`{"transcript_path":"/nowhere","session_id":%q,"timestamp":%s%s}`, session, world.stamp(), fields))
	}
	tell := func(name, fields string) { tellOf(w.session, name, fields) }
	record := func(kind, content string) {
		world.write(w, func(timestamp string) string {
			return fmt.Sprintf(`{"timestamp":%s,"type":%q,"content":%q}`, timestamp, kind, content)
		})
	}
	switch h.kind {
	case "opened":
		tell("SessionStart", `,"source":"startup"`)
	case "cleared":
		w.transcript = nil
		tellOf(h.text, "SessionEnd", `,"reason":"clear"`)
		tell("SessionStart", `,"source":"clear"`)
	case "quit":
		tell("SessionEnd", `,"reason":"exit"`)
	case "prompted":
		tell("BeforeAgent", fmt.Sprintf(`,"prompt":%q`, world.fresh("prompt")))
		record("user", "")
	case "tool started":
		tell("BeforeTool", geminiTool(h.call))
		details := fmt.Sprintf(`{"type":"exec","command":%q}`, h.call.command)
		if h.call.isQuestion {
			details = `{"type":"ask_user"}`
		}
		if h.call.isAsking {
			tell("Notification", `,"notification_type":"ToolPermission","details":`+details)
		}
	case "tool ended":
		tell("AfterTool", geminiTool(h.call))
	case "ended":
		tell("AfterAgent", fmt.Sprintf(`,"prompt_response":%q`, h.text))
	case "failed":
		record("error", "[API Error: "+h.text+"]")
		tell("AfterAgent", `,"prompt_response":"[no response text]"`)
	case "interrupted":
		record("info", "Request cancelled.")
	}
	w.hideApprovals()
}

func geminiTool(c *call) string {
	if c.isQuestion {
		return `,"tool_name":"ask_user","tool_input":` + questionsOf(c)
	}
	return fmt.Sprintf(`,"tool_name":"run_shell_command","tool_input":{"command":%q}`, c.command)
}
