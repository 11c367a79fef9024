package install

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

// programs are the paths to write into a host's files.
type programs struct {
	statusline, server, cli string
	shell                   shellcmd.Shell
	// variables are those that decide where topicline's files are.
	variables map[string]string
	// source, if set, has bin and share in a place that does not last. The paths above are then those of a copy.
	source string
}

func findPrograms(where paths.Paths) (p programs, err error) {
	p = programs{shell: shellcmd.Current(), variables: paths.Variables()}
	if folder, err := proc.ProgramFolder(); err == nil && isInNodePackage(folder) {
		return p.copiedFrom(filepath.Dir(folder), where), nil
	}
	var statuslineErr, serverErr, cliErr error
	p.statusline, statuslineErr = lastingPath(shellcmd.FastProgram)
	p.server, serverErr = lastingPath("topicline-mcp")
	p.cli, cliErr = lastingPath("topicline")
	return p, cmp.Or(statuslineErr, serverErr, cliErr)
}

// lastingPath prefers a link to one of our programs over the real file. Package
// managers keep each version in a folder of its own, and move only the link.
func lastingPath(name string) (string, error) {
	actual, err := proc.Sibling(name)
	if err != nil {
		return "", err
	}
	started, _ := exec.LookPath(os.Args[0])
	if started != "" {
		started, _ = filepath.Abs(filepath.Dir(started))
	}
	for _, folder := range append([]string{started}, filepath.SplitList(os.Getenv("PATH"))...) {
		if path := filepath.Join(folder, filepath.Base(actual)); filepath.IsAbs(folder) && path != actual && files.SameFile(path, actual) {
			return path, nil
		}
	}
	return actual, nil
}

// leadsTo reports whether a program, as a command names it, is the file at path.
func leadsTo(program, path string) bool {
	found, err := exec.LookPath(program)
	return filepath.ToSlash(program) == filepath.ToSlash(path) || err == nil && files.SameFile(found, path)
}

// isLasting is leadsTo, unless the program is the real file behind the link that path is.
func isLasting(program, path string) bool {
	actual, _ := files.Resolve(path)
	return leadsTo(program, path) && (actual == path || filepath.Clean(program) != actual)
}
