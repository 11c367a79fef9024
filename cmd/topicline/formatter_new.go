package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/line/workshop"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/render"
)

func formatterNewCommand() *cobra.Command {
	var language string
	cmd := &cobra.Command{
		Use:   "new [--lang starlark|go|rust|zig] DIR",
		Short: "Write a working formatter to start from",
		Long:  "Write a formatter that draws the default line with one marked change, and fixtures for topicline formatter test.",
		Example: `  topicline formatter new mylayout
  topicline formatter new --lang rust mylayout`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir, err := filepath.Abs(args[0])
			if err != nil {
				return err
			}
			starter, product, err := workshop.New(language, dir)
			if err != nil {
				return err
			}
			key, steps := "script", []string{"cd " + shellcmd.POSIX.Quote(render.Clean(dir))}
			if starter.Build != "" {
				key, steps = "module", append(steps, starter.Build)
			}
			steps = append(steps, "topicline formatter test", "topicline formatter check "+filepath.Base(product))
			fmt.Fprintf(stdout, "Wrote a starter. To try it:\n\n  %s\n\n", strings.Join(steps, "\n  "))
			fmt.Fprintf(stdout, "To use it, run `topicline formatter add %s` there, or add this to your config:\n\n  [formatter]\n  %s = %q\n\n",
				filepath.Base(product), key, filepath.ToSlash(render.Clean(product)))
			fmt.Fprintln(stdout, "To share it, put the same in a project's .topicline.toml, with a relative path.")
			return nil
		},
	}
	cmd.Flags().StringVar(&language, "lang", "starlark", "the starter's `LANGUAGE`: starlark, which needs no toolchain, go, rust or zig")
	completeFlag(cmd, "lang", workshop.Languages()...)
	return cmd
}
