package install

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/internal/files"
)

// isInNodePackage reports whether programs lie where npm, npx or their like have put them. Such a folder
// goes when a cache is emptied, a project is removed or Node is upgraded, so the hosts get a copy.
func isInNodePackage(folder string) bool {
	return slices.Contains(strings.Split(filepath.ToSlash(folder), "/"), "node_modules")
}

func (p programs) copiedFrom(source string, where paths.Paths) programs {
	path := func(name string) string {
		if runtime.GOOS == "windows" {
			name += ".exe"
		}
		return filepath.Join(where.CopiedPrograms(), "bin", name)
	}
	p.source = source
	p.statusline = path(shellcmd.FastProgram)
	p.server = path("topicline-mcp")
	p.cli = path("topicline")
	return p
}

// copyPrograms brings the copy up to date. It stays for as long as any host that was given it is set up.
func (p *Plan) copyPrograms(programs programs, targets []hosts.Host) error {
	folder := p.paths.CopiedPrograms()
	if filepath.Dir(filepath.Dir(programs.cli)) != folder {
		for _, h := range targets {
			p.leave(folder, h)
		}
		return nil
	}
	c, firstStep := p.share(folder, targets...), len(p.Steps)
	if programs.source == "" {
		return nil // The copy itself is running.
	}
	if c.Files == nil {
		c.Files = map[string]string{}
	}
	var writes []write
	for _, pattern := range []string{"bin/*", "share/topicline/formatters/*"} {
		names, _ := fs.Glob(os.DirFS(programs.source), pattern)
		for _, name := range names {
			data, err := files.Read(filepath.Join(programs.source, name), maxFileBytes)
			if err != nil {
				return err
			}
			path := filepath.Join(folder, name)
			c.Files[path] = files.SHA256(data)
			if digestOf(path) != c.Files[path] {
				writes = append(writes, write{path: path, data: data, isProgram: pattern == "bin/*"})
			}
		}
	}
	if len(writes) > 0 {
		p.add(Step{Path: folder, Changes: []string{"copy the programs here, where they outlast npm's folders"}, writes: writes})
	}
	p.noteFolders(c, folder, firstStep)
	return nil
}

// digestOf is that of an empty file for one that cannot be read.
func digestOf(path string) string {
	data, _ := files.Read(path, maxFileBytes)
	return files.SHA256(data)
}

// HasStaleCopy reports whether npm has replaced the running program since an install copied it.
func HasStaleCopy(p paths.Paths) bool {
	programs, _ := findPrograms(p) // Those that are not found have no copy.
	return programs.hasStaleCopy()
}

func (p programs) hasStaleCopy() bool {
	return p.source != "" && isRegular(p.cli) && digestOf(p.cli) != digestOf(filepath.Join(p.source, "bin", filepath.Base(p.cli)))
}

// Command is how a person can run the installed topicline from a shell: by its name if PATH leads to it.
func (p *Plan) Command() string {
	if found, err := exec.LookPath("topicline"); err == nil && files.SameFile(found, p.Program) {
		return "topicline"
	}
	return shellcmd.Current().Program(p.Program)
}
