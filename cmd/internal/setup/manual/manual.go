// Package manual makes a program's man pages and shell completions from its commands.
package manual

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// WriteAndExit writes them under the share folder that the first argument names.
func WriteAndExit(root *cobra.Command) {
	in := func(folder, name string) string {
		folder = filepath.Join(os.Args[1], folder)
		_ = os.MkdirAll(folder, 0o755) // Writing there reports it.
		return filepath.Join(folder, name)
	}
	name := root.Name()
	err := errors.Join(
		root.GenBashCompletionFileV2(in("bash-completion/completions", name), true),
		root.GenZshCompletionFile(in("zsh/site-functions", "_"+name)),
		root.GenFishCompletionFile(in("fish/vendor_completions.d", name+".fish"), true))
	prepare(root)
	err = errors.Join(err, doc.GenManTree(root, &doc.GenManHeader{Source: "topicline " + root.Version, Manual: "topicline"},
		in("man/man1", "")))
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

// prepare keeps help text as it is, which the generator would read as Markdown.
func prepare(cmd *cobra.Command) {
	cmd.DisableAutoGenTag, cmd.Long = true, strings.NewReplacer("*", `\*`, "_", `\_`, "<", `\<`, "[", `\[`).Replace(cmd.Long)
	for _, sub := range cmd.Commands() {
		prepare(sub)
	}
}
