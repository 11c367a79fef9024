package statusline

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Nothing is known to make a real run panic, so a child of the test makes one do so.
func TestAPanicStillGivesALine(t *testing.T) {
	if where := os.Getenv("PANIC_IN"); where != "" {
		r := new(run)
		r.known.Store(&progress{line: func(marker string) string { return "topics " + marker }})
		r.end(r.guard(func() progress {
			if where == "reading" {
				panic("oops")
			}
			return progress{line: func(string) string { panic("oops") }}
		}))
	}
	for where, want := range map[string]string{"reading": "topics ⚠ crash (topicline doctor)\n", "fitting": "⚠ crash (topicline doctor)\n"} {
		cmd := exec.Command(os.Args[0], "-test.run=TestAPanic", "-test.paniconexit0=false")
		cmd.Env = append(os.Environ(), "PANIC_IN="+where, "GORACE=atexit_sleep_ms=0")
		if out, err := cmd.Output(); string(out) != want || err != nil {
			t.Errorf("%s: %q, %v", where, out, err)
		}
	}
}

func TestFlags(t *testing.T) {
	for args, want := range map[string]string{
		"--base=b --config c": "<nil>", "--base b --bsae x": "statusline has no flag --bsae",
		"stray --base b": `statusline takes no argument "stray"`, "--base b --base-refresh 5": "--base-refresh: 5 has no unit",
	} {
		if f, err := ParseFlags(strings.Fields(args)); f.Base != "b" || !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%s: %+v, %v", args, f, err)
		}
	}
}
