package main

import (
	"cmp"
	"context"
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
		Use:   "add URL [--sha256 HEX]",
		Short: "Download a module or a script, and use it",
		Long: `Download a module or a script, check it in the sandbox, store it by its hash,
and write url and sha256 under [formatter] in your config. Run it again to update.`,
		Example: "  topicline formatter add https://example.com/team.wasm",
		Args:    cobra.ExactArgs(1),
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, args []string) error {
			s := store.Open(p)
			c, former := s.Config.Formatter, s.Config.Formatter
			c.URL, c.SHA256 = strings.TrimSpace(args[0]), strings.ToLower(strings.TrimSpace(pin))
			digest, err := download(cmd.Context(), s, c)
			if err == nil {
				err = configfile.Set(p, "formatter", configfile.Key{Name: "module"}, configfile.Key{Name: "script"},
					configfile.Key{Name: "url", Value: c.URL}, configfile.Key{Name: "sha256", Value: digest})
			}
			if err != nil {
				return fmt.Errorf("nothing was changed: %w", err)
			}
			text := "added " + c.URL + "\nsha256 " + digest
			if former.URL != "" && former.SHA256 == digest {
				text += ", as before"
			} else if former.InUse() {
				text += "\nit replaces " + cmp.Or(former.URL, former.Module, former.Script) + strings.TrimSuffix("\nsha256 "+former.SHA256, "\nsha256 ")
			}
			fmt.Fprint(stdout, printable.Lines("", text))
			return nil
		}),
	}
	cmd.Flags().StringVar(&pin, "sha256", "", "refuse a file that does not have this `HEX` digest")
	return cmd
}

func download(ctx context.Context, s store.Store, c config.Formatter) (digest string, err error) {
	digest, warning, err := workshop.Download(ctx, draw.Preview(s, 76, time.Now()), c)
	say.Warning(warning)
	return digest, err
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
				_, err = download(cmd.Context(), store.Open(p), c)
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
