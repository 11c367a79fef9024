//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

// tellHook gives the hook an event of Claude Code, from a window that is the test itself.
func (b box) tellHook(event string, fields map[string]any) {
	b.Helper()
	fields["hook_event_name"] = event
	fields["session_id"] = "s"
	fields["cwd"] = b.dir
	inWindow := b.with("CLAUDE_PID=" + strconv.Itoa(os.Getpid()))
	b.succeeded(inWindow.exec(b.sent(string(must(json.Marshal(fields)))), "/bin/sh", "-c", "exec topicline hook"))
}

// agentRuns runs a command with this machine's tools, and reports it as Claude Code does.
func (b box) agentRuns(command string) {
	b.Helper()
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Dir = b.dir
	output, err := cmd.CombinedOutput()
	fields := map[string]any{"tool_name": "Bash", "tool_input": map[string]string{"command": command}}
	if err != nil {
		fields["error"] = fmt.Sprintf("Exit code %d\n%s", cmd.ProcessState.ExitCode(), output)
		b.tellHook("PostToolUseFailure", fields)
		return
	}
	fields["tool_response"] = map[string]string{"stdout": strings.TrimSpace(string(output))}
	b.tellHook("PostToolUse", fields)
}

func (b box) writeGoTests(body string) {
	b.write("project/go.mod", "module example.com/shop\n")
	b.write("project/a_test.go", "package shop\nimport \"testing\"\nfunc TestOne(*testing.T) {}\nfunc TestCart(t *testing.T) {"+body+"}\n")
}

func TestAFirstInstallFollowsRealTestsFromRedToGreen(t *testing.T) {
	b := newBox(t)
	b.ok("install")
	shows := func(command, want string) {
		t.Helper()
		b.agentRuns(command)
		test.Equal(t, "the topic after "+command, strings.TrimSpace(b.ok("get", "tests")), want)
	}
	b.writeGoTests(`t.Error("wrong total")`)
	shows("go test ./... 2>&1 | tail -20", "✗ tests")
	shows("go test ./... | grep -c ok; true", "✗ tests")
	shows("go test ./... -run TestOne", "tests partly ✓")
	b.contains(b.ok("recap"), "Still broken", "tests partly ✓", "FAIL")
	b.writeGoTests("")
	shows("go test ./... 2>&1 | tail -20", "✓ tests")
	b.contains(b.ok("recap"), "Broke and recovered")
}

func TestACheckPassesNoWaitForAnotherPublishersTopic(t *testing.T) {
	b := newBox(t)
	b.write("project/.topicline.toml", "checks.ci = ['ls']")
	b.ok("publish", "ci", "ci is red", "--level", "error")
	b.agentRuns("ls")
	b.contains(b.plain(), "ci is red", "✓ ci")
	b.contains(b.try("wait", "ci", "--level", "ok", "--timeout", "1s").stderr, "timed out")
}

func TestTheManualsChecksKeepNoOutputAfterAClear(t *testing.T) {
	b := newBox(t)
	b.write("tl/config.toml", codeBlock.FindStringSubmatch(string(must(os.ReadFile("../docs/checks.md"))))[3])
	b.script("lint.sh", "echo token=hunter2; exit 2")
	check(os.Symlink("../bin", b.path("project/scripts")))
	b.agentRuns("./scripts/lint.sh")
	b.contains(b.ok("recap"), "✗ lint exit 2", "hunter2")
	b.ok("clear", "lint")
	test.Equal(t, "the files in checks", len(must(os.ReadDir(b.path("tl/checks")))), 0)
}
