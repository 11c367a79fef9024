//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestRealBashCompletesNamesAsText(t *testing.T) {
	b := newBox(t)
	bash := b.optional("bash")
	const library = "/usr/share/bash-completion/bash_completion"
	if _, err := os.Stat(library); err != nil && test.MaySkip {
		b.Skip(err)
	}
	b.write("project/bashrc", ". "+library+"\n"+b.ok("completion", "bash"))
	// press types keys at bash's prompt, and returns all that the user sees.
	press := func(keys string) string {
		r := b.exec(strings.NewReader("topicline publish "+keys+"\nexit\n"), bash, "--rcfile", "bashrc", "-i")
		return r.stdout + r.stderr
	}
	const dropLine = "\x15"
	for _, name := range []string{"a$(>ran) 1", "a$(>ran) 2", "b`>ran` 1", "b`>ran` 2", "my note", "mz;>ran"} {
		b.ok("publish", name, "$(>ran)")
	}

	press("a\t\t\t" + dropLine)
	press("b\t\t\t" + dropLine)
	b.contains(press("m\t\t\t"+dropLine), "my note", "mz;>ran")
	b.contains(press("my\t"), "my note: cleared")
	b.contains(press("mz\t"), "mz;>ran: cleared")
	b.ok("publish", "my note", "x")
	b.ok("publish", "my task", "x")
	b.contains(press("my\\ t\t"), "my task: cleared")
	if _, err := os.Stat(b.path("project/ran")); err == nil {
		b.Fatal("bash ran a topic's text as a command")
	}
}
