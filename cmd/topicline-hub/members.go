package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/team/hub"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/zone"
	"github.com/topicline/topicline/render"
)

func inviteCommand(dir *hub.Dir) *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:     "invite NAME --dir DIR",
		Short:   "Print the line with which a machine joins",
		Long:    "Print the line for topicline join. It holds that member's secret, so pass it on privately; it cannot be shown again.",
		Example: "  topicline-hub invite laptop --dir ~/hub --address hub.example.com:4222",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			i, err := dir.Invite(args[0], address)
			if err == nil {
				_, err = fmt.Println(i)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&address, "address", "", "the `HOST:PORT` at which the member reaches the hub, if not where it listens")
	return cmd
}

func tokenCommand(dir *hub.Dir) *cobra.Command {
	var readOnly bool
	cmd := &cobra.Command{
		Use:     "token NAME --dir DIR",
		Short:   "Print a token for the board and its HTTP routes",
		Long:    "Print a token. Open the board's URL with ?token=TOKEN, or send Authorization: Bearer TOKEN. It cannot be shown again.",
		Example: "  topicline-hub token wall --read-only --dir ~/hub",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			role := hub.Token
			if readOnly {
				role = hub.ReadOnly
			}
			token, err := dir.Add(args[0], role)
			if err == nil {
				_, err = fmt.Println(token)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&readOnly, "read-only", false, "it can look, and not publish or clear")
	return cmd
}

func membersCommand(dir *hub.Dir) *cobra.Command {
	return &cobra.Command{
		Use:     "members --dir DIR",
		Short:   "List the members and tokens",
		Example: "  topicline-hub members --dir ~/hub",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			members, err := dir.Members()
			rows := [][]string{{"NAME", "KIND", "SINCE"}}
			for _, m := range members {
				rows = append(rows, []string{m.Name, string(m.Role), zone.Format(m.Created.Local(), time.DateTime)})
			}
			if err == nil {
				_, err = fmt.Print(printable.Table(rows, render.Ruler{}))
			}
			return err
		},
	}
}

func revokeCommand(dir *hub.Dir) *cobra.Command {
	return &cobra.Command{
		Use:     "revoke NAME --dir DIR",
		Short:   "Cut a member or a token off, at once",
		Long:    "End the invitation and the token of that name, with their connections and open pages. What they published stays.",
		Example: "  topicline-hub revoke laptop --dir ~/hub",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			err := dir.Revoke(args[0])
			if err == nil {
				fmt.Println(args[0] + ": revoked")
			}
			return err
		},
	}
}
