//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestThePickerInATerminal(t *testing.T) {
	term := newBox(t).terminal()
	const config = "# mine\nline = [\"model\", \"topics\"] # the row\nttl = \"1h\"\n\n[colors]\nok = \"green\"\n"
	term.write("tl/config.toml", config)
	term.contains(term.fails("config", "pick"), "needs a terminal", "tl/config.toml")
	pick := func(session string) {
		term.open(session, "sh", "-c", "topicline config pick; cat")
		term.shows(session, "In 40 columns")
	}
	pick("cancelled")
	term.keys("cancelled", "Right")
	term.shows("cancelled", "nord")
	term.keys("cancelled", "Escape")
	term.shows("cancelled", "Nothing was changed.")
	term.equal(term.read("tl/config.toml"), config)

	pick("saved")
	term.keys("saved", "Right", "Down", "Left")
	term.shows("saved", "▐Opus▌")
	term.keys("saved", "Down", "Left")
	term.shows("saved", "Do you see a branch")
	term.keys("saved", "y", "Down", "Right")
	term.shows("saved", "\uf2db Opus")
	term.keys("saved", "Enter")
	term.shows("saved", "Saved in")
	term.contains(term.read("tl/config.toml"), "# mine\nline = [[\"topics\", \"model\"]] # the row\nttl = \"1h\"\n", `theme = "nord"`,
		`style = "capsule"`, `icons = "nerd"`, "\n[colors]\nok = \"green\"\n")
}

func TestAThemeReachesTheLineAndTheFormatters(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "ci", "failed", "--level", "error")
	b.write(projectFile, "theme = 'mine.toml'\nstyle = 'powerline'\nsize = 3")
	b.write("project/mine.toml", "error = 'bold #ffffff on #aa0000'")
	b.equal(b.statusline(""), "\x1b[1;38;2;255;255;255;48;2;170;0;0m ✗ failed \x1b[0m\x1b[38;2;170;0;0m▌\x1b[0m")
	b.contains(b.ok("render", "--format", "tmux"), "bg=#aa0000")
	b.equal(b.with("NO_COLOR=1").statusline(""), "✗ failed")
	b.contains(b.ok("publish", "new", "longer"), "to size 3")

	for _, module := range []string{"compact", "dashboard", "powerline"} {
		b.write(projectFile, "theme = 'nord'\nformatter.module = '"+module+"'")
		b.comesToHave(func() string { return strings.ReplaceAll(b.try("render").stdout, " | ", "\x00") }, "2;191;97;106")
	}
	b.write(projectFile, "theme = 'nrod'")
	b.contains(b.statusline(""), "failed", "⚠")
	b.contains(b.fails("doctor"), `did you mean "nord"?`)
}

func TestChangesAreCountedAsGitCountsThem(t *testing.T) {
	b := newRepoBox(t).with("NO_COLOR=1")
	b.script("git", "exec "+b.optional("git")+` "$@"`)
	b.optional("git-lfs")
	b.write("tl/config.toml", "line = ['changes']")
	b.git("lfs", "install", "--local")
	b.git("lfs", "track", "*.bin")
	for _, name := range []string{"a.bin", "b.bin", "c.bin", "d.bin", "old"} {
		b.write("shop/"+name, "contents of "+name)
	}
	b.git("init", "-q", "sub")
	b.git("-C", "sub", "commit", "-q", "--allow-empty", "-m", "first")
	b.write("shop/.gitmodules", "[submodule \"sub\"]\npath = sub\nurl = ./sub\nignore = all\n")
	b.git("add", "--force", ".")
	b.git("commit", "-q", "-m", "second")
	b.git("branch", "upstream")
	b.git("branch", "-u", "upstream")
	b.git("commit", "-q", "--allow-empty", "-m", "third")

	b.git("-C", "sub", "commit", "-q", "--allow-empty", "-m", "moved")
	b.git("mv", "old", "new")
	b.write("shop/d.bin", "CONTENTS of d.bin")
	for _, name := range []string{"a.bin", "b.bin", "c.bin"} {
		check(os.Chtimes(b.path("shop/"+name), time.Now(), time.Now().Add(time.Hour)))
	}
	line := func() string { return b.statusline("") }
	b.becomes(line, "±2 ↑1")
	b.git("branch", "--force", "upstream")
	b.equal(line(), "±2")
	b.write("shop/.git/index", "damaged")
	b.comesToHave(line, "±?")
	b.contains(b.fails("doctor"), "index")
}

func TestThePickerLeavesALineWithATypoAlone(t *testing.T) {
	term := newBox(t).terminal()
	const config = "line = [['folder', 'brnach'], ['topics']]\n"
	term.write("tl/config.toml", config)
	term.open("typo", "sh", "-c", "topicline config pick; cat")
	term.shows("typo", "the picker cannot show that line")
	term.equal(term.read("tl/config.toml"), config)
}

func TestThePickerKeepsASchemaCommentFirst(t *testing.T) {
	term := newBox(t).terminal()
	term.write("tl/config.toml", "#:schema ./mine.json\n# My colours\n[colors]\n")
	term.open("pick", "sh", "-c", "topicline config pick; cat")
	term.shows("pick", "Enter save")
	term.keys("pick", "Right", "Enter")
	term.shows("pick", "Saved in")
	term.equal(term.read("tl/config.toml"), "#:schema ./mine.json\ntheme = \"nord\"\n# My colours\n[colors]\n")
}

func TestTerminalAppGets256Colours(t *testing.T) {
	b := newBox(t).with("TERM_PROGRAM=Apple_Terminal")
	b.write("tl/config.toml", "theme = 'nord'")
	b.ok("publish", "ci", "failed", "--level", "error")
	for _, line := range []string{b.ok("render"), b.ok("preview"), b.statusline("")} {
		b.equal(line, "\x1b[38;5;131mfailed\x1b[0m")
	}
}

func TestEveryClockFollowsTZOrSaysThatItCannot(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.write("tl/config.toml", "line = ['clock']")
	b.write("tl/history.jsonl", `{"time":"2026-07-01T10:00:00Z","topic":"ci","value":"x","level":"info","scope":"global"}`+"\n")
	b.contains(b.with("TZ=CET-1CEST,M3.5.0,M10.5.0/3").ok("log"), "2026-07-01 12:00:00")

	nepal := b.with("TZ=<+0545>-5:45")
	clock := func() string { return time.Now().In(time.FixedZone("", 20700)).Format("15:04") }
	before, line, after := clock(), nepal.statusline(""), clock()
	b.contains(before+" "+after, line)
	nepal.contains(nepal.ok("formatter", "request"), `"utc_offset":20700`)
	nepal.ok("publish", "freeze", "x", "--until", "17:45")
	b.matches(b.ok("list", "--json"), `T12:00:00Z|T17:45:00\+05:45`)

	lost := b.with("TZ=Asia/Nowhere")
	b.matches(lost.statusline(""), `^\d\d:\d\d UTC ⚠ clock`)
	b.contains(lost.ok("log"), "2026-07-01 10:00:00 UTC")
	b.contains(lost.try("doctor").stdout, "Asia/Nowhere")
	b.contains(lost.fails("publish", "freeze", "x", "--until", "17:45"), "Asia/Nowhere")
}
