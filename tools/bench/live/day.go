//go:build unix

package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
)

const (
	dayWindows, dayToolCalls = 10, 10
	dayMeasured              = 2 * time.Minute
	// listTime is the CPU time of the real `claude agents --json`, which is charged for each question to its stand-in.
	listTime = 100 * time.Millisecond
)

// A day has the windows of one user, who has run `topicline install`.
type day struct {
	rig
	settings     gjson.Result
	lines, hooks atomic.Int64
}

// workingDay runs ten windows as Claude Code does, each with its server, its line once a second, and a turn a minute.
func workingDay(r rig) {
	d := &day{rig: r}
	r.output("day", "topicline", "install")
	d.settings = gjson.ParseBytes(must(os.ReadFile(filepath.Join(r.dir, ".claude/settings.json"))))
	check(os.MkdirAll(filepath.Join(r.dir, ".claude/sessions"), 0o700))
	var pids []int
	var rows []string
	for i := range dayWindows {
		pid := r.idleProcess()
		pids, rows = append(pids, pid), append(rows, fmt.Sprintf(`{"pid":%d,"name":"shop-%d","status":"'$state'"}`, pid, i))
		check(os.MkdirAll(filepath.Join(r.dir, fmt.Sprint("shop", pid), ".git"), 0o700))
	}
	standIn := []byte("#!/bin/sh\nprintf x >>\"$HOME/asked\"\nsep=[\n")
	for i, pid := range pids {
		standIn = fmt.Appendf(standIn, "read state <\"$HOME/.claude/sessions/%d.json\"; printf %%s \"$sep\"'%s'; sep=,\n", pid, rows[i])
		d.touchHint(pid, "idle")
	}
	check(os.WriteFile(filepath.Join(r.dir, "claude"), append(standIn, "echo ]\n"...), 0o700))
	for _, pid := range pids {
		d.hook(pid, "SessionStart", "")
		server := d.inWindow(pid, filepath.Join(*prefix, "bin", "topicline-mcp"))
		must(server.StdinPipe())
		check(server.Start())
		r.running.Go(func() { _ = server.Wait() })
	}
	time.Sleep(5 * time.Second)

	d.hooks.Store(0)
	asked := func() int { return len(must(os.ReadFile(filepath.Join(r.dir, "asked")))) }
	askedBefore, before, start := asked(), r.residentCPU(), time.Now()
	var windows sync.WaitGroup
	for i, pid := range pids {
		windows.Go(func() { d.drawLines(pid, start.Add(time.Duration(i)*time.Second/dayWindows)) })
		windows.Go(func() { d.takeTurns(pid, start.Add(time.Duration(i)*2*time.Second)) })
	}
	windows.Wait()
	questions := asked() - askedBefore
	watching := r.residentCPU() - before + time.Duration(questions)*listTime
	lines, hooks := time.Duration(d.lines.Load()), time.Duration(d.hooks.Load())
	share := func(cpu time.Duration) float64 { return 100 * float64(cpu) / float64(dayMeasured) }
	fmt.Printf("| A working day of %d windows | lines %.2f%%, hooks %.2f%% and watching %.2f%% of a core, "+
		"with %d questions to Claude Code in %v. "+
		"Watching is %.2f of the lines (target 0.2), and the whole %.2f (target 2) |\n", dayWindows, share(lines), share(hooks), share(watching),
		questions, dayMeasured, float64(watching)/float64(lines), float64(lines+hooks+watching)/float64(lines))
}

// idleProcess stands for a host.
func (r rig) idleProcess() int {
	host := exec.CommandContext(r.ctx, "sleep", "1000")
	check(host.Start())
	r.running.Go(func() { _ = host.Wait() })
	return host.Process.Pid
}

// residentCPU is the CPU time so far of all the processes that run in the rig's home, with the children that they have waited for.
func (r rig) residentCPU() (total time.Duration) {
	for _, pid := range r.residents("HOME=" + r.dir) {
		total += cpuTime(pid) + childrensTime(pid)
	}
	return total
}

// residents are the processes that have a setting in their environment.
func (r rig) residents(setting string) (pids []int) {
	for _, file := range must(filepath.Glob("/proc/[0-9]*/environ")) {
		if env, _ := os.ReadFile(file); bytes.Contains(append([]byte{0}, env...), []byte("\x00"+setting+"\x00")) {
			pids = append(pids, must(strconv.Atoi(filepath.Base(filepath.Dir(file)))))
		}
	}
	return pids
}

func childrensTime(pid int) time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	return time.Duration(must(strconv.Atoi(fields[13]))+must(strconv.Atoi(fields[14]))) * 10 * time.Millisecond
}

func (d *day) inWindow(pid int, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(d.ctx, program, args...)
	cmd.Dir = filepath.Join(d.dir, fmt.Sprint("shop", pid))
	cmd.Env = d.command("day", "").Env
	cmd.Env = append(cmd.Env, "PATH="+d.dir, "COLUMNS=120", fmt.Sprint("CLAUDE_PID=", pid))
	return cmd
}

// shell runs a command of the settings through a shell, as Claude Code does, and adds its CPU time to a total.
func (d *day) shell(pid int, setting, input string, total *atomic.Int64) string {
	cmd := d.inWindow(pid, "/bin/sh", "-c", d.settings.Get(setting).Str)
	cmd.Stdin = strings.NewReader(input)
	output := must(cmd.Output())
	total.Add(int64(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()))
	return string(output)
}

func (d *day) hook(pid int, event, fields string) {
	input := fmt.Sprintf(`{"hook_event_name":%q,"session_id":"%d","cwd":"%s/shop%[2]d"%[4]s}`, event, pid, d.dir, fields)
	d.shell(pid, "hooks."+event+".0.hooks.0.command", input, &d.hooks)
}

func (d *day) touchHint(pid int, state string) {
	check(os.WriteFile(filepath.Join(d.dir, fmt.Sprintf(".claude/sessions/%d.json", pid)), []byte(state+"\n"), 0o600))
}

func (d *day) drawLines(pid int, start time.Time) {
	const host = `{"model":{"display_name":"Opus"},"context_window":{"used_percentage":40},"cost":{"total_cost_usd":1}}`
	line := ""
	for second := time.Duration(0); second < dayMeasured; second += time.Second {
		time.Sleep(time.Until(start.Add(second)))
		line = d.shell(pid, "statusLine.command", host, &d.lines)
	}
	if !strings.Contains(line, "✓ shop") {
		log.Panicf("the line is %q, with no window that has finished", line)
	}
}

// takeTurns has one tool call in each turn run the tests.
func (d *day) takeTurns(pid int, start time.Time) {
	for minute := time.Duration(0); minute < dayMeasured; minute += time.Minute {
		time.Sleep(time.Until(start.Add(minute)))
		turn := fmt.Sprintf(`,"prompt_id":"%d"`, minute)
		d.touchHint(pid, "busy")
		d.hook(pid, "UserPromptSubmit", turn+`,"prompt":"go on"`)
		for i := range dayToolCalls {
			tool := []string{`"Read","tool_input":{"file_path":"cart.go"}`, `"Bash","tool_input":{"command":"git diff"}`}[i%2]
			if i == dayToolCalls-1 {
				tool = `"Bash","tool_input":{"command":"go test ./..."}`
			}
			call := fmt.Sprintf(`%s,"tool_use_id":"%d-%d","tool_name":%s`, turn, minute, i, tool)
			time.Sleep(3 * time.Second)
			d.hook(pid, "PreToolUse", call)
			time.Sleep(200 * time.Millisecond)
			d.hook(pid, "PostToolUse", call+fmt.Sprintf(`,"tool_response":{"stdout":%q}`, strings.Repeat("ok  \tshop/cart\t0.1s\n", 100)))
		}
		time.Sleep(3 * time.Second)
		d.touchHint(pid, "idle")
		d.hook(pid, "Stop", turn+`,"last_assistant_message":"The cart now adds up.\n\n- It rounds once.\n- The tests pass."`)
	}
}
