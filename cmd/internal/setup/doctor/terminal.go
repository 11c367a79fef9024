package doctor

import (
	"context"
	"strings"

	"github.com/topicline/topicline/cmd/internal/window/terminal"
)

// checkTerminal finds no faults, because jump still prints directions where it cannot switch.
func (d *doctor) checkTerminal(ctx context.Context) {
	mark, text := describeJump(terminal.Steps(ctx, d.paths), d.config.Jump.Command)
	d.print(mark, "jump", text)
}

func describeJump(steps []terminal.Step, command string) (mark, text string) {
	if len(steps) == 0 && command != "" {
		return "✓", "for a window in this terminal, it would run the command under [jump]"
	}
	if len(steps) == 0 {
		return "•", "it cannot switch to this terminal, and would print directions; see command under [jump] in docs/terminals.md"
	}
	var actions []string
	var problems strings.Builder
	for _, step := range steps {
		actions = append(actions, step.Action)
		if step.Problem != nil {
			problems.WriteString("\nit cannot " + step.Action + ": " + step.Problem.Error())
		}
	}
	text = "for a window in this terminal, it would " + strings.Join(actions, ", and then ")
	switch {
	case problems.Len() == 0:
		return "✓", text
	case command != "":
		return "✓", text + problems.String() + "\nso it would run the command under [jump]"
	default:
		return "!", text + problems.String()
	}
}
