//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/tidwall/gjson"
)

const passThrough = "def format(frame): return {'rows': frame.rows}"

func TestFixturesPinALayout(t *testing.T) {
	b := newBox(t)
	b.useScript(passThrough)
	b.contains(b.fails("formatter", "test"), "there is no fixture")
	b.ok("publish", "ci", "passed", "--until", "12m")
	b.write("project/soon.json", b.ok("formatter", "request"))
	b.contains(b.fails("formatter", "test"), "write it with --update")
	b.ok("formatter", "test", "--update")
	b.equal(b.read("project/soon.txt"), "passed (in 12m)\n")
	b.ok("publish", "ci", "changed since")
	b.write("project/soon.txt", "\uFEFFpassed (in 12m)\r\n")
	b.with("TZ=Asia/Tokyo").ok("formatter", "test")
	b.useScript("def format(frame): return 'other'")
	b.contains(b.fails("formatter", "test", b.dir), "-passed (in 12m)", "+other")
}

func TestCheckFailsAFalselyCalmLayout(t *testing.T) {
	b := newBox(t)
	for body, want := range map[string]string{
		`""`: "it draws nothing",
		`{"rows": [{"segments": row} for row in frame.line]}`:                             "it draws nothing",
		`{"rows": [{"segments": [{"spans": [{"text": t.text}]} for t in frame.topics]}]}`: "it drops an error",
	} {
		b.useScript("def format(frame): return " + body)
		b.contains(b.fails("formatter", "check"), want)
	}
}

func TestDoctorReplaysAFailure(t *testing.T) {
	b := newBox(t)
	b.useScript("def format(frame): return str(1 // (len(frame.topics) - 1))")
	b.ok("publish", "ci", "x")
	b.comesToHave(func() string { return b.statusline("") }, "⚠ formatter")
	b.ok("publish", "ci")
	command := regexp.MustCompile(`topicline formatter check --request .*`).FindString(b.try("doctor").stdout)
	b.contains(b.exec(nil, "/bin/sh", "-c", command).stdout, "division by zero")
	b.equal(must(os.Stat(b.path("tl/failed-request.json"))).Mode().Perm(), fs.FileMode(0o600))
}

func TestAFormatterByURL(t *testing.T) {
	b := newBox(t)
	var served atomic.Value
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if length := r.URL.Query().Get("length"); length != "" {
			w.Header().Set("Content-Length", length)
		}
		fmt.Fprint(w, served.Load())
	}))
	t.Cleanup(server.Close)
	const script = "def format(frame): return 'script'"
	served.Store(saying("module"))
	b.write("tl/config.toml", "# mine\n")
	b.ok("formatter", "add", server.URL, "--sha256", digest(saying("module")))
	config := b.read("tl/config.toml")
	b.contains(config, "# mine", server.URL, digest(saying("module")))

	served.Store(script)
	for want, args := range map[string][]string{
		"and not": {server.URL, "--sha256", digest("other")}, "broke off": {server.URL + "?length=999"},
		"larger than the limit": {server.URL + "?length=999999999"}, "https://": {"ftp://127.0.0.1/x"},
	} {
		b.contains(b.fails(append([]string{"formatter", "add"}, args...)...), "nothing was changed", want)
	}
	b.equal(b.read("tl/config.toml"), config)
	b.becomes(b.drawn, "module")
	b.contains(b.ok("formatter", "add", server.URL), digest(script), digest(saying("module")))
	b.equal(b.plain(), "script")

	mate, before := newBox(t), requests.Load()
	mate.ok("publish", "t", "default")
	mate.write(projectFile, b.read("tl/config.toml"))
	mate.contains(mate.statusline(""), "default", "⚠")
	mate.equal(requests.Load(), before)
	mate.contains(mate.ok("formatter", "trust"), "downloading from "+server.URL)
	mate.equal(mate.plain(), "script")
}

func TestTrustHoldsInEveryWorktree(t *testing.T) {
	b := newRepoBox(t)
	b.write("shop/own.wasm", saying("ours"))
	b.write("shop/.topicline.toml", "formatter.module = 'own.wasm'")
	b.git("add", ".")
	b.git("commit", "-q", "-m", "layout")
	b.git("worktree", "add", "-q", "../first")
	b.in("first").ok("formatter", "trust")
	b.git("worktree", "remove", "../first")
	b.git("worktree", "add", "-q", "../second")
	b.becomes(b.in("second").drawn, "ours")
	b.write("second/own.wasm", saying("changed"))
	b.contains(b.in("second").fails("render"), "has changed since it was trusted")
}

func TestRealRequestsAndResponsesFitTheirSchemas(t *testing.T) {
	b := newBox(t)
	validate := func(name, text string) error {
		var schema jsonschema.Schema
		check(json.Unmarshal(must(os.ReadFile("../docs/"+name+".schema.json")), &schema))
		// The schemas allow the fields of later releases. Here every field must be described.
		for _, object := range append(slices.Collect(maps.Values(schema.Defs)), &schema) {
			if object.Properties != nil {
				object.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
			}
		}
		return must(schema.Resolve(nil)).Validate(gjson.Parse(text).Value())
	}
	b.ok("formatter", "new", ".")
	requests := must(filepath.Glob(b.dir + "/fixtures/*.json"))
	b.useScript(passThrough)
	b.write(projectFile, starterLine+"theme = 'nord'\nstyle = 'powerline'")
	b.ok("publish", "ci", "a value that is cut to its size", "--url", "https://example.com", "--expect", "1h")
	b.write("live.json", b.ok("formatter", "request"))
	check(exec.Command("go", "build", "-o", b.path("powerline"), "../formatters/powerline").Run())
	for _, file := range append(requests, b.path("live.json")) {
		request := string(must(os.ReadFile(file)))
		b.equal(validate("request", request), nil)
		b.equal(validate("response", `{"rows":`+gjson.Get(request, "rows").Raw+"}"), nil)
		b.equal(validate("response", b.succeeded(b.exec(b.sent(request), b.path("powerline")))), nil)
	}
	b.equal(len(requests) > 2 && validate("request", `{"abi":1}`) != nil && validate("response", `{"rows":[{"segments":[1]}]}`) != nil, true)
}

func TestAFormattersURLKeepsItsSecrets(t *testing.T) {
	b := newBox(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" || r.URL.RawQuery != "token=hunter2" {
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprint(w, passThrough)
	}))
	t.Cleanup(server.Close)
	address := strings.Replace(server.URL, "://", "://hunter2:hunter2@", 1) + "/team.star?token=hunter2"
	var printed []string
	run := func(b box, args ...string) {
		r := b.try(args...)
		printed = append(printed, r.stdout, r.stderr)
	}
	b.contains(b.ok("formatter", "add", address), server.URL+"/team.star")
	b.contains(b.read("tl/config.toml"), address)
	own, cloned := newBox(t), newBox(t)
	own.write("tl/config.toml", b.read("tl/config.toml"))
	cloned.write(projectFile, b.read("tl/config.toml"))
	for _, b := range []box{b, own, cloned} {
		for _, command := range []string{"config", "render", "doctor", "preview", "formatter request", "formatter trust", "formatter check"} {
			run(b, strings.Fields(command)...)
		}
	}
	cloned.ok("render")
	for _, other := range []string{address, address + "x", address + " x", strings.TrimPrefix(address, "http://")} {
		run(b, "formatter", "add", other)
	}
	server.Close()
	run(b, "formatter", "add", address)
	b.contains(strings.Join(printed, "\n"), "403", "cannot fetch", "neither a file nor a URL", "is not on this machine", "is not trusted")
	b.lacks(strings.Join(printed, "\n"), "hunter2")
}

func TestAFormatterFromAFile(t *testing.T) {
	b := newBox(t)
	b.write("tl/config.toml", "[formatter]\nmodule = 'compact'\n")
	b.write("project/mine.star", "def format(frame): return 1 // 0")
	b.contains(b.fails("formatter", "add", "mine.star"), "nothing was changed", "division by zero")
	b.write("project/mine.star", "def format(frame): return 'mine'")
	b.contains(b.ok("formatter", "add", "mine.star", "--sha256", digest(b.read("project/mine.star"))), "it replaces compact")
	b.write("project/mine.star", "def format(frame): return 'edited'")
	b.equal(b.plain(), "edited")
	b.write("project/mine.wasm", saying("module"))
	b.ok("formatter", "add", "mine.wasm")
	b.becomes(b.drawn, "module")
}

func TestAFixtureThatIsAPipeIsRefused(t *testing.T) {
	b := newBox(t)
	b.ok("formatter", "new", ".")
	check(os.Remove(b.path("project/fixtures/narrow.txt")))
	check(syscall.Mkfifo(b.path("project/fixtures/narrow.txt"), 0o600))
	b.contains(b.fails("formatter", "test", "--update"), "narrow.txt is a link or a special file", "ok    topics")
}

// Release 0.3 wrote these: a downloaded script with its config, a starter with its fixtures,
// and the line as JSON in a theme file's colours.
func TestTheLooksOfRelease03StillDraw(t *testing.T) {
	const released = "testdata/formats/looks-0.3/"
	b := newBox(t)
	check(os.CopyFS(b.path("tl"), os.DirFS(released+"home")))
	b.ok("publish", "ci", "failed", "--level", "error", "--url", "https://example.com/ci")
	b.ok("publish", "unit", "passed", "--level", "ok")
	b.equal(b.ok("render", "--format", "json")+"\n", string(must(os.ReadFile(released+"line.json"))))
	b.equal(b.ok("formatter", "test", must(filepath.Abs(released+"starter"))), "ok    narrow\nok    topics\nok    whole-line")
}
