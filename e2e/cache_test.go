//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// scramble ruins a file but keeps its size and time, so only a reader can tell.
func (b box) scramble(name string) {
	info := must(os.Stat(b.path(name)))
	b.write(name, strings.Repeat("x", int(info.Size())))
	check(os.Chtimes(b.path(name), time.Time{}, info.ModTime()))
}

func TestRepeatedRenderDoesNotReadTheModule(t *testing.T) {
	b := newBox(t)
	b.useModule(saying("guest"))
	b.write("tl/config.toml", b.read("tl/config.toml")+"tick = 'never'")
	b.contains(b.fails("render"), "whole seconds")
	b.write("tl/config.toml", "[formatter]\nmodule = 'm.wasm'\ntick = '9999d'\nhost_fields = ['model.id']")
	draw := func(model string, timer int) string {
		return b.statusline(fmt.Sprintf(`{"model":{"id":%q},"cost":{"total_duration_ms":%d}}`, model, timer))
	}
	b.becomes(func() string { return draw("a", 1) }, "guest")
	check(os.RemoveAll(b.awaitCode()))
	b.scramble("tl/m.wasm")
	b.equal(draw("a", 2), "guest")
	b.contains(draw("b", 3), "⚠ formatter")
}

func TestDamagedCachesHeal(t *testing.T) {
	b := newBox(t)
	b.useModule(saying("guest"))
	b.equal(b.plain(), "guest")
	for _, damage := range []func(path string, data []byte){
		func(path string, data []byte) { check(os.WriteFile(path, data[:len(data)/2], 0o600)) },
		func(path string, data []byte) { data[len(data)/2] ^= 0x55; check(os.WriteFile(path, data, 0o600)) },
		func(path string, _ []byte) { check(os.Remove(path)) },
	} {
		code := b.awaitCode()
		for _, pattern := range []string{code + "/wazero/*/*", b.path("tl/cache/answers/*")} {
			for _, path := range must(filepath.Glob(pattern)) {
				damage(path, must(os.ReadFile(path)))
			}
		}
		b.equal(b.plain(), "guest")
		b.awaitCode()
		b.lacks(b.ok("formatter", "check"), "interpreted")
	}
}

// As after an upgrade of wazero, the code is intact but not where it is looked for.
func TestCodeForAnotherRuntimeIsReplaced(t *testing.T) {
	b := newBox(t)
	b.useModule(saying("guest"))
	b.equal(b.plain(), "guest")
	entry := must(filepath.Glob(b.awaitCode() + "/wazero/*/*"))[0]
	check(os.Rename(entry, entry+"0"))
	b.forgetAnswers()
	b.equal(b.plain(), "guest")
	b.equal(len(must(os.ReadFile(b.awaitCode()+"/attempts"))), 2)
	b.lacks(b.ok("formatter", "check"), "interpreted")
}

func TestReadOnlyCacheIsSkipped(t *testing.T) {
	b := newBox(t)
	b.useModule(saying("guest"))
	b.equal(b.readOnly("tl").plain(), "guest")
}

func TestCachesAreBounded(t *testing.T) {
	b := newBox(t)
	for i := range 300 {
		b.write(fmt.Sprint("tl/cache/answers/", i), "")
		b.write(fmt.Sprint("tl/cache/code/", i, "/attempts"), "")
	}
	b.useModule(saying("guest"))
	b.equal(b.plain(), "guest")
	b.awaitCode()
	answers, code := must(os.ReadDir(b.path("tl/cache/answers"))), must(os.ReadDir(b.path("tl/cache/code")))
	if len(answers) > 128 || len(code) > 8 {
		t.Errorf("%d answers and %d modules are kept", len(answers), len(code))
	}
}

func TestFailureIsRememberedBriefly(t *testing.T) {
	b := newBox(t)
	b.useModule(module{body: loop + again + end}.String())
	b.contains(b.fails("render"), "did not answer")
	check(os.RemoveAll(b.awaitCode()))
	b.scramble("tl/m.wasm")
	failed := must(filepath.Glob(b.path("tl/cache/answers/*.failed")))[0]
	check(os.Chtimes(failed, time.Time{}, time.Now().Add(2*time.Second)))
	b.contains(b.fails("render", "--width", "9"), "did not answer")
	check(os.Chtimes(failed, time.Time{}, time.Now().Add(-time.Minute)))
	b.contains(b.fails("render"), "not a WebAssembly module")
}

func TestKilledRendersStillWarmTheCache(t *testing.T) {
	b := newBox(t)
	b.write("tl/config.toml", "[formatter]\nmodule = 'powerline'")
	b.becomes(func() string {
		render := b.command("topicline-statusline")
		check(render.Start())
		time.Sleep(50 * time.Millisecond)
		_ = syscall.Kill(-render.Process.Pid, syscall.SIGKILL)
		_ = render.Wait()
		b.forgetAnswers()
		return fmt.Sprint(len(must(filepath.Glob(b.path("tl/cache/code/*/ready")))))
	}, "1")
	b.equal(len(must(os.ReadFile(b.awaitCode()+"/attempts"))), 1)
}
