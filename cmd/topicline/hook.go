package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/line/fault"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/window/hook"
	"github.com/topicline/topicline/cmd/internal/window/roster"
)

// runHook takes in one event from a host. It prints nothing but the answer to --permit, and exits with 0 whatever happens,
// because a host shows a hook's output to the model and its errors to the person.
// Its arguments are parsed here, which spares it the building of every command.
func runHook(args []string) {
	started := roster.Now()
	var p paths.Paths
	var faults fault.List
	defer func() {
		if cause := recover(); cause != nil {
			faults.Add("hook", fmt.Errorf("it crashed: %v", cause))
		}
		if p.State != "" {
			faults.Record(p.State, p.Project)
		}
	}()
	flags := flag.NewFlagSet("hook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	name, event, configFile := flags.String("host", hosts.Claude, ""), flags.String("event", "", ""), flags.String("config", "", "")
	project := flags.String("project", "", "")
	permit := flags.Bool("permit", false, "")
	flags.Func("env", "", func(setting string) error {
		name, value, _ := strings.Cut(setting, "=")
		return os.Setenv(name, value)
	})
	if flags.Parse(args) != nil {
		return
	}
	if *permit {
		fmt.Print(hosts.Permit(hook.ReadInput(os.Stdin)))
		return
	}
	p, err := paths.Find(*configFile, *project, "")
	host, known := hosts.Named(*name)
	if err != nil || !known {
		return
	}
	if e, ok := host.Hooks.Parse(*event, hook.ReadInput(os.Stdin), started); ok {
		faults.Add("hook", hook.Handle(p, host.Hooks.Dialect, e))
	}
}

// hookArguments reports whether a command line calls the hook, and returns it without that word. Global flags may come before it.
func hookArguments(args []string) (rest []string, isHook bool) {
	at := 0
	for at < len(args) && strings.HasPrefix(args[at], "--") {
		if !strings.Contains(args[at], "=") {
			at++
		}
		at++
	}
	if at >= len(args) || args[at] != "hook" || slices.Contains(args, "--help") || slices.Contains(args, "-h") {
		return nil, false
	}
	return slices.Concat(args[:at], args[at+1:]), true
}

// hookCommand is only for the help, since main runs the hook before any command is built.
func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook [--host NAME]",
		Short: "Take in an event from a coding agent; install sets this up",
		Long: `Read one event of a host's hooks on stdin, note why its window needs a person,
and publish the checks that it tells of. It prints nothing, and always exits 0.`,
		Example: "  topicline hook --host gemini < event.json",
		Run:     func(_ *cobra.Command, args []string) { runHook(args) },
	}
}
