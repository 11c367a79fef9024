//go:build unix

package e2e

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// A windows is a box in which wine runs the Windows build.
type windows struct {
	box
	wine string
}

const (
	driveC     = "wine/drive_c/"
	windowsBin = `C:\Jo Smith\tl\bin\`
)

func newWindows(t *testing.T) windows {
	b := newSystemBox(t)
	b.env = []string{
		"HOME=" + b.home, "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "WINEPREFIX=" + b.path("wine"), "WINEDEBUG=-all",
		"WINEDLLOVERRIDES=mscoree,mshtml=;winemenubuilder.exe=d",
	}
	b.Cleanup(func() { _ = b.command(b.optional("wineserver"), "-k").Run() })
	b.write("prng.def", "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
	// Debian's wine 8 lacks one function that Go needs, and has another that does the same.
	check(b.command("/bin/sh", "-ec", `cd; mkdir wine; wineserver -p; wine wineboot -i
		x86_64-w64-mingw32-as -o empty.o /dev/null
		x86_64-w64-mingw32-ld --shared -e 0 -o wine/drive_c/windows/system32/bcryptprimitives.dll empty.o prng.def`).Run())
	b.buildFor("windows", "amd64", driveC+"Jo Smith/tl")
	b.write(driveC+"shop/.git/HEAD", "ref: refs/heads/main\n")
	b.dir = b.path(driveC + "shop")
	return windows{b, b.optional("wine")}
}

// at gives a case a home of its own.
func (w windows) at(t *testing.T, env ...string) windows {
	home := `C:\homes\` + filepath.Base(t.Name())
	w.T = t
	w.box = w.with(append(env, "TOPICLINE_HOME="+home+`\tl`, "CLAUDE_CONFIG_DIR="+home+`\claude`)...)
	return w
}

func (w windows) file(name string) string {
	return driveC + "homes/" + filepath.Base(w.Name()) + "/" + name
}

// run takes the output from a file, because wine's own processes would hold a pipe open.
func (w windows) run(stdin io.Reader, program string, args ...string) result {
	w.Helper()
	out := must(os.CreateTemp(w.home, "out"))
	defer out.Close()
	if !strings.Contains(program, `\`) {
		program = windowsBin + program + ".exe"
	}
	cmd := w.command(w.wine, append([]string{program}, args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = cmp.Or(stdin, io.Reader(strings.NewReader(""))), out, out
	if err := cmd.Run(); cmd.ProcessState == nil {
		w.Fatal(err)
	}
	return result{stdout: strings.TrimSpace(w.read(filepath.Base(out.Name()))), code: cmd.ProcessState.ExitCode()}
}

func (w windows) cli(args ...string) string {
	w.Helper()
	return w.succeeded(w.run(nil, "topicline", args...))
}

func (w windows) line() string {
	w.Helper()
	return w.succeeded(w.run(strings.NewReader("{}"), "topicline-statusline"))
}

func (w windows) setStatusLine(command string) string {
	settings := fmt.Sprintf("{\r\n  \"statusLine\": {\"type\": \"command\", \"command\": %q, \"refreshInterval\": 1}\r\n}\r\n", command)
	w.write(w.file("claude/settings.json"), settings)
	return settings
}

func TestSystemWindows(t *testing.T) {
	machine := newWindows(t)
	t.Run("main", func(t *testing.T) {
		w := machine.at(t)
		w.succeeded(w.run(demoSession(), "topicline-mcp"))
		w.equal(w.line(), fourTopics)
		w.contains(w.cli("install"), `& 'C:/Jo Smith/tl/bin/topicline-statusline.exe'`)
		w.contains(w.cli("doctor"), "offers publish_status")
		w.becomes(func() string { return fmt.Sprint(strings.Contains(w.line(), "main")) }, "true")
		w.write(w.file("tl/config.toml"), "formatter.module = 'dashboard'")
		w.becomes(func() string { return fmt.Sprint(strings.Contains(w.line(), "sprints")) }, "true")
		// wine cannot remove the scratch folder of a compile.
		w.write(w.file("tl/config.toml"), "formatter.module = 'powerline'")
		w.becomes(func() string {
			return fmt.Sprint(strings.Contains(w.line(), "\ue0b0"), len(must(filepath.Glob(w.path(w.file("tl/cache/code/*/ready"))))))
		}, "true 1")
	})
	t.Run("writers", func(t *testing.T) {
		w := machine.at(t)
		w.cli("publish", "first", "topic")
		var writers sync.WaitGroup
		var left atomic.Int32
		for i := range 8 {
			left.Add(1)
			writers.Go(func() {
				defer left.Add(-1)
				var calls strings.Builder
				for n := range 60 {
					fmt.Fprintf(
						&calls,
						`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"publish_status","arguments":{"topic":"w%d",`+
							`"value":"topic %[1]d"}}}`+"\n",
						n,
						i,
					)
				}
				if said := w.run(strings.NewReader(calls.String()), "topicline-mcp").stdout; strings.Contains(said, "isError") {
					t.Errorf("%.2000s", said)
				}
			})
		}
		for left.Load() > 0 {
			if line := w.line(); !strings.HasPrefix(line, "topic") || strings.Contains(line, "⚠") {
				t.Errorf("the line was %q", line)
			}
		}
		writers.Wait()
		w.equal(strings.Count(w.cli("list"), "topic 59"), 8)
	})
	t.Run("bash", func(t *testing.T) {
		for _, standIn := range []string{"Git/mingw64/bin/git.exe", "Git/bin/bash.exe"} {
			machine.write(driveC+standIn, "")
		}
		for _, setting := range []string{`WINEPATH=C:\Git\mingw64\bin`, `CLAUDE_CODE_GIT_BASH_PATH=C:\Git\bin\bash.exe`} {
			w := machine.at(t, setting)
			w.contains(w.cli("install", "--dry-run"), `status line to 'C:/Jo Smith/tl/bin/topicline-statusline.exe'`)
		}
	})
	t.Run("powershell", func(t *testing.T) {
		w := machine.at(t)
		before := w.setStatusLine(`Write-Host 'a  b'`)
		w.contains(w.cli("install"), `--base 'Write-Host ''a`)
		w.cli("uninstall")
		w.equal(w.read(w.file("claude/settings.json")), before)
	})
	t.Run("ours", func(t *testing.T) {
		w := machine.at(t)
		w.setStatusLine(`C:\tl\bin\topicline.exe statusline`)
		w.lacks(w.cli("install"), "--base")
		profile := must(filepath.Glob(w.path(driveC + "users/*/AppData")))[0]
		check(os.Symlink(w.path(driveC+"Jo Smith/tl"), filepath.Dir(profile)+"/tl"))
		w.setStatusLine(`~/tl/bin/topicline.exe statusline`)
		w.matches(w.run(nil, "topicline", "doctor").stdout, `✓ status line +~/tl`)
	})
	t.Run("run", func(t *testing.T) {
		w := machine.at(t)
		w.write(driveC+"shop/build.cmd", "@exit 3\r\n")
		w.contains(w.run(nil, "topicline", "run", "b", "--", "build.cmd").stdout, `.\build.cmd`)
		w.equal(w.run(nil, "topicline", "run", "b", "--", `.\build.cmd`).code, 3)
		w.equal(w.cli("get", "b"), "✗ b exit 3")
	})
	t.Run("hooks", func(t *testing.T) { machine.at(t).runEveryHostsHook() })
	t.Run("ancestors", func(t *testing.T) {
		w := machine.at(t)
		w.develop(`GOOS=windows GOARCH=amd64 go test -c -o "$BOX/` + driveC + `proc.exe" ./internal/proc`)
		w.contains(w.succeeded(w.run(nil, `C:\proc.exe`, "-test.v", "-test.run", "NoParent")), "--- PASS: TestAYoungerProcessIsNoParent")
	})
	t.Run("team", func(t *testing.T) {
		w, h := machine.at(t), &hub{box: newSerialBox(t), address: "127.0.0.1:0"}
		h.start()
		w.cli("join", h.succeeded(h.admin("invite", "windows")))
		w.contains(w.cli("publish", "ci", "from Windows", "--channel", "team"), "sent to team")
		token := web{h.box, h.web, h.succeeded(h.admin("token", "ci"))}
		token.do("PUT", "topics/deploy", "v2")
		w.becomes(w.line, "ci: v2 | from Windows")
	})
}
