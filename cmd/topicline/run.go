package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/publish"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/proc"
)

// maxLabelCells leaves room for the outcome within the limits on a value.
const maxLabelCells = 200

func runCommand(g *globals) *cobra.Command {
	var request publish.Request
	var label string
	cmd := &cobra.Command{
		Use:   "run TOPIC [--label TEXT] -- COMMAND [ARG...]",
		Short: "Run a command, and publish that it runs and how it ends",
		Long: `Publish that a command is running, and then "✓ label 42s" or "✗ label exit 2".
Its streams, signals and exit status pass through, and trouble with the
registry never fails it.`,
		Example: `  topicline run tests -- go test ./...
  topicline run ci-shop --label "Release x64" --ttl 1h -- make release`,
		ValidArgsFunction: completeTopic(g),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.ArgsLenAtDash() != 1 || len(args) < 2 {
				return errors.New("run takes a topic, then -- and the command: topicline run tests -- make test")
			}
			request.Topic, request.Whole = args[0], true
			label = say.Short(cmp.Or(label, args[0]), maxLabelCells)
			publisher, err := g.publisher()
			say.Warning(err)
			status, fatal := runReported(args[1:], label, func(value string, level core.Level) {
				if err == nil {
					request.Value, request.Level = value, string(level)
					result, err := publisher.Publish(request, time.Now())
					say.Warning(errors.Join(err, result.Warning))
				}
			})
			publisher.Wait()
			if fatal == syscall.SIGINT && proc.FromKeyboard(fatal) {
				dieOfInterrupt()
			}
			return exitCode(status)
		},
	}
	cmd.Flags().StringVar(&label, "label", "", "`TEXT` to show; the topic's name by default")
	addLifetimeFlags(cmd, &request)
	return cmd
}

func runReported(command []string, label string, report func(string, core.Level)) (status int, fatal os.Signal) {
	signals := make(chan os.Signal, 8)
	for _, s := range proc.Signals {
		// One that is ignored, as under nohup, must stay so for the command.
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	// A warning written to a closed pipe must not end this process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	announced := make(chan struct{})
	go func() {
		report("▶ "+label+" running", core.Info)
		close(announced)
	}()
	select {
	case <-announced:
	case <-time.After(time.Second): // a locked registry must not hold up the command
	}

	start := time.Now()
	status, fatal = runChild(command, signals)
	took := time.Since(start).Round(time.Second)
	<-announced
	if status == 0 {
		report(fmt.Sprintf("✓ %s %v", label, took), core.OK)
	} else {
		report(fmt.Sprintf("✗ %s exit %d", label, status), core.Error)
	}
	return status, fatal
}

// runChild returns the status that a shell would report, and the signal that
// ended the command, if one did.
func runChild(command []string, signals <-chan os.Signal) (int, os.Signal) {
	select {
	case s := <-signals: // it came before the command could hear it
		return 128 + int(s.(syscall.Signal)), s
	default:
	}
	child := exec.Command(command[0], command[1:]...)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := child.Start(); err != nil {
		say.Error(err)
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return 127, nil
		}
		return 126, nil
	}
	go func() {
		for s := range signals {
			// A second Ctrl-C makes many programs give up their clean-up.
			if !proc.FromKeyboard(s) {
				_ = child.Process.Signal(s)
			}
		}
	}()
	_ = child.Wait() // its state says more
	if status, ok := child.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), status.Signal()
	}
	return child.ProcessState.ExitCode(), nil
}

// dieOfInterrupt ends this process as Ctrl-C ended its command. Bash takes any
// exit status, even 130, to mean that Ctrl-C was handled, and goes on with its script.
func dieOfInterrupt() {
	signal.Reset(os.Interrupt)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(os.Interrupt) == nil {
		time.Sleep(time.Second) // another thread may take the signal
	}
}
