//go:build unix

package e2e

import (
	"os"
	"testing"
)

// git runs the real git in the box's folder.
func (b box) git(args ...string) string {
	b.Helper()
	withGit := b.with("PATH=" + os.Getenv("PATH"))
	return b.succeeded(
		withGit.exec(nil, b.optional("git"), append([]string{"-c", "user.name=n", "-c", "user.email=n@example.com"}, args...)...),
	)
}

// in returns the same box, working in another folder.
func (b box) in(folder string) box {
	check(os.MkdirAll(b.path(folder), 0o755))
	b.dir = b.path(folder)
	return b
}

func newRepoBox(t *testing.T) box {
	b := newBox(t).in("shop")
	b.git("init", "-q", "-b", "main")
	b.git("commit", "-q", "--allow-empty", "-m", "first")
	return b
}

func TestRepoScopeSpansWorktrees(t *testing.T) {
	shop := newRepoBox(t)
	shop.git("worktree", "add", "-q", "../fix-login")
	fix := shop.in("fix-login/src")
	fix.connect().publish(`{"topic":"tests","value":"tests 41/50","scope":"repo"}`)
	shop.equal(shop.ok("get", "tests"), "tests 41/50")
	shop.ok("publish", "tests", "tests ok", "--scope", "repo")
	shop.equal(shop.plain(), "tests ok | fix-login: tests 41/50")
	fix.ok("publish", "tests", "tests 42/50")
	fix.equal(fix.plain(), "tests 42/50 | shop: tests ok")
	shop.equal(shop.in("project").plain()+shop.in("project").ok("log"), "")

	check(os.RemoveAll(shop.path("fix-login")))
	shop.equal(shop.ok("clear", "t*"), "tests: cleared")
	shop.equal(shop.plain(), "fix-login: tests 42/50")
	shop.in("project").ok("clear", "--all", "t[e]st?")
	shop.equal(shop.plain(), "")
}
