//go:build unix

package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var systems = flag.Bool("systems", false, "try the builds for other systems, and the packages")

func newSystemBox(t *testing.T) box {
	if !*systems {
		t.Skip("`make systems` runs this")
	}
	return newSerialBox(t)
}

// buildFor returns the folder that has bin and share for another system.
func (b box) buildFor(system, architecture, folder string) string {
	b.develop(
		fmt.Sprintf(`GOOS=%s GOARCH=%s make programs OUT="$BOX/%s" && cp -R %q "$BOX/%[3]s"`, system, architecture, folder, prefix+"/share"),
	)
	return b.path(folder)
}

func demoSession() io.Reader {
	return bytes.NewReader(must(os.ReadFile("../tools/demo/session.jsonl")))
}

// Without a binfmt handler an emulated program cannot start its own, so this leaves out formatters.
func TestSystemARM64(t *testing.T) {
	b := newSystemBox(t)
	qemu, bin := b.optional("qemu-aarch64"), b.buildFor("linux", "arm64", "arm64")+"/bin/"
	b.succeeded(b.exec(demoSession(), qemu, bin+"topicline-mcp"))
	b.equal(b.exec(strings.NewReader("{}"), qemu, bin+"topicline-statusline"), result{stdout: fourTopics})
	b.contains(b.succeeded(b.exec(nil, qemu, bin+"topicline", "install")), bin+"topicline-statusline")

	_, said := b.serve(1, qemu, bin+"topicline-hub", "serve", "--dir", "hub", "--listen", "127.0.0.1:0")
	b.contains(said[0], "listening on")
	b.succeeded(
		b.exec(nil, qemu, bin+"topicline", "join", b.succeeded(b.exec(nil, qemu, bin+"topicline-hub", "invite", "arm", "--dir", "hub"))),
	)
	b.contains(b.succeeded(b.exec(nil, qemu, bin+"topicline", "publish", "ci", "x", "--channel", "team")), "sent to team")
}

func TestSystemPackages(t *testing.T) {
	b := newSystemBox(t)
	dist := func(to string) string {
		return fmt.Sprintf(`make dist OUT="$BOX/build" DIST="$BOX/%s" TARGETS=linux-%s; rm -r "$BOX/build"; `, to, runtime.GOARCH)
	}
	b.develop(dist("dist") + "umask 077; export TZ=Asia/Tokyo; " + dist("again"))
	b.equal(strings.Count(b.read("dist/SHA256SUMS"), "\n"), 5)
	b.develop(`diff -r "$BOX/dist" "$BOX/again"`)
	b.contains(b.succeeded(b.exec(nil, b.optional("rpm"), "-qlp", must(filepath.Glob(b.path("dist/*.rpm")))[0])),
		"/usr/bin/topicline-hub", "/usr/share/zsh/site-functions/_topicline", "/usr/share/topicline/formatters/powerline.wasm")

	// dpkg installs into a root of the test's own.
	const dpkg = `PATH=$PATH:/usr/sbin:/sbin dpkg --root="$BOX/root" --force-not-root --log=/dev/null `
	b.write("root/var/lib/dpkg/status", "")
	b.develop(dpkg + `--install "$BOX"/dist/*.deb`)
	b.contains(b.read("root/usr/lib/systemd/system/topicline-hub.service"), "/usr/bin/topicline-hub serve")
	b.contains(
		b.read("root/usr/share/man/man1/topicline-publish.1")+b.read("root/usr/share/man/man1/topicline-hub-invite.1"),
		"--level",
		"--address",
	)
	b.contains(b.read("root/usr/share/bash-completion/completions/topicline"), "__start_topicline")
	run := b.useThroughLink(b.path("root/usr/bin"))
	b.write("tl/config.toml", "formatter.module = 'powerline'")
	b.becomes(func() string { return fmt.Sprint(strings.Contains(run("render").stdout, "\ue0b0")) }, "true")
	b.develop(dpkg + "--remove topicline")
	b.equal(len(must(filepath.Glob(b.path("root/usr/*")))), 0)
}
