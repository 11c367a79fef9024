//go:build unix

package runner

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func newRun(t *testing.T, command ...string) Run {
	return Run{Publisher: &publish.Publisher{Paths: testhome.New(t, "")}, Request: publish.Request{Topic: "job"}, Command: command}
}

func topicOf(p paths.Paths) core.Topic { return test.Must(store.Open(p).All(time.Now()))[0] }

func TestARunEndsAsItsCommandDid(t *testing.T) {
	for want, command := range map[string][]string{
		"0 ok ✓ job": {"true"}, "3 error ✗ job exit 3": {"sh", "-c", "exit 3"}, "143 error ✗ job exit 143": {"sh", "-c", "kill $$"},
		"127 error ✗ job exit 127": {"no-such-program"}, "126 error ✗ job exit 126": {os.DevNull},
	} {
		r := newRun(t, command...)
		r.Request.TTL = "1h"
		test.Stderr(t, func() {
			status, topic := r.Do(), topicOf(r.Publisher.Paths)
			test.Has(t, fmt.Sprintln(status, topic.Level, topic.Value, topic.Run.Live, topic.Run.OwnTTL), want, "false true")
		})
	}
}

func TestARunShowsItsTimeAndLeavesAValueFromAPersonAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newReporter(newRun(t))
		p, value := r.Publisher, func() string { return topicOf(r.Publisher.Paths).Value }
		test.Must(p.Publish(t.Context(), publish.Request{Topic: "job", Value: "x", Run: core.Run{ID: "9000000000000000000"}}))
		test.Prints(t, "▶ job running 59s ▶ job running 1m5s", r.running(59*time.Second).Value, r.running(69*time.Second).Value)
		go r.report()
		<-r.announced
		test.Prints(t, "▶ job running 9000000000000000001", value(), topicOf(p.Paths).Run.ID)
		time.Sleep(2500 * time.Millisecond)
		test.Prints(t, "▶ job running 2s", value())
		test.Must(p.Publish(t.Context(), publish.Request{Topic: "job", Value: "by hand"}))
		time.Sleep(2 * time.Second)
		test.Prints(t, "by hand", value())
		r.ended <- 0
		<-r.forwarded
		test.Prints(t, "✓ job 5s", value())
	})
}

func TestARunWarnsOfOneTroubleOnce(t *testing.T) {
	r := newReporter(newRun(t))
	warnings := test.Stderr(t, func() {
		r.publish(publish.Request{Topic: "job", Value: "x", Level: "loud"})
		r.publish(publish.Request{Topic: "job", Value: "y", Level: "loud"})
	})
	test.Prints(t, "1 ", strings.Count(warnings, "loud"), r.shown)
}

func TestProgressIsTheLastMatchAndOutputPassesThrough(t *testing.T) {
	p := &progress{pattern: regexp.MustCompile(`\d+/50`)}
	rest := p.scan([]byte("1/50 2/50\r\x1b[1m3/50 4/50\nno match\n4"))
	test.Prints(t, "4/50 4", p.last(), string(rest))
	test.Prints(t, fmt.Sprint(tailBytes), len(p.scan(make([]byte, 3*tailBytes))))

	var stdout, stderr strings.Builder
	child := exec.Command("sh", "-c", "echo 41/50; echo note >&2")
	child.Stdout, child.Stderr = &stdout, &stderr
	finish := test.Must(p.start(child))
	test.Check(child.Wait())
	finish()
	test.Prints(t, "41/50 41/50\n note\n", p.last(), stdout.String(), stderr.String())
}

func TestAPollsValueIsItsLastLineOrWhyItFailed(t *testing.T) {
	for command, want := range map[string]string{
		`printf 'a\nb\n\n'`: "b <nil>", "echo out; echo why >&2; exit 2": " exit 2: why", "exit 1": " exit 1", "kill $$": " signal: terminated",
		"yes | head -c 100000; echo end": "end <nil>",
	} {
		line, err := lastLine(config.Poll{Command: command, Timeout: core.Duration(test.Patience)}, t.TempDir())
		test.Prints(t, want, line, err)
	}
	_, err := lastLine(config.Poll{Command: "sleep 60", Timeout: core.Duration(time.Millisecond)}, t.TempDir())
	test.Has(t, err, "timed out after 1ms")
}

func TestAPollGetsTheWorstLevelThatMatches(t *testing.T) {
	poll := config.Poll{OK: "CI", Error: "failure"}
	for value, want := range map[string]string{"CI failure": "error", "CI success": "ok", "other": ""} {
		test.Prints(t, want, test.Must(levelOf(poll, value)))
	}
	test.Prints(t, "<nil>", CheckPolls(config.Config{Polls: map[string]config.Poll{"ci": poll}}))
	test.Has(t, CheckPolls(config.Config{Polls: map[string]config.Poll{"ci": {Warn: "("}}}), "poll.ci.warn: ")
}
