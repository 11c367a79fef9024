package checks

import (
	"os"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirected returns the view of a command that has redirections.
func (l *line) redirected(list []*syntax.Redirect, v view) view {
	for _, r := range list {
		target := word(l.source, r.Word)
		isErrors := r.N != nil && r.N.Value == "2"
		isOutput := r.N == nil || r.N.Value == "1"
		switch r.Op {
		case syntax.RdrAll:
			v = view{file: target}
		case syntax.RdrOut, syntax.RdrClob, syntax.AppOut, syntax.AppAll:
			// A file that is appended to has the output of other runs too.
			if r.Op == syntax.AppOut || r.Op == syntax.AppAll {
				target = nowhere
			}
			if isErrors {
				v.hidesErrors = true
			} else if isOutput {
				v = view{file: target, hidesErrors: v.hidesErrors}
			}
		case syntax.DplOut:
			if target != "1" && target != "2" {
				v.isFiltered = true
			}
		}
	}
	return v
}

// redirect also returns what puts the opening of the files before a command, which does not run if that fails.
func (l *line) redirect(list []*syntax.Redirect, v view) (view, func(action) action) {
	var opens []action
	for _, r := range list {
		if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc || r.Op == syntax.WordHdoc {
			continue
		}
		target := word(l.source, r.Word)
		if isCopy := r.Op == syntax.DplOut || r.Op == syntax.DplIn; isCopy && hasWord("0 1 2 -", target) {
			continue
		}
		opens = append(opens, func(w world) []world {
			if target == nowhere {
				return nil
			}
			if canOpen(join(w.dir, target), r.Op == syntax.RdrIn) && !l.complainsOf(target) {
				return nil
			}
			return fail(w)
		})
	}
	return l.redirected(list, v), func(do action) action { return oneOf(append(opens, do)...) }
}

func canOpen(path string, mustExist bool) bool {
	info, err := os.Stat(path)
	if err == nil {
		return !info.IsDir()
	}
	return !mustExist && isKnown(path) && isFolder(filepath.Dir(path))
}

// complaintsIn returns the lines in which a shell or a program may be saying that it could not open a file or enter a folder.
func complaintsIn(lines []string) (found []string) {
	for _, text := range lines {
		lower := strings.ToLower(text)
		for _, cause := range []string{
			"no such file", "permission denied", "not a directory", "is a directory", "read-only file", "can't cd", "cannot find path",
			"cannot overwrite", "file exists", "not permitted",
		} {
			if strings.Contains(lower, cause) && len(found) < 64 {
				found = append(found, text)
			}
		}
	}
	return found
}

// complainsOf reports whether the output has a complaint that names a path as it was written.
func (l *line) complainsOf(path string) bool {
	for _, text := range l.complaints {
		if strings.Contains(text, " "+path+":") || strings.HasSuffix(text, " "+path) || strings.Contains(text, "'"+path+"'") {
			return true
		}
	}
	return false
}
