package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/shellword"
	"github.com/topicline/topicline/cmd/internal/window/roster"
)

func handleOf(w roster.Window) string { return strings.TrimPrefix(w.ID, w.Remote+":") }

// Dismiss takes one of the remote's windows off its list.
func (r Remote) Dismiss(ctx context.Context, w roster.Window) error {
	_, err := r.run(ctx, "dismiss", handleOf(w))
	return err
}

// A Jump is what `topicline jump --json` prints for the machine that has asked.
type Jump struct {
	Directions string `json:"directions"`
	// Attach is the command that leads to the window, if there is one.
	Attach []string `json:"attach"`
}

// attachers are the programs that a remote may name. Any other first word could be an option of ssh, which would run here.
var attachers = []string{"tmux", "screen", "zellij", "claude", "codex"}

// Jump selects a window's pane there, and returns the directions that lead to it from here.
func (r Remote) Jump(ctx context.Context, w roster.Window) (directions string, err error) {
	output, err := r.run(ctx, "jump", "--json", handleOf(w))
	if err != nil {
		return "", err
	}
	var answer Jump
	lines := bytes.Split(bytes.TrimSpace(output), []byte("\n")) // A login may print something first.
	if json.Unmarshal(lines[len(lines)-1], &answer) != nil {
		return "", fmt.Errorf("on %s, topicline jump printed %.60q, which is no answer", r.Name, output)
	}
	if len(answer.Attach) > 0 && slices.Contains(attachers, answer.Attach[0]) {
		return fmt.Sprintf("%s is on %s. To go there, run:\n%s", w.Shown(), r.Name, r.attachCommand(answer.Attach)), nil
	}
	if answer.Directions == "" {
		return fmt.Sprintf("%s is now in front on %s.", w.Shown(), r.Name), nil
	}
	return "On " + r.Name + ", " + printable.Short(answer.Directions, 400), nil
}

// attachCommand runs a command there on a terminal.
func (r Remote) attachCommand(there []string) string {
	there = slices.Clone(there)
	for i, word := range there {
		there[i] = printable.Short(word, 1000) // Another machine has chosen it.
	}
	words := slices.Clone(r.Command)
	if strings.TrimSuffix(filepath.Base(words[0]), ".exe") == "ssh" {
		// ssh joins its words, and a shell there reads them again.
		return shellword.ToPaste(slices.Concat(words[:1], []string{"-t"}, words[1:], []string{shellword.Join(there...)})...)
	}
	if i := slices.Index(words, "-i"); i > 0 && slices.Contains(words, "exec") {
		words[i] = "-it"
	}
	return shellword.ToPaste(slices.Concat(words, there)...)
}
