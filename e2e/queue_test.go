//go:build unix

package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestAnOverdueTopicOnAFullDiskIsOnePost(t *testing.T) {
	for _, free := range []int64{0, 4096} {
		t.Run(fmt.Sprint(free, " bytes free"), func(t *testing.T) {
			b := newBox(t)
			h := b.hook("slack", reply(200, "ok"))
			promise := func(name, expect string) string {
				return strings.Replace(record(name, "running", 0), "}", `,"expect":"`+expect+`"}`, 1)
			}
			b.writeRegistry(promise("first", "1s"), promise("second", "8s"))
			unshare := []string{"--map-root-user", "--mount", "sh", "-ec"}
			if err := exec.Command("unshare", append(unshare, "mount -t tmpfs small "+b.dir)...).Run(); err != nil {
				t.Skip("a small disk cannot be mounted here: ", err)
			}
			shell := b.with("PATH="+prefix+"/bin:"+os.Getenv("PATH"), "TOPICLINE_HOME="+b.dir).command(b.optional("unshare"), append(unshare,
				`mount -t tmpfs -o size=1m small "$PWD"; cp -R ../tl/. "$PWD"; echo yes >../copied; read -r _; exec topicline-mcp`)...)
			input := must(shell.StdinPipe())
			b.startServer(shell)
			small := fmt.Sprintf("/proc/%d/root%s/", shell.Process.Pid, b.dir)
			b.comesToHave(func() string { return b.read("copied") }, "yes")
			b.equal(errors.Is(os.WriteFile(small+"ballast", make([]byte, 2<<20), 0o600), syscall.ENOSPC), true)
			check(os.Truncate(small+"ballast", must(os.Stat(small+"ballast")).Size()-free))
			must(input.Write([]byte("\n")))
			// The watcher has made several passes by the time that the second goes overdue.
			b.comesToHave(func() string { requests, _ := h.received(); return strings.Join(requests, "") }, "second")
			b.equal(h.count(), 2)
			check(input.Close())
		})
	}
}
