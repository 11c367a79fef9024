package hook

import "github.com/topicline/topicline/cmd/internal/window/roster"

// opencode has no hooks of its own. The plugin that install writes speaks for it.
func opencode() Dialect {
	return Dialect{
		Source: "opencode",
		Events: usualEvents(Subscription{Name: "StopFailure", Kind: roster.TurnFailure}, Subscription{Name: "Interrupt", Kind: roster.Interrupt}),
		window: starter,
	}
}
