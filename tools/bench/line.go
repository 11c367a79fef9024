//go:build unix

package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

const windowsLine = `line = [["window", "folder", "branch", "model", "context", "subagents", "fill", "limits", "cost"], ` +
	`["agents", "topics"]]`

const starterLine = `line = [["folder", "branch", "model", "context", "fill", "limits", "cost"], ["topics"]]`

// repositories are real ones, which the cases share because none changes them.
type repositories struct{ small, large func() string }

func newRepositories(dir string) repositories {
	withFiles := func(count int) func() string {
		return sync.OnceValue(func() string {
			c := newCase(dir, "", "")
			check(os.RemoveAll(c.home + "/project/.git"))
			for i := range count {
				c.write(fmt.Sprintf("project/%d/%d.txt", i/100, i), strconv.Itoa(i%10))
			}
			check(
				c.command("sh", "-c",
					"git init -qb trunk && git add . && git -c user.name=bench -c user.email=bench@localhost -c gc.auto=0 commit -qm all").
					Run(),
			)
			return c.home + "/project"
		})
	}
	return repositories{withFiles(200), withFiles(100_000)}
}

// in moves a case into a repository, which is made only if the case is run.
func (c *benchCase) in(repository func() string) *benchCase {
	c.want, c.folder = "trunk", repository
	return c
}

func lineCases(dir string, r repositories) []*benchCase {
	return []*benchCase{
		topiclineCase(dir, "whole line", 4, starterLine, "statusline").in(r.small),
		topiclineCase(dir, "whole line, 100,000 files", 4, starterLine, "statusline").in(r.large),
		windowsCase(dir).in(r.small),
		topiclineCase(dir, "whole line, nord", 4, starterLine+"\ntheme = 'nord'", "statusline").in(r.small),
		topiclineCase(dir, "whole line, nord, capsule, nerd", 4, starterLine+styled("capsule"), "statusline").in(r.small),
		topiclineCase(dir, "whole line, nord, powerline, nerd", 4, starterLine+styled("powerline"), "statusline").in(r.small),
		hookCase(dir),
		newCase(dir, "`topicline --version`", "topicline", program("topicline"), "--version"),
	}
}

func styled(style string) string { return "\ntheme = 'nord'\nicons = 'nerd'\nstyle = '" + style + "'" }

// addWindows tells the real hook of 20 windows, of which 5 ask a question. Each is a process that ends with this program.
func (c *benchCase) addWindows() {
	for i := range 20 {
		window := exec.Command("cat")
		keptOpen = append(keptOpen, must(window.StdinPipe()))
		check(window.Start())
		c.env = []string{fmt.Sprint("CLAUDE_PID=", window.Process.Pid)}
		hook := c.command(program("topicline"), "hook")
		hook.Stdin = strings.NewReader(`{"hook_event_name":"UserPromptSubmit","cwd":"/work/shop"}`)
		if i < 5 {
			hook.Stdin = strings.NewReader(stopInput)
		}
		check(hook.Run())
	}
	c.env = []string{fmt.Sprint("CLAUDE_PID=", os.Getpid())} // A host is the parent of its line and its hooks.
}

// keptOpen keeps the collector from closing the windows' inputs.
var keptOpen []io.Closer

const stopInput = `{"hook_event_name":"Stop","cwd":"/work/shop","last_assistant_message":"I looked at both. Postgres or SQLite?"}`

func windowsCase(dir string) *benchCase {
	c := topiclineCase(dir, "whole line, 20 windows", 4, windowsLine, "statusline")
	c.addWindows()
	if !strings.Contains(string(must(c.command(c.args...).Output())), "? shop-") {
		log.Panic("the line does not show the windows")
	}
	return c
}

func hookCase(dir string) *benchCase {
	c := topiclineCase(dir, "a hook, 20 windows", 4, windowsLine, "hook")
	c.addWindows()
	c.stdin, c.want = stopInput, ""
	return c
}

// sharedCase draws from a mirror that is kept fresh as a sync keeps it.
func sharedCase(dir, name, value string) *benchCase {
	c := topiclineCase(dir, name, 0, "[channels.team]\ntype = 'nats'", "statusline")
	var records []string
	for i := range 100 {
		records = append(records, fmt.Sprintf(`{"topic":"topic-%d","value":%q,"size":20,"last_updated":%q,"from":"build-box"}`,
			i, value, time.Now().UTC().Add(-time.Duration(i)*time.Second).Format(time.RFC3339Nano)))
	}
	const folder = ".local/state/topicline/shared/team/"
	c.write(folder+"mirror.json", `{"version": 1, "topics": [`+strings.Join(records, ",\n  ")+"]}")
	c.write(folder+"beat", "")
	c.want, c.before = "build-box: "+values[3], func() { check(os.Chtimes(filepath.Join(c.home, folder, "beat"), time.Now(), time.Now())) }
	return c
}
