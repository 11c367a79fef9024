//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/tidwall/gjson"
)

func TestEveryCallInTheSkillsShowsUncut(t *testing.T) {
	b := newBox(t)
	b.ok("install")
	pages := must(filepath.Glob(b.path(".claude/skills/*/*.md")))
	b.equal(len(pages), 2)
	for _, width := range []string{"1", "2"} {
		b.write("tl/config.toml", "ambiguous_width = "+width)
		a := b.connect()
		for _, page := range pages {
			calls := regexp.MustCompile(`(?s)`+"```json\n(.*?)```").FindAllStringSubmatch(string(must(os.ReadFile(page))), -1)
			if len(calls) == 0 {
				t.Errorf("%s has no example", page)
			}
			for _, call := range calls {
				b.lacks(a.publish(call[1]), "cut", "warning")
				b.equal(b.plain(), gjson.Get(call[1], "value").Str)
				b.ok("publish", gjson.Get(call[1], "topic").Str)
			}
		}
	}
}

func TestSomeoneElsesPMSkillStays(t *testing.T) {
	b := newBox(t)
	b.write(".claude/skills/pm/notes.md", "theirs")
	b.contains(b.ok("install"), "another skill named pm")
	b.ok("uninstall")
	b.equal(len(must(filepath.Glob(b.path(".claude/skills/*/*")))), 1)
}
