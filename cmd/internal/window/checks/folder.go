package checks

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// folderOf returns a folder itself, and the folder of a file.
func folderOf(path string) string {
	if isFolder(path) {
		return path
	}
	return filepath.Dir(path)
}

// fromGitBash turns /c/work into c:/work.
func fromGitBash(path string) string {
	hasDrive := len(path) >= 2 && path[0] == '/' && (len(path) == 2 || path[2] == '/')
	if !hasDrive {
		return path
	}
	return path[1:2] + ":/" + path[min(len(path), 3):]
}

// join returns the path that a word names in a folder.
func join(dir, path string) string {
	if runtime.GOOS == "windows" {
		path = fromGitBash(path)
	}
	if rest, found := strings.CutPrefix(path, repositoryRoot); found {
		if root, err := core.ProjectRoot(dir); err == nil && filepath.IsAbs(dir) {
			return filepath.Join(root, rest)
		}
	}
	switch {
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case dir == unknown || strings.HasPrefix(path, "/"):
		return unknown
	default:
		return filepath.Join(dir, path)
	}
}

// enter tries to change into a folder. The disk is as the line has left it, so a folder that is there is taken to have been there.
func (l *line) enter(w world, path string) []world {
	next := w.ending(false)
	next.previous = w.dir
	next.dir = join(w.dir, path)
	isExact := isKnown(strings.TrimPrefix(path, repositoryRoot)) && !strings.ContainsAny(path, "*?{")
	if !isExact || strings.Contains(next.dir, repositoryRoot) {
		next.dir = unknown
	}
	switch {
	case l.complainsOf(path) || !isKnown(next.dir) || !filepath.IsAbs(next.dir):
	case isFolder(next.dir):
		return []world{next}
	default:
		next.strayed = true
	}
	failure := w.ending(true)
	failure.strayed = next.strayed
	return []world{next, failure}
}

// changeFolder is the action of cd, pushd and popd.
func (l *line) changeFolder(words command) action {
	args := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return hasWord("-- -L -q", word) })
	if words[0] == "cd" && len(args) == 0 {
		args = command{home(l.source)}
	}
	mayLookElsewhere := strings.Contains(l.source, "CDPATH=")
	return func(w world) []world {
		top := strings.LastIndex(w.stack, "\n")
		switch {
		case words[0] == "popd" && len(args) == 0 && top >= 0:
			target := w.stack[top+1:]
			w.stack = w.stack[:top]
			return w.returnTo(target)
		case words[0] == "cd" && slices.Equal(args, command{"-"}):
			return w.returnTo(w.previous)
		case words[0] == "popd" || len(args) != 1 || strings.IndexAny(args[0], "-+") == 0 || mayLookElsewhere:
			w.stack = ""
			return w.returnTo(unknown)
		}
		worlds := l.enter(w, args[0])
		if words[0] == "pushd" {
			worlds[0].stack += "\n" + w.dir
		}
		return worlds
	}
}

func (w world) returnTo(dir string) []world {
	w.previous = w.dir
	w.dir = dir
	if dir == unknown {
		return either(w)
	}
	return succeed(w)
}

// within does an action in the folders that a program's options name.
func (l *line) within(folders []string, do action) action {
	for _, path := range slices.Backward(folders) {
		enter := func(w world) []world {
			// Unlike cd, a program takes .. from where a link leads.
			if resolved, err := files.Resolve(w.dir); err == nil && filepath.IsAbs(w.dir) {
				w.dir = resolved
			}
			return l.enter(w, path)
		}
		do = subshell(l.sequence(enter, branch(do, nothing)))
	}
	return do
}

func (l *line) from(start string) []world {
	return l.run(world{shell: shell{dir: start, previous: unknown}})
}

// worlds are the ways in which the line can have gone. Without a start, the host's folder is either where the line began, or
// where it ended.
func (l *line) worlds(start, hostFolder string) []world {
	if start != "" {
		return l.from(start)
	}
	worlds := l.from(hostFolder)
	if !l.changesFolder {
		return worlds
	}
	// The line cannot well have begun in a folder from which it misses one that it enters.
	isDoubtful := len(l.complaints) == 0 && anyStrayed(worlds)
	tried := []string{hostFolder}
	var others []world
	for _, trial := range l.from(".") {
		start, found := startOf(trial.dir, hostFolder)
		if !found || slices.Contains(tried, start) {
			continue
		}
		tried = append(tried, start)
		fromThere := l.from(start)
		if isDoubtful && isKnown(start) && !anyStrayed(fromThere) {
			worlds = nil
		}
		others = append(others, keep(fromThere, func(w world) bool { return files.SameFile(w.dir, hostFolder) || !isKnown(w.dir) })...)
	}
	// The folder that it misses may be a link, by which it has come from one that is not known.
	if isDoubtful && len(others) == 0 {
		for i := range worlds {
			for j, o := range worlds[i].outcomes {
				if o.dir == hostFolder {
					worlds[i].outcomes[j].dir = unknown
				}
			}
		}
	}
	return append(worlds, others...)
}

func anyStrayed(worlds []world) bool {
	return slices.ContainsFunc(worlds, func(w world) bool { return w.strayed })
}

// startOf returns the folder from which a way leads to an end, if there is one.
func startOf(way, end string) (start string, found bool) {
	if way == unknown || filepath.IsAbs(way) {
		return unknown, way == unknown || files.SameFile(way, end)
	}
	for _, name := range slices.Backward(strings.Split(filepath.ToSlash(way), "/")) {
		switch name {
		case ".":
		case "..":
			end = filepath.Join(end, unknown)
		case filepath.Base(end):
			end = filepath.Dir(end)
		default:
			return "", false
		}
	}
	return end, true
}

// projectOf returns the repository that a path is in, or else the window's own project if it is in that. It is empty if
// that is not certain.
func (l *line) projectOf(path, own string) string {
	if !isKnown(path) {
		return ""
	}
	for !isFolder(path) && filepath.Dir(path) != path {
		path = filepath.Dir(path)
	}
	root, err := core.ProjectRoot(path)
	switch {
	case err != nil:
		return ""
	case repo.Find(root).Common != "":
		return root
	case isUnder(root, own):
		return own
	default:
		return ""
	}
}

// placeOf returns the project that a step in a folder has checked, or "".
func (l *line) placeOf(s *step, dir, own string) string {
	if !isKnown(dir) || l.removesFolders && !isFolder(dir) {
		return ""
	}
	here := l.projectOf(dir, own)
	var named []string
	for _, path := range slices.Concat(s.manifests, s.targets()) {
		known, _, _ := strings.Cut(path, unknown)
		switch {
		// go works only on the module that it is in, or on its workspace.
		case known == "" && s.command.is("go"):
		case known == "":
			return ""
		default:
			named = append(named, l.projectOf(join(dir, known), own))
		}
	}
	if len(named) == 0 {
		return here
	}
	// Make and others read such a file, and work where they are.
	isBorrowed := len(s.manifests) > 0 && named[0] != here && !s.followsManifest()
	if isBorrowed || len(slices.Compact(named)) > 1 {
		return ""
	}
	return named[0]
}
