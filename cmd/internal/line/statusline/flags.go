package statusline

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/line/basecommand"
	"github.com/topicline/topicline/core"
)

// Flags are the status line's arguments.
type Flags struct {
	Config, Project   string
	Base, BaseRefresh string
	// Format is "json", or else the line is for a terminal.
	Format string
	// Env has NAME=VALUE for each variable to set.
	Env []string
}

// Set describes them. It is the standard library's, because pflag links package net.
func (f *Flags) Set() *flag.FlagSet {
	set := flag.NewFlagSet("topicline-statusline", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.StringVar(&f.Config, "config", "", "read settings from `FILE`, not from the user's config.toml")
	set.StringVar(&f.Project, "project", "", "act as if in `DIR`")
	set.StringVar(&f.Base, "base", "", "show the output of this shell `COMMAND` above the line")
	set.StringVar(&f.BaseRefresh, "base-refresh", "", "run the base command again after this `TIME` even if nothing changed (default 10s)")
	set.Func("format", "`FORMAT` of the output: ansi (the default) or json, which has no base line", func(format string) error {
		if format != "ansi" && format != "json" {
			return errors.New("use ansi or json")
		}
		f.Format = format
		return nil
	})
	set.Func("env", "set a variable first, as `NAME=VALUE`; install uses it for the XDG folders", func(setting string) error {
		if strings.Index(setting, "=") < 1 {
			return errors.New("write it as NAME=VALUE")
		}
		f.Env = append(f.Env, setting)
		return nil
	})
	return set
}

// ParseFlags returns as much as it could read, also with an error. That is flag.ErrHelp for --help.
func ParseFlags(args []string) (f Flags, err error) {
	if len(args) == 0 {
		return f, nil
	}
	set := f.Set()
	var stray error
	for err = set.Parse(args); err == nil && set.NArg() > 0; err = set.Parse(set.Args()[1:]) {
		stray = fmt.Errorf("statusline takes no argument %.40q", set.Arg(0))
	}
	if err != nil {
		if name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: "); unknown {
			err = errors.New("statusline has no flag -" + name)
		}
	}
	_, refreshErr := f.refresh()
	return f, cmp.Or(err, stray, refreshErr)
}

// SetEnv sets the variables that --env names.
func (f Flags) SetEnv() (err error) {
	for _, setting := range f.Env {
		name, value, _ := strings.Cut(setting, "=")
		err = cmp.Or(err, os.Setenv(name, value))
	}
	return err
}

func (f Flags) refresh() (time.Duration, error) {
	if f.BaseRefresh == "" {
		return basecommand.DefaultRefresh, nil
	}
	d, err := core.ParseDuration(f.BaseRefresh)
	if err != nil {
		return basecommand.DefaultRefresh, fmt.Errorf("--base-refresh: %w", err)
	}
	return time.Duration(d), nil
}
