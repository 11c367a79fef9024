//go:build unix

package install

import (
	"os"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

const copied = ".local/state/topicline/programs/"

func homeWithPackage(t *testing.T) *home {
	h := newHome(t)
	for _, name := range []string{"topicline", "topicline-mcp", "topicline-statusline"} {
		h.script("node_modules/p/bin/"+name, "echo 1")
	}
	h.write("node_modules/p/share/topicline/formatters/powerline.wasm", "module")
	h.programs = programs{}.copiedFrom(h.path("node_modules/p"), h.paths)
	return h
}

func TestHostsGetACopyOfProgramsFromNPM(t *testing.T) {
	h := homeWithPackage(t)
	before := h.tree()
	test.Has(t, h.install(), "copy the programs")
	test.Equal(t, "the status line", h.json(claudeSettings, "statusLine.command"), h.path(copied+"bin/topicline-statusline"))
	test.Equal(t, "the server", h.json(".claude.json", "mcpServers.topicline.command"), h.path(copied+"bin/topicline-mcp"))
	test.Has(t, h.stopHook(), h.path(copied+"bin/topicline")+" hook")
	test.Equal(t, "the formatter", h.read(copied+"share/topicline/formatters/powerline.wasm"), "module")
	test.Equal(t, "whether the formatter can be run", isExecutable(h.path(copied+"share/topicline/formatters/powerline.wasm")), false)
	test.Equal(t, "a second install", h.install(), "")

	h.script("node_modules/p/bin/topicline", "echo 2")
	test.Equal(t, "whether the copy is stale", h.programs.hasStaleCopy(), true)
	h.installWith(Options{TopicsOnly: true})
	test.Equal(t, "whether it is after an install", h.programs.hasStaleCopy(), false)
	test.Equal(t, "whether it can be run", isExecutable(h.path(copied+"bin/topicline")), true)
	h.script("node_modules/p/bin/topicline", "echo 1")

	// The copy itself sets up a second host, which then needs it too.
	h.programs.source = ""
	h.install("codex")
	h.uninstall()
	test.Has(t, h.read(copied+"bin/topicline"), "echo 2")
	h.uninstall("codex")
	test.Equal(t, "the home after uninstall", h.tree(), before)
}

func TestAHostThatMovesToOtherProgramsLetsTheCopyGo(t *testing.T) {
	h := homeWithPackage(t)
	h.install("claude", "codex")
	h.programsIn("/new")
	h.install("claude")
	test.Has(t, h.read(copied+"bin/topicline"), "echo 1")
	h.install("codex")
	test.Equal(t, "the copy", h.read(copied+"bin/topicline"), "")
}

func TestOnlyNodesFoldersDoNotLast(t *testing.T) {
	for folder, want := range map[string]bool{"/u/.npm/_npx/1/node_modules/p/bin": true, "/u/my_node_modules/bin": false} {
		test.Equal(t, folder, isInNodePackage(folder), want)
	}
}

func TestTheCommandIsShortOnlyIfPATHLeadsToIt(t *testing.T) {
	h := newHome(t)
	h.script("my programs/topicline", "")
	h.script("bin/topicline", "")
	plan := Plan{Program: h.path("my programs/topicline")}
	test.Equal(t, "with another on PATH", plan.Command(), "'"+plan.Program+"'")
	test.Check(os.Remove(h.path("bin/topicline")))
	test.Check(os.Symlink(plan.Program, h.path("bin/topicline")))
	test.Equal(t, "with a link on PATH", plan.Command(), "topicline")
}

func TestALinkToAProgramIsPreferredToItsFile(t *testing.T) {
	h := newHome(t)
	_, err := findPrograms(h.paths)
	test.Has(t, err, "topicline-statusline is neither in")
	for _, name := range []string{"topicline", "topicline-mcp", "topicline-statusline"} {
		h.script("store/"+name, "")
	}
	h.write("bin/other", "")
	test.Check(os.Symlink("../store/topicline-mcp", h.path("bin/topicline-mcp")))
	t.Setenv("PATH", h.path("store")+":"+h.path("bin"))
	found := test.Must(findPrograms(h.paths))
	test.Equal(t, "the linked server", found.server, h.path("bin/topicline-mcp"))
	test.Equal(t, "the program without a link", found.cli, h.path("store/topicline"))
	test.Equal(t, "whether the file behind the link lasts", isLasting(h.path("store/topicline-mcp"), found.server), false)
	test.Equal(t, "whether a name on PATH does", isLasting("topicline-mcp", found.server), true)
	test.Equal(t, "whether there is a stale copy", HasStaleCopy(h.paths), false)
}
