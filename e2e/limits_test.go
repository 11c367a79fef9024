//go:build unix

package e2e

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"
)

const mebibyte = 1 << 20

// capped runs a program with 512 MB for its data, where the system can limit that.
func (b box) capped(stdin io.Reader, program string, args ...string) string {
	b.Helper()
	if program == "topicline-mcp" {
		program = prefix + "/plain/" + program // the race detector needs far more
	}
	r := b.exec(stdin, "/bin/sh", append([]string{"-c", `ulimit -d 524288; exec "$0" "$@"`, program}, args...)...)
	b.lacks(r.stderr, "fatal error", "panic")
	return fmt.Sprintf("%s\n%s\nexit %d", r.stdout, r.stderr, r.code)
}

func padded(text string, size int) string { return text + strings.Repeat(" ", size-len(text)) }

func TestEachLimitFromBothSides(t *testing.T) {
	publish := func(b box, args ...string) string {
		return b.capped(nil, "topicline", append([]string{"publish"}, args...)...)
	}
	render := func(b box) string { return b.capped(nil, "topicline", "render") }
	for name, c := range map[string]struct {
		limit          int
		try            func(b box, n int) string
		within, beyond string
	}{
		"topic":      {256, func(b box, n int) string { return publish(b, strings.Repeat("t", n), "v") }, "exit 0", "limit is 256 bytes"},
		"value":      {4096, func(b box, n int) string { return publish(b, "t", strings.Repeat("v", n)) }, "exit 0", "limit is 4 KiB"},
		"size":       {500, func(b box, n int) string { return publish(b, "t", "v", "--size", fmt.Sprint(n)) }, "exit 0", "1 to 500"},
		"least size": {-1, func(b box, n int) string { return publish(b, "t", "v", "--size", fmt.Sprint(-n)) }, "exit 0", "1 to 500"},
		"live topics": {1000, func(b box, n int) string {
			records := []string{record("expired", "v", 25*time.Hour)}
			for i := 1; i < n; i++ {
				records = append(records, record(fmt.Sprint(i), strings.Repeat("v", 4096), 0))
			}
			b.writeRegistry(records...)
			b.contains(publish(b, "1", "an update needs no room"), "exit 0")
			return publish(b, "new", "v")
		}, "exit 0", "limit of 1000 live topics"},
		"registry file": {64 * mebibyte, func(b box, n int) string {
			b.write(registryFile, padded(`{"version":1,"topics":[]}`, n))
			return render(b)
		}, "exit 0", "limit of 64 MiB"},
		"config": {mebibyte, func(b box, n int) string {
			b.write("tl/config.toml", padded("size = 3", n))
			return render(b)
		}, "exit 0", "limit of 1 MiB"},
		"keys": {1000, func(b box, n int) string {
			var text strings.Builder
			text.WriteString("# ...\n[formatter.options]\n")
			for i := 2; i < n; i++ {
				fmt.Fprintf(&text, "k%d = '[.]'\n", i)
			}
			b.write("tl/config.toml", text.String())
			return render(b)
		}, "exit 0", "limit of 1000 keys"},
		"project file": {mebibyte, func(b box, n int) string {
			b.write(projectFile, padded("max_rows = 3", n))
			return render(b)
		}, "exit 0", "limit of 1 MiB"},
		"script": {mebibyte, func(b box, n int) string {
			b.useModule(saying("drawn"))
			b.write("tl/s", padded("", n))
			b.write("tl/config.toml", b.read("tl/config.toml")+"script = 's'")
			return render(b)
		}, "drawn", "limit of 1 MiB"},
		"module": {32 * mebibyte, func(b box, n int) string {
			binary := saying("drawn")
			b.useModule(binary + section(0, padded(sized("padding"), n-len(binary)-5)))
			b.equal(len(b.read("tl/m.wasm")), n)
			return render(b)
		}, "drawn", "limit of 32 MiB"},
		"answer": {mebibyte, func(b box, n int) string {
			b.useModule(printer(1, padded(answer("drawn"), n), "").String())
			return render(b)
		}, "drawn", "limit of 1 MiB"},
		"guest memory pages": {1024, func(b box, n int) string {
			guest := printer(1, answer("drawn"), i32(int32(n-1))+memoryGrow+i32(1)+notEqual+ifThen+trap+end)
			b.useModule(guest.String())
			return render(b)
		}, "drawn", "unreachable"},
		"host JSON": {mebibyte, func(b box, n int) string {
			b.ok("publish", "t", "fits in five")
			b.write("host", padded(`{"render_width_chars":5`, n-1)+"}")
			// On a busy machine the 100 ms for reading it can pass first.
			for range 100 {
				host := must(os.Open(b.path("host")))
				out := b.capped(host, "topicline", "statusline")
				host.Close()
				if out != "fits in five\n\nexit 0" {
					return out
				}
			}
			return ""
		}, "fits…", "limit of 1 MiB"},
		"base output": {64 << 10, func(b box, n int) string {
			b.write("project/out", strings.Repeat("x", n))
			b.write(settingsFile, `{"statusLine":{"command":"cat out"}}`)
			b.ok("install")
			return b.capped(nil, "topicline", "doctor")
		}, "exit 0", "limit of 64 KiB"},
		"MCP message": {mebibyte, func(b box, n int) string {
			call := padded(strings.TrimSpace(callLine(1, `{"topic":"t","value":"stored"}`)), n)
			out := b.capped(strings.NewReader(initialize+call+"\n"+callLine(2, `{"topic":"next"}`)), "topicline-mcp")
			b.contains(out, "next: cleared", "exit 0")
			return out
		}, "t: stored", `"id":1,"error":{"code":-32600,"message":"the message is larger than the limit of 1 MiB"`},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			b.contains(c.try(b, c.limit), c.within)
			b.contains(c.try(newBox(t), c.limit+1), c.beyond)
		})
	}
}

func TestEndlessInputIsRefusedWithoutBeingKept(t *testing.T) {
	b := newBox(t)
	zero := must(os.Open("/dev/zero"))
	defer zero.Close()
	b.contains(b.capped(io.MultiReader(io.LimitReader(zero, 1024*mebibyte), strings.NewReader("\n"+initialize)), "topicline-mcp"),
		"limit of 1 MiB", "serverInfo")
	b.contains(b.capped(nil, "topicline", "render", "--config", "/dev/zero"), "limit of 1 MiB")
}

// A cloned repository chooses this file's text.
func TestDeeplyNestedTOMLIsRefused(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "t", "still here")
	for _, text := range []string{
		strings.Repeat("a.", 400_000) + "a = 1", "[" + strings.Repeat("a.", 400_000) + "a]",
		"a = " + strings.Repeat("[\n", 400_000), "a = " + strings.Repeat("{a=\n", 200_000),
		"['" + strings.Repeat("a", 1_000_000) + "']\n" + strings.Repeat("[[a.b]]\n", 300),
	} {
		b.write(projectFile, text)
		b.contains(b.capped(nil, "topicline", "render"), "still here", "is ignored", "exit 1")
	}
}
