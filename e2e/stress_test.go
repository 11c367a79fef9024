//go:build unix

package e2e

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

var (
	stressWriters = flag.Int("stress.writers", 8, "processes that publish at once")
	stressFaults  = flag.Int("stress.faults", 1, "how often the hub is killed")
	stressRounds  = flag.Int("stress.rounds", 40, "publishes that each must get acknowledged")
)

// A writer counts upward in a topic of its own. A write that is lost, or that
// puts back an old registry, shows as a count below the acknowledged one.
type writer struct {
	box
	topic        string
	random       *rand.Rand
	acknowledged atomic.Int64
	// began is when the process began that made the last acknowledged publish, or one before it.
	began         atomic.Int64
	kills, pauses int
}

func (w *writer) next() string { return fmt.Sprint(w.acknowledged.Load() + 1) }

// mayKill kills one process in three, and pauses a few others, at a random moment
// within about the time that one needs.
func (w *writer) mayKill(cmd *exec.Cmd, within time.Duration) {
	if w.random.IntN(3) == 0 {
		time.AfterFunc(time.Duration(w.random.Int64N(int64(within))), func() { _ = cmd.Process.Kill() })
	} else if w.random.IntN(20) == 0 {
		w.pauses++
		time.AfterFunc(time.Duration(w.random.Int64N(int64(within))), func() {
			_ = cmd.Process.Signal(syscall.SIGSTOP)
			time.Sleep(150 * time.Millisecond)
			_ = cmd.Process.Signal(syscall.SIGCONT)
		})
	}
}

func (w *writer) finish(cmd *exec.Cmd) (survived bool) {
	err := cmd.Wait()
	if code := cmd.ProcessState.ExitCode(); code > 0 {
		w.Errorf("%s: %v", cmd, err)
	} else if code < 0 {
		w.kills++
	}
	return err == nil
}

func (w *writer) throughCLI(within time.Duration) {
	cmd := w.command("topicline", "publish", w.topic, w.next())
	check(cmd.Start())
	w.mayKill(cmd, within)
	if w.finish(cmd) {
		w.acknowledged.Add(1)
	}
}

func (w *writer) throughMCP(within time.Duration) {
	cmd := w.command("topicline-mcp")
	in, out := must(cmd.StdinPipe()), bufio.NewScanner(must(cmd.StdoutPipe()))
	check(cmd.Start())
	w.mayKill(cmd, within)
	_, _ = io.WriteString(in, initialize)
	out.Scan()
	for id := 1; id <= 5; id++ {
		_, _ = io.WriteString(in, callLine(id, `{"topic":"`+w.topic+`","value":`+w.next()+`}`))
		if !out.Scan() || !json.Valid(out.Bytes()) {
			break
		}
		if !strings.Contains(strings.Replace(out.Text(), " (forwarding to chat)", "", 1), `"`+w.topic+": "+w.next()+`"`) {
			w.Errorf("refused: %s", out.Text())
		}
		w.acknowledged.Add(1)
	}
	in.Close()
	w.finish(cmd)
}

func checkCounts(b box, writers []*writer) {
	least, since := map[string]int64{}, map[string]time.Time{}
	for _, w := range writers {
		since[w.topic] = time.Unix(0, w.began.Load())
		least[w.topic] = w.acknowledged.Load()
	}
	r := b.try("list", "--json")
	var topics []struct {
		Topic, Value string
		Updated      time.Time `json:"last_updated"`
	}
	if err := json.Unmarshal([]byte(r.stdout), &topics); err != nil {
		b.Errorf("a reader saw a broken registry: %s", r.stderr)
	}
	for _, topic := range topics {
		// A writer that read the clock before a pause would push the others' times back.
		if topic.Updated.Before(since[topic.Topic]) {
			b.Errorf("%s has a time from before its acknowledged publish began", topic.Topic)
		}
		if count, _ := strconv.ParseInt(topic.Value, 10, 64); count >= least[topic.Topic] {
			delete(least, topic.Topic)
		}
	}
	for topic, count := range least {
		if count > 0 {
			b.Errorf("%s lost its acknowledged publish %d: %s", topic, count, r.stdout)
		}
	}
}

func TestStress(t *testing.T) {
	b := newSerialBox(t)
	// Half the writers are in a second home, whose registry is a link to the first's.
	linked := newSerialBox(t)
	b.ok("publish", "first", "x")
	linked.write("tl/config.toml", "")
	check(os.Symlink(b.path(registryFile), linked.path(registryFile)))
	// The servers of one home forward everything to a slow webhook.
	slow := b.hook("slack", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(20 * time.Millisecond)
		reply(200, "ok")(w, r)
	})
	b.replace("tl/config.toml", "'error'", "'info'")
	writers := make([]*writer, *stressWriters)
	var running sync.WaitGroup
	for i := range writers {
		w := &writer{box: []box{b, linked}[i/2%2], topic: fmt.Sprint("w", i), random: rand.New(rand.NewPCG(1, uint64(i)))}
		writers[i] = w
		publish := []func(time.Duration){w.throughCLI, w.throughMCP}[i%2]
		running.Go(func() {
			for took := 20 * time.Millisecond; w.acknowledged.Load() < int64(*stressRounds) && !t.Failed(); {
				start := time.Now()
				before := w.acknowledged.Load()
				publish(took)
				if w.acknowledged.Load() > before {
					w.began.Store(start.UnixNano())
				}
				took = min(max(time.Since(start), 5*time.Millisecond), time.Second)
			}
		})
	}
	var done atomic.Bool
	go func() { running.Wait(); done.Store(true) }()
	reads := 0
	for ; !done.Load(); reads++ {
		checkCounts(b, writers)
		if r := b.try("render"); r.code != 0 {
			t.Errorf("a render failed: %s", r.stderr)
		}
	}
	checkCounts(b, writers)

	// The next write takes over the one temporary file that a killed writer can leave.
	b.ok("publish", "last", "x")
	check(filepath.WalkDir(b.path("tl"), func(path string, _ fs.DirEntry, err error) error {
		b.lacks(path, ".tmp", ".corrupt")
		return err
	}))
	b.becomes(b.processes, "")

	kills, pauses, acknowledged := 0, 0, int64(0)
	for _, w := range writers {
		kills, pauses, acknowledged = kills+w.kills, pauses+w.pauses, acknowledged+w.acknowledged.Load()
	}
	t.Logf(
		"%d writers, %d acknowledged publishes, %d kills, %d pauses, %d forwards, %d renders",
		len(writers),
		acknowledged,
		kills,
		pauses,
		slow.count(),
		reads,
	)
	if kills == 0 || slow.count() == 0 {
		t.Error("no writer was killed, or nothing was forwarded")
	}
}
