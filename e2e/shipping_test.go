//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// develop runs a shell script in the checkout, with the developer's own tools.
func (b box) develop(script string) {
	b.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = "..", append(os.Environ(), "BOX="+b.home)
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
}

// useThroughLink does the main job with the programs in a folder, and returns
// a way to run topicline through a symlink to it.
func (b box) useThroughLink(bin string) func(args ...string) result {
	b.Helper()
	b = b.with("PATH=" + prefix + "/tools")
	check(os.Symlink(bin+"/topicline", b.path("link")))
	session := must(os.Open("../tools/demo/session.jsonl"))
	defer session.Close()
	b.succeeded(b.exec(session, bin+"/topicline-mcp"))
	run := func(args ...string) result { return b.exec(nil, b.path("link"), args...) }
	b.equal(run("statusline"), result{stdout: fourTopics})
	b.contains(b.succeeded(run("install")), bin+"/topicline-statusline", bin+"/topicline-mcp")
	b.succeeded(run("doctor"))
	b.useScript(`def format(frame): return "%d topics" % len(frame.topics)`)
	return run
}

func TestUnpackedArchive(t *testing.T) {
	b := newSerialBox(t)
	name := filepath.Base(releasedArchive())
	b.develop(`tar -xzf "` + releasedArchive() + `" -C "$BOX"`)
	sums := string(must(os.ReadFile(release() + "/SHA256SUMS")))
	b.contains(sums, digest(string(must(os.ReadFile(releasedArchive()))))+"  "+name+"\n", ".vsix\n", "  install.sh\n")
	folder := strings.TrimSuffix(name, ".tar.gz")
	b.contains(b.read(folder+"/share/doc/topicline/THIRD-PARTY-NOTICES"), "==== Go: LICENSE", "wazero: NOTICE", "go.starlark.net",
		"Solarized")
	run := b.useThroughLink(b.path(folder + "/bin"))
	b.becomes(func() string { return run("render").stdout }, "4 topics")
}

func TestCloneAndMakeInstall(t *testing.T) {
	b := newSerialBox(t)
	b.optional("git")
	if _, err := os.Stat("../.git"); err != nil {
		t.Skip("this is not a git checkout")
	}
	b.develop(`git clone --quiet "file://$PWD" "$BOX/checkout"
		make -C "$BOX/checkout" install PREFIX="$BOX/local" && rm -rf "$BOX/checkout"`)
	run := b.useThroughLink(b.path("local/bin"))
	b.becomes(func() string { return run("render").stdout }, "4 topics")
}

func TestGoInstall(t *testing.T) {
	b := newSerialBox(t)
	b.develop(`GOBIN="$BOX/go/bin" go install ./cmd/...`)
	b.equal(len(must(filepath.Glob(b.path("go/bin/*")))), 4)
	run := b.useThroughLink(b.path("go/bin"))
	b.equal(run("render"), result{stdout: "4 topics"})
	b.write("tl/config.toml", "formatter.module = 'dashboard'")
	b.contains(b.succeeded(run("render")), "sprints")
	b.write("tl/config.toml", "formatter.module = 'powerline'")
	r := run("render")
	b.equal(r.stdout, fourTopics)
	b.contains(r.stderr, `no bundled formatter "powerline"`, "`make install` and the release archives")
	b.useModule(saying("a module of one's own"))
	b.equal(run("render"), result{stdout: "a module of one's own"})
}

func TestMakeDemo(t *testing.T) {
	b := newSerialBox(t)
	b.develop(`make demo OUT="$BOX/build" >"$BOX/printed"`)
	b.contains(b.read("printed"), "\n"+fourTopics+"\n")
}
