//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestWidthsIgnoreTheLocale(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "api", "API→████░░ 4/6", "--size", "16")
	for _, lang := range []string{"C.UTF-8", "ja_JP.UTF-8", "zh_CN.UTF-8"} {
		b.equal(b.with("LANG="+lang, "LC_ALL="+lang).statusline(""), "API→████░░ 4/6")
	}
	b.write("tl/config.toml", "\uFEFF# saved on Windows\r\nambiguous_width = 2\r\n")
	b.equal(b.statusline(""), "API→████░…")
}

func TestValuesAreCutBetweenClusters(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "hearts", "❤\uFE0F❤\uFE0F❤\uFE0Fab", "--size", "6")
	b.ok("publish", "tests", "测试全通过", "--size", "8", "--level", "ok")
	b.equal(b.statusline(""), "\x1b[32m测试全…\x1b[0m | ❤\uFE0F❤\uFE0F…")
}

func TestColumns(t *testing.T) {
	b := newBox(t)
	b.writeRegistry(record("c", "ship friday", time.Minute), record("a", "build ok", 0), record("b", "tests 41/50", time.Second))
	b.equal(b.with("COLUMNS=30").statusline(""), "build ok | tests 41/50 +1")
	for _, env := range []string{"UNSET=", "COLUMNS=0", "COLUMNS=abc"} {
		b.equal(b.with(env).statusline(""), "build ok | tests 41/50 | ship friday")
	}
	b.equal(b.with("COLUMNS=3").statusline(""), "…")
	b.write("tl/config.toml", "max_rows = 2\nmargin = 0\npin = ['c']")
	b.equal(b.with("COLUMNS=22").statusline(""), "ship friday | build ok\ntests 41/50")
}

const escapes = `one\ntwo\u001b[2J\u001b]0;x\u0007!`

func TestEscapesNeverGetOut(t *testing.T) {
	b := newBox(t)
	b.equal(b.connect().publish(`{"topic":"t","value":"`+escapes+`"}`), "t: one two!")
	b.equal(b.statusline(""), "one two!")

	b.writeRegistry(record(`t\u001b[2J\u009b`, escapes+`\u202e`, 0))
	b.equal(b.statusline(""), "one two!")
	b.write(projectFile, `ellipsis = "`+escapes+`\u009b\u202e"`)
	for _, args := range [][]string{{"list"}, {"list", "--json"}, {"config"}, {"__complete", "publish", ""}} {
		b.contains(b.ok(args...), "two")
		b.lacks(b.ok(args...), "\x1b", "\a", "\u009b", "\u202e")
	}
	b.lacks(b.fails("render", "--config", "\x1b[2J"), "\x1b")
}

func TestStdinHeldOpen(t *testing.T) {
	b := newBox(t)
	b.write("other/.git", "")
	b.ok("publish", "t", "global")
	b.ok("publish", "t", "other", "--scope", "project", "--project", b.path("other"))
	for sent, want := range map[string]string{
		`{"cwd":"../other"}`: "other", "\uFEFF{\r\n\"cwd\":\"../other\"}\r\n": "other",
		`{"workspace":{"x":1},"cwd":"../ot`: "global", "": "global", "not JSON": "global",
	} {
		r, w, err := os.Pipe()
		check(err)
		must(w.WriteString(sent))
		b.equal(b.exec(r, "topicline", "statusline"), result{stdout: want})
		b.equal(b.exec(r, "topicline", "render"), result{stdout: "global"})
		r.Close()
		w.Close()
	}
}

func TestExpiryNeedsNoServer(t *testing.T) {
	b := newBox(t)
	b.writeRegistry(record("old", "old", 25*time.Hour), record("stale", "deploy", 3*time.Hour), record("new", "new", 0))
	before := b.read(registryFile)
	b.equal(b.statusline(""), "new | \x1b[2mdeploy (3h)\x1b[0m")
	b.lacks(b.ok("list", "--all"), "old")
	b.equal(b.read(registryFile), before)
}

func TestShorterTTLFromAnotherConfigOnlyHides(t *testing.T) {
	b := newBox(t)
	b.writeRegistry(record("old", "old", time.Hour))
	b.write("project/short.toml", `ttl = "30m"`)
	b.ok("publish", "new", "new", "--config", "short.toml")
	b.equal(b.statusline("", "--config", "short.toml"), "new")
	b.equal(b.statusline(""), "new | old")
}

func TestBrokenConfigCostsNoTopic(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.writeRegistry(record("old", "old", 72*time.Hour))
	b.write("tl/config.toml", "ttl = 7")
	r := b.try("publish", "new", "new")
	b.contains(b.succeeded(r)+r.stderr, "new: new", "config.toml:1: ttl: 7 has no unit")
	b.contains(b.connect().publish(`{"topic":"new","value":"newer"}`), "warning", "has no unit")
	b.equal(b.statusline(""), "newer | old (3d) ⚠ config (topicline doctor)")
	b.contains(b.fails("render"), "newer | old (3d)\n", "has no unit")
}

func TestStatuslineOutlivesAFileThatNeverAnswers(t *testing.T) {
	b := newBox(t)
	check(syscall.Mkfifo(b.path("stuck"), 0o600))
	b.equal(b.statusline("", "--config", b.path("stuck")), "⚠ timeout (topicline doctor)")
}

func TestBothProgramsPrintTheSameBytes(t *testing.T) {
	b := newBox(t).with("COLUMNS=50")
	b.connect().publishFour()
	b.write("project/other.toml", "formatter.module = 'compact'")
	for _, args := range [][]string{{}, {"--config", "other.toml"}, {"--base=echo base"}, {"--wrong"}, {"stray"}, {"--project", "gone"}} {
		want := b.statusline("{}", args...)
		b.contains(want, "ODM")
		b.becomes(func() string { return b.ok(append([]string{"statusline"}, args...)...) }, want)
	}
	b.equal(b.ok("--config", "other.toml", "statusline"), b.statusline("", "--config", "other.toml"))
}

func TestDrawingProgramWithoutItsSibling(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.ok("publish", "t", "v")
	b.useScript(`def format(frame): return "kept"`, "tick = '9999d'")
	b.becomes(func() string { return b.statusline("") }, "kept")
	check(exec.Command("cp", prefix+"/bin/topicline-statusline", b.path("alone")).Run())
	alone := func() string { return b.succeeded(b.with("PATH=").exec(nil, b.path("alone"))) }
	b.equal(alone(), "kept")
	b.ok("publish", "t", "new")
	b.equal(alone(), "new ⚠ formatter (topicline doctor)")
	b.matches(b.try("doctor").stdout, `! last failure +formatter, at \d{4}-.* ago\):\n.*topicline is neither in`)
}

func TestPaddingIsTakenFromTheWidth(t *testing.T) {
	b := newBox(t).with("COLUMNS=60")
	b.ok("publish", "t", strings.Repeat("x", 99), "--size", "99")
	b.write(settingsFile, `{"statusLine":{"padding":2}}`)
	b.equal(b.statusline(""), strings.Repeat("x", 51)+"…")
}

func TestBarsKeepTheirTopics(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.ok("publish", "t", "v")
	b.equal(b.ok("render", "--project="+b.path("deleted")), "v")
	b.write("tl/config.toml", "size = 0")
	b.equal(b.ok("render", "--marker"), "v ⚠ config (topicline doctor)")
}

func TestLostOutputIsAnError(t *testing.T) {
	b := newBox(t)
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	b.ok("publish", "t", "v")
	for _, command := range []string{"list", "list --json", "render", "get t", "log", "config", "--version"} {
		r := b.exec(nil, "/bin/sh", "-c", "topicline "+command+" >/dev/full")
		b.equal(r.code, 1)
		b.contains(r.stderr, "no space left")
	}
}
