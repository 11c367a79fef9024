//go:build unix

package runner

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
		test.Equal(t, "the value within a minute", r.running(59*time.Second).Value, "▶ job running 59s")
		test.Equal(t, "the value after a minute", r.running(69*time.Second).Value, "▶ job running 1m5s")
		go r.report()
		<-r.announced
		test.Equal(t, "the first value", value(), "▶ job running")
		test.Equal(t, "the run's id", topicOf(p.Paths).Run.ID, "9000000000000000001")
		time.Sleep(2500 * time.Millisecond)
		test.Equal(t, "the value after two seconds", value(), "▶ job running 2s")
		test.Must(p.Publish(t.Context(), publish.Request{Topic: "job", Value: "by hand"}))
		time.Sleep(2 * time.Second)
		test.Equal(t, "the value after a person's", value(), "by hand")
		r.ended <- 0
		<-r.forwarded
		test.Equal(t, "the last value", value(), "✓ job 5s")
	})
}

func TestAFailureIsForwardedOnceUntilTheResultChanges(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	p := &publish.Publisher{Paths: testhome.New(t, "[channels.log]\nforward = ['error', 'ok']\npath = '"+log+"'")}
	for _, status := range []int{1, 1, 2, 2, 0, 0, 2} {
		r := newReporter(Run{Publisher: p, Request: publish.Request{Topic: "job"}})
		r.Request.Run.ID = r.newID()
		r.publish(r.running(0))
		r.publish(r.running(time.Second))
		r.publish(r.outcome(status, time.Second))
	}
	got := regexp.MustCompile(`exit \d|✓`).FindAllString(string(test.Must(os.ReadFile(log))), -1)
	test.Equal(t, "the forwards", got, []string{"exit 1", "exit 2", "✓", "✓", "exit 2"})
}

func TestARunWarnsOfOneTroubleOnce(t *testing.T) {
	r := newReporter(newRun(t))
	warnings := test.Stderr(t, func() {
		r.publish(publish.Request{Topic: "job", Value: "x", Level: "loud"})
		r.publish(publish.Request{Topic: "job", Value: "y", Level: "loud"})
	})
	test.Equal(t, "the count of warnings", strings.Count(warnings, "loud"), 1)
	test.Equal(t, "what counts as shown", r.shown, "")
}

func TestProgressIsTheLastMatchAndOutputPassesThrough(t *testing.T) {
	p := &progress{pattern: regexp.MustCompile(`\d+/50`)}
	rest := p.scan([]byte("1/50 2/50\r\x1b[1m3/50 4/50\nno match\n4"))
	test.Equal(t, "the last match", p.last(), "4/50")
	test.Equal(t, "the unfinished line", string(rest), "4")
	test.Equal(t, "what is kept of a long line", len(p.scan(make([]byte, 3*tailBytes))), tailBytes)

	var stdout, stderr strings.Builder
	child := exec.Command("sh", "-c", "echo 41/50; echo note >&2")
	child.Stdout, child.Stderr = &stdout, &stderr
	finish := test.Must(p.start(child))
	test.Check(child.Wait())
	finish()
	test.Equal(t, "the child's last match", p.last(), "41/50")
	test.Equal(t, "its stdout", stdout.String(), "41/50\n")
	test.Equal(t, "its stderr", stderr.String(), "note\n")
}

func TestAPollsValueIsItsLastLineOrWhyItFailed(t *testing.T) {
	for command, want := range map[string]string{
		`printf 'a\nb\n\n'`: "b", "echo out; echo why >&2; exit 2": "failed: exit 2: why", "exit 1": "failed: exit 1",
		"kill $$": "failed: signal: terminated", "yes | head -c 100000; echo end": "end",
	} {
		line, err := lastLine(config.Poll{Command: command, Timeout: core.Duration(test.Patience)}, t.TempDir())
		if err != nil {
			line += "failed: " + err.Error()
		}
		test.Equal(t, "the outcome of "+command, line, want)
	}
	_, err := lastLine(config.Poll{Command: "sleep 60", Timeout: core.Duration(time.Millisecond)}, t.TempDir())
	test.Has(t, err, "timed out after 1ms")
}

func TestAPollGetsTheWorstLevelThatMatches(t *testing.T) {
	poll := config.Poll{OK: "CI", Error: "failure"}
	for value, want := range map[string]string{"CI failure": "error", "CI success": "ok", "other": ""} {
		test.Equal(t, "the level of "+value, test.Must(levelOf(poll, value)), want)
	}
	test.Equal(t, "the trouble with good patterns", CheckPolls(config.Config{Polls: map[string]config.Poll{"ci": poll}}), nil)
	test.Has(t, CheckPolls(config.Config{Polls: map[string]config.Poll{"ci": {Warn: "("}}}), "poll.ci.warn: ")
}
