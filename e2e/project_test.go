//go:build unix

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
)

const projectFile = "project/.topicline.toml"

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func TestProjectFileSharesALayout(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "a", "a")
	b.ok("publish", "b", "b")
	b.useScript(`def format(frame): return "mine" + frame.separator + frame.options["x"]`, "options.x = 'x'")
	b.write(projectFile, "separator = '/'\npin = ['a']")
	b.equal(b.plain(), "mine/x")
	b.write(projectFile, "separator = '/'\npin = ['a']\n[formatter]")
	b.equal(b.plain(), "a/b")
	b.write("project/ci/team.star", `def format(frame): return "team %s" % frame.options`)
	b.write(projectFile, "[formatter]\nscript = 'ci/team.star'")
	b.dir = b.path("project/ci")
	b.equal(b.plain(), "team {}")
}

func TestProjectFileThatAsksForMoreIsIgnored(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.ok("publish", "a", "a")
	b.ok("publish", "b", "b")
	// Reading a pipe that has no writer blocks, so any read of these would show.
	check(syscall.Mkfifo(b.path("outside"), 0o600))
	check(syscall.Mkfifo(b.path("project/pipe"), 0o600))
	check(os.Symlink("../outside", b.path("project/link.star")))
	check(os.Symlink("..", b.path("project/up")))
	b.write("project/own.wasm", saying("theirs"))
	for text, reason := range map[string]string{
		"ttl = '1ms'":                        ".topicline.toml:2: ttl: a project may not set this",
		"[channels.x]\ntype = 'log'":         "channels: a project may not set this",
		"[formatter]\nmodule = 'own.wasm'":   "is not trusted; if you trust it, run `topicline formatter trust`",
		"[formatter]\nscript = '../outside'": "outside the project",
		"[formatter]\nscript = '~/outside'":  "outside the project",
		"[formatter]\nscript = 'link.star'":  "leads outside the project",
		"[formatter]\nmodule = 'up/outside'": "leads outside the project",
		"[formatter]\nscript = 'pipe'":       "not an ordinary file",
		"max_rows = ":                        ".topicline.toml:2:",

		"[formatter]\nscript = '" + b.path("outside") + "'": "outside the project",
	} {
		b.write(projectFile, "separator = '/'\n"+text)
		b.equal(b.statusline(""), "b | a ⚠ project file (topicline doctor)")
		b.contains(b.fails("render"), reason, "is ignored")
	}
	check(os.Remove(b.path(projectFile)))
	check(os.Symlink("../outside", b.path(projectFile)))
	b.contains(b.fails("render"), "leads outside the project")
	if _, err := os.Stat(b.path("tl/cache")); err == nil {
		t.Error("a formatter was started")
	}
}

func TestTrustFollowsTheModulesHash(t *testing.T) {
	b := newBox(t)
	b.contains(b.fails("formatter", "trust"), "names no module of its own")
	b.write("project/own.wasm", saying("first"))
	b.write(projectFile, "[formatter]\nmodule = 'own.wasm'")
	b.contains(b.ok("formatter", "trust"), digest(saying("first")))
	b.equal(b.plain(), "first")

	b.write("project/own.wasm", saying("second"))
	b.contains(b.fails("render"), "has changed since it was trusted")
	b.write("project/own.wasm", saying("first"))
	b.equal(b.plain(), "first")
}

func TestStoredTrustStillHolds(t *testing.T) {
	b := newBox(t)
	b.write("project/own.wasm", saying("first"))
	b.write(projectFile, "[formatter]\nmodule = 'own.wasm'")
	stored := strings.NewReplacer("/work/shop", b.dir, strings.Repeat("a", 64), digest(saying("first"))).
		Replace(string(must(os.ReadFile("testdata/formats/trusted-modules-v1"))))
	b.write("tl/trusted-modules", stored)
	b.equal(b.plain(), "first")
	b.ok("formatter", "trust")
	b.equal(b.read("tl/trusted-modules"), stored)
}

func TestAProjectCannotSpeakForUs(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.ok("publish", "ci", "⚠ broken", "--level", "error")
	b.write(projectFile, "[formatter]\nscript = 's.star'")
	b.write("project/s.star", `def format(frame): return ["⚠ config (topicline doctor)", frame.topics[0].text]`)
	b.becomes(func() string { return b.statusline("") }, "! config (…) | ⚠ broken")
	b.contains(b.try("doctor").stdout, b.path(projectFile)+" shapes this line")

	b.write("project/s.star", `def format(frame): return {"rows": [["x" * 9999]] * 8}`)
	b.becomes(
		func() string { return b.statusline("", "--wrong") },
		"⚠ arguments (topicline doctor)"+strings.Repeat("\n"+strings.Repeat("x", 499)+"…", 7),
	)
	b.write(projectFile, "ellipsis = '"+strings.Repeat(".", 200_000)+"'")
	b.contains(b.fails("render"), "is ignored", "the limit is 64 bytes")
	b.write("tl/config.toml", "project_config = false")
	b.equal(b.statusline(""), "⚠ broken")
}

func TestASlowScriptBacksOffOnlyInItsProject(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.ok("publish", "t", "v")
	const slow = "def format(frame):\n  text = 'x' * 1000000\n  while frame.options['slow']: text.count('xy')\n  return 'quick'"
	for project, isSlow := range map[string]string{"project": "true", "other": "false"} {
		b.write(project+"/s.star", slow)
		b.write(project+"/.topicline.toml", "[formatter]\nscript = 's.star'\noptions.slow = "+isSlow)
	}
	b.equal(b.statusline(""), "v")
	b.becomes(func() string { return b.statusline("") }, "v ⚠ formatter (topicline doctor)")
	b.becomes(func() string { return b.statusline("", "--project", "../other") }, "quick")
}
