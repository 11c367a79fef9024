package config

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/topicline/topicline/core"
)

const maxPolls = 32

// A Poll is one [poll.NAME] table.
type Poll struct {
	Command string        `toml:"command"`
	Every   core.Duration `toml:"every"`
	Scope   string        `toml:"scope"`
	// Size is zero for the config's.
	Size    int           `toml:"size,omitzero"`
	Timeout core.Duration `toml:"timeout"`
	// These are regular expressions, each of which gives its level to a value that it matches. Package
	// runner checks them, because linking regexp would slow every drawing.
	OK    string `toml:"ok,omitempty"`
	Warn  string `toml:"warn,omitempty"`
	Error string `toml:"error,omitempty"`
}

// setPolls leaves out a poll that has a mistake.
func (c *Config) setPolls(f *file) setter {
	return f.each(func(name string, value any) error {
		poll, before := Poll{Scope: string(core.Global), Timeout: core.Duration(30 * time.Second)}, f.mistakes
		err := f.table(keys{
			"command": text(&poll.Command), "every": duration(&poll.Every), "size": integer(&poll.Size, 1, core.MaxSize),
			"scope": choice(&poll.Scope, string(core.Global), string(core.Project), string(core.Repo)), "timeout": duration(&poll.Timeout),
			"ok": text(&poll.OK), "warn": text(&poll.Warn), "error": text(&poll.Error),
		})(value)
		switch {
		case err != nil || f.mistakes > before:
			return err
		case strings.TrimSpace(poll.Command) == "":
			return errors.New(`it needs a command, like command = "df -h ."`)
		case poll.Every < core.Duration(time.Second):
			return errors.New(`it needs every, "1s" at least, like every = "5m"`)
		case len(c.Polls) == maxPolls:
			return fmt.Errorf("the limit is %d polls", maxPolls)
		}
		if err = (core.Change{Topic: name}).Validate(); err == nil {
			c.Polls[name] = poll
		}
		return err
	})
}
