package fleet

import (
	"fmt"
)

// opencodeHost is the plugin that speaks for opencode, with one session. The plugin's own test has several.
func opencodeHost() host {
	return host{source: "opencode", id: byPID, tell: opencodeTells, actions: actionsWith()}
}

func opencodeTells(world *world, w *window, h happening) {
	tell := func(name, fields string) {
		world.hook(w, name, fmt.Sprintf(`{"timestamp":%s%s}`, world.stamp(), fields))
	}
	tellOfCall := func(name string, c *call, fields string) {
		tell(name, fmt.Sprintf(`,"agent_id":%q,"tool_use_id":%q`, w.session, c.id)+fields)
	}
	switch h.kind {
	case "opened":
		tell("SessionStart", "")
	case "prompted":
		tell("UserPromptSubmit", `,"automatic":false`)
	case "tool started":
		tellOfCall("PreToolUse", h.call, fmt.Sprintf(`,"tool_name":"bash","tool_input":{"command":%q}`, h.call.command))
		switch {
		case h.call.isQuestion:
			tellOfCall("PermissionRequest", h.call, fmt.Sprintf(`,"question":%q`, h.call.command))
		case h.call.isAsking:
			tellOfCall("PermissionRequest", h.call, "")
		}
	case "approved":
		tellOfCall("PermissionReply", h.call, "")
	case "tool ended":
		tellOfCall("PostToolUse", h.call, "")
	case "ended":
		tell("Stop", fmt.Sprintf(`,"last_assistant_message":%q`, h.text))
	case "failed":
		tell("StopFailure", fmt.Sprintf(`,"error":%q`, h.text))
	case "interrupted":
		for _, c := range h.stopped {
			if c.isAsking {
				tellOfCall("PermissionReply", c, "")
			}
			tellOfCall("PostToolUse", c, "")
		}
		tell("Interrupt", "")
	}
}
