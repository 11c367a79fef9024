package config

// Jump is the [jump] table. Only the user's own config can have it, because it runs a command.
type Jump struct {
	// Command is run by the shell for a window whose terminal topicline cannot switch to.
	Command string `toml:"command"`
}

func (j *Jump) setter(f *file) setter { return f.table(keys{"command": text(&j.Command)}) }
