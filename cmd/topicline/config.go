package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/render"
)

func configCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "config",
		Short: "Print the settings in force, as TOML",
		Long:  "Print the settings in force, as TOML that loads again. Secrets are left out.",
		Example: `  topicline config
  topicline config --config try.toml`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			site, err := g.site()
			if err != nil {
				return err
			}
			cfg := site.LoadWithProject()
			fmt.Printf("# config:   %s\n# registry: %s\n", render.Clean(site.File()), render.Clean(site.RegistryFile()))
			var text strings.Builder
			encoder := toml.NewEncoder(&text)
			encoder.Indent = ""
			if err := encoder.Encode(cfg); err != nil {
				return err
			}
			fmt.Print(say.Inert(text.String()))
			return errors.Join(cfg.Err, cfg.ProjectErr)
		},
	}
}
