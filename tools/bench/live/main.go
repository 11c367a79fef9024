//go:build unix

// Command live measures the watcher, the hub, sync and the board with real processes on
// loopback, and prints a Markdown table. `make bench` builds what it needs.
package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

var (
	prefix = flag.String("prefix", "build", "the folder with bin/")
	only   = flag.String("only", "", "run only the parts that match this `regexp`")
)

// A rig is one part's folder and processes, which end with its context.
type rig struct {
	ctx context.Context
	dir string
	// running counts the processes that have not been waited for.
	running *sync.WaitGroup
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	*prefix = must(filepath.Abs(*prefix))
	if _, err := os.Stat("/proc/self/schedstat"); err != nil {
		log.Print("Skipping the hub, sync and the board: their memory and CPU time are read from Linux's /proc.")
		return
	}
	fmt.Println("\n| Case | Measured |\n|---|---|")
	for _, part := range []struct {
		name string
		run  func(rig)
	}{
		{"working day", workingDay}, {"remote", remoteWindows},
		{"hook", hookToLine}, {"idle waiters", idleWaiters}, {"idle sync", idleSync},
		{"100 members, 2 timed", func(r rig) { members(r, 100, 2, 100) }},
		{"100 members", func(r rig) { members(r, 100, 100, 50) }},
		{"board pages", openPages}, {"board browser", inBrowser},
		// It is last, because so many syncs can take all of a small machine, and then it fails.
		{"1000 members", func(r rig) { members(r, 1000, 1000, 10) }},
	} {
		if regexp.MustCompile(*only).MatchString(part.name) {
			withRig(part.run)
		}
	}
}

func withRig(run func(rig)) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	r := rig{ctx, must(os.MkdirTemp("", "topicline-bench")), new(sync.WaitGroup)}
	defer func() {
		stop()
		r.running.Wait()
		for _, pid := range r.residents("HOME=" + r.dir) {
			_ = syscall.Kill(pid, syscall.SIGKILL) // A watcher would stay for a while, and write to the folder.
		}
		time.Sleep(100 * time.Millisecond)
		check(os.RemoveAll(r.dir))
	}()
	run(r)
}

func (r rig) command(home, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.ctx, filepath.Join(*prefix, "bin", program), args...)
	cmd.Dir, cmd.Env = r.dir, []string{"HOME=" + r.dir, "TOPICLINE_HOME=" + filepath.Join(r.dir, home)}
	return cmd
}

func (r rig) output(home, program string, args ...string) string {
	return strings.TrimSpace(string(must(r.command(home, program, args...).Output())))
}

const prompted = `{"hook_event_name":"UserPromptSubmit"}`

func stopped(message string) string {
	return fmt.Sprintf(`{"hook_event_name":"Stop","last_assistant_message":%q}`, message)
}

// tell runs a hook for the window that a process stands for.
func (r rig) tell(home string, window int, event string) {
	hook := r.command(home, "topicline", "hook")
	hook.Env, hook.Stdin = append(hook.Env, fmt.Sprint("CLAUDE_PID=", window)), strings.NewReader(event)
	check(hook.Run())
}

// start returns a process once it has printed a line.
func (r rig) start(home, program string, args ...string) (pid int, line string) {
	cmd := r.command(home, program, args...)
	out := must(cmd.StdoutPipe())
	cmd.Stderr = cmd.Stdout
	check(cmd.Start())
	line, err := bufio.NewReader(out).ReadString('\n')
	r.running.Go(func() { _ = cmd.Wait() })
	check(err)
	return cmd.Process.Pid, strings.TrimSpace(line)
}

// peakMB is the most memory that a process has had resident.
func peakMB(pid int) float64 {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))
	return must(strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)) * 1024 / 1e6
}

func cpuTime(pid int) (total time.Duration) {
	for _, file := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))) {
		if stat, err := os.ReadFile(file); err == nil { // The thread may have ended.
			total += time.Duration(must(strconv.ParseInt(strings.Fields(string(stat))[0], 10, 64)))
		}
	}
	return total
}

func spread(times []time.Duration) string {
	slices.Sort(times)
	at := func(q float64) float64 { return times[int(q*float64(len(times)))].Seconds() * 1000 }
	return fmt.Sprintf("p50 %.0f ms, p99 %.0f ms", at(0.5), at(0.99))
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

// check panics, so that the processes are still ended.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
