package main

import (
	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/claude"
)

func uninstallCommand(g *globals) *cobra.Command {
	return planCommand(g, claude.Home.Uninstall, "Done. Topics and config are left as they are.", &cobra.Command{
		Use:     "uninstall",
		Short:   "Take topicline out of Claude Code",
		Long:    "Put back what install found, and keep whatever you have changed since. Topics and config stay.",
		Example: "  topicline uninstall",
	})
}
