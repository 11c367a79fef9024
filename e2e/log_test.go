//go:build unix

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

const logFile = "tl/topics.log"

func TestLogWorksWithoutConfig(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "t", "on the line")
	b.contains(b.connect().publish(`{"topic":"t","value":"a\n<b>\u009b","level":"warn","channel":"LOG"}`), "written to "+b.path(logFile))
	b.ok("publish", "t", "--channel", "log")
	b.equal(regexp.MustCompile(`"time":"20[^"]+Z"`).ReplaceAllString(b.read(logFile), "TIME"),
		`{TIME,"topic":"t","value":"a\n<b>\u009b","level":"warn","project":"`+b.dir+`"}`+"\n"+
			`{TIME,"topic":"t","value":"","level":"info","project":"`+b.dir+`"}`+"\n")
	b.equal(b.plain(), "on the line")
}

func TestLogLinesStayWholeAcrossRotation(t *testing.T) {
	b := newBox(t)
	const limit, writers, each = 5 << 20, 8, 10
	old := strings.Repeat("{}\n", (limit-100_000)/3)
	b.write(logFile, old)
	var running sync.WaitGroup
	for i := range writers {
		running.Go(func() {
			for j := range each {
				if r := b.try("publish", fmt.Sprint(i, "-", j), strings.Repeat("x", 4000), "--channel", "log"); r.code != 0 {
					t.Error(r.stderr)
				}
			}
		})
	}
	running.Wait()
	rotated := b.read(logFile + ".1")
	if len(rotated) > limit || len(rotated) < limit-4200 {
		t.Fatalf("rotated at %d bytes", len(rotated))
	}
	topics := map[string]bool{}
	for line := range strings.Lines(strings.TrimPrefix(rotated, old) + b.read(logFile)) {
		b.equal(gjson.Valid(line), true)
		topics[gjson.Get(line, "topic").Str] = true
	}
	b.equal(len(topics), writers*each)
}

func TestOnlyNewsIsForwarded(t *testing.T) {
	b := newBox(t)
	b.write("tl/config.toml", "[channels.audit]\ntype = 'log'\npath = 'audit.log'\nforward = ['error', 'ok']")
	for _, publish := range [][2]string{
		{"1", "info"}, {"1", "error"}, {"1", "error"}, {"2", "warn"}, {"3", "ok"}, {"", "error"}, {"3", "ok"},
	} {
		b.ok("publish", "t", publish[0], "--level", publish[1])
	}
	b.equal(gjson.Get(b.read("tl/audit.log"), "..#.value").Raw, `["1","3","3"]`)
	b.contains(b.ok("publish", "t", "x", "--channel", "pager"), "not configured", "the channels are statusline, audit, log")
}
