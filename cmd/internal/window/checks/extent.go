package checks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An extent is how much a run of a check covered, as far as its command tells.
type extent struct {
	// Runner is empty for a task or a script, which may run anything.
	Runner string `json:"runner,omitempty"`
	// Platform is what its tests run on. It is empty for a tool such as make, which serves any.
	Platform string `json:"platform,omitempty"`
	// Printed are the platforms whose runners a task has shown to pass, or to fail.
	Printed []string `json:"printed,omitempty"`
	// Trees are the paths that ran with all that is under them, and Packages the folders that ran alone.
	Trees    []string `json:"trees,omitempty"`
	Packages []string `json:"packages,omitempty"`
	// Filters and Extras are written as name=value.
	Filters []string `json:"filters,omitempty"`
	Extras  []string `json:"extras,omitempty"`
}

// wholeTasks are the parts of a task, as in test:ci, that say how it runs and not which of it.
const wholeTasks = "all ci full run once cov coverage race verbose"

// gates are the parts of a variable's name by which it turns a kind of tests on or off.
const gates = "E2E INTEGRATION SLOW ACC"

// platforms has the programs that run each one's tests. A repository often has several, and a pass on one says nothing of another.
var platforms = map[string]string{
	"go": "go gotestsum", "rust": "cargo", "python": "python pytest unittest", "jvm": "mvn gradle", "browser": "playwright",
	"javascript": packageTool + " node deno jest vitest mocha",
	"dotnet":     "dotnet", "ruby": "rspec", "elixir": "mix", "swift": "swift", "php": "phpunit",
}

func (c command) platform() string {
	for name, programs := range platforms {
		if hasWord(programs, c.program()) {
			return name
		}
	}
	return ""
}

// printed returns the platforms of the runners of tests for which something holds.
func printed(holds func(runner) bool) (found []string) {
	for _, r := range runners {
		if r.family != "" && !r.builds && holds(r) {
			found = append(found, command(strings.Fields(r.commands[0])).platform())
		}
	}
	return found
}

// extent is that of a step in a folder.
func (s *step) extent(dir string) extent {
	e := extent{Runner: s.family(), Platform: s.command.platform()}
	for _, a := range s.args {
		switch a.meaning {
		case filter, filterSwitch:
			e.Filters = append(e.Filters, a.name+"="+a.value)
		case manifest, otherSwitch:
			// A manifest stands for its folder. With another config, other tests run: neither more nor fewer.
			if a.meaning == manifest && s.followsManifest() {
				dir = folderOf(join(dir, a.value))
			} else {
				e.Filters = append(e.Filters, a.name+"="+a.value)
				e.Extras = append(e.Extras, a.name+"="+a.value)
			}
		case extra, extraSwitch:
			for value := range strings.SplitSeq(strings.ReplaceAll(a.value, " ", ","), ",") {
				e.Extras = append(e.Extras, a.name+"="+value)
			}
		}
		// A variable is how a task is told which tests to run.
		if a.name == "" && s.isTask() && strings.Contains(a.value, "=") {
			e.Filters = append(e.Filters, a.value)
		}
	}
	if _, part, found := strings.Cut(s.task, ":"); found && !hasWord(wholeTasks, part) {
		e.Filters = append(e.Filters, "task="+s.task)
	}
	targets := s.targets()
	// The same words pick other tests when a variable in them has another value.
	picks := strings.Join(slices.Concat(targets, e.Filters), " ")
	for _, setting := range s.settings {
		name, _, _ := strings.Cut(setting, "=")
		if strings.Contains(picks, unknown+"$"+name) || strings.Contains(picks, unknown+"${"+name) {
			e.Filters = append(e.Filters, setting)
		}
		switch parts := strings.Split(name, "_"); {
		case !slices.ContainsFunc(parts, func(part string) bool { return hasWord(gates, part) }):
		case slices.Contains(parts, "SKIP"):
			e.Filters = append(e.Filters, setting)
		default:
			e.Extras = append(e.Extras, setting)
		}
	}
	if len(targets) == 0 {
		targets = []string{"."}
	}
	switch e.Runner {
	case "go":
		e.Extras = append(e.Extras, goModule(dir)...)
	case "unittest":
		e.addModules(dir, targets)
		return e
	}
	for _, target := range targets {
		tree, isTree := strings.CutSuffix(target, "...")
		isPackage := s.command.is("go") && !isTree
		if isPackage {
			e.Packages = append(e.Packages, join(dir, target))
		} else {
			e.Trees = append(e.Trees, join(dir, tree))
		}
	}
	return e
}

// goModule is an extra for the module that a folder is in, because ./... stops at a nested one.
func goModule(dir string) []string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "go.mod")) {
			return []string{"module=" + dir}
		}
	}
	return nil
}

// addModules takes unittest's targets, which name the same tests as a path or with dots.
// It finds those in a folder that is no package only when it is told to, so that folder is an extra.
func (e *extent) addModules(dir string, targets []string) {
	for _, target := range targets {
		target = strings.TrimSuffix(target, ".py")
		if target != "." && !strings.ContainsAny(target, `/\`) {
			target = strings.ReplaceAll(target, ".", "/")
		}
		e.Trees = append(e.Trees, join(dir, target))
		top, _, _ := strings.Cut(filepath.ToSlash(filepath.Clean(target)), "/")
		if top = join(dir, top); top != dir && isFolder(top) && !exists(filepath.Join(top, "__init__.py")) {
			e.Extras = append(e.Extras, "folder="+top)
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// targets are the packages, files or names that a step is told to run.
func (s *step) targets() (all []string) {
	for i, a := range s.args {
		isMode := i == 0 && hasWord("vitest:run unittest:discover", s.command.program()+":"+a.value)
		// Any other word after an option of go is the value of one that the tests have defined.
		isValue := s.command.is("go") && i > 0 && s.args[i-1].name != "" && isKnown(a.value) && !strings.ContainsAny(a.value, "./")
		if (a.name == "" || a.meaning == target) && a.value != "" && !isSetting(a.value) && !isMode && !isValue {
			all = append(all, a.value)
		}
	}
	return all
}

// covers reports whether this run has run all that another did.
func (e extent) covers(other extent) bool {
	if e.Platform != "" && other.Platform != "" && e.Platform != other.Platform {
		return false
	}
	lacksRunner := other.Runner != "" && len(e.Printed) > 0 && !slices.Contains(e.Printed, other.Platform)
	isOtherRunner := e.Runner != "" && !all(other.Printed, func(platform string) bool { return platform == e.Platform })
	if lacksRunner || isOtherRunner {
		return false
	}
	bothKnown := e.Runner != "" && other.Runner != ""
	if bothKnown && (e.Runner != other.Runner || !all(other.Extras, func(x string) bool { return slices.Contains(e.Extras, x) })) {
		return false
	}
	inTrees := func(path string) bool {
		return slices.ContainsFunc(e.Trees, func(tree string) bool { return isUnder(path, tree) })
	}
	return all(other.Trees, inTrees) &&
		all(other.Packages, func(path string) bool { return inTrees(path) || slices.Contains(e.Packages, path) }) &&
		all(e.Filters, func(own string) bool {
			return slices.ContainsFunc(other.Filters, func(theirs string) bool { return letsThrough(own, theirs) })
		})
}

// isUnder also knows pytest's file::test, and a pattern that the shell expands.
func isUnder(path, tree string) bool {
	matches, _ := filepath.Match(tree, path) // A broken pattern matches nothing.
	rest, found := strings.CutPrefix(path, tree)
	return matches || found && (rest == "" || rest[0] == filepath.Separator || strings.HasPrefix(rest, "::"))
}

// letsThrough reports whether one filter picks all the tests that another does.
func letsThrough(own, theirs string) bool {
	name, pattern, _ := strings.Cut(own, "=")
	theirName, theirPattern, _ := strings.Cut(theirs, "=")
	isSearch := name == theirName && hasWord("-run -t --testNamePattern --grep", name)
	if !isSearch || strings.ContainsAny(pattern+theirPattern, `()[]\?*+{`) {
		return own == theirs
	}
	return all(strings.Split(theirPattern, "|"), func(wanted string) bool {
		return slices.ContainsFunc(strings.Split(pattern, "|"), func(choice string) bool {
			return choice == "." || strings.HasPrefix(wanted, choice) || strings.HasPrefix(wanted, "^"+choice)
		})
	})
}

func all[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(each T) bool { return !holds(each) })
}

// unmended returns the failures that none of the passes covers.
func unmended(failures []extent, passes ...extent) []extent {
	return slices.DeleteFunc(slices.Clone(failures), func(failure extent) bool {
		return slices.ContainsFunc(passes, func(pass extent) bool { return pass.covers(failure) })
	})
}
