package hook

import (
	"os"
	"slices"

	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/proc"
)

func qwen() Dialect {
	return Dialect{
		Source: "qwen",
		Events: usualEvents(
			Subscription{Name: "PostToolUseFailure", Kind: roster.ToolEnd},
			Subscription{Name: "StopFailure", Kind: roster.TurnFailure},
			Subscription{Name: "Notification", Matcher: "idle_prompt", Kind: roster.Interrupt},
		),
		window: qwenWindow, refine: refineQwen,
	}
}

// qwenWindow looks for the session's window among the ancestors, because Qwen Code runs some hooks through a helper process.
func qwenWindow(r *roster.Roster, source string, in Input) (id string, pid int) {
	for _, a := range proc.Ancestors(os.Getppid()) {
		holdsSession := func(w *roster.Window) bool {
			return w.Source == source && w.PID == a.PID && w.Facts().Session == in.Session
		}
		if in.Session != "" && slices.ContainsFunc(r.Windows, holdsSession) {
			return byProcess(a.PID)
		}
	}
	return starter(r, source, in)
}

func refineQwen(in *Input, f fields, _ string) bool {
	return in.Kind != roster.Interrupt || f.text("notification_type") == "idle_prompt"
}
