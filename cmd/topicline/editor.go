package main

import (
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/line/editor"
	"github.com/topicline/topicline/cmd/internal/paths"
)

// editorCommand is hidden, because only the VS Code extension runs it.
func editorCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:    "editor",
		Short:  "Serve the VS Code extension, with lines of JSON on stdin and stdout",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, _ []string) error {
			// The editor may have been started from an agent's window or a tmux pane, but the person is in neither.
			p.Window = 0
			_ = os.Unsetenv("TMUX")
			runtime.GOMAXPROCS(1) // Waking a second thread costs more than the work that it would share.
			return editor.Serve(cmd.Context(), p, os.Stdin, stdout)
		}),
	}
}
