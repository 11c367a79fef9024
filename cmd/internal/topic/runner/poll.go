package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/limits"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/refresh"
	"github.com/topicline/topicline/render"
)

const (
	// maxPollSlots is how many projects one poll remembers its last run in.
	maxPollSlots = 2048
	// maxReasonCells keeps a failure from taking the whole line.
	maxReasonCells = 60
)

// Poll is the task that runs one poll and publishes its last line.
func Poll(args []string) error {
	return refresh.Task(maxPollSlots, func(slot refresh.Slot, args []string) (string, func(), error) {
		override, project, name := args[0], args[1], args[2]
		// A global poll belongs to no project, so it does not run in whichever drew first.
		home, _ := os.UserHomeDir()
		p, err := paths.Find(override, project, "")
		if err != nil {
			return "", nil, err
		}
		cfg := config.Load(p)
		c, found := cfg.Polls[name]
		if !found {
			return "", nil, nil
		}
		r := publish.Request{Topic: name, Scope: c.Scope, Size: strconv.Itoa(cmp.Or(c.Size, cfg.Size))}
		r.Value, err = lastLine(c, cmp.Or(project, home))
		if err == nil {
			r.Level, err = levelOf(c, r.Value)
		}
		if err != nil {
			r.Value, r.Level, r.FitSize = printable.Short("✗ "+name+": "+err.Error(), maxReasonCells), string(core.Error), true
		}
		r.InPlace = r.Value == slot.Last().Output
		publisher := &publish.Publisher{Paths: p, Name: "poll", SendsForwards: true}
		_, err = publisher.Publish(context.Background(), r)
		return r.Value, publisher.Wait, err
	})(args)
}

// levelOf returns the worst level whose pattern matches a value, or "".
func levelOf(c config.Poll, value string) (level string, err error) {
	for _, rule := range [][2]string{{"ok", c.OK}, {"warn", c.Warn}, {"error", c.Error}} {
		matches, err := regexp.MatchString(rule[1], value)
		if err != nil {
			return "", fmt.Errorf("%s: %w", rule[0], err)
		}
		if matches && rule[1] != "" {
			level = rule[0]
		}
	}
	return level, nil
}

// CheckPolls reports the patterns that are no regular expressions, which reading the config does not.
func CheckPolls(c config.Config) (err error) {
	for _, name := range slices.Sorted(maps.Keys(c.Polls)) {
		if _, wrong := levelOf(c.Polls[name], ""); wrong != nil {
			err = errors.Join(err, fmt.Errorf("poll.%s.%w", name, wrong))
		}
	}
	return err
}

func lastLine(c config.Poll, dir string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(c.Timeout))
	defer cancel()
	var stdout, stderr tail
	cmd := proc.ShellGroup(ctx, c.Command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	err := proc.Run(cmd)
	proc.EndGroup(cmd, 0)
	switch reason := cmp.Or(stderr.lastLine(), stdout.lastLine()); {
	case ctx.Err() != nil:
		return "", fmt.Errorf("timed out after %v", c.Timeout)
	case err != nil && cmd.ProcessState != nil && cmd.ProcessState.Exited():
		return "", errors.New(strings.TrimSuffix(fmt.Sprintf("exit %d: %s", cmd.ProcessState.ExitCode(), reason), ": "))
	default:
		return stdout.lastLine(), err
	}
}

// A tail keeps as much of the end of some output as a value can hold.
type tail []byte

const tailBytes = limits.ValueBytes

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(len(*t)-tailBytes, 0):]
	return len(p), nil
}

func (t tail) lastLine() string {
	for _, line := range slices.Backward(strings.Split(strings.ToValidUTF8(string(t), "?"), "\n")) {
		line = render.Clean(line)
		if line != "" {
			return line
		}
	}
	return ""
}
