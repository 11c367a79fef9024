package fleet

import (
	"fmt"
	"time"
)

func copilotHost() host {
	return host{source: "copilot", id: byPID, tell: copilotTells, goesByTheClock: true, actions: actionsWith("clear")}
}

func copilotTells(world *world, w *window, h happening) {
	tellOf := func(session, name, fields string) {
		world.pass(2 * time.Millisecond) // It waits for each hook.
		world.hook(w, name, fmt.Sprintf(`{"sessionId":%q,"timestamp":%d%s}`, session, world.now.Time.UnixMilli(), fields))
	}
	tell := func(name, fields string) { tellOf(w.session, name, fields) }
	record := func(kind, data string) {
		world.write(w, func(timestamp string) string {
			return fmt.Sprintf(`{"type":%q,"timestamp":%s,"data":{%s}}`, kind, timestamp, data)
		})
	}
	answer := func(c *call, result string) {
		record("permission.completed", fmt.Sprintf(`"requestId":"of-%s","result":{"kind":%q}`, c.id, result))
	}
	switch h.kind {
	case "opened":
		w.isUnannounced = true
	case "cleared":
		w.isUnannounced = true
		w.transcript = nil
		tellOf(h.text, "sessionEnd", `,"reason":"user_exit"`)
	case "quit":
		tell("sessionEnd", `,"reason":"user_exit"`)
	case "prompted":
		if w.isUnannounced {
			tell("sessionStart", `,"source":"new"`)
		}
		w.isUnannounced = false
		tell("userPromptSubmitted", fmt.Sprintf(`,"prompt":%q`, world.fresh("prompt")))
		record("user.message", "")
	case "tool started":
		tell("preToolUse", copilotTool(h.call))
		switch {
		case h.call.isQuestion:
			tell("notification", `,"notification_type":"elicitation_dialog"`)
		case h.call.isAsking:
			record("permission.requested", fmt.Sprintf(`"requestId":"of-%s"`, h.call.id))
			tell("notification", fmt.Sprintf(`,"notification_type":"permission_prompt","message":"Run command: %s"`, h.call.command))
		}
	case "approved":
		answer(h.call, "approved")
	case "tool ended":
		tell("postToolUse", copilotTool(h.call))
	case "ended":
		record("assistant.message", fmt.Sprintf(`"content":%q`, h.text))
		record("hook.start", `"hookType":"agentStop"`)
		tell("agentStop", `,"transcriptPath":"/nowhere"`)
	case "failed":
		tell("errorOccurred", fmt.Sprintf(`,"errorContext":"model_call","recoverable":true,"error":{"message":%q}`, h.text))
		record("session.error", fmt.Sprintf(`"message":%q`, h.text))
	case "interrupted":
		if h.call == nil {
			record("session.usage_checkpoint", `"promptCacheBreakState":[{"pendingRewriteSources":["rewind"]}]`)
			return
		}
		record("abort", "")
		answer(h.call, "cancelled")
	}
}

func copilotTool(c *call) string {
	if c.isQuestion {
		return fmt.Sprintf(`,"toolName":"ask_user","toolArgs":{"message":%q}`, c.command)
	}
	return fmt.Sprintf(`,"toolName":"bash","toolArgs":{"command":%q}`, c.command)
}
