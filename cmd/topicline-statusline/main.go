// Command topicline-statusline only draws the status line.
//
// It starts once a second in every window, so it links as little as it can and
// leaves anything heavy to topicline. The runtime's chores that are turned off
// below serve programs that live for longer than a few milliseconds.
//
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0
//go:debug containermaxprocs=0
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/topicline/topicline/cmd/internal/line/statusline"
	"github.com/topicline/topicline/internal/version"
)

func main() {
	if slices.Equal(os.Args[1:], []string{"--version"}) {
		fmt.Println("topicline-statusline version", version.Number)
		return
	}
	flags, err := statusline.ParseFlags(os.Args[1:])
	if errors.Is(err, flag.ErrHelp) {
		fmt.Println("topicline-statusline draws the same line as `topicline statusline`, and starts faster.")
		flags.Set().VisitAll(func(f *flag.Flag) {
			value, usage := flag.UnquoteUsage(f)
			fmt.Printf("  --%-20s %s\n", f.Name+" "+value, usage)
		})
		return
	}
	statusline.Run(flags, err)
}
