package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"runtime"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/shell"

	"github.com/topicline/topicline"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/runner"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/render"
)

func configEditCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:     "edit",
		Short:   "Open the config in your editor, and check the result",
		Long:    "Open the config in VISUAL or EDITOR, and check the result. If there is no file yet, it starts as the commented reference.",
		Example: "  EDITOR='code --wait' topicline config edit",
		Args:    cobra.NoArgs,
		RunE: g.withPaths(func(_ *cobra.Command, p paths.Paths, _ []string) error {
			editor, err := findEditor()
			if err != nil {
				return err
			}
			if _, err := os.Stat(p.Config()); errors.Is(err, fs.ErrNotExist) {
				if err := files.Replace(p.Config(), []byte(topicline.ConfigReference)); err != nil {
					return err
				}
			}
			cmd := exec.Command(editor[0], append(editor[1:], p.Config())...)
			cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
			// Ctrl-C is the editor's to handle.
			signal.Notify(make(chan os.Signal, 1), os.Interrupt)
			if err := cmd.Run(); err != nil {
				return fmt.Errorf("the editor %s failed: %w", editor[0], err)
			}
			c := config.Load(p)
			if err := errors.Join(c.Err, c.Formatter.CheckOptions(), runner.CheckPolls(c)); err != nil {
				return fmt.Errorf("%w\nthe file is saved as it is; run `topicline config edit` again to mend it", err)
			}
			printLine(render.Clean(p.Config()) + " is fine. See the line with: topicline preview")
			return nil
		}),
	}
}

// findEditor returns a program and its arguments.
func findEditor() (words []string, err error) {
	setting := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), map[bool]string{true: "notepad", false: "vi"}[runtime.GOOS == "windows"])
	if _, err := exec.LookPath(setting); err == nil {
		return []string{setting}, nil // A path may have spaces or backslashes, and no quotes.
	}
	if words, err = shell.Fields(setting, nil); err == nil {
		_, err = exec.LookPath(append(words, "")[0])
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start the editor: %w; set VISUAL or EDITOR", err)
	}
	return words, nil
}
