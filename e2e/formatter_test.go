//go:build unix

package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/test"
)

func bundled(name string) string { return prefix + "/share/topicline/formatters/" + name }

func (b box) useScript(source string, more ...string) {
	b.write("tl/team.star", source)
	b.write("tl/config.toml", "[formatter]\nscript = 'team.star'\n"+strings.Join(more, "\n"))
}

// drawn is the line whether or not it is broken, for waiting on a busy machine's first frame.
func (b box) drawn() string { return b.try("render", "--format", "plain").stdout }

func TestBundledFormatters(t *testing.T) {
	for config, want := range map[string]string{
		"script = '" + bundled("compact.star") + "'": "2↑ 1↓ idle · ODM→DDDVI..o..o · AVMS→██░░░░ · deploy after 5pm",
		"module = 'powerline'":                       " 2↑ 1↓ idle \ue0b0 ODM→DDDVI..o..o \ue0b0 AVMS→██░░░░ \ue0b0 deploy after 5pm \ue0b0",
		"module = 'compact'":                         "2↑ 1↓ idle · ODM→DDDVI..o..o · AVMS→██░░░░ · deploy after 5pm",
		"module = '" + bundled("script.wasm") + "'\nscript = '" + bundled("compact.star") + "'": "2↑ 1↓ idle · ODM→DDDVI..o..o · AVMS→██░░░░ · " +
			"deploy after 5pm",
		"module = 'zig'": "[2↑ 1↓ idle] [ODM→DDDVI..o..o] [AVMS→██░░░░] [deploy after 5pm]",
		"script = '" + bundled("dashboard.star") + "'": "2↑ 1↓ idle │ deploy after 5pm\nsprints │ ODM→DDDVI..o..o │ AVMS→██░░░░",
	} {
		t.Run(filepath.Base(config), func(t *testing.T) {
			if _, err := os.Stat(bundled("zig.wasm")); err != nil && strings.Contains(config, "'zig'") && test.MaySkip {
				t.Skip("Zig is not installed")
			}
			b := newBox(t)
			b.connect().publishFour()
			b.ok("publish", "fleet", "2↑ 1↓ idle", "--level", "warn")
			b.write("tl/config.toml", "[formatter]\n"+config)

			// The interpreter, a kept answer and machine code all draw the same.
			b.becomes(b.drawn, want)
			first := b.ok("render")
			b.contains(first, "\x1b[")
			if strings.Contains(config, "module") && config != "module = 'compact'" {
				b.awaitCode()
			}
			b.forgetAnswers()
			b.equal(b.ok("render"), first)
			b.lacks(b.ok("formatter", "check"), "interpreted", "warning: unknown")
		})
	}
}

func TestPowerlineWithoutPatchedFont(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "a", "bad", "--level", "error")
	b.ok("publish", "b", "good", "--level", "ok")
	b.write("tl/config.toml", "[formatter]\nmodule = 'powerline'\noptions.patched_font = false")
	b.becomes(b.drawn, " good   bad ")
	b.contains(b.ok("render"), "48;5;28m good ", "48;5;124m bad ")
}

func TestDashboardShowsTheHost(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.ok("publish", "ci", "tests 25/50")
	b.useScript(string(must(os.ReadFile(bundled("dashboard.star")))), `host_fields = ["model.display_name", "context_window.used_percentage"]`)
	for used, want := range map[string]string{"83.5": "Opus ████░░ 83% │ tests 25/50 ███░░░", "null": "Opus │ tests 25/50 ███░░░"} {
		b.becomes(func() string {
			return b.statusline(`{"model":{"display_name":"Opus"},"context_window":{"used_percentage":` + used + `}}`)
		}, want)
	}
}

func TestEditsShowAtTheNextRender(t *testing.T) {
	b := newBox(t)
	b.useScript(`def format(frame): return frame.options["word"]`, `options.word = "one"`)
	b.equal(b.plain(), "one")
	b.useScript(`def format(frame): return frame.options["word"]`, `options.word = "two"`)
	b.equal(b.plain(), "two")
	b.write("tl/team.star", "\uFEFFdef format(frame):\r\n  return frame.script.name\r\n")
	b.equal(b.plain(), "team.star")

	b = newBox(t)
	for _, word := range []string{"one", "two"} {
		b.useModule(saying(word))
		b.equal(b.plain(), word)
	}
}

func TestScriptResults(t *testing.T) {
	b := newBox(t)
	for result, want := range map[string]string{
		`"a"`: "a",
		`[]`:  "",
		`["a", {"text": "b"}, ["c", {"text": "d"}], {"spans": ["e"]}]`:                   "a | b | cd | e",
		`{"rows": [["a", "b"], {"segments": ["c", "d"], "separator": "/", "end": "."}]}`: "a | b\nc/d.",
	} {
		b.useScript("def format(frame): return " + result)
		b.equal(b.plain(), want)
	}
}

func TestScriptErrorsNameFileAndLine(t *testing.T) {
	b := newBox(t)
	for source, want := range map[string]string{
		"\ndef format(frame)\n":                               `team.star:\d+:\d+: got newline`,
		"def format(frame):\n\n  return frame.topix":          `team.star:3:\d+: .*did you mean .topics`,
		"def format(frame):\n  return int('x')":               `team.star:2:\d+: int: invalid literal`,
		"def format(frame):\n  return nothing":                `team.star:2:\d+: undefined: nothing`,
		"\ndef format(frame):\n  pass":                        `team.star:2:\d+: .*got NoneType`,
		"\ndef format(frame):\n  return [len]":                `team.star:2:\d+: .*cannot encode`,
		"def format():\n  return ''":                          `team.star:\d+:\d+: function format accepts no arguments`,
		"def format(frame):\n  while frame.abi:\n    len([])": `team.star:[23]:\d+: .*too many steps`,
		"load('x.star', 'y')":                                 `team.star:1:\d+: load not implemented`,
		"x = 'x' * (100 << 20)":                               `memory limit of 64 MiB`,
		"x = ['x' * (1 << 20) + str(i) for i in range(900)]":  `memory limit of 64 MiB`,
		"x = 'x' * (1000 << 20)":                              `memory limit of 64 MiB`,
		"x = 1":                                               `team.star:1: the script must define format`,
	} {
		b.useScript(source)
		b.matches(b.fails("render"), want)
	}
}

func TestFormatterCheckAndRequest(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "ci", "live one")
	b.contains(b.fails("formatter", "check"), "no formatter is configured")
	b.write("project/try.star", `
def format(frame):
    print("saw", len(frame.topics))
    return [{"text": frame.topics[0].text, "colour": "red", "fg": "purple"}]`)
	b.contains(b.fails("formatter", "check", "try.star"),
		"live topics (", " ms, compiled)\n  live one\n", "stderr: saw 100", "测试", "24 columns",
		`warning: unknown field "colour" in spans`, `unknown colour "purple"`, "try.star:4:")

	b.useScript("# source", "host_fields = ['model.display_name', 'absent', '*']")
	request := b.ok("formatter", "request", "--width", "50")
	b.equal(gjson.Get(request, "[columns,host,script,topics.0.text]").Raw,
		`[50,{"model.display_name":"Opus"},{"name":"team.star","source":"# source"},"live one"]`)
}

func TestStartersWorkByTheirOwnInstructions(t *testing.T) {
	for language, toolchain := range map[string]string{"starlark": "sh", "go": "go", "rust": "rustc", "zig": "zig"} {
		t.Run(language, func(t *testing.T) {
			b := newBox(t)
			b.optional(toolchain)
			b.dir = b.home
			b.ok("publish", "ci", "failed", "--level", "error", "--until", "3h")
			b.ok("publish", "note", "a value that has to be cut")
			usual := b.ok("render")
			paragraphs := strings.Split(b.ok("formatter", "new", "--lang", language, "my layout's"), "\n\n")
			steps, config := paragraphs[1], paragraphs[3]
			withTools := b.with("PATH="+prefix+"/bin:"+os.Getenv("PATH"), "GOCACHE="+goEnv("GOCACHE"), "GOTOOLCHAIN=local", "GOFLAGS=-trimpath",
				"RUSTUP_HOME="+cmp.Or(os.Getenv("RUSTUP_HOME"), must(os.UserHomeDir())+"/.rustup"))
			built := withTools.exec(nil, "/bin/sh", "-ec", steps)
			if test.MaySkip && (strings.Contains(built.stderr, "No rustc with the WASI target") || language == "zig" && !hasZigFormatter()) {
				t.Skip("this toolchain cannot build the starter: ", built.stderr)
			}
			b.contains(built.stdout+built.stderr, "ok    whole-line", "live topics")
			b.lacks(built.stdout, "FAIL")
			b.write("tl/config.toml", config)
			b.becomes(func() string { return b.try("render").stdout }, strings.Replace(usual, "\x1b[31m", "\x1b[1;31m", 1))
			b.contains(b.fails("formatter", "new", "--lang", language, "my layout's"), "exists already")
		})
	}
}

func hasZigFormatter() bool {
	_, err := os.Stat(prefix + "/share/topicline/formatters/zig.wasm")
	return err == nil
}
