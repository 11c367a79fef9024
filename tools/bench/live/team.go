//go:build unix

package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/topicline/topicline/internal/mcpclient"
)

func (r rig) hub() (pid int) {
	pid, _ = r.start("", "topicline-hub", "serve", "--dir", "hub", "--listen", "127.0.0.1:0")
	r.join("publisher")
	for i := range 10 {
		r.output("publisher", "topicline", "publish", fmt.Sprint("topic-", i), "a value", "--channel", "team")
	}
	return pid
}

func (r rig) join(name string) {
	r.output(name, "topicline", "join", r.output("", "topicline-hub", "invite", name, "--dir", "hub"))
}

func idleSync(r rig) {
	const idle = 60 * time.Second
	r.hub()
	pid, _ := r.start("publisher", "topicline", "sync")
	time.Sleep(time.Second)
	before := cpuTime(pid)
	time.Sleep(idle)
	fmt.Printf("| An idle sync | %.1f MB, %.2f%% of a core |\n", peakMB(pid), 100*float64(cpuTime(pid)-before)/float64(idle))
}

// members times from the start of a publish to the renaming of a mirror, for the last few members to join.
// The others do the same work at the lowest priority, as on their own machines they would not take these cores.
func members(r rig, count, timed, rounds int) {
	hub, watcher := r.hub(), must(fsnotify.NewBufferedWatcher(16*uint(count)))
	defer watcher.Close()
	isTimed := map[string]bool{}
	for i := range count {
		name := fmt.Sprint("member", i)
		r.join(name)
		pid, said := r.start(name, "topicline", "sync")
		if !strings.HasSuffix(said, "in step") {
			log.Panic(said)
		}
		if i < count-timed {
			for _, thread := range must(os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))) {
				check(syscall.Setpriority(syscall.PRIO_PROCESS, must(strconv.Atoi(thread.Name())), 19))
			}
		} else {
			isTimed[filepath.Join(r.dir, name, "shared/team/mirror.json")] = true
		}
		check(watcher.Add(filepath.Join(r.dir, name, "shared", "team")))
	}
	// An agent publishes through a server that is already running.
	check(
		os.WriteFile(
			filepath.Join(r.dir, "publisher/config.toml"),
			append(must(os.ReadFile(filepath.Join(r.dir, "publisher/config.toml"))), "[fleet]\nsources = []\n"...),
			0o600,
		),
	)
	agent := must(mcpclient.Start(r.command("publisher", "topicline-mcp")))
	defer agent.Close() //nolint:errcheck // The figures are in by then.
	var times []time.Duration
	for round := range rounds {
		for quiet := time.After(400 * time.Millisecond); quiet != nil; {
			select {
			case <-watcher.Events:
			case <-quiet:
				quiet = nil
			}
		}
		value, start, arrived := fmt.Sprintf("build %d.", round), time.Now(), map[string]time.Duration{}
		var publishing sync.WaitGroup
		publishing.Go(func() {
			must(
				agent.Call("tools/call", fmt.Sprintf(`{"name":"publish_status","arguments":{"topic":"topic-0","value":%q,"channel":"team"}}`, value)),
			)
		})
		for giveUp := time.After(time.Minute); len(arrived) < count; {
			select {
			case event := <-watcher.Events:
				if !event.Has(fsnotify.Create) || filepath.Base(event.Name) != "mirror.json" || arrived[event.Name] != 0 {
					continue
				}
				if took := time.Since(start); bytes.Contains(must(os.ReadFile(event.Name)), []byte(value)) {
					arrived[event.Name] = took
				}
			case <-giveUp:
				log.Panicf("only %d of %d mirrors got a publish", len(arrived), count)
			}
		}
		publishing.Wait()
		for mirror := range isTimed {
			times = append(times, arrived[mirror])
		}
	}
	fmt.Printf("| A publish to %d of the mirrors of %d members | %s; the hub has %.0f MB |\n", timed, count, spread(times), peakMB(hub))
}

// idleWaiters runs the commands that wait for a change, while none comes.
func idleWaiters(r rig) {
	const idle = 60 * time.Second
	r.output("waiter", "topicline", "publish", "ci", "running")
	waiting := r.command("waiter", "topicline", "wait", "ci", "--level", "ok")
	check(waiting.Start())
	r.running.Go(func() { _ = waiting.Wait() })
	following, _ := r.start("waiter", "topicline", "log", "--follow")
	time.Sleep(time.Second)
	waitBefore, logBefore := cpuTime(waiting.Process.Pid), cpuTime(following)
	time.Sleep(idle)
	share := func(pid int, before time.Duration) float64 { return 100 * float64(cpuTime(pid)-before) / float64(idle) }
	fmt.Printf("| An idle `wait`, and `log --follow` | %.3f%% and %.3f%% of a core |\n",
		share(waiting.Process.Pid, waitBefore), share(following, logBefore))
}

// hookToLine times a hook from its start until a drawing that is started after it shows the change.
func hookToLine(r rig) {
	r.output("window", "topicline", "publish", "ci", "running")
	check(os.WriteFile(filepath.Join(r.dir, "window/config.toml"), []byte(`line = ["agents"]`), 0o600))
	window, _ := r.start("window", "topicline", "log", "--follow") // Any process can stand for the other window.
	var times []time.Duration
	for i := range 200 {
		end, want := []string{"Now?", "Now."}[i%2], []string{"?", "✓"}[i%2]
		r.tell("window", window, prompted)
		start := time.Now()
		r.tell("window", window, stopped(end))
		if line := r.output("window", "topicline-statusline"); !strings.Contains(line, want) {
			log.Panicf("the line is %q, without %s", line, want)
		}
		times = append(times, time.Since(start))
	}
	fmt.Printf("| From a hook's start to the changed line | %s |\n", spread(times))
}
