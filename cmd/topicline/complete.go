package main

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/render"
)

// completeTopic offers the visible topics as a command's first argument.
func completeTopic(g *globals) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		p, err := g.paths()
		if len(args) > 0 || err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		topics, _ := store.Open(p).Visible(time.Now()) // a prompt is no place for the error
		var names []cobra.Completion
		for _, t := range topics {
			if name := render.Clean(t.Name); strings.HasPrefix(name, prefix) {
				names = append(names, cobra.CompletionWithDesc(name, printable.Short(t.Value, 40)))
			}
		}
		return withoutRiskyTwins(names), cobra.ShellCompDirectiveNoFileComp
	}
}

// withoutRiskyTwins drops names that begin alike up to a character that needs
// quoting. Cobra's bash script inserts a shared beginning unquoted, and
// evaluates it at the next Tab, so two names could run a command.
func withoutRiskyTwins(names []cobra.Completion) []cobra.Completion {
	riskyStart := func(completion cobra.Completion) string {
		name, _, _ := strings.Cut(completion, "\t")
		end := strings.IndexAny(name, " !\"#$&'()*;<>?[\\]^`{|}~") + 1
		return strings.ToLower(name[:end]) // readline can be told to ignore case
	}
	count := map[string]int{}
	for _, name := range names {
		count[riskyStart(name)]++
	}
	return slices.DeleteFunc(names, func(name cobra.Completion) bool {
		start := riskyStart(name)
		return start != "" && count[start] > 1
	})
}

func completeFlag(cmd *cobra.Command, flag string, choices ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}
