//go:build unix

package e2e

import (
	"cmp"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
)

const ownTarget = runtime.GOOS + "-" + runtime.GOARCH

// release returns the folder with what `make dist` gives for this machine. It is built once, and the build's own files are gone.
var release = sync.OnceValue(func() string {
	build := exec.Command("make", "-C", "..", "dist",
		"OUT="+prefix+"/release-build", "DIST="+prefix+"/release", "PACKAGES=", "TARGETS="+ownTarget)
	if out, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	check(os.RemoveAll(prefix + "/release-build"))
	return prefix + "/release"
})

func releasedArchive() string { return must(filepath.Glob(release() + "/*.tar.gz"))[0] }

// withSystemTools gives the box the usual programs of a machine, and no topicline and no claude.
func (b box) withSystemTools(more ...string) box {
	check(os.Mkdir(b.path("system"), 0o755))
	for _, name := range append(strings.Fields("cp cut dirname find grep gzip mkdir mktemp mv rm rmdir sed tail tar tr uname"), more...) {
		check(os.Symlink(b.optional(name), b.path("system/"+name)))
	}
	for _, name := range []string{"sha256sum", "shasum"} {
		if path, err := exec.LookPath(name); err == nil {
			check(os.Symlink(path, b.path("system/"+name)))
		}
	}
	check(os.Mkdir(b.path("tmp"), 0o755))
	return b.with("PATH="+b.path("bin")+":"+b.path("system")+":"+prefix+"/tools", "TMPDIR="+b.path("tmp"))
}

func (b box) serveHTTP(handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	b.Cleanup(server.Close)
	return server.URL
}

func serveRelease(w http.ResponseWriter, r *http.Request) {
	http.FileServer(http.Dir(release())).ServeHTTP(w, r)
}

// pipeScript runs install.sh as `curl … | sh` does.
func (b box) pipeScript(address string, args ...string) result {
	b.Helper()
	script := b.sent(string(must(os.ReadFile(release() + "/install.sh"))))
	return b.with("TOPICLINE_RELEASE_URL="+address).exec(script, "/bin/sh", append([]string{"-s", "--"}, args...)...)
}

func TestTheScriptInstallsUpgradesAndUninstalls(t *testing.T) {
	b := newBox(t).withSystemTools("curl")
	b.write(".local/bin/mine", "mine")
	before, address := b.tree("tl", "link", "project"), b.serveHTTP(serveRelease)
	b.contains(b.succeeded(b.pipeScript(address+"/")), "Installed topicline version", b.path(".local/bin/topicline")+"' install")
	run := b.useThroughLink(b.path(".local/bin"))
	b.becomes(func() string { return run("render").stdout }, "4 topics")

	// This stands for an earlier release, whose server still runs.
	b.startServer(b.command(b.path(".local/bin/topicline-hub"), "serve", "--dir", b.path("tl/hub"), "--listen", "127.0.0.1:0"))
	b.write(".local/bin/topicline-statusline", "earlier")
	b.write(".local/share/topicline/dropped", "earlier")
	b.replace(".local/share/topicline/installed-files", "\n", "\nshare/topicline/dropped\n")
	recipe := codeBlock.FindStringSubmatch(string(must(os.ReadFile("../docs/installing.md"))))[3]
	b.contains(b.with("TOPICLINE_RELEASE_URL="+address).shell(recipe), "Installed topicline")
	b.equal(b.read(".local/share/topicline/dropped"), "")
	b.becomes(b.hostLine(settingsFile), "4 topics")

	b.contains(b.succeeded(b.pipeScript("", "--uninstall")), "remove the status line", "Removed topicline's programs")
	b.equal(b.tree("tl", "link", "project"), before)
	b.contains(b.pipeScript("", "--uninstall").stderr, "has installed nothing")
}

func TestTheScriptTakesAnyNameForItsFolder(t *testing.T) {
	b := newBox(t).withSystemTools("curl")
	folder := b.path(`Jo's $x\new 'one'`)
	printed := b.succeeded(b.with("TOPICLINE_PREFIX=" + folder + "/").pipeScript(b.serveHTTP(serveRelease)))
	b.contains(printed, "in "+folder+"/bin.")
	b.lacks(printed, "is a link")
	_, advice, _ := strings.Cut(printed, "run: ")
	b.contains(b.shell(advice), "set the status line")
}

func TestPowerlineIsFoundOrNamedIfBinIsALink(t *testing.T) {
	for folder, needsPath := range map[string]bool{".local": false, "other": true} {
		b := newBox(t).withSystemTools("curl")
		b.write("dotfiles/bin/mine", "mine")
		check(os.MkdirAll(b.path(folder), 0o755))
		check(os.Symlink("../dotfiles/bin", b.path(folder+"/bin")))
		printed := b.succeeded(b.with("TOPICLINE_PREFIX=" + b.path(folder)).pipeScript(b.serveHTTP(serveRelease)))
		_, advice, hasAdvice := strings.Cut(printed, "powerline by its path: ")
		b.equal(hasAdvice, needsPath)
		module, _, _ := strings.Cut(advice, "\n")
		b.write("tl/config.toml", "formatter.module = '"+cmp.Or(module, "powerline")+"'")
		b.ok("publish", "note", "hello")
		b.becomes(func() string {
			return fmt.Sprint(strings.Contains(b.shell("~/"+folder+"/bin/topicline render"), "\ue0b0"))
		}, "true")
	}
}

func TestTheScriptLeavesNoHostSetUpInSilence(t *testing.T) {
	b := newBox(t).withSystemTools("curl")
	address := b.serveHTTP(serveRelease)
	b.succeeded(b.pipeScript(address))
	b.shell("~/.local/bin/topicline install; rm ~/.local/bin/topicline")
	r := b.pipeScript("", "--uninstall")
	b.contains(r.stderr, "install again, and then uninstall", "nothing was changed")
	b.equal(r.code, 1)
	b.succeeded(b.pipeScript(address))
	b.contains(b.succeeded(b.pipeScript("", "--uninstall")), "remove the status line")
}

func TestTheScriptChangesNothingIfItFails(t *testing.T) {
	archiveIs := func(handler http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, ".tar.gz") {
				handler(w, r)
			} else {
				serveRelease(w, r)
			}
		}
	}
	for want, c := range map[string]struct {
		server  http.HandlerFunc
		prepare func(*box)
	}{
		"cannot download SHA256SUMS": {server: http.NotFound},
		"lists no archive for":       {server: reply(200, "<html>Sign in</html>")},
		"does not have the SHA-256":  {server: archiveIs(reply(200, "something else"))},
		"cannot download topicline-": {server: archiveIs(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "1000000")
			fmt.Fprint(w, "the start")
		})},
		"there is no build for riscv64": {serveRelease, func(b *box) { b.script("uname", `[ "$1" = -s ] && echo Linux || echo riscv64`) }},
		"cannot unpack":                 {serveRelease, func(b *box) { b.script("tar", "exit 2") }},
		"cannot write /":                {serveRelease, func(b *box) { b.write(".local/bin/topicline-mcp/a folder", "") }},
	} {
		t.Run(want, func(t *testing.T) {
			b := newBox(t).withSystemTools("curl")
			if c.prepare != nil {
				c.prepare(&b)
			}
			before := b.tree()
			r := b.pipeScript(b.serveHTTP(c.server))
			b.contains(r.stderr, want, "nothing was changed")
			b.equal(r.code, 1)
			b.equal(b.tree(), before)
		})
	}
}

func TestTheScriptChangesNothingIfItIsCutOff(t *testing.T) {
	b := newBox(t).withSystemTools("curl")
	before, text := b.tree(), string(must(os.ReadFile(release()+"/install.sh")))
	b.contains(b.pipeScript("").stderr, "set TOPICLINE_RELEASE_URL")
	var script atomic.Int64
	b = b.with("TOPICLINE_RELEASE_URL=" + b.serveHTTP(func(w http.ResponseWriter, r *http.Request) {
		// Ctrl-C reaches the script and its download.
		if pid := int(script.Load()); pid != 0 && strings.HasSuffix(r.URL.Path, ".tar.gz") {
			check(syscall.Kill(-pid, syscall.SIGTERM))
		}
		serveRelease(w, r)
	}))
	for end := len(text) - len("}\n"); end > 0; end -= 97 {
		b.exec(b.sent(text[:end]), "/bin/sh")
	}
	b.equal(b.tree(), before)

	cmd := b.command("/bin/sh")
	stdin := must(cmd.StdinPipe())
	check(cmd.Start())
	script.Store(int64(cmd.Process.Pid))
	must(fmt.Fprint(stdin, text))
	check(stdin.Close())
	b.contains(fmt.Sprint(cmd.Wait()), "exit status 1")
	b.equal(b.tree(), before)
}

var withNPM = flag.Bool("npm", false, "install the npm packages from a registry on loopback")

// serveRegistry answers npm for the packages that lie in a folder when it asks.
func (b box) serveRegistry(folder string) string {
	return b.serveHTTP(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".tgz") {
			http.ServeFile(w, r, filepath.Join(folder, filepath.Base(r.URL.Path)))
			return
		}
		versions, latest := map[string]any{}, ""
		for _, file := range must(filepath.Glob(folder + r.URL.Path + "-[0-9]*.tgz")) {
			var manifest map[string]any
			check(json.Unmarshal(must(exec.Command("tar", "-xzOf", file, "package/package.json").Output()), &manifest))
			sum := sha512.Sum512(must(os.ReadFile(file)))
			manifest["dist"] = map[string]string{
				"tarball": "http://" + r.Host + "/" + filepath.Base(file), "integrity": "sha512-" + base64.StdEncoding.EncodeToString(sum[:]),
			}
			latest = manifest["version"].(string)
			versions[latest] = manifest
		}
		if latest == "" {
			http.NotFound(w, r)
			return
		}
		answer := map[string]any{"name": r.URL.Path[1:], "versions": versions, "dist-tags": map[string]string{"latest": latest}}
		check(json.NewEncoder(w).Encode(answer))
	})
}

func newNPMBox(t *testing.T) box {
	if !*withNPM {
		t.Skip("`make npm` runs this")
	}
	b := newBox(t).withSystemTools("node", "npm", "npx")
	check(os.CopyFS(b.path("registry"), os.DirFS(release()+"/npm")))
	return b.with("npm_config_registry="+b.serveRegistry(b.path("registry")), "npm_config_prefix="+b.path("global"),
		"npm_config_audit=false", "npm_config_fund=false", "npm_config_update_notifier=false", "npm_config_prefer_online=true")
}

func (b box) shell(command string) string {
	b.Helper()
	return b.succeeded(b.exec(nil, "/bin/sh", "-ec", command))
}

// worksWithoutNode does the main job with what the hosts' settings name.
func (b box) worksWithoutNode() {
	b.Helper()
	b = b.with("PATH=" + prefix + "/tools")
	b.lacks(b.read(settingsFile)+b.read(".claude.json"), "node_modules", ".js")
	b.succeeded(b.exec(demoSession(), gjson.Get(b.read(".claude.json"), "mcpServers.topicline.command").Str))
	b.write("tl/config.toml", "")
	b.equal(b.hostLine(settingsFile)(), fourTopics)
	b.write("tl/config.toml", "formatter.module = 'powerline'")
	b.becomes(func() string { return fmt.Sprint(strings.Contains(b.hostLine(settingsFile)(), "\ue0b0")) }, "true")
	b.contains(b.ok("doctor"), "✓ hooks")
}

func TestNPMAnInstallOutlastsTheCacheOfNpx(t *testing.T) {
	b := newNPMBox(t)
	b.contains(b.shell("npx --yes topicline install"), "run-shell -b '"+b.path("tl/programs/bin/topicline")+" jump'")
	check(os.RemoveAll(b.path(".npm")))
	b.worksWithoutNode()
	b.shell("npx --yes topicline uninstall")
	b.lacks(b.tree(".npm", "registry", "tl/cache"), "tl/programs", ".claude")
}

func TestNPMAGlobalInstallIsUpgradedAndRemoved(t *testing.T) {
	b := newNPMBox(t)
	const cli = `"$HOME/global/bin/topicline" `
	b.shell("npm install --global topicline; " + cli + "install")
	b.equal(b.exec(nil, "/bin/sh", "-c", cli+"run job -- sh -c 'exit 7'; status=$?; "+cli+"clear job; exit $status").code, 7)

	// A later release has the same programs, with a byte more at the end of each.
	b.develop(`cd "$BOX/registry"; for file in *.tgz; do
		tar -xzf "$file"; for program in package/bin/*; do echo >>"$program"; done
		sed -E 's/"[0-9]+\.[0-9]+\.[0-9]+"/"99.0.0"/' package/package.json >next && mv next package/package.json
		tar -czf "${file%-*}-99.0.0.tgz" package; rm -r package; done`)
	b.startServer(b.command(b.path("tl/programs/bin/topicline-hub"), "serve", "--dir", b.path("tl/hub"), "--listen", "127.0.0.1:0"))
	b.contains(b.shell("npm install --global topicline@latest; "+cli+"doctor"), "the hosts run a copy of another version")
	b.contains(b.shell(cli+"install"), "copy the programs")
	b.lacks(b.shell(cli+"doctor"), "another version")

	b.shell("npm uninstall --global topicline")
	b.worksWithoutNode()
	b.shell(`"$HOME/tl/programs/bin/topicline" uninstall`)
	b.lacks(b.tree(".npm", "registry", "tl/cache", "tl/hub"), "tl/programs", ".claude")
}

func TestNPMAMissingPlatformIsNamed(t *testing.T) {
	b := newNPMBox(t)
	r := b.exec(nil, "/bin/sh", "-c", "npm install --omit=optional --prefix ~/app topicline && ~/app/node_modules/.bin/topicline list")
	b.contains(r.stderr, "is missing; install topicline again with its optional dependencies")
	b.equal(r.code, 1)
}
