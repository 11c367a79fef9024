package jump

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/topicline/topicline/internal/proc"
)

func focusTmux(ctx context.Context, where map[string]string) (command string, err error) {
	pane := where["TMUX_PANE"]
	if id, found := strings.CutPrefix(pane, "%"); !found || !isNumber(id) {
		return "", errOddPlace
	}
	var server []string
	if socket, _, _ := strings.Cut(where["TMUX"], ","); socket != "" {
		server = []string{"-S", socket}
	}
	tmux := func(args ...string) (string, error) { return run(ctx, "tmux", slices.Concat(server, args)...) }
	if _, err := tmux("select-window", "-t", pane, ";", "select-pane", "-t", pane); err != nil {
		return "", err
	}
	// Inside another server, switching this one's client would change a screen that the person is not looking at.
	own, _, _ := strings.Cut(os.Getenv("TMUX"), ",")
	if own == "" || server == nil || own == server[1] {
		if _, err := tmux("switch-client", "-t", pane); err == nil {
			return "", nil
		}
	}
	words := slices.Concat([]string{"tmux"}, server, []string{"attach", "-t", pane})
	for i, word := range words {
		if words[i], err = syntax.Quote(word, syntax.LangBash); err != nil {
			return "", err
		}
	}
	return strings.Join(words, " "), nil
}

// findInTmux returns the variables of the pane in which a process runs, if this process's tmux server has it.
func findInTmux(ctx context.Context, pid int) map[string]string {
	ancestors := proc.Ancestors(pid)
	panes, _ := run(ctx, "tmux", "list-panes", "-a", "-F", "#{pane_pid} #{pane_id} #{socket_path}")
	for line := range strings.SplitSeq(panes, "\n") {
		fields := strings.SplitN(line, " ", 3)
		if len(fields) == 3 && slices.ContainsFunc(ancestors, func(p proc.Process) bool { return strconv.Itoa(p.PID) == fields[0] }) {
			return map[string]string{"TMUX_PANE": fields[1], "TMUX": fields[2]}
		}
	}
	return nil
}
