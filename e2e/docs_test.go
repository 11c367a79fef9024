//go:build unix

package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/test"
)

var codeBlock = regexp.MustCompile("(?ms)^```(\\w*) ?([^\n]*)\n(.*?)^```")

func manualPages() []string { return append(must(filepath.Glob("../docs/*.md")), "../README.md") }

// manualBlock returns the one block of a page in docs that has some text.
func manualBlock(t *testing.T, page, part string) string {
	t.Helper()
	blocks := codeBlock.FindAllStringSubmatch(string(must(os.ReadFile("../docs/"+page))), -1)
	blocks = slices.DeleteFunc(blocks, func(block []string) bool { return !strings.Contains(block[3], part) })
	if len(blocks) != 1 {
		t.Fatalf("%s has %d blocks with %q, want 1", page, len(blocks), part)
	}
	return blocks[0][3]
}

// TestDocs follows each page as a reader would. It saves the blocks that are
// marked file=PATH, and runs the console blocks, in which ... stands for any text.
func TestDocs(t *testing.T) {
	for _, page := range manualPages() {
		text := string(must(os.ReadFile(page)))
		if !strings.Contains(text, "```console") {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			b := newBox(t).with("NO_COLOR=1")
			check(errors.Join(os.Mkdir(b.path(".config"), 0o700), os.Mkdir(b.path("tl"), 0o700)))
			check(os.Symlink("../tl", b.path(".config/topicline")))
			for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
				if name, isFile := strings.CutPrefix(block[2], "file="); isFile {
					b.write(strings.TrimPrefix("project/"+name, "project/~/"), block[3])
				} else if block[1] == "console" {
					b.followConsole(block[3])
				}
			}
		})
	}
}

func (b box) followConsole(block string) {
	b.Helper()
	for _, step := range strings.Split("\n"+block, "\n$ ")[1:] {
		command, want, _ := strings.Cut(step, "\n")
		got := b.exec(nil, "/bin/sh", "-c", "exec 2>&1; "+command).stdout
		b.matches(got, "(?s)^"+strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(want)), `\.\.\.`, ".*")+"$")
	}
}

// recipes has the blocks that TestDocs does not run, each by its page and a part of its text.
// A row names the test that runs the block, or says why no test can.
var recipes = []struct{ page, part, test, whyNot string }{
	{page: "README.md", part: "make demo", whyNot: "make test would start itself. TestMakeDemo and TestCloneAndMakeInstall run the rest."},
	{page: "abi.md", part: `"abi": 1`, test: "TestABIExamples"},
	{page: "abi.md", part: `{"rows": [{"separator"`, test: "TestABIExamples"},
	{page: "board.md", part: "status()", test: "TestTheRecipeForCIOverTLS"},
	{page: "claude-code.md", part: "--base", test: "TestDocsKeepABaseLine"},
	{page: "claude-code.md", part: "claude plugin", whyNot: "These are Claude Code's own commands, and no test has it on its PATH."},
	{page: "design.md", part: "publish_status", whyNot: "It is a diagram."},
	{page: "installing.md", part: "install.sh", test: "TestTheScriptInstallsUpgradesAndUninstalls"},
	{page: "other-hosts.md", part: "--host all", test: "TestDocsSetUpOtherHosts"},
	{page: "other-hosts.md", part: "daemon_auto_start", test: "TestDocsSetUpOtherHosts"},
	{page: "other-hosts.md", part: "status-right", test: "TestTheManualsTmuxBarShowsTheInbox"},
	{page: "other-hosts.md", part: "[custom.topicline]", test: "TestDocsCommandsForOtherBars"},
	{page: "other-hosts.md", part: "custom/topicline", test: "TestDocsCommandsForOtherBars"},
	{page: "other-hosts.md", part: "custom-command", test: "TestDocsCommandsForOtherBars"},
	{page: "publishers.md", part: "[poll.ci]", test: "TestDocsPolls"},
	{page: "team.md", part: "topicline-hub serve", test: "TestDocsHub"},
	{page: "team.md", part: "topicline join", test: "TestDocsHub"},
	{page: "team.md", part: "[channels.team]", test: "TestDocsOwnNATS"},
	{page: "team.md", part: `"topicline": 1`, test: "TestDocsOwnNATS"},
	{page: "team.md", part: "uname", test: "TestAMemberIsToldWhatBecomesOfAnError"},
	{page: "team.md", part: "systemctl", whyNot: "It needs root and systemd, and would change the machine."},
	{page: "team.md", part: "nats stream edit", whyNot: "It needs the nats client, which is none of the tests' tools."},
	{page: "terminals.md", part: "allow_remote_control", test: "TestJumpReachesATmuxPaneInAKittyTab"},
	{page: "terminals.md", part: "gsettings", test: "TestTerminalGNOME"},
	{page: "terminals.md", part: "[jump]", test: "TestJumpRunsOnlyTheUsersOwnCommand"},
	{page: "topics.md", part: `"ttl": "30m"`, test: "TestDocsArgumentsAndRegistry"},
	{page: "topics.md", part: `"version": 1`, test: "TestDocsArgumentsAndRegistry"},
	{page: "windows.md", part: "bind-key", test: "TestJumpByATmuxKeyMovesThatClientAndSkipsItsWindow"},
	{page: "windows.md", part: "--notify", test: "TestInstallSetsUpNotificationsAndShowsOne"},
	{page: "windows.md", part: "[remotes]", whyNot: "It names the reader's machines. TestWindowsOnAnotherMachineOverSSH has one on loopback."},
}

func TestDocsHaveNoRecipeWithoutATest(t *testing.T) {
	var sources strings.Builder
	for _, file := range must(filepath.Glob("*_test.go")) {
		sources.Write(must(os.ReadFile(file)))
	}
	used := map[int]bool{}
	for _, page := range manualPages() {
		for _, block := range codeBlock.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			isCovered := block[1] == "console" || strings.HasPrefix(block[2], "file=")
			for i, r := range recipes {
				if r.page == filepath.Base(page) && strings.Contains(block[3], r.part) {
					used[i] = true
					isCovered = true
				}
			}
			if !isCovered {
				t.Errorf("%s has a block that no test runs; add a test, and a row to recipes:\n%s", page, block[0])
			}
		}
	}
	for i, r := range recipes {
		if !used[i] {
			t.Errorf("%s has no block with %q", r.page, r.part)
		}
		if r.whyNot == "" && !strings.Contains(sources.String(), "\nfunc "+r.test+"(") {
			t.Errorf("the test %q, for %q in %s, does not exist", r.test, r.part, r.page)
		}
	}
}

func TestDocsConfigsLoadWithoutAWarning(t *testing.T) {
	for _, page := range manualPages() {
		// That page's blocks are for the configs of Codex and starship.
		if filepath.Base(page) == "other-hosts.md" {
			continue
		}
		for _, block := range codeBlock.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			if block[1] != "toml" {
				continue
			}
			t.Run(filepath.Base(page), func(t *testing.T) {
				b := newBox(t)
				b.write("tl/config.toml", block[3])
				r := b.try("config")
				test.Equal(t, "the warnings", r.stderr, "")
				test.Equal(t, "the exit status", r.code, 0)
			})
		}
	}
}

// anchors returns those that GitHub gives to the headings of a page.
func anchors(page string) (all []string) {
	text := codeBlock.ReplaceAllString(string(must(os.ReadFile(page))), "")
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
		all = append(all, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return all
}

func TestDocsLinkToWhatExists(t *testing.T) {
	link := regexp.MustCompile(`(?:\]\(|src=")([^):"]+)[)"]`)
	for _, page := range append(manualPages(), "../CONTRIBUTING.md") {
		text := codeBlock.ReplaceAllString(string(must(os.ReadFile(page))), "")
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			file, anchor, hasAnchor := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if hasAnchor && !slices.Contains(anchors(target), anchor) {
				t.Errorf("%s links to %s, but that page has only %q", page, match[1], anchors(target))
			}
		}
	}
}

// The ABI's example response is what a host draws, and its request has every field that a host sends.
func TestABIExamples(t *testing.T) {
	b := newBox(t)
	blocks := codeBlock.FindAllStringSubmatch(string(must(os.ReadFile("../docs/abi.md"))), -1)
	request, response := blocks[0][3], blocks[1][3]
	b.ok("publish", "ci", "x")
	b.useScript("", "host_fields = ['model.display_name']")
	for _, path := range []string{"@keys", "topics.0.@keys", "rows.0.@keys", "rows.0.segments.0.@keys"} {
		b.equal(gjson.Get(request, path).Raw, gjson.Get(b.ok("formatter", "request"), path).Raw)
	}
	b.useModule(printer(1, response, "").String())
	b.equal(b.ok("render"), "\x1b[32m✓ Release x64\x1b[0m")
}
