//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// hostJSON has the shape and size of Claude Code's, whose timer changes on every run.
const hostJSON = `{"session_id":"25b76ef5-335d-4ce3-9e96-91b0db75932c",` +
	`"transcript_path":"%[1]s/25b76ef5-335d-4ce3-9e96-91b0db75932c.jsonl",` +
	`"cwd":"%[1]s","effort":{"level":"medium"},"model":{"id":"claude-opus-5-6","display_name":"Opus 5.6"},` +
	`"workspace":{"current_dir":"%[1]s","project_dir":"%[1]s","added_dirs":[]},"version":"2.1.358","output_style":{"name":"default"},` +
	`"cost":{"total_cost_usd":0,"total_duration_ms":%[2]d,"total_api_duration_ms":0,"total_lines_added":0,"total_lines_removed":0},` +
	`"context_window":{"total_input_tokens":0,"total_output_tokens":0,"context_window_size":1000000,"current_usage":null,` +
	`"used_percentage":12,"remaining_percentage":88},"rate_limits":{"five_hour":{"used_percentage":24,"resets_at":%[3]d},` +
	`"seven_day":{"used_percentage":41,"resets_at":%[3]d}},"exceeds_200k_tokens":false,"fast_mode":false,"thinking":{"enabled":true}}` + "\n"

// A benchCase is one command in a throw-away home.
type benchCase struct {
	name, home string
	args       []string
	// want must be in the output, so that a quick failure cannot pass for speed.
	want string
	// unwanted, if set, must not be.
	unwanted string
	// every thins out a slow case's rounds.
	every int
	// before and after run around each measurement, untimed.
	before, after func()
	// timed, if set, is timed in place of the command, which then gives only the memory.
	timed func()
	// folder, if set, gives the working folder in place of the home's own project.
	folder func() string
	// stdin replaces the host's JSON.
	stdin string
	env   []string

	times  []time.Duration
	missed int
}

func newCase(dir, name, want string, args ...string) *benchCase {
	c := &benchCase{name: name, home: must(os.MkdirTemp(dir, "home")), args: args, want: want, before: func() {}, after: func() {}}
	c.write("project/.git/HEAD", "ref: refs/heads/main\n")
	c.write("project/25b76ef5-335d-4ce3-9e96-91b0db75932c.jsonl", "")
	return c
}

func (c *benchCase) write(name, text string) {
	path := filepath.Join(c.home, name)
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, []byte(text), 0o600))
}

func (c *benchCase) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = filepath.Join(c.home, "project")
	if c.folder != nil {
		cmd.Dir = c.folder()
	}
	cmd.Env = []string{"HOME=" + c.home, "PATH=" + os.Getenv("PATH"), "COLUMNS=100", "LANG=C.UTF-8", "TERM=xterm-256color"}
	cmd.Env = append(cmd.Env, c.env...)
	return cmd
}

// run times a process from its start to its exit. Its input is in the pipe
// beforehand and its output is read afterwards, so this program adds no work.
func (c *benchCase) run(wrapper ...string) (took time.Duration, right bool, stderr string) {
	c.before()
	cmd := c.command(append(wrapper, c.args...)...)
	var report strings.Builder
	if wrapper != nil {
		cmd.Stderr = &report
	}
	stdin, feed, err := os.Pipe()
	check(err)
	if c.stdin == "" {
		must(fmt.Fprintf(feed, hostJSON, cmd.Dir, time.Now().UnixMilli(), time.Now().Unix()+7200))
	}
	must(feed.WriteString(c.stdin))
	feed.Close()
	defer stdin.Close()
	drain, stdout, err := os.Pipe()
	check(err)
	defer drain.Close()
	cmd.Stdin, cmd.Stdout = stdin, stdout

	start := time.Now()
	err = cmd.Run()
	took = time.Since(start)
	c.after()
	stdout.Close()
	out := string(must(io.ReadAll(drain)))
	return took, err == nil && strings.Contains(out, c.want) && !strings.Contains(out, "⚠") &&
		(c.unwanted == "" || !strings.Contains(out, c.unwanted)), report.String()
}

func (c *benchCase) warmUp() {
	await(c.name+" to print "+c.want, func() bool {
		_, right, _ := c.run()
		return right
	})
}

func (c *benchCase) measure() {
	if c.timed != nil {
		start := time.Now()
		c.timed()
		c.times = append(c.times, time.Since(start))
		return
	}
	took, right, _ := c.run()
	c.times = append(c.times, took)
	if !right {
		c.missed++
	}
}

// quantile is in milliseconds.
func (c *benchCase) quantile(q float64) float64 {
	slices.Sort(c.times)
	return c.times[int(q*float64(len(c.times)))].Seconds() * 1000
}

// peakMB is the middle of three more runs.
func (c *benchCase) peakMB() float64 {
	var peaks []int
	for range 3 {
		_, _, report := c.run(filepath.Join(*prefix, "bench/peak"))
		peaks = append(peaks, must(strconv.Atoi(report)))
	}
	slices.Sort(peaks)
	return float64(peaks[1]) / 1e6
}
