//go:build unix

package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var codeBlock = regexp.MustCompile("(?ms)^```(\\w*) ?([^\n]*)\n(.*?)^```")

// TestDocs follows each page as a reader would. It saves the blocks that are
// marked file=PATH, and runs the console blocks, in which ... stands for any text.
func TestDocs(t *testing.T) {
	for _, page := range append(must(filepath.Glob("../docs/*.md")), "../README.md") {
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

func TestDocsLinkToWhatExists(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]+)[#)]`)
	for _, page := range append(must(filepath.Glob("../docs/*.md")), must(filepath.Glob("../*.md"))...) {
		for _, match := range link.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s: %v", page, err)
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
