//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// useModule makes a module the user's formatter.
func (b box) useModule(binary string) {
	b.write("tl/m.wasm", binary)
	b.write("tl/config.toml", "[formatter]\nmodule = 'm.wasm'\n")
}

// awaitCode waits until one module's machine code is ready, and returns its folder.
func (b box) awaitCode() string {
	b.Helper()
	var ready []string
	b.becomes(func() string {
		ready = must(filepath.Glob(b.path("tl/cache/code/*/ready")))
		return strings.Repeat("ready", len(ready))
	}, "ready")
	b.becomes(func() string { return strings.Repeat("compiling", strings.Count(b.processes(), "compile-module")) }, "")
	return filepath.Dir(ready[0])
}

func (b box) forgetAnswers() { check(os.RemoveAll(b.path("tl/cache/answers"))) }

func TestBadModulesLeaveTheDefaultLine(t *testing.T) {
	const late, noAnswer, memory = "did not answer within", "not a JSON object", "memory limit of 320 MiB|did not answer"
	for name, c := range map[string]struct{ module, reason string }{
		"loop":         {module{body: loop + again + end}.String(), late},
		"loop on load": {module{body: loop + again + end, runsOnLoad: true}.String(), late},
		"call tree":    {callTree.String(), late},
		"recursion":    {module{body: callStart}.String(), "stack overflow|" + memory},
		"memory growth": {
			module{body: loop + i32(16) + memoryGrow + i32(-1) + notEqual + againIf + end + i32(0, 1, 63<<20) + memoryFill}.String(), noAnswer,
		},
		"hour of sleep": {
			module{data: strings.Repeat("\x00", 24) + "\x00\xa0\xb8\x30\x46\x03", body: i32(0, 64, 1, 128) + pollOneoff + drop}.String(), noAnswer,
		},
		"stdout flood": {
			module{data: iovec(0, 1<<16), body: loop + i32(1, 0, 1, 16) + fdWrite + drop + again + end}.String(), "limit of 1 MiB",
		},
		"stderr flood": {module{data: iovec(0, 1<<16), body: loop + i32(2, 0, 1, 16) + fdWrite + drop + again + end}.String(), late},
		"one huge write": {
			module{pages: 17, data: strings.Repeat(iovec(0, 1<<20), 100_000), body: i32(1, 0, 100_000, 1048600) + fdWrite + drop}.String(),
			"limit of 1 MiB",
		},
		"trap":           {module{body: trap}.String(), "unreachable"},
		"exit 3":         {printer(2, "no \x1b[2Jluck", i32(3)+procExit).String(), "exited with status 3: no luck"},
		"half an answer": {printer(1, `{"rows":[`, "").String(), "not JSON"},
		"wrong type":     {printer(1, `{"rows":[{"segments":["x"]}]}`, "").String(), `"x" for segments, which must be a list of objects`},
		"not wasm":       {"def format(frame): pass", "not a WebAssembly module"},
		"component":      {"\x00asm\x0d\x00\x01\x00", "WASI 0.2 component"},
		"no _start":      {wasmHeader + section(1, vector()), "exports no _start"},
		"truncated":      {saying("x")[:40], "not a module that can be run"},
		"1M locals":      {module{locals: 1_000_000}.String(), noAnswer + "|" + memory},

		"cap: table growth":  {module{table: 1, body: nullFunc + i32(100_000_000) + tableGrow + drop}.String(), memory},
		"cap: 16 GB table":   {module{table: 1, body: nullFunc + i32(2_000_000_000) + tableGrow + drop}.String(), memory},
		"cap: initial table": {module{table: 1 << 27, body: i32(0) + nullFunc + i32(1<<27) + tableFill}.String(), memory},
		"cap: 4G locals":     {module{locals: 1<<32 - 1}.String(), memory},
		"cap: 4G imports":    {wasmHeader + section(2, leb(1<<32-1)), memory},
	} {
		t.Run(name, func(t *testing.T) {
			if strings.HasPrefix(name, "cap:") && runtime.GOOS != "linux" {
				t.Skip("only Linux caps the child's memory")
			}
			b := newBox(t).with("NO_COLOR=1")
			b.ok("publish", "t", "still here")
			b.useModule(c.module)
			b.matches(b.fails("render"), c.reason)
			// By now a module that compiles runs as machine code.
			b.forgetAnswers()
			b.becomes(func() string {
				line := b.statusline("")
				b.contains(line, "still here")
				return line
			}, "still here ⚠ formatter (topicline doctor)")
		})
	}
}

func TestMissingAndChangedModules(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "t", "still here")
	b.write("tl/m.wasm", saying("guest"))
	for config, reason := range map[string]string{
		"module = 'gone.wasm'": "gone.wasm: no such file",
		"module = 'gone'":      `no bundled formatter "gone"`,
		"script = 'gone.star'": "gone.star: no such file",
		"module = './'":        "is not a file",
		"module = 'm.wasm'\nsha256 = '" + strings.Repeat("0", 64) + "'": "not the pinned 0000",
		"module = 'm.wasm'\nsha256 = 'abc'":                             "64 hexadecimal digits",
		`module = "C:\temp\new.wasm"`:                                   "single quotes",
	} {
		b.write("tl/config.toml", "[formatter]\n"+config)
		b.contains(b.fails("render"), "still here", reason)
		b.contains(b.statusline(""), "still here", "⚠")
	}
	b.write("tl/config.toml", "[formatter]\nmodule = 'm.wasm'\nsha256 = '"+strings.ToUpper(digest(saying("guest")))+"'")
	b.equal(b.plain(), "guest")
}

func TestAnswersAreCleanedAndFitted(t *testing.T) {
	b := newBox(t)
	b.useModule(saying(escapes))
	b.equal(b.ok("render"), "one two!")
	b.useModule(saying(strings.Repeat("wide ", 1000)))
	b.equal(b.ok("render", "--width", "12"), "wide wide w…")
}

func TestGuestSeesNothingOfTheMachine(t *testing.T) {
	b := newBox(t)
	b.useModule("")
	build := exec.Command("go", "build", "-o", b.path("m.wasm"), "./testdata/snoop")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	check(build.Run())
	b.useModule(b.read("m.wasm"))
	b.becomes(b.drawn, "file=false folder=false env=0 year=2022")
}

func TestGuestDoesNotOutliveAKilledParent(t *testing.T) {
	b := newBox(t)
	b.useModule(callTree.String())
	b.fails("render") // Unlike the status line, this leaves no late run behind, which would stand in for the next.
	b.awaitCode()
	b.becomes(b.processes, "")
	b.forgetAnswers()

	// This sibling kills the parent itself, just as it becomes the guest's process.
	b.script("topicline", `[ "$2" != run-module ] || { kill -9 $PPID; echo killed >"$HOME/parent"; }; exec `+prefix+`/bin/topicline "$@"`)
	check(exec.Command("cp", prefix+"/bin/topicline-statusline", b.path("bin")).Run())
	b.exec(nil, b.path("bin/topicline-statusline"))
	b.becomes(func() string { return b.read("parent") + b.processes() }, "killed\n")
}

func TestModuleWithALargerMaximumRuns(t *testing.T) {
	b := newBox(t)
	b.useModule(strings.Replace(saying("guest"), section(5, vector("\x00\x01")), section(5, vector("\x01\x01"+leb(2048))), 1))
	b.equal(len(b.read("tl/m.wasm")), len(saying("guest"))+2)
	b.equal(b.plain(), "guest")
}

// A sibling that is slow to start stands in for a busy machine.
func TestALateAnswerShowsNextTimeAndIsNoFault(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "t", "default")
	b.useModule(saying("guest"))
	b.script("topicline", `[ "$2" != run-module ] || sleep 1; exec `+prefix+`/bin/topicline "$@"`)
	check(exec.Command("cp", prefix+"/bin/topicline-statusline", b.path("bin")).Run())
	draw := func() string { return b.succeeded(b.exec(nil, b.path("bin/topicline-statusline"))) }
	b.equal(draw(), "default")
	b.becomes(draw, "guest")
}
