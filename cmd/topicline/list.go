package main

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

func listCommand(g *globals) *cobra.Command {
	var all, asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the topics that are visible here, newest first",
		Example: `  topicline list
  topicline list --all --json | jq -r '.[].topic'`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			site, err := g.site()
			if err != nil {
				return err
			}
			cfg, now := site.Load(), time.Now()
			say.Warning(cfg.Err)
			topics, err := site.Reader(cfg).Read(now)
			if err != nil {
				return err
			}
			if !all {
				topics = core.Visible(topics, site.Project)
			}
			if asJSON {
				return printJSON(append([]core.Topic{}, topics...))
			}
			if len(topics) > 0 {
				rows := [][]string{{"TOPIC", "LEVEL", "AGE", "TTL", "SIZE", "SCOPE", "VALUE"}}
				for _, t := range topics {
					rows = append(rows, []string{
						t.Name, string(cmp.Or(t.Level, core.Info)), render.Age(now.Sub(t.Updated)),
						cmp.Or(t.TTL, cfg.TTL).String(), strconv.Itoa(t.Size), cmp.Or(t.Project, "global"), t.Value,
					})
				}
				fmt.Print(say.Table(rows, cfg.Options(0).Ruler))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "list every project's topics")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array of records")
	return cmd
}

func printJSON(v any) error {
	text, err := say.JSON(v)
	printLine(text)
	return err
}
