package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/render"
)

var (
	//go:embed starter/layout.star
	starlarkStarter string
	//go:embed starter/main.go.txt
	goStarter string
)

type starter struct {
	files map[string]string
	// build is the command that makes product, which the config's key names.
	build, key, product string
}

func formatterNewCommand() *cobra.Command {
	var language string
	cmd := &cobra.Command{
		Use:   "new [--lang starlark|go] DIR",
		Short: "Write a working formatter to start from",
		Example: `  topicline formatter new --lang starlark mylayout
  topicline formatter new --lang go mylayout`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir, err := filepath.Abs(args[0])
			if err != nil {
				return err
			}
			switch language {
			case "starlark":
				return starter{files: map[string]string{"layout.star": starlarkStarter}, key: "script", product: "layout.star"}.write(dir)
			case "go":
				return starter{
					files: map[string]string{"main.go": goStarter, "go.mod": "module layout\n\ngo 1.21\n"},
					build: "GOOS=wasip1 GOARCH=wasm go build -o layout.wasm .", key: "module", product: "layout.wasm",
				}.write(dir)
			default:
				return errors.New("--lang must be starlark or go")
			}
		},
	}
	cmd.Flags().StringVar(&language, "lang", "starlark", "the starter's `LANGUAGE`: starlark, which needs no toolchain, or go")
	completeFlag(cmd, "lang", "starlark", "go")
	return cmd
}

func (s starter) write(dir string) error {
	for name := range s.files {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s exists already, so nothing was written; choose another folder", filepath.Join(dir, name))
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, text := range s.files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	dir = render.Clean(dir)
	steps := []string{"cd " + shellcmd.POSIX.Quote(dir)}
	if s.build != "" {
		steps = append(steps, s.build)
	}
	steps = append(steps, "topicline formatter check "+s.product)
	fmt.Fprintf(stdout, "Wrote a starter. To try it:\n\n  %s\n\n", strings.Join(steps, "\n  "))
	fmt.Fprintf(stdout, "To use it, add this to the file that `topicline config` names:\n\n  [formatter]\n  %s = %q\n\n",
		s.key, filepath.ToSlash(filepath.Join(dir, s.product)))
	fmt.Fprintln(stdout, "To share it, put the same in a project's .topicline.toml, with a relative path.")
	return nil
}
