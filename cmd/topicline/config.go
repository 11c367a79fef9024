package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/runner"
	"github.com/topicline/topicline/render"
)

func configCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Print the settings in force, as TOML",
		Long:  "Print the settings in force, as TOML that loads again. Secrets are left out.",
		Example: `  topicline config
  topicline config pick
  topicline config edit
  topicline config --config try.toml`,
		Args: cobra.NoArgs,
		RunE: g.withPaths(func(_ *cobra.Command, p paths.Paths, _ []string) error {
			cfg := config.LoadWithProject(p)
			fmt.Fprintf(stdout, "# config:   %s\n# registry: %s\n", render.Clean(p.Config()), render.Clean(p.Registry()))
			var text strings.Builder
			encoder := toml.NewEncoder(&text)
			encoder.Indent = ""
			if err := encoder.Encode(cfg); err != nil {
				return err
			}
			fmt.Fprint(stdout, printable.Escape(text.String()))
			return errors.Join(cfg.Err, cfg.ProjectErr, cfg.Formatter.CheckOptions(), runner.CheckPolls(cfg))
		}),
	}
	cmd.AddCommand(configEditCommand(g), configPickCommand(g))
	return cmd
}
