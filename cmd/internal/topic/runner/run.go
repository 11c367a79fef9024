// Package runner publishes how a command does.
package runner

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"syscall"
	"time"

	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

const (
	// maxLabelCells leaves room for the outcome within the limits on a value.
	maxLabelCells = 200
	// registryWait is the longest that a locked registry holds up the command's start, or a signal.
	registryWait = time.Second
)

// A Run is one command whose state is a topic.
type Run struct {
	Publisher *publish.Publisher
	// Request has the topic and its options.
	Request  publish.Request
	Label    string
	Progress *regexp.Regexp
	Command  []string
}

// Do runs the command, and returns the status that a shell would report. If
// Ctrl-C ended the command, it ends this process too.
func (r Run) Do() int {
	signals := make(chan os.Signal, 8)
	for _, s := range proc.Signals {
		// One that is ignored, as under nohup, must stay so for the command.
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	// A warning written to a closed pipe must not end this process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	rep := newReporter(r)
	go rep.report()
	var out ending
	select {
	case s := <-signals:
		out = ending{status: 128 + int(s.(syscall.Signal)), fatal: s, signalled: true}
	case <-rep.announced:
		out = runChild(r.Command, signals, rep.progress)
	case <-time.After(registryWait):
		out = runChild(r.Command, signals, rep.progress)
	}
	rep.ended <- out.status

	if awaitReport(rep.reported, signals, out.signalled) {
		select {
		case <-signals:
		case <-rep.forwarded:
		}
	} else {
		say.Warning(errors.New("the registry is locked, so the command's end was not published"))
	}
	if out.fatal == syscall.SIGINT && proc.FromKeyboard(out.fatal) {
		dieOfInterrupt()
	}
	return out.status
}

// awaitReport reports whether the command's end was published in time. A signal
// shortens the wait but never ends it: Ctrl-C goes to the whole process group,
// and may end the command before this process hears of it.
func awaitReport(reported <-chan struct{}, signals <-chan os.Signal, signalled bool) bool {
	if !signalled {
		select {
		case <-reported:
			return true
		case <-time.After(3 * files.WriterWait):
			return false
		case <-signals:
		}
	}
	for limit := time.After(registryWait); ; {
		select {
		case <-reported:
			return true
		case <-limit:
			return false
		case <-signals: // a repeat, as timeout(1) sends, must not cut the posts short
		}
	}
}

type ending struct {
	status int
	// fatal is the signal that ended the command, and signalled is set if this process got any.
	fatal     os.Signal
	signalled bool
}

func runChild(command []string, signals <-chan os.Signal, progress *progress) (out ending) {
	child := exec.Command(command[0], command[1:]...)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	finish, err := progress.start(child)
	if err != nil {
		return ending{status: startFailure(command[0], err)}
	}
	exited := make(chan struct{})
	go func() {
		_ = child.Wait() // its state says more
		finish()
		close(exited)
	}()
	for {
		select {
		case s := <-signals:
			// A second Ctrl-C makes many programs give up their clean-up.
			out.signalled = true
			if !proc.FromKeyboard(s) {
				_ = child.Process.Signal(s)
			}
		case <-exited:
			out.status = child.ProcessState.ExitCode()
			if status, ok := child.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
				out.status, out.fatal = 128+int(status.Signal()), status.Signal()
			}
			return out
		}
	}
}

func startFailure(program string, err error) int {
	if errors.Is(err, exec.ErrDot) {
		say.Error(fmt.Errorf("%s is in the current folder; to run it, write .%c%[1]s", program, filepath.Separator))
		return 127
	}
	say.Error(err)
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return 127
	}
	return 126
}

// dieOfInterrupt ends this process as Ctrl-C ended its command. Bash takes any
// exit status, even 130, to mean that Ctrl-C was handled, and goes on with its script.
func dieOfInterrupt() {
	signal.Reset(os.Interrupt)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(os.Interrupt) == nil {
		time.Sleep(time.Second) // another thread may take the signal
	}
}
