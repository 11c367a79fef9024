package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/line/workshop"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/configfile"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/render"
)

func formatterAddCommand(g *globals) *cobra.Command {
	var pin string
	cmd := &cobra.Command{
		Use:   "add URL|FILE [--sha256 HEX]",
		Short: "Use a module or a script, from a URL or a file",
		Long: `Check a module or a script in the sandbox, and name it under [formatter] in your
config. A download is stored by its hash; run the command again to update it.
A file stays where it is, and an edit to it shows at once.`,
		Example: `  topicline formatter add https://example.com/team.wasm
  topicline formatter add mylayout/layout.star`,
		Args: cobra.ExactArgs(1),
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, args []string) error {
			s := store.Open(p)
			former := s.Config.Formatter
			live := draw.Preview(s, trialColumns, time.Now())
			added, warning, err := workshop.Add(cmd.Context(), live, strings.TrimSpace(args[0]), strings.ToLower(strings.TrimSpace(pin)))
			say.Warning(warning)
			if err == nil {
				err = configfile.Set(p, "formatter", keyUnlessEmpty("module", added.Module), keyUnlessEmpty("script", added.Script),
					keyUnlessEmpty("url", added.Address()), keyUnlessEmpty("sha256", added.SHA256))
			}
			if err != nil {
				return fmt.Errorf("nothing was changed: %w", err)
			}
			text := "added " + describeFormatter(added)
			if describeFormatter(former) == describeFormatter(added) {
				text += ", as before"
			} else if former.InUse() {
				text += "\nit replaces " + describeFormatter(former)
			}
			fmt.Fprint(stdout, printable.Lines("", text))
			return nil
		}),
	}
	cmd.Flags().StringVar(&pin, "sha256", "", "refuse a file that does not have this `HEX` digest")
	return cmd
}

// keyUnlessEmpty sets a key, or removes it if its value is empty.
func keyUnlessEmpty(name, value string) configfile.Key {
	if value == "" {
		return configfile.Key{Name: name}
	}
	return configfile.Key{Name: name, Value: value}
}

func describeFormatter(c config.Formatter) string {
	text := cmp.Or(c.URL, c.Module, c.Script)
	if c.SHA256 != "" {
		text += "\nsha256 " + c.SHA256
	}
	return text
}

func formatterTrustCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "trust",
		Short: "Let this project's own module draw the line",
		Long: `Record the hash of the module that this project's .topicline.toml names, and
download it if it has a url. It then runs in all the repository's worktrees, until it changes.`,
		Example: "  topicline formatter trust",
		Args:    cobra.NoArgs,
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, _ []string) error {
			c, err := config.ToTrust(p)
			if err == nil && c.URL != "" {
				printLine("downloading from " + render.Clean(c.URL))
				var warning error
				_, warning, err = workshop.Download(cmd.Context(), draw.Preview(store.Open(p), trialColumns, time.Now()), c)
				say.Warning(warning)
			}
			if err != nil {
				return err
			}
			digest, err := config.Trust(p, c)
			if err == nil {
				fmt.Fprintf(stdout, "trusted %s\nsha256 %s\n", render.Clean(cmp.Or(c.URL, c.Module)), digest)
			}
			return err
		}),
	}
}
