//go:build unix

package main

import (
	"bytes"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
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

// members times from the start of a publish to the renaming of each member's mirror.
func members(r rig, count, rounds int) {
	hub, watcher := r.hub(), must(fsnotify.NewBufferedWatcher(16*uint(count)))
	defer watcher.Close()
	for i := range count {
		name := fmt.Sprint("member", i)
		r.join(name)
		if _, said := r.start(name, "topicline", "sync"); !strings.HasSuffix(said, "in step") {
			log.Panic(said)
		}
		check(watcher.Add(filepath.Join(r.dir, name, "shared", "team")))
	}
	// An agent publishes through a server that is already running.
	check(os.WriteFile(filepath.Join(r.dir, "publisher/config.toml"), append(must(os.ReadFile(filepath.Join(r.dir, "publisher/config.toml"))), "[fleet]\nsources = []\n"...), 0o600))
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
			must(agent.Call("tools/call", fmt.Sprintf(`{"name":"publish_status","arguments":{"topic":"topic-0","value":%q,"channel":"team"}}`, value)))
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
		times = slices.AppendSeq(times, maps.Values(arrived))
	}
	fmt.Printf("| A publish to the mirrors of %d members | %s; the hub has %.0f MB |\n", count, spread(times), peakMB(hub))
}
