package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

const gitTime = time.Minute

// A git runs commands in one worktree. It takes no lock, and runs none of the commands that
// a repository's config can name: its file monitor, hooks, filters, submodules and remotes.
type git struct {
	ctx     context.Context
	root    string
	options []string
}

func (g git) run(stdin string, args ...string) (string, error) {
	cmd := proc.Group(g.ctx, "git", slices.Concat(g.options, args)...)
	stdout, stderr := &proc.Buffer{Limit: 64 * files.MiB}, &proc.Buffer{Limit: 400}
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = g.root, strings.NewReader(stdin), stdout, stderr
	cmd.Env = append(
		slices.DeleteFunc(os.Environ(), locatesARepository),
		"GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=",
		"GIT_TERMINAL_PROMPT=0",
	)
	if err := proc.Run(cmd); err != nil {
		return "", fmt.Errorf("git %s failed (%w) %s", args[0], err, stderr.Bytes)
	}
	if stdout.Overflow {
		return "", errors.New("git printed too much")
	}
	return string(stdout.Bytes), nil
}

func locatesARepository(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_CONFIG"}, name)
}

// Ask runs git in a worktree, and waits for its answer.
func Ask(root string) (s Status, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), gitTime)
	defer cancel()
	g := git{ctx, root, []string{"--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}}
	listed, err := g.run("", "config", "--list", "-z")
	if err != nil {
		return s, err
	}
	settings := pairs(listed)
	filters := map[string]bool{}
	for key, value := range settings {
		if name, isFilter := strings.CutPrefix(key, "filter."); isFilter && strings.Contains(key, "=") {
			return s, errors.New("a filter's name has an equals sign, so it cannot be turned off")
		} else if isFilter {
			g.options = append(g.options, "-c", key+"=")
			name = strings.TrimSuffix(strings.TrimSuffix(name, ".clean"), ".process")
			filters[name] = filters[name] || value != ""
		}
	}
	// Looking for edits inside a submodule would run git there, with that repository's own config.
	out, err := g.run("", "status", "--porcelain=v2", "-z", "--branch", "--ignore-submodules=dirty")
	if err != nil {
		return s, err
	}
	s, entries := parseStatus(out)
	s.refsStamp = Find(root).refsStamp(s.refs)
	s.Changed = len(g.withoutOnlyTouched(g.withoutIgnoredSubmodules(entries, settings), filters))
	return s, nil
}

// pairs reads what `git config -z` prints.
func pairs(listed string) map[string]string {
	all := map[string]string{}
	for setting := range strings.SplitSeq(listed, "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		all[key] = value
	}
	return all
}

// An entry is one line of `git status`. Only a tracked path that was not renamed has any fields.
type entry struct {
	path, blob string
	// isEdit is set if only its contents in the worktree differ, and isSubmodule if only a submodule's commit there does.
	isEdit, isSubmodule bool
}

func parseStatus(porcelain string) (s Status, entries []entry) {
	var commit, upstream string
	records := strings.Split(strings.TrimSuffix(porcelain, "\x00"), "\x00")
	for i := 0; i < len(records); i++ {
		switch f := strings.SplitN(records[i], " ", 9); f[0] {
		case "":
		case "#":
			// Each header matches at most one of these.
			_, _ = fmt.Sscanf(records[i], "# branch.oid %7s", &commit)
			_, _ = fmt.Sscanf(records[i], "# branch.head %s", &s.Branch)
			_, _ = fmt.Sscanf(records[i], "# branch.upstream %s", &upstream)
			_, _ = fmt.Sscanf(records[i], "# branch.ab +%d -%d", &s.Ahead, &s.Behind)
		case "1":
			if len(f) < 9 || f[2] == "" {
				continue
			}
			isUnstaged := f[1] == ".M" && f[4] == f[5]
			entries = append(entries, entry{f[8], f[7], isUnstaged && f[2][0] == 'N', isUnstaged && f[2][0] == 'S'})
		case "2":
			entries = append(entries, entry{})
			i++ // The former name follows.
		default:
			entries = append(entries, entry{})
		}
	}
	if upstream != "" {
		s.refs = []string{"heads/" + s.Branch, "remotes/" + upstream, "heads/" + upstream}
	}
	if s.Branch == "(detached)" {
		s.Branch = commit
	}
	return s, entries
}

// withoutIgnoredSubmodules applies the settings that --ignore-submodules has overridden.
func (g git) withoutIgnoredSubmodules(entries []entry, settings map[string]string) []entry {
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.isSubmodule }) {
		return entries
	}
	listed, _ := g.run("", "config", "--list", "-z", "--file", ".gitmodules") // Without it, none has a name.
	modules, ignored := pairs(listed), map[string]string{}
	for key, path := range modules {
		if name, found := strings.CutSuffix(key, ".path"); found {
			ignored[path] = cmp.Or(settings[name+".ignore"], modules[name+".ignore"])
		}
	}
	return slices.DeleteFunc(entries, func(e entry) bool {
		return e.isSubmodule && cmp.Or(ignored[e.path], settings["diff.ignoresubmodules"]) == "all"
	})
}
