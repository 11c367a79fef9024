package terminal

import (
	"context"
	"strings"

	"github.com/topicline/topicline/cmd/internal/paths"
)

// ShowMessage puts a line into tmux's bar if a key has started this command, and reports whether it has.
// tmux would lay printed output over the pane, which then takes no input until the person has closed that.
func ShowMessage(ctx context.Context, p paths.Paths, text string) bool {
	own := ownSeat()
	if own.env["TMUX"] == "" || own.TTY != 0 {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, lookTime)
	defer cancel()
	v := newSurvey(ctx, p)
	server := v.tmux(own)
	client, found := v.ownTmuxClient(own, server)
	if !found {
		return false
	}
	_, err := v.tell(server, "display-message", "-c", client.name, "-d", "2000", strings.NewReplacer("#", "##", "%", "%%").Replace(text))
	return err == nil
}
