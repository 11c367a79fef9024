//go:build unix

package checks

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

var (
	stressLines = flag.Int("stress.lines", 100, "how many command lines each shell runs")
	stressSeed  = flag.Uint64("stress.seed", 1, "the seed of those lines")
)

// standIn is go and pytest. It ends as its last argument says, prints what the real tool would, and records where it ran.
const standIn = `#!/bin/sh
trap '' PIPE
if [ "$1" = -C ]; then cd "$2" || exit 2; shift 2; fi
for last; do :; done
status=${last#*=}
check=tests
[ "$1" = build ] && check=build
echo "$check $status $(pwd -P)" >> "$RECORD"
case "${0##*/} $1 $status" in
"go build 0") ;;
"go build 1") printf '# shop\n./a.go:1:2: undefined: x\n' >&2 ;;
"go test 0") printf '=== RUN   TestA\nFAIL\n--- PASS: TestA (0.00s)\nPASS\nok  \tshop/a\t0.1s\nok  \tshop/b\t0.1s\n' ;;
"go test 1") printf 'ok  \tshop/a\t0.1s\n--- FAIL: TestB (0.00s)\nFAIL\nFAIL\tshop/b\t0.1s\nok  \tshop/c\t0.1s\nFAIL\n' ;;
pytest*0) printf 'test_a.py FAILED\n.\n=== 2 passed in 0.1s ===\n' ;;
pytest*1) printf 'test_a.py .F\nFAILED test_a.py::test_b\n=== 1 failed, 1 passed in 0.1s ===\n' ;;
esac
exit "$status"
`

// A generator writes command lines.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) folder() string {
	return g.pick("sub", "..", "../a", "../b", "../b/sub", "nested", "missing", "../plain", `../my\ app`, `"$OTHER"`, "~/b", "~/a")
}

func (g generator) check() string {
	status := g.pick("0", "1")
	return g.pick("", "", "", "A=b ", "env A=b ", "timeout 60 ", "nice ", "env -C "+g.folder()+" ") + g.pick(
		"go test -v ./... -x="+status, "go test -v ./... -x="+status, "go build ./... -x="+status, "pytest -q --x="+status,
		"go -C "+g.folder()+" test -v ./... -x="+status, "make test S="+status, "make -C "+g.folder()+" build test S="+status,
	) + g.pick("", "", " 2>&1", " 2>&1", " >/dev/null", " 2>/dev/null", " > no/such.log", " > ~/x.log 2>&1")
}

func (g generator) other() string {
	return g.pick(
		"cd "+g.folder(), "cd "+g.folder(), "pushd "+g.folder(), "popd", "cd -", "true", "false", "ls", "ls missing", "echo FAIL", "echo ok",
		"set -e", "set -o pipefail", "X=$(ls missing)", "export X=1", "tail -3 ~/x.log", "exit", "exit 3", `echo "status $?"`,
	)
}

func (g generator) command(depth int) string {
	switch n := g.IntN(20); {
	case n < 3:
		return g.check()
	case n < 4:
		return "{ " + g.check() + g.pick(`; echo "status $?"`, "; echo $?", " && echo good || echo bad") + "; }"
	case n < 10:
		return g.check() + " | " + g.pick("tail -20", "tail -20", "tail -1", "tail -n 3", "head -2", "head -40", "grep FAIL", "grep ok", "cat")
	case n < 16 || depth == 0:
		return g.other()
	}
	inner := g.list(depth - 1)
	quoted := "'" + strings.ReplaceAll(inner, "'", `'\''`) + "'"
	return g.pick(
		"( "+inner+" )", "{ "+inner+"; }", "( "+inner+" ) 2>&1 | tail -4", "! { "+inner+"; }", "bash -c "+quoted, "bash -ec "+quoted,
		"if "+inner+"; then "+g.list(0)+"; fi", "for i in 1 2 3; do "+inner+"; done", "X=$( "+inner+" )", "{ "+g.check()+" & wait; }",
	)
}

func (g generator) list(depth int) string {
	text := g.command(depth)
	for range g.IntN(3) {
		text += g.pick(" && ", " && ", " && ", "; ", "; ", " || ") + g.command(depth)
	}
	return text
}

// runIn runs a line in a shell. It returns the run, the folder that it ended in, and the statuses of each check in each project.
func runIn(shell, text, start string) (r Run, end string, statuses map[[2]string][]string) {
	home := filepath.Dir(start)
	for _, name := range []string{"record", "end", "x.log"} {
		test.Check(os.RemoveAll(filepath.Join(home, name)))
	}
	cmd := exec.Command(shell, "-c", text+"\nstatus_=$?; pwd -P > ~/end; exit $status_")
	cmd.Dir = start
	cmd.Env = []string{"HOME=" + home, "PATH=" + home + "/bin:" + os.Getenv("PATH"), "RECORD=" + home + "/record", "OTHER=" + home + "/b"}
	output, _ := cmd.CombinedOutput()
	record, _ := os.ReadFile(home + "/record")
	statuses = map[[2]string][]string{}
	for entry := range strings.Lines(string(record)) {
		fields := strings.SplitN(strings.TrimSpace(entry), " ", 3)
		key := [2]string{fields[0], test.Must(core.ProjectRoot(fields[2]))}
		statuses[key] = append(statuses[key], fields[1])
	}
	written, _ := os.ReadFile(home + "/end")
	return Run{Command: text, Status: cmd.ProcessState.ExitCode(), Output: string(output)}, strings.TrimSpace(string(written)), statuses
}

func TestNoVerdictContradictsARealShell(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts hundreds of shells")
	}
	for _, name := range []string{"bash", "zsh"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shell := test.Optional(t, name)
			test.Optional(t, "bash")
			test.Optional(t, "timeout")
			a := repositories(t)
			compareWith(t, shell, a)
		})
	}
}

func compareWith(t *testing.T, shell, a string) {
	home := filepath.Dir(a)
	test.Write(home+"/standin", standIn)
	test.Check(os.Mkdir(home+"/bin", 0o755))
	for _, tool := range []string{"go", "pytest"} {
		// A file that this process has had open for writing may be busy while the other shell's test starts a child.
		test.Check(exec.Command("install", home+"/standin", home+"/bin/"+tool).Run())
	}
	for _, dir := range []string{"a", "a/sub", "a/nested", "b", "b/sub", "plain", "my app"} {
		test.Write(filepath.Join(home, dir, "Makefile"), "test:\n\t@go test -v ./... -x=$(S)\nbuild:\n\t@go build ./... -x=0\n")
	}
	g := generator{rand.New(rand.NewPCG(*stressSeed, uint64(len(filepath.Base(shell)))))}
	var checks, judged int
lines:
	for range *stressLines {
		text := g.list(2)
		r, end, statuses := runIn(shell, text, a)
		r.Command = strings.ReplaceAll(text, "~", home)
		withStart := r
		withStart.StartFolder = a
		withoutStatus := withStart
		withoutStatus.Status = Unknown
		checks += len(statuses)
		for host, verdicts := range map[string][]verdict{
			"with its start":       judge(withStart, a, a, usual),
			"without its status":   judge(withoutStatus, a, a, usual),
			"from its start alone": judge(r, a, a, usual),
			"from its end alone":   judge(r, cmp.Or(end, a), a, usual),
		} {
			for _, v := range verdicts {
				truth := statuses[[2]string{v.check, v.project}]
				isRed := len(v.failures) > 0
				isGreen := !isRed && len(v.passes) > 0
				if isRed && !slices.Contains(truth, "1") || isGreen && (len(truth) == 0 || truth[len(truth)-1] != "0") {
					t.Errorf("%s\n%s: %+v, but its statuses were %q\nexit %d\n%s", text, host, v, truth, r.Status, r.Output)
					continue lines
				}
				if host == "with its start" && (isRed || isGreen) {
					judged++
				}
			}
		}
	}
	t.Logf("%d of the %d checks that ran got a verdict (%d%%)", judged, checks, 100*judged/checks)
	if judged < checks/5 {
		t.Error("too few checks got a verdict for the comparison to mean anything")
	}
}
