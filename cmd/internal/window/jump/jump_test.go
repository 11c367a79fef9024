package jump

import (
	"fmt"
	"testing"

	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/test"
)

func TestWhichWindowIsChosen(t *testing.T) {
	members := []roster.Member{
		{Name: "remote", State: roster.Waiting}, {Name: "own", PID: 1, Reason: roster.Question},
		{Name: "Other", PID: 2, Reason: roster.Finished}, {Name: "idle", PID: 3},
	}
	for name, want := range map[string]string{
		"": "Other true", "other": "Other true", "3": "idle true", "own": "own true", "idel": `did you mean "idle"`,
	} {
		m, found, err := Choose(members, name, 1)
		test.Has(t, fmt.Sprintln(m.Name, found, err), want)
	}
	_, found, err := Choose(members[3:], "", 0)
	test.Prints(t, "false <nil>", found, err)
}

func TestWhatAHookRecordedNeverBecomesAnArgument(t *testing.T) {
	for want, where := range map[string]map[string]string{
		"in tmux at %1;kill-server, which could not": {"TMUX_PANE": "%1;kill-server"},
		"in kitty at 1, which could not":             {"KITTY_WINDOW_ID": "1", "KITTY_LISTEN_ON": "tcp:127.0.0.1:1"},
		"in vscode that topicline cannot switch to":  {"TERM_PROGRAM": "vscode"},
	} {
		test.Has(t, To(t.Context(), roster.Member{Name: "w", Folder: "/shop", Terminal: where}), "w is in /shop", want)
	}
}
