package basecommand

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/refresh"
	"github.com/topicline/topicline/internal/test"
)

func TestWhenTheCommandRunsAgain(t *testing.T) {
	// With no topicline to start, an attempt to refresh shows as an error.
	t.Setenv("PATH", t.TempDir())
	p, noon := paths.Paths{Cache: t.TempDir()}, time.Date(2026, 4, 17, 12, 0, 0, 0, time.UTC)
	const host = `{"cost":1,"total_duration_ms":5}`
	first := Start(p, host, "mine", time.Minute, noon)
	stored := fmt.Appendf(nil, "%s\n%d\n0\n0\n\n\x1b[31mkept\n", input(host), noon.UnixNano())
	if err := files.WriteCached(filepath.Join(string(first.slot), "result"), stored); err != nil || first.err == nil {
		t.Fatal(err, first.err)
	}
	for _, c := range []struct {
		host  hostjson.Host
		after time.Duration
		runs  bool
	}{
		{host, 59 * time.Second, false}, {host, time.Minute, true},
		{`{"cost":1,"total_duration_ms":9000}`, 0, false}, {`{"cost":2,"total_duration_ms":5}`, 0, true},
	} {
		l := Start(p, c.host, "mine", time.Minute, noon.Add(c.after))
		if (l.Wait() != nil) != c.runs || l.Above("ours") != "\x1b[31mkept\n\x1b[0mours" {
			t.Errorf("%+v: %v, %q", c, l.err, l.Above("ours"))
		}
	}
}

func TestOnlyABaseCommandsChildIsInside(t *testing.T) {
	for value, want := range map[string]bool{"": false, "key": true} {
		t.Setenv(variable, value)
		test.Equal(t, "inside with "+value, Inside(), want)
	}
}

func TestWaitSaysWhyThereIsNoBaseLine(t *testing.T) {
	failed := refresh.Result{At: test.Noon, Failure: "exit status 7"}
	for want, line := range map[string]Line{
		"<nil>":         {},
		"exit status 7": {last: failed},
		"cannot start":  {last: failed, err: errors.New("cannot start")},
	} {
		test.Equal(t, "the reason", fmt.Sprint(line.Wait()), want)
	}
}
