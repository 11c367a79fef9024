//go:build unix

package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/internal/test"
)

const (
	claudeSettings = ".claude/settings.json"
	userConfig     = ".config/topicline/config.toml"
	recordName     = ".local/state/topicline/install.json"
)

// A home is a throw-away one, in which whole plans are carried out. Its PATH has only its own bin.
type home struct {
	*testing.T
	dir      string
	paths    paths.Paths
	programs programs
}

func newHome(t *testing.T) *home {
	h := &home{T: t, dir: testhome.NewUser(t)}
	h.paths = test.Must(paths.Find("", h.dir, ""))
	h.programsIn("/new")
	return h
}

func (h *home) programsIn(folder string) {
	h.programs = programs{statusline: folder + "/topicline-statusline", server: folder + "/topicline-mcp", cli: folder + "/topicline"}
}

func (h *home) path(name string) string { return filepath.Join(h.dir, name) }

func (h *home) write(name, text string) { test.Write(h.path(name), text) }

func (h *home) script(name, body string) {
	h.write(name, "#!/bin/sh\n"+body+"\n")
	test.Check(os.Chmod(h.path(name), 0o755))
}

func (h *home) read(name string) string {
	data, _ := os.ReadFile(h.path(name))
	return string(data)
}

func (h *home) json(name, path string) string { return gjson.Get(h.read(name), path).String() }

func (h *home) replace(name, old, with string) {
	test.Has(h, h.read(name), old)
	h.write(name, strings.ReplaceAll(h.read(name), old, with))
}

// tree has every file and folder, except the record and what leads to it.
func (h *home) tree() map[string]string {
	all := map[string]string{}
	test.Check(fs.WalkDir(os.DirFS(h.dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if name != "." && !strings.HasPrefix(name, recordName) && !strings.HasPrefix(recordName, name+"/") {
			all[name] = h.read(name)
		}
		return err
	}))
	return all
}

func named(names ...string) []hosts.Host {
	if len(names) == 0 {
		names = []string{hosts.Claude}
	}
	return test.Must(hosts.Choose(names, func(hosts.Host) bool { return true }))
}

// carryOut returns what the plan says that it has done, and its notes.
func carryOut(p *Plan, err error) string {
	test.Check(err)
	test.Check(p.Apply())
	var said []string
	for _, step := range p.Steps {
		said = append(said, step.Changes...)
	}
	return strings.Join(append(said, p.Notes...), "\n")
}

func (h *home) installWith(options Options, names ...string) string {
	return carryOut(h.programs.install(named(names...), h.paths, options))
}

func (h *home) install(names ...string) string { return h.installWith(Options{}, names...) }

func (h *home) uninstall(names ...string) string {
	return carryOut(Uninstall(named(names...), h.paths))
}

func (h *home) refusal(options Options, names ...string) error {
	_, err := h.programs.install(named(names...), h.paths, options)
	return err
}

var hostsOfRelease03 = []string{"claude", "codex", "gemini", "copilot"}

func homeOfRelease03(t *testing.T) *home {
	h := newHome(t)
	for _, file := range test.Must(txtar.ParseFile("testdata/release-0.3.txtar")).Files {
		h.write(file.Name, strings.ReplaceAll(string(file.Data), "/home/u", h.dir))
	}
	return h
}
