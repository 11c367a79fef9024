package internal

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

const module = "github.com/topicline/topicline/"

// dependencies gives all that each package of the module imports, directly or not, by paths within the module.
func dependencies() map[string][]string {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...")
	all := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(test.Must(list.Output())), module, "")) {
		paths := strings.Fields(line)
		all[paths[0]] = paths[1:]
	}
	return all
}

// documentedGroups reads the table of groups in docs/design.md, from the top down.
func documentedGroups() (groups []string) {
	_, table, _ := strings.Cut(string(test.Must(os.ReadFile("../../docs/design.md"))), "| Group |")
	table, _, _ = strings.Cut(table, "\n\n")
	for _, firstCell := range regexp.MustCompile("(?m)^\\| `[^|]*").FindAllString(table, -1) {
		groups = append(groups, regexp.MustCompile(`\w+`).FindAllString(firstCell, -1)...)
	}
	return groups
}

func groupOf(path string) (group string, found bool) {
	rest, found := strings.CutPrefix(path, "cmd/internal/")
	group, _, _ = strings.Cut(rest, "/")
	return group, found
}

func TestAGroupDependsOnlyOnThoseBelowItInTheDesign(t *testing.T) {
	groups := documentedGroups()
	for path, needs := range dependencies() {
		group, isInGroup := groupOf(path)
		if !isInGroup {
			continue
		}
		rank := slices.Index(groups, group)
		if rank < 0 {
			t.Errorf("the group of %s is not in the table in docs/design.md, which has %q", path, groups)
			continue
		}
		for _, needed := range needs {
			if other, found := groupOf(needed); found && slices.Contains(groups[:rank], other) {
				t.Errorf("%s depends on %s, whose group is above its own", path, needed)
			}
		}
	}
}

func TestWhatEachProgramLinks(t *testing.T) {
	all := dependencies()
	for _, c := range []struct {
		program, prefix string
		want            bool
	}{
		{"topicline", "wasm", true},
		{"topicline", "cmd/internal/line", true},
		{"topicline-statusline", "wasm", false},
		{"topicline-hub", "cmd/internal/line", false},
		{"topicline-hub", "cmd/internal/window", false},
	} {
		links := slices.ContainsFunc(all["cmd/"+c.program], func(path string) bool { return strings.HasPrefix(path, c.prefix) })
		test.Equal(t, "whether "+c.program+" links "+c.prefix, links, c.want)
	}
}
