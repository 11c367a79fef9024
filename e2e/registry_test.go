//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCorruptRegistry(t *testing.T) {
	b := newBox(t)
	const torn = `{"version": 1, "topics": [{"topic": "precious"`
	b.write(registryFile, torn)
	b.contains(b.statusline(""), "⚠ registry (topicline doctor)")
	b.contains(b.fails("list"), "status-topics.json is not a valid registry")
	b.equal(b.read(registryFile), torn)

	b.contains(b.try("publish", "t", "v").stderr, "kept as", ".corrupt-")
	b.equal(b.plain(), "v")
	kept := must(filepath.Glob(b.path(registryFile + ".corrupt-*")))
	b.equal(string(must(os.ReadFile(kept[0]))), torn)
}

func TestNewerRegistry(t *testing.T) {
	b := newBox(t)
	const newer = `{"version": 2, "topics": {}}`
	b.write(registryFile, newer)
	b.contains(b.fails("publish", "t", "v"), "newer topicline", "upgrade")
	b.contains(b.connect().refused(`{"topic":"t","value":"v"}`), "newer topicline")
	b.contains(b.statusline(""), "⚠ registry")
	b.equal(b.read(registryFile), newer)
}

func TestReadOnlyFolder(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "t", "before")
	b = b.readOnly("tl")
	b.contains(b.fails("publish", "t", "after"), "cannot write", "nothing was changed", "permission denied")
	b.equal(b.statusline(""), "before")
}

func TestFailedWrite(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "t", "before")
	r := b.exec(nil, "/bin/sh", "-c", "ulimit -f 0; exec topicline publish t after")
	b.equal(r.code, 1)
	b.contains(r.stderr, "cannot write", "nothing was changed", "file too large")
	b.equal(b.statusline(""), "before")
	b.equal(len(must(filepath.Glob(b.path("tl/*.tmp")))), 0)
}

func TestFilesArePrivate(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "t", "v")
	b.equal(must(os.Stat(b.path("tl"))).Mode().Perm(), os.FileMode(0o700))
	b.equal(must(os.Stat(b.path(registryFile))).Mode().Perm(), os.FileMode(0o600))
}
