package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/refresh"
	"github.com/topicline/topicline/internal/task"
)

const (
	// An edit changes none of git's own files, so git is asked again this often,
	// or less if that would take more than a twentieth of the time.
	statusEvery = 5 * time.Second
	restFactor  = 20
	gitTime     = time.Minute
	maxSlots    = 128
)

// A Status is what git last said of a worktree.
type Status struct {
	Branch                 string
	Changed, Ahead, Behind int
}

// LastStatus never waits for git, and has it run in the background if that is due.
// A change in hint, such as the count of lines that an agent has edited, makes it due.
func LastStatus(root, cache, hint string, now time.Time) (s Status, err error) {
	slot := refresh.Slot(filepath.Join(cache, "git", files.Key(root)))
	last, input := slot.Last(), files.Key(Find(root).stamp())
	every := max(statusEvery, restFactor*last.Took)
	// Windows share the result and have different hints, so each hint counts once.
	if seen := filepath.Join(
		string(slot),
		"hints",
		files.Key(hint),
	); !last.At.IsZero() && files.Age(seen, now) == math.MaxInt64 &&
		!slot.Running() {
		files.Prune(filepath.Dir(seen), maxSlots)
		if files.WriteCached(seen, nil) == nil {
			every = last.Took
		}
	}
	if last.Due(input, every, now) {
		err = slot.Start(last, refresh.Request{Task: task.Git, Args: []string{root}, Input: input}, now)
	}
	if last.Failure == "" {
		_, _ = fmt.Sscan(last.Output, &s.Changed, &s.Ahead, &s.Behind, &s.Branch) // Before the first run there is nothing.
	}
	return s, err
}

// RefreshStatus is the task that runs git.
func RefreshStatus(args []string) error {
	return refresh.Task(maxSlots, func(_ refresh.Slot, args []string) (string, func(), error) {
		s, err := askGit(args[0])
		return fmt.Sprint(s.Changed, s.Ahead, s.Behind, " ", s.Branch), nil, err
	})(args)
}

// askGit takes no lock, and runs none of the commands that a repository's
// config can name: its file monitor, hooks, filters, submodules and remotes.
func askGit(root string) (s Status, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), gitTime)
	defer cancel()
	options := []string{"--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}
	git := func(args ...string) ([]byte, error) {
		cmd, out := proc.Group(ctx, "git", append(options, args...)...), &proc.Buffer{Limit: 64 * files.MiB}
		cmd.Dir, cmd.Stdout = root, out
		cmd.Env = append(
			slices.DeleteFunc(os.Environ(), locatesARepository),
			"GIT_NO_LAZY_FETCH=1",
			"GIT_ALLOW_PROTOCOL=",
			"GIT_TERMINAL_PROMPT=0",
		)
		if err := proc.Run(cmd); err != nil || out.Overflow {
			return nil, cmp.Or(err, errors.New("git printed too much"))
		}
		return out.Bytes, nil
	}
	keys, err := git("config", "--list", "--name-only", "-z")
	if err != nil {
		return s, err
	}
	for key := range strings.SplitSeq(string(keys), "\x00") {
		if strings.HasPrefix(key, "filter.") && strings.Contains(key, "=") {
			return s, errors.New("a filter's name has an equals sign, so it cannot be turned off")
		} else if strings.HasPrefix(key, "filter.") {
			options = append(options, "-c", key+"=")
		}
	}
	out, err := git("status", "--porcelain=v2", "--branch", "--no-renames", "--ignore-submodules=dirty")
	return parseStatus(string(out)), err
}

func locatesARepository(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_CONFIG"}, name)
}

func parseStatus(porcelain string) (s Status) {
	var commit string
	for line := range strings.Lines(porcelain) {
		if !strings.HasPrefix(line, "#") {
			s.Changed++
			continue
		}
		// Each line matches at most one of these.
		_, _ = fmt.Sscanf(line, "# branch.oid %7s", &commit)
		_, _ = fmt.Sscanf(line, "# branch.head %s", &s.Branch)
		_, _ = fmt.Sscanf(line, "# branch.ab +%d -%d", &s.Ahead, &s.Behind)
	}
	if s.Branch == "(detached)" {
		s.Branch = commit
	}
	return s
}
