package checks

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// A view is what has become of a command's output on its way to the host.
type view struct {
	// isFiltered is set if any line may be missing, and hidesErrors if those of stderr are.
	isFiltered, hidesErrors bool
	// head and tail are the numbers of lines that are kept, or zero.
	head, tail int
	// file is where the output went in place of the host.
	file string
}

const nowhere = "/dev/null"

// behind returns the view of what is piped into a command that has this one.
func (v view) behind(c command) view {
	if len(c.files()) > 0 && !c.is("tee") {
		return view{file: nowhere}
	}
	v.hidesErrors = false
	count, isCount := c.lineCount()
	switch {
	case c.is("tee") || c.is("cat") && len(c) == 1:
	case c.is("head") && isCount:
		// What a later tail keeps of it does not show whether head has cut anything.
		v.isFiltered = v.isFiltered || v.tail > 0
		v.head = fewest(v.head, count)
	case c.is("tail"):
		// However it counts, it keeps the end.
		v.tail = fewest(v.tail, max(count, 1))
	default:
		v.isFiltered = true
	}
	return v
}

// through returns the view of output that went to a file, which a command with another view then showed.
func (v view) through(reader view) view {
	reader.isFiltered = reader.isFiltered || v.isFiltered || v.head > 0
	reader.hidesErrors = v.hidesErrors
	reader.tail = fewest(reader.tail, v.tail)
	return reader
}

func fewest(a, b int) int {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// lineCount is how many lines head or tail keeps. It is not found if they count otherwise.
func (c command) lineCount() (count int, found bool) {
	if len(c) == 0 {
		return 0, false
	}
	files := c.files()
	options := strings.Join(slices.DeleteFunc(slices.Clone(c[1:]), func(word string) bool { return slices.Contains(files, word) }), "")
	if options == "" {
		return 10, true
	}
	for _, start := range []string{"--lines=", "--lines", "-n", "-"} {
		if digits, hasStart := strings.CutPrefix(options, start); hasStart {
			number, err := strconv.ParseUint(digits, 10, 31)
			return int(number), err == nil && number > 0
		}
	}
	return 0, false
}

// files are those that a command which shows text is told to read, or tee to write.
func (c command) files() (names []string) {
	searches := c.is("grep", "egrep", "rg", "sed", "awk")
	if !searches && !c.is("cat", "head", "tail", "tee") {
		return nil
	}
	for i, word := range c[1:] {
		previous := c[i]
		isCount := c.is("head", "tail") && hasWord("-n -c --lines", previous)
		isValue := isCount || hasWord("-A -B -C -m", previous)
		if !strings.HasPrefix(word, "-") && !isValue {
			names = append(names, word)
		}
	}
	if searches {
		// Every word but the last may be a pattern.
		hasFile := len(names) > 1 && c[len(c)-2] != "-e"
		if !hasFile {
			return nil
		}
		return names[len(names)-1:]
	}
	return names
}

// searchesTree reports whether the command is a grep through folders, which puts a file's name before each line.
func (c command) searchesTree() bool {
	return c.is("grep") && len(c) > 1 && hasWord("-r -R", c[1][:min(len(c[1]), 2)]) && !strings.Contains(c[1], "h")
}

// A reading is a command that shows a file, with the view that it gives of it.
type reading struct {
	file string
	view view
	// after is how many steps come before it.
	after int
}

// isLog tells a file that may hold a runner's output from source code.
func isLog(file string) bool {
	name := path.Base(file)
	ending := name[strings.LastIndex(name, ".")+1:]
	return hasWord("log txt out output", ending) || !isKnown(name)
}

// followFiles gives each step whose output went to a file the view with which that file was shown later.
func (l *line) followFiles() {
	for i, s := range l.steps {
		var later []view
		for _, r := range l.readings {
			if r.file == s.view.file && r.after > i && r.view.file == "" {
				later = append(later, r.view)
			}
		}
		if len(later) > 0 {
			// The file may be from an earlier run if the step never started.
			l.viaFile[i] = true
			l.written = append(l.written, s.view.file)
			s.view = s.view.through(later[0])
			s.view.isFiltered = s.view.isFiltered || len(later) > 1
		}
	}
}

// showsOtherLogs reports whether the line prints a log that none of its steps has written.
func (l *line) showsOtherLogs() bool {
	return l.divertsOutput || slices.ContainsFunc(l.readings, func(r reading) bool {
		return r.view.file == "" && isLog(r.file) && !slices.Contains(l.written, r.file)
	})
}
