package config

import "strings"

// Jump is the [jump] table. Only the user's own config can have it, because it runs a command.
type Jump struct {
	// Command is run by the shell for a window whose terminal topicline cannot switch to.
	Command string `toml:"command"`
}

func (j *Jump) setter(f *file) setter {
	return f.table(keys{"command": func(value any) error {
		err := text(&j.Command)(value)
		// A blank command would succeed, and the window would count as seen.
		if strings.TrimSpace(j.Command) == "" {
			j.Command = ""
		}
		return err
	}})
}
