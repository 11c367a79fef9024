//go:build unix

// Package e2e tests the real programs, built as `make build` builds them.
package e2e

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/topicline/topicline/internal/test"
)

// patience is how long anything may take before a test calls it a hang.
const patience = 60 * time.Second

// prefix holds bin/ and share/; plain/, where the server never has the race
// detector; and tools/ with the few system programs that tests may run.
// No real `claude` is on a test's PATH.
var prefix string

func TestMain(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		fmt.Println("Skipped with -short: these tests build and run the programs.")
		return
	}
	err := build()
	if err == nil {
		m.Run()
		// Background work may still be writing to the folder.
		for deadline := time.Now().Add(patience); processesIn(prefix) != "" && time.Now().Before(deadline); {
			time.Sleep(100 * time.Millisecond)
		}
	}
	if err := errors.Join(err, os.RemoveAll(prefix)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func build() (err error) {
	if prefix, err = os.MkdirTemp("", "topicline-e2e"); err != nil {
		return err
	}
	if prefix, err = filepath.EvalSymlinks(prefix); err != nil {
		return err
	}
	// With the Makefile's flags, whatever a test builds finds its dependencies compiled.
	check(errors.Join(os.Setenv("CGO_ENABLED", "0"), os.Setenv("GOFLAGS", goEnv("GOFLAGS")+" -trimpath")))
	commands := [][]string{{"make", "-C", "..", "build", "OUT=" + prefix}, {"cp", "-R", prefix + "/bin", prefix + "/plain"}}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		commands = append(commands, []string{"env", "CGO_ENABLED=1", "go", "build", "-race", "-o", prefix + "/bin/", "../cmd/topicline-mcp"})
	}
	for _, args := range commands {
		if out, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", args, err, out)
		}
	}
	err = errors.Join(os.Chmod(prefix, 0o755), os.Mkdir(prefix+"/tools", 0o755))
	for _, name := range []string{"sh", "sleep", "cat", "env", "wc", "stty"} {
		path, lookErr := exec.LookPath(name)
		err = errors.Join(err, lookErr, os.Symlink(path, prefix+"/tools/"+name))
	}
	return err
}

func goEnv(name string) string {
	return strings.TrimSpace(string(must(exec.Command("go", "env", name).Output())))
}

func environment(home string) []string {
	return []string{
		"HOME=" + home, "TOPICLINE_HOME=" + home + "/tl", "PATH=" + home + "/bin:" + prefix + "/bin:" + prefix + "/tools",
		"LANG=C.UTF-8", "GORACE=atexit_sleep_ms=0 halt_on_error=1",
	}
}

// A box is a throw-away home. Its methods take paths relative to that home.
type box struct {
	*testing.T
	home, dir string
	env       []string
	user      *syscall.Credential
}

// madeParallel has the tests that newBox has seen.
var madeParallel sync.Map

// newBox also lets the test run beside others.
func newBox(t *testing.T) box {
	if _, seen := madeParallel.LoadOrStore(t, true); !seen {
		t.Parallel()
	}
	return newSerialBox(t)
}

// newSerialBox is for a test that needs the whole machine, as a build does.
func newSerialBox(t *testing.T) box {
	home := must(filepath.EvalSymlinks(must(os.MkdirTemp(prefix, "home"))))
	b := box{T: t, home: home, dir: home + "/project", env: environment(home)}
	b.write("project/.git/HEAD", "")
	return b
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// with returns the same box with more in its environment.
func (b box) with(env ...string) box {
	b.env = slices.Concat(b.env, env)
	return b
}

// readOnly returns the box as a user who cannot write to the folder sees it.
func (b box) readOnly(folder string) box {
	if os.Getuid() == 0 {
		b.user = &syscall.Credential{Uid: 65534, Gid: 65534}
		check(exec.Command("chown", "-R", "65534:65534", b.home).Run())
	}
	check(exec.Command("chmod", "-R", "a-w", b.path(folder)).Run())
	b.Cleanup(func() { check(exec.Command("chmod", "-R", "u+w", b.path(folder)).Run()) })
	return b
}

func (b box) path(name string) string { return filepath.Join(b.home, name) }

func (b box) write(name, text string) {
	check(os.MkdirAll(filepath.Dir(b.path(name)), 0o755))
	check(os.WriteFile(b.path(name), []byte(text), 0o644))
}

// script puts a shell script on the box's PATH.
func (b box) script(name, body string) {
	// A shell writes it: a file that this process has open may be inherited by
	// another test's child, and cannot be executed until that child has started.
	check(os.MkdirAll(b.path("bin"), 0o755))
	write := exec.Command("sh", "-c", `cat >"$0.new" && chmod +x "$0.new" && mv "$0.new" "$0"`, b.path("bin/"+name))
	write.Stdin = strings.NewReader("#!/bin/sh\n" + body + "\n")
	check(write.Run())
}

func (b box) optional(name string) string { return test.Optional(b, name) }

func (b box) read(name string) string {
	data, _ := os.ReadFile(b.path(name))
	return string(data)
}

func (b box) command(program string, args ...string) *exec.Cmd {
	if !strings.Contains(program, "/") {
		program = prefix + "/bin/" + program
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*patience)
	b.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Dir = b.env, b.dir
	// A session of its own keeps a developer's terminal out of the test.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: b.user}
	return cmd
}

type result struct {
	stdout, stderr string
	code           int
}

func (b box) exec(stdin io.Reader, program string, args ...string) result {
	b.Helper()
	var stdout, stderr bytes.Buffer
	cmd := b.command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		b.Fatal(err)
	}
	return result{strings.TrimSuffix(stdout.String(), "\n"), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (b box) try(args ...string) result {
	b.Helper()
	return b.exec(nil, "topicline", args...)
}

// ok returns the output of a topicline command that must succeed.
func (b box) ok(args ...string) string {
	b.Helper()
	return b.succeeded(b.try(args...))
}

func (b box) succeeded(r result) string {
	b.Helper()
	if r.code != 0 {
		b.Fatalf("exit %d\n%s\n%s", r.code, r.stdout, r.stderr)
	}
	return r.stdout
}

// fails returns all that a topicline command printed before it exited 1.
func (b box) fails(args ...string) string {
	b.Helper()
	r := b.try(args...)
	if r.code != 1 {
		b.Fatalf("%.200q: exit %d, want 1\n%s\n%s", args, r.code, r.stdout, r.stderr)
	}
	return r.stdout + "\n" + r.stderr
}

func (b box) statusline(host string, args ...string) string {
	b.Helper()
	return b.succeeded(b.exec(b.sent(host), "topicline-statusline", args...))
}

// sent is a stdin that has its text before the program starts, since a status line does not wait long for it.
func (b box) sent(text string) *os.File {
	f := must(os.CreateTemp(prefix, "stdin"))
	b.Cleanup(func() { f.Close() })
	must(f.WriteAt([]byte(text), 0))
	return f
}

func (b box) plain() string {
	b.Helper()
	return b.ok("render", "--format", "plain")
}

func (b box) equal(got, want any) {
	b.Helper()
	if got != want {
		b.Fatalf("\ngot  %#v\nwant %#v", got, want)
	}
}

func (b box) contains(text string, parts ...string) {
	b.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.Fatalf("%q is not in:\n%.3000s", part, text)
		}
	}
}

func (b box) matches(text, pattern string) {
	b.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		b.Fatalf("%q does not match:\n%.3000s", pattern, text)
	}
}

func (b box) lacks(text string, parts ...string) {
	b.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			b.Fatalf("%q is in:\n%.3000s", part, text)
		}
	}
}

// becomes waits for get to return want.
func (b box) becomes(get func() string, want string) {
	b.Helper()
	got := get()
	for deadline := time.Now().Add(patience); got != want && time.Now().Before(deadline); got = get() {
		time.Sleep(50 * time.Millisecond)
	}
	b.equal(got, want)
}

// record is a registry record that was written some time ago.
func record(topic, value string, age time.Duration) string {
	return fmt.Sprintf(
		`{"topic":"%s","value":"%s","size":20,"last_updated":"%s"}`,
		topic,
		value,
		time.Now().Add(-age).Format(time.RFC3339Nano),
	)
}

const registryFile = "tl/status-topics.json"

func (b box) writeRegistry(records ...string) {
	b.write(registryFile, `{"version":1,"topics":[`+strings.Join(records, ",")+`]}`)
}

// processes lists what is running of the programs under test in this box.
func (b box) processes() string {
	if _, err := os.Stat("/proc/self/environ"); err != nil {
		b.Skip("this system has no /proc in which to look for processes")
	}
	return processesIn(b.home + "\x00")
}

// processesIn looks twice, because a relay can start its child and exit between the listing of /proc and its own turn.
func processesIn(home string) string {
	if found := scanProcesses(home); found != "" {
		return found
	}
	return scanProcesses(home)
}

func scanProcesses(home string) string {
	var ours strings.Builder
	for _, folder := range must(filepath.Glob("/proc/[0-9]*")) {
		args, _ := os.ReadFile(folder + "/cmdline") // it may have ended
		env, _ := os.ReadFile(folder + "/environ")
		if bytes.HasPrefix(args, []byte(prefix)) && strings.Contains("\x00"+string(env), "\x00HOME="+home) {
			ours.WriteString(strings.ReplaceAll(string(args), "\x00", " ") + "\n")
		}
	}
	return ours.String()
}
