//go:build unix

package terminal

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/creack/pty"

	"github.com/topicline/topicline/internal/test"
)

func TestScreenSelectsTheWindowAndThenTheTabOfItsOnlyClient(t *testing.T) {
	// A client is known by its program's name, which no other process may have.
	program := filepath.Join(t.TempDir(), fmt.Sprint("screen", os.Getpid()))
	test.Check(os.WriteFile(program, test.Must(os.ReadFile(test.Must(os.Executable()))), 0o700))
	place := ownedBy(t, program, nil, nil)[0]
	session := fmt.Sprint(seatOf(place).owner(), ".work")
	place.Env = map[string]string{"STY": session, "WINDOW": "2"}
	client := &exec.Cmd{Path: program, Args: []string{"owner"}, Env: []string{"WARP_FOCUS_URL=warp://session/a"}}
	tty := test.Must(pty.Start(client))
	t.Cleanup(func() { _ = client.Process.Kill(); _ = client.Wait(); tty.Close() })
	test.Eventually(t, func() string { return seatOf(Place{PID: client.Process.Pid}).env["WARP_FOCUS_URL"] }, "warp://session/a")

	selects, opens := "screen [-S] ["+session+"] [-X] [select] [2]", urlOpener()+" [warp://session/a]"
	attach := []string{"screen", "-x", session, "-p", "2"}
	for name, c := range map[string]struct {
		script        string
		calls, attach []string
	}{
		"attached":      {`echo "(Attached)"; [ "$1" != -ls ]`, []string{selects, opens}, nil},
		"shared":        {`echo "(Multi, attached)"`, []string{selects, opens}, nil},
		"detached":      {`echo "(Detached)"`, nil, attach},
		"silent":        {"", nil, attach},
		"not selecting": {`echo "(Attached)"; exit 1`, []string{selects}, attach},
	} {
		calls := standIns(t, map[string]string{"screen": c.script, urlOpener(): ""})
		outcome := Go(t.Context(), home(t), place, Details{})
		test.Equal(t, "switched when "+name, outcome.Switched, c.attach == nil)
		test.Equal(t, "the command when "+name, outcome.Attach, c.attach)
		test.Equal(t, "calls when "+name, calls()[1:], c.calls)
	}
}
