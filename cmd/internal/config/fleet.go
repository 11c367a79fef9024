package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/topicline/topicline/core"
)

// Fleet is the [fleet] table.
type Fleet struct {
	Sources []string `toml:"sources"`
	// AlertAfter is zero unless it is set.
	AlertAfter core.Duration `toml:"alert_after,omitzero"`
	QuietAfter core.Duration `toml:"quiet_after"`
}

// The sources that have a list of windows.
const (
	ClaudeCode = "claude-code"
	ApraFleet  = "apra-fleet"
)

// sources has the other hosts too, under the names that --host takes.
func sources() []string {
	return []string{ClaudeCode, ApraFleet, "codex", "gemini", "qwen", "copilot", "opencode"}
}

func defaultFleet() Fleet {
	return Fleet{Sources: sources(), QuietAfter: core.Duration(10 * time.Minute)}
}

func (f *Fleet) setter(file *file) setter {
	return file.table(keys{
		"sources": list(&f.Sources, sources()), "alert_after": duration(&f.AlertAfter), "quiet_after": duration(&f.QuietAfter),
	})
}

// usualAlertAfter gives a person who is at the machine the time to get there first.
const usualAlertAfter = 30 * time.Second

// AlertsAfter says whether a channel gets a kind of alert about windows, and how long a window must have gone unnoticed first.
func (c Config) AlertsAfter(channel Channel, kind string) (after time.Duration, isWanted bool) {
	isNamed := slices.Contains(channel.Forward, kind)
	hasTime := c.Fleet.AlertAfter != 0 && c.Fleet.AlertAfter != core.Never
	switch {
	case kind == Quiet:
		return 0, isNamed // quiet_after has passed already.
	case hasTime:
		return time.Duration(c.Fleet.AlertAfter), isNamed || kind == Waiting && slices.Contains(channel.Forward, string(core.Warn))
	case kind == Waiting:
		return usualAlertAfter, isNamed && c.Fleet.AlertAfter != core.Never
	default:
		return usualAlertAfter, isNamed
	}
}

const maxRemotes, maxRemoteName = 32, 32

// setRemotes reads the [remotes] table. Only the user's own config can have it, because it runs commands.
func (c *Config) setRemotes(f *file) setter {
	return f.each(func(name string, value any) error {
		var command []string
		isOdd := func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
		}
		switch {
		case name == "" || len(name) > maxRemoteName || strings.ContainsFunc(name, isOdd):
			return fmt.Errorf("its name must be up to %d letters, digits, dots, dashes and underscores", maxRemoteName)
		case list(&command, nil)(value) != nil || len(command) == 0 || strings.TrimSpace(command[0]) == "":
			return errors.New(`must be the words of a command that runs another there, like ["ssh", "devbox"]`)
		case len(c.Remotes) >= maxRemotes:
			return fmt.Errorf("there can be at most %d remotes", maxRemotes)
		}
		c.Remotes[name] = command
		return nil
	})
}
