package sandbox

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/test"
)

func TestOnlyTheStartOfAFloodOfDiagnosticsIsPassedOn(t *testing.T) {
	flood, w := strings.Repeat("x", guest.MaxStderrBytes), new(stderrWriter)
	passed := test.Stderr(t, func() {
		for _, text := range []string{"first ", flood, "last"} {
			test.Equal(t, "the bytes taken", test.Must(w.Write([]byte(text))), len(text))
		}
	})
	test.Equal(t, "what was passed on", passed, ("first " + flood)[:guest.MaxStderrBytes])
}

// A task confines its process, so a child of the test runs it.
func TestTheParentGetsAnAnswerOrAReason(t *testing.T) {
	if os.Getenv("IN_SANDBOX") != "" {
		test.Check(Task(func(c Call) error {
			fmt.Fprintf(c.Stdout, "answer to %s\n", c.Request)
			return map[string]error{"a trap": errors.New("trapped"), "bad code": ErrCodeUnusable}[string(c.Request)]
		})([]string{"a.wasm", "", "", fmt.Sprint(time.Now().Add(time.Minute).UnixNano())}))
		return
	}
	for request, want := range map[string]struct {
		line   string
		status int
	}{
		"a frame": {"answer to a frame", 0}, "a trap": {"trapped", guest.ExitFailed},
		"bad code": {ErrCodeUnusable.Error(), guest.ExitCodeUnusable},
	} {
		// What the child covers counts only if it is written beside this process's own.
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.gocoverdir="+flag.Lookup("test.gocoverdir").Value.String())
		child.Env = append(os.Environ(), "IN_SANDBOX=1", "GORACE=atexit_sleep_ms=0")
		child.Stdin = strings.NewReader(request)
		out, _ := child.Output() // Its status is compared below.
		line, _, _ := strings.Cut(string(out), "\n")
		test.Equal(t, "the output for "+request, line, want.line)
		test.Equal(t, "the status for "+request, child.ProcessState.ExitCode(), want.status)
	}
}
