package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/line/fault"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/window/hook"
	"github.com/topicline/topicline/cmd/internal/window/roster"
)

// runHook takes in one event from a host. It prints nothing and ends well whatever happens, because a host shows the
// one to the model and the other to the person. Its arguments are parsed here, which spares it the building of every command.
func runHook(args []string) {
	started := roster.Now()
	defer func() { _ = recover() }()
	flags := flag.NewFlagSet("hook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	name, event, configFile := flags.String("host", hosts.Claude, ""), flags.String("event", "", ""), flags.String("config", "", "")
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
	p, err := paths.Find(*configFile, "", "")
	host, known := hosts.Named(*name)
	if err != nil || !known {
		return
	}
	if e, ok := host.Hooks.Parse(*event, hook.ReadInput(os.Stdin), started); ok {
		var faults fault.List
		faults.Add("hook", hook.Handle(p, host.Hooks.Dialect, e))
		faults.Record(p.State, p.Project)
	}
}

func hookCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "hook [--host NAME]",
		Short: "Take in an event from a coding agent; install sets this up",
		Long: `Read one event of a host's hooks on stdin, note why its window needs a person,
and publish the checks that it tells of. It prints nothing, and always exits 0.`,
		Example: "  topicline hook --host gemini < event.json",
		// main runs it before any command is built, unless a global flag comes first.
		Run: func(*cobra.Command, []string) { runHook([]string{"--config", g.config}) },
	}
}
