package main

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

// completeTopic offers the visible topics as a command's first argument.
func completeTopic(g *globals) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		site, err := g.site()
		if len(args) > 0 || err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		topics, _ := site.Reader(site.Load()).Read(time.Now()) // a prompt is no place for the error
		var names []cobra.Completion
		for _, t := range core.Visible(topics, site.Project) {
			if name := render.Clean(t.Name); strings.HasPrefix(name, prefix) {
				names = append(names, cobra.CompletionWithDesc(name, render.Ruler{Ellipsis: "…"}.Cut(render.Clean(t.Value), 40)))
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

func completeFlag(cmd *cobra.Command, flag string, choices ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}
