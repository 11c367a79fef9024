//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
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

func TestRegistryThatIsAPipe(t *testing.T) {
	b := newBox(t)
	b.write("tl/config.toml", "")
	check(syscall.Mkfifo(b.path(registryFile), 0o600))
	b.contains(b.fails("publish", "t", "v")+b.fails("list"), "status-topics.json is a named pipe")
	b.contains(b.statusline(""), "⚠ registry")
}

func TestConfigOnADriveThatIsAway(t *testing.T) {
	b := newBox(t)
	b.writeRegistry(record("old", "old", 72*time.Hour))
	check(os.Symlink("/drive/away/config.toml", b.path("tl/config.toml")))
	b.contains(b.try("publish", "t", "v").stderr, "nothing expires", "/drive/away/config.toml, which is missing")
	b.contains(b.read(registryFile), "old")
}

func TestProjectWhoseNameIsNotUTF8(t *testing.T) {
	b := newBox(t)
	b.dir = b.path("caf\xe9")
	if err := os.Mkdir(b.dir, 0o700); err != nil {
		t.Skip(err)
	}
	b.ok("publish", "t", "here", "--scope", "project")
	b.equal(b.plain(), "here")
	b.contains(b.ok("log"), "here")
}

func TestRootLeavesAUsersFilesTheirs(t *testing.T) {
	b := newBox(t)
	if os.Getuid() != 0 {
		t.Skip("this needs root")
	}
	b.write(settingsFile, mine)
	check(exec.Command("chown", "-R", "65534:65534", b.home).Run())
	b.ok("install")
	b.ok("publish", "t", "v")
	b.ok("publish", "t", "v", "--channel", "log")
	b.equal(string(must(exec.Command("find", b.home, "-user", "root").Output())), "")
}
