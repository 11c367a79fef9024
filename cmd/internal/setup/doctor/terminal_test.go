package doctor

import (
	"errors"
	"testing"

	"github.com/topicline/topicline/cmd/internal/window/terminal"
	"github.com/topicline/topicline/internal/test"
)

func TestWhatDoctorSaysOfJump(t *testing.T) {
	steps := []terminal.Step{{Action: "select"}, {Action: "raise", Problem: errors.New("no program")}}
	for name, c := range map[string]struct {
		steps               []terminal.Step
		command, mark, text string
	}{
		"unknown":                 {nil, "", "•", "would print directions"},
		"unknown, with a command": {nil, "x", "✓", "would run the command"},
		"known":                   {steps[:1], "x", "✓", "it would select"},
		"broken":                  {steps, "", "!", "select, and then raise\nit cannot raise: no program"},
		"broken, with a command":  {steps, "x", "✓", "no program\nso it would run the command"},
	} {
		mark, text := describeJump(c.steps, c.command)
		test.Equal(t, name, mark, c.mark)
		test.Has(t, text, c.text)
	}
}
