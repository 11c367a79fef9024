package checks

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

var usual = func() map[string][]string {
	var file struct{ Checks map[string][]string }
	test.Must(toml.Decode(Usual, &file))
	file.Checks["lint"] = []string{"./scripts/lint.sh", "python -m ruff", "npx eslint", "sh check.sh"}
	return file.Checks
}()

const (
	passed = "ok  \texample.com/shop\t0.01s\n"
	failed = "--- FAIL: TestCart (0.00s)\nFAIL\nFAIL\texample.com/shop\t0.01s\nFAIL\n"
)

// repositories makes a, b, "my app" and a/nested, and the folders a/sub and plain, which are none. It returns the path of a.
func repositories(t testing.TB) string {
	dir := test.Must(files.Resolve(t.TempDir()))
	for _, name := range []string{"a/.git/HEAD", "b/.git/HEAD", "my app/.git/HEAD", "a/nested/.git/HEAD", "a/sub/x", "b/sub/x", "plain/x"} {
		test.Write(filepath.Join(dir, name), "")
	}
	return filepath.Join(dir, "a")
}

// told words the verdicts on a run, and names the project of any that is not for a.
func told(r Run, hostFolder string) string {
	var texts []string
	for _, v := range judge(r, hostFolder, hostFolder, usual) {
		request, _ := v.after(record{}, r)
		texts = append(texts, strings.TrimSuffix(request.Value+" in "+filepath.Base(v.project), " in a"))
	}
	slices.Sort(texts)
	return strings.Join(texts, ", ")
}

func TestAVerdictFromTheStatusNeedsItToBeTheChecksOwn(t *testing.T) {
	a := repositories(t)
	for want, commands := range map[[2]string][]string{
		{"✓ tests", "✗ tests exit 2"}: {
			"go test", "cd sub && FOO=1 go test ./... 2>&1", "(timeout -s KILL 60 /usr/bin/go test)", "bash -lc 'npm test'",
			"time env A=b npm --silent test", "echo start; go test && echo ok", "echo x | go test", "go -C sub test", "env -u A go test",
			"make -j 4 test", "python3.12 -u -m pytest", "npx jest", "npx -y vitest@3 run", "pnpm exec vitest", "pnpm vitest", "pnpm run test",
			"npm run test:unit", "cargo +nightly nextest run", "uv run --with x pytest", "./mvnw clean test", "bundle exec rspec",
			"mise run test:ci", "mise exec go -- go test", "./gradlew :app:test", "go.exe test", "npm.cmd test", "go test > x.log",
			"go test; exit $?", "exec go test", "{ go test; }", "export A=$(date); go test", "X=1 && go test", `go t\est "./..."`,
			"go test ./a && go test ./b", "go test <<< x", "cat > x <<'E'\n((((\nE\ngo test", "if go test; then :; else exit 2; fi",
			"go test $(go list ./...)", "gmake test", "pytest -vv -n 4", "bash -o pipefail -c 'go test | true'", "command go test",
			"mvn test -DskipTests=false", "go test 2>/dev/null", "$EDITOR x; go test", "command; go test", "env -u; go test",
			strings.Repeat("ls; ", maxSteps) + "go test", "cd sub && go test && cd -", "corepack pnpm run test",
			"conda run -n shop pytest", "node --import tsx --test", "python3 manage.py test", "pnpm playwright test", "go test -exec wine",
		},
		{"tests ran", "tests ran"}: {
			"go test | tail", "go test || true", "go test; echo $?", "go test &", "if go test; then :; fi", "trap 'exit 0' EXIT; go test",
			"go test; exit $rc", "case $x in a) go test;; esac", "while true; do go test; done", "[[ -n $(go test) ]]", "diff <(go test) x",
			"set -o pipefail; set +o pipefail; go test | tail", "set -o pipefail; sh -c 'go test | tail'", "for x in $xs; do go test; ls; done",
		},
		{"", ""}: {
			"echo go test", "go testify", "go test --help", "cat <<EOF\ngo test\nEOF", "git commit -m 'go test'", "go test 'unclosed", "# go test",
			"go test -c", "make -n test", "go -C test vet", "exit 0; go test", "mvn test -DskipTests", "make -sn test",
			"make -ki test", "pytest --fixtures", "dotnet test --list-tests", "bash -nc 'go test'", "gradle test -x test", "command -v pytest",
			"MAKEFLAGS=n make test", "env PYTEST_ADDOPTS=--co pytest", "vitest list", "go() { :; }; go test", "false && go test",
			"./other/lint.sh", "bash go test", "eval $x; go test", "npm test -- --listTests", "go test -args -test.list=.",
			"export PYTEST_ADDOPTS=--co; pytest", "for x in a; do break; go test; done", "$SETUP; go test",
			"just -n test", "just --show test", "npx jest --init", "npx mocha init x", "swift test list", "phpunit --list-suites",
		},
		{"✓ tests", "tests ran"}: {
			"set -o pipefail; go test | tee log", "make gen && go test", "X=$(cat x) && go test", "go test > no/such/x.log", "go test < missing",
			"bash -ec 'go vet; go test'", "source .venv/bin/activate && pytest", "set -e; ls; go test", "make lint test", "go test > sub",
			": ${X:?}; go test", "setopt PIPE_FAIL; go test | cat", "go test && cd -",
		},
		{"tests ran", "✗ tests exit 2"}: {
			"ls || go test", "npm test --if-present",
			"go test -run='^$' ./...", "go test -count 0", "for x in a b; do go test; done", "go test -exec=/bin/true",
		},
		{"✗ tests", "✓ tests"}:                       {"! go test"},
		{"✓ build, ✓ tests", "build ran, tests ran"}: {"go build && go test", "make build test"},
		{"✓ build", "✗ build exit 2"}:                {"mvn package -DskipTests", "gradle build -x test"},
		{"✓ lint", "✗ lint exit 2"}: {
			"./scripts/lint.sh", "scripts/lint.sh a", "python3 -m ruff", "npx eslint .", "bash scripts/lint.sh", "sh check.sh",
		},
		{"build ran, ✓ tests", "build ran, ✗ tests exit 2"}: {"go build; go test"},
	} {
		for _, command := range commands {
			got := [2]string{told(Run{Command: command, StartFolder: a}, a), told(Run{Command: command, Status: 2, StartFolder: a}, a)}
			test.Equal(t, command, got, want)
		}
	}
}

func TestOutputTellsWhatTheStatusDoesNot(t *testing.T) {
	a := repositories(t)
	const broken = "# example.com/shop\n./a.go:1:2: undefined: x\n"
	const skipped = "=== RUN   TestA\n--- SKIP: TestA (0.00s)\n"
	for _, c := range []struct {
		command      string
		status       int
		output, want string
	}{
		{"go test ./... 2>&1 | tail -20", 0, failed, "✗ tests"},
		{"go test ./... 2>&1 | tail -20", 0, passed, "✓ tests"},
		{"go test ./... |& tee x.log | tail -n 1", 0, "FAIL", "✗ tests"},
		{"go test ./... | tail -2", 0, passed + "FAIL", "✗ tests"},
		{"go test ./... | grep -E '^(ok|FAIL)' | tail -2", 0, passed + "FAIL", "✗ tests"},
		{"go test ./... | grep -n -A1 FAIL", 0, "3:--- FAIL: TestCart (0.00s)\n4-  x", "✗ tests"},
		{"go test ./... | grep -E '^(ok|---)'", 0, "--- FAIL: TestCart (0.00s)\n" + passed, "✗ tests"},
		{"go test -v | grep FAIL", 0, "FAIL", "tests ran"},
		{"go test -v | head -2", 0, "=== RUN   TestA\nFAIL", "tests ran"},
		{"go test | tail", 0, "FAIL\nPASS\n" + passed, "✓ tests"},
		{"go test ./... | grep ok", 0, passed, "tests ran"},
		{"go test ./... | head -1", 0, passed, "tests ran"},
		{"go test ./... | head -2", 0, passed, "✓ tests"},
		{"go test ./... -v | head -3", 0, passed + "=== RUN   TestB", "tests ran"},
		{"go test ./... | tail -c 900", 0, passed, "✓ tests"},
		{"go test ./... | head", 0, strings.Repeat(passed, 10), "tests ran"},
		{"go test ./... | head -c 900", 0, passed, "tests ran"},
		{"go test ./... | head -5 | tail -1", 0, passed, "tests ran"},
		{"go test ./... | head -5 | head -1", 0, passed, "tests ran"},
		{"go test ./... | tail -5 | head -1", 0, passed, "tests ran"},
		{"go test ./... | head -1", 0, "panic: boom", "✗ tests"},
		{"go test ./... | head -2", 0, broken, "✗ tests"},
		{"go test ./... | tail; go run .", 2, passed + "panic: boom", "✓ tests"},
		{"go test ./... | cat", 0, passed + "... [9 lines truncated] ...", "tests ran"},
		{"go test ./... | cat", 0, strings.Repeat(passed, 2000)[:hostBytes], "tests ran"},
		{"go test ./... | cat", 0, strings.Repeat(passed, 20000) + failed, "✗ tests"},
		{"go test ./... 2>/dev/null | tail", 0, passed, "tests ran"},
		{"go test ./... | tail", 0, strings.ReplaceAll(failed, "\n", "\r\n"), "✗ tests"},
		{"timeout 60 go test ./... | tail", 0, passed, "tests ran"},
		{"timeout 60 sh -c 'go test ./a ./b' | tail", 0, passed, "tests ran"},
		{"timeout 60 go test ./a -run X | tail", 0, passed, "✓ tests"},
		{"go test ./a | tail -1; go test ./b | tail -1", 0, "FAIL\n" + passed, "✗ tests"},
		{"go test ./a | tail -1; go test ./b | tail -1", 0, passed + passed, "✓ tests"},
		{"go test ./a | tail -1; go test ./b | tail -1", 0, passed, "tests ran"},
		{"go test ./... | tail; go test -x | tail", 0, passed + passed + "go: no module", "tests ran"},
		{"go test; sed -i s/a/b/ x; go test", 0, failed + passed, "✓ tests"},
		{"go test -run X | tail; go test | tail", 0, passed + failed, "✗ tests"},
		{"go test -run X | tail; go test | tail", 0, failed + passed, "✓ tests"},
		{"go test -run X | tail; go test | grep -v x", 0, failed + passed, "✗ tests"},
		{"jest | tail; jest | tail", 0, "Test Suites: 1 failed, 2 total\nTests:       1 passed, 1 total", "✗ tests"},
		{"git stash && go test | tail; git stash pop", 0, passed, "tests ran"},
		{"git stash; go test | tail; git stash list; git stash show -p; git stash pop", 0, passed, "tests ran"},
		{"go test | tail; git stash; go test | tail; git stash pop", 0, failed + passed, "✗ tests"},
		{"git stash; go test | tail; git stash pop; go test | tail", 0, failed + passed, "✓ tests"},
		{"go test ./a | tail; go test -v ./b | grep FAIL", 0, passed + "FAIL", "tests ran"},
		{"go test ./...; go test ./a", 0, failed + passed, "✗ tests"},
		{"for i in 1 2 3; do go test | tail -1; done", 0, passed + "FAIL\n" + passed, "✗ tests"},
		{"go test > x.log 2>&1; tail -5 x.log", 0, failed, "✗ tests"},
		{"go test &> x.log; cat x.log | tail", 0, passed, "✓ tests"},
		{"go test > x.log; grep -e ok x.log", 0, passed, "tests ran"},
		{"go test | tee x.log | tail; grep FAIL x.log", 0, failed, "✗ tests"},
		{"ls && go test > x.log; tail x.log", 0, failed, "tests ran"},
		{"go test >> x.log; tail x.log", 0, passed, "tests ran"},
		{"cat old.log; go test | tail", 0, failed + passed, "tests ran"},
		{"grep -n x a.go; go test | tail", 0, failed, "✗ tests"},
		{"go test > /dev/null; ./other", 0, passed, "tests ran"},
		{"go test | tail; echo FAIL", 0, passed + "FAIL", "tests ran"},
		{"go test && echo PASS || echo FAIL", 0, failed + "FAIL", "✗ tests"},
		{"exec > x.log; go test | tail", 0, passed, "tests ran"},
		{"go test >&3 | tail", 0, passed, "tests ran"},
		{"go test | tail x.go", 0, passed, "tests ran"},
		{"go test | tail > x.log; cat x.log", 0, failed, "✗ tests"},
		{"go test | head -1 > x.log; cat x.log", 0, passed, "tests ran"},
		{"go test 2>/dev/null > x.log; cat x.log", 0, passed, "tests ran"},
		{"go test > x.log; head -n 1 x.log", 0, passed, "tests ran"},
		{"go test > x.log; grep ok x.log || cat x.log", 0, passed, "tests ran"},
		{"go test | tail > x.log; cat x.log", 0, passed, "tests ran"},
		{"go test 2>&1 | tail > x.log; cat x.log", 0, passed, "✓ tests"},
		{"go test |& tail > x.log; cat x.log", 0, passed, "✓ tests"},
		{"go test 1> x.log | tail", 0, passed, "tests ran"},
		{"go test 3> x.log | tail", 0, passed, "✓ tests"},
		{"go test 2>&1", 1, "open shard 1: no such file or directory", "✗ tests exit 1"},
		{"go test <&0", 1, "open shard 0: no such file or directory", "✗ tests exit 1"},
		{"go test | head -n 0; ls", 0, passed, "tests ran"},
		{"go test", 0, "npm error Missing script: x", "✓ tests"},
		{"go test | tail", 0, "--- FAIL: TestPrinted (0.00s)\n" + passed, "✓ tests"},
		{"go test | grep FAIL$", 0, "FAIL", "tests ran"},
		{"jest | tail; jest | tail", 0, "Tests:  1 failed, 1 total\nTest Suites: 1 passed, 1 total\nTests:  1 passed, 1 total", "✓ tests"},
		{"cat x.log; go test > x.log", Unknown, failed, "tests ran"},
		{"go test -run X ./... | tail -1", 0, "ok  \tshop\t0.1s [no tests to run]", "✓ tests"},
		{"go test -run X -bench .", 0, "ok  \tshop\t0.1s [no tests to run]", "✓ tests"},
		{"go test -run X ./...", 0, passed + "ok  \tshop\t0.1s [no tests to run]", "✓ tests"},
		{"timeout 9 make test | tail", 0, passed, "tests ran"},
		{"go test", 126, "", "tests ran"},
		{"go test", 128, "", "✗ tests exit 128"},
		{"go test", 160, "", "✗ tests exit 160"},
		{"go test -v", 0, failed, "✓ tests"},
		{"make test", 0, failed + passed, "✗ tests"},
		{"make build test", 0, failed, "✓ build, ✗ tests"},
		{"make test", 0, "=== RUN   TestA\n" + failed + "--- PASS: TestA (0.00s)\nPASS\n" + passed, "✓ tests"},
		{"go test ./a | grep FAIL$", 0, "FAIL", "✗ tests"},
		{"go test -v ./a | grep FAIL$", 0, "FAIL", "tests ran"},
		{"go test ./a | cat -n", 0, "     1\tFAIL\tshop\t0.1s", "✗ tests"},
		{"go test ./a", 0, "?   \tshop/a\t[no test files]", "tests ran"},
		{"go test ./... | cat", 0, strings.Repeat(passed, hostBytes/len(passed)), "tests ran"},
		{`grep -rn x "$dir"; go test | tail`, 0, failed, "✗ tests"},
		{`grep -rh FAIL "$dir"; go test | tail`, 0, failed, "tests ran"},
		{"make test | tail", 0, "OK", "tests ran"},
		{`pytest | tail; cd "$dir"; go test | tail`, 0, "=== 1 passed in 0.1s ===\n" + failed, "tests ran"},
		{`pytest && cd "$dir" && go test`, 0, "", "✓ tests"},
		{"go test", Unknown, failed, "✗ tests"},
		{"go test", Unknown, passed, "✓ tests"},
		{"go test", Unknown, "", "tests ran"},
		{"go test ./...", 143, passed, "tests ran"},
		{"go test", 127, "go: command not found", "tests ran"},
		{"make test", 2, "make: *** No rule to make target 'test'.  Stop.", "tests ran"},
		{"go test > x.log", 1, "bash: x.log: Permission denied", "tests ran"},
		{"cd sub && go test", 1, "zsh:cd:1: permission denied: sub", "tests ran"},
		{"pushd missing && go test", 1, "", "tests ran"},
		{"go test && cd missing 2>/dev/null", 1, "", "tests ran"},
		{"go build && go test", 1, failed, "✓ build, ✗ tests"},
		{"go build && go test | tail", 1, broken, "✗ build"},
		{"go build && go test", 1, broken, "✗ build"},
		{"go build && go test", 1, broken + "FAIL\texample.com/shop [build failed]", "✓ build, ✗ tests"},
		{"go vet && go test", 1, broken, ""},
		{"go build 2>&1 | head", 0, broken, "✗ build"},
		{"lint; go build 2>&1 | head", 0, "./a.go:1:2: too long", "build ran"},
		{"make build test", 2, "make: *** [Makefile:2: build] Error 1", "✗ build"},
		{"make build test | tail", 0, passed, "✓ build, ✓ tests"},
		{"make lint && make test", 2, "make: *** [lint] Error 1", ""},
		{"mise run lint && mise run test:ci 2>&1 | tail", 0, "[test:ci] " + passed, "✓ tests"},
		{"mise run lint && mise run test", 1, "[lint:go] ERROR task failed", ""},
		{"npm run build && npm test", 1, "Tests:       1 failed, 1 total", "✓ build, ✗ tests"},
		{"npm test | tail", 0, "Tests:       1 passed, 1 total\n3 problems", "tests ran"},
		{"make test", 0, "?   \tshop/a\t[no test files]", "tests ran"},
		{"make test", 0, "?   \tshop/a\t[no test files]\n=== 1 passed in 0.1s ===", "✓ tests"},
		{"make build test", 0, "make: Nothing to be done for 'test'.", "tests ran, ✓ build"},
		{"pytest -q | tail", 0, "!!!!!! _pytest.outcomes.Exit: no database !!!!!!\n1 passed in 0.37s", "✗ tests"},
		{"bun run test | tail", 0, "error: logged\n 0 fail\nRan 1 test across 1 file. [4.00ms]", "✓ tests"},
		{"for x in a b; do bun test ./$x | tail; done", 0, "error: no file\n 0 fail\nRan 1 test across 1 file. [4.00ms]", "tests ran"},
		{"python -m unittest", 0, "Ran 0 tests in 0.000s\n\nOK", "tests ran"},
		{"python -m unittest", 0, "Ran 3 tests in 0.000s\n\nOK (skipped=2)", "✓ tests"},
		{"npm test --workspaces --if-present", 0, "Tests:       1 passed, 1 total", "✓ tests"},
		{"gotestsum", 0, "DONE 12 tests, 12 skipped in 0.005s", "tests ran"},
		{"gotestsum", 0, "DONE 12 tests, 2 skipped in 0.005s", "✓ tests"},
		{"go test -v", 0, skipped + "=== RUN   TestB\n--- PASS: TestB (0.00s)\nPASS\n" + passed, "✓ tests"},
		{"go test -v | tail -4", 0, skipped + "PASS\n" + passed, "✓ tests"},
		{"make test", 0, skipped + "PASS\n" + passed, "tests ran"},
		{"bun run test && bun run lint", 1, `error: script "lint" exited with code 1`, "✓ tests"},
		{"pnpm -F a test && pnpm -F a lint", 1, "[ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL] @shop/a@1.0.0 lint: `oxlint`", "✓ tests"},
		{"./lint.sh | tail; go build | tail", 0, "make: *** [a] Error 1", "build ran"},
		{"set -o pipefail; pytest | tail", 1, "=== 1 failed in 0.1s ===", "✗ tests"},
		{"source .venv/bin/activate && pytest", 1, "=== 1 failed in 0.1s ===", "✗ tests"},
	} {
		got := told(Run{Command: c.command, Status: c.status, Output: c.output, StartFolder: a}, a)
		test.Equal(t, fmt.Sprintf("%s, which prints %.60q", c.command, c.output), got, c.want)
	}
	test.Equal(t, "an interrupted pass", told(Run{Command: "go test ./...", Output: passed, Unfinished: true}, a), "tests ran")
	test.Equal(t, "an interrupted failure", told(Run{Command: "go test ./...", Output: failed, Unfinished: true}, a), "✗ tests")
}

func TestWhatALineEchoesTellsHowItWent(t *testing.T) {
	a := repositories(t)
	for _, c := range []struct{ command, output, want string }{
		{`go test > x.log 2>&1; echo "exit=$?"`, "exit=0", "✓ tests"},
		{`go test > x.log 2>&1; echo "exit=$?"`, "exit=1", "✗ tests"},
		{`go test > x.log 2>&1; echo "exit=$?"`, "exit=127", "tests ran"},
		{`go test > x.log 2>&1; echo "exit=$?"`, "exit=10", "✗ tests"},
		{`go test | grep x; echo "exit=$?"`, "exit=0", "tests ran"},
		{`go test > x.log; echo "exit=$?"; ls; echo "exit=$?"`, "exit=1\nexit=0", "tests ran"},
		{`bash -c "go test > x.log; echo exit=$?"`, "exit=0", "tests ran"},
		{`bash -c 'go test > x.log; echo exit=$?'`, "exit=0", "✓ tests"},
		{`for i in 1 2; do echo "exit=$?"; go test > x.log; done; true`, "exit=0\nexit=0", "tests ran"},
		{"for i in 1 2; do go test > x.log || echo bad; done; ls", "x", "✓ tests"},
		{`for i in 1 2; do ls; done; go test > x.log; echo "exit=$?"`, "exit=0", "✓ tests"},
		{"go test > x.log && echo good || echo bad", "good", "✓ tests"},
		{"go test > x.log && echo good || echo bad", "bad", "✗ tests"},
		{"go test > x.log && echo good || echo bad", "sh: go: command not found\nbad", "tests ran"},
		{"go test > x.log || echo bad; ls", "x", "✓ tests"},
		{"go test > x.log || echo bad; ls", "", "tests ran"},
		{"go test > x.log || echo bad; ls", "x\n... [9 lines truncated] ...", "tests ran"},
		{"go test > x.log || echo bad; ls", strings.Repeat("x\n", readBytes) + "bad\n" + strings.Repeat("x\n", readBytes), "tests ran"},
		{"{ go test > x.log || echo bad; ls; } | tail -1", "x", "tests ran"},
		{"exec > y.log; go test > x.log || echo bad; ls >&2", "x", "tests ran"},
		{`go test > x.log || echo "bad $x"`, "bad luck", "tests ran"},
		{"go test > x.log || echo -n bad", "bad", "tests ran"},
		{"go test > x.log || echo *", "x.log", "tests ran"},
		{"go test > x.log || printf %s bad", "bad", "tests ran"},
	} {
		got := told(Run{Command: c.command, Output: c.output, StartFolder: a}, a)
		test.Equal(t, fmt.Sprintf("%s, which prints %.60q", c.command, c.output), got, c.want)
	}
}

// Each sample has the command, its exit status and what it printed.
func TestEachRunnersRealOutput(t *testing.T) {
	a := repositories(t)
	samples := files.Glob("testdata/output", "*.txt")
	if len(samples) < len(runners) {
		t.Fatal("the samples are missing")
	}
	for _, path := range samples {
		parts := strings.SplitN(string(test.Must(os.ReadFile(path))), "\n", 3)
		command := strings.Replace(strings.TrimPrefix(parts[0], "$ "), "mvn validate", "mvn test", 1)
		status := test.Must(strconv.Atoi(strings.TrimPrefix(parts[1], "exit ")))
		name := map[bool]string{true: "build", false: "tests"}[strings.Contains(command, " build")]
		want := map[bool]string{true: "✓ ", false: "✗ "}[status == 0] + name
		if strings.HasSuffix(path, "-none.txt") {
			want = "tests ran"
		}
		lines := strings.SplitAfter(parts[2], "\n")
		test.Equal(t, path, told(Run{Command: command + " 2>&1 | cat", Output: parts[2]}, a), want)
		test.Equal(t, path+" with its status", strings.Split(told(Run{Command: command, Status: status, Output: parts[2]}, a), " exit")[0], want)
		test.Equal(t, path+" with no status", told(Run{Command: command, Status: Unknown, Output: parts[2]}, a), want)
		tail := strings.Join(lines[max(len(lines)-11, 0):], "")
		test.Equal(t, path+" through tail", told(Run{Command: command + " 2>&1 | tail", Output: tail}, a), want)
		for n := 1; n < len(lines); n++ {
			for reader, shown := range map[string][]string{"head": lines[:n], "tail": lines[len(lines)-1-n:]} {
				got := told(Run{Command: fmt.Sprintf("%s 2>&1 | %s -%d", command, reader, n), Output: strings.Join(shown, "")}, a)
				if status != 0 && strings.Contains(got, "✓") {
					t.Errorf("%s through %s -%d gives %s", path, reader, n, got)
				}
			}
		}
	}
}

func TestAVerdictGoesWhereTheCheckRan(t *testing.T) {
	a := repositories(t)
	t.Setenv("HOME", filepath.Dir(a))
	for want, commands := range map[string][]string{
		"✓ tests": {
			"cd sub && go test", "(cd ../b) && go test", "cd ../b && ls && cd - && go test", "pushd ../b && popd && go test", "go test && cd ../b",
			`cd "$(git rev-parse --show-toplevel)" && go test`, `cd "$PWD/sub" && go test`, "npm test -- --dir ../b", "pytest sub/x::test_a",
			"cd sub; cd ..; go test", "cd $X; cd " + a + " && go test", "cd ../b | cat; go test", "sh -c 'cd ../b'; go test",
			"pushd ../b; pushd sub; popd; popd; go test", "cd gone && go test",
		},
		"✓ tests in b": {
			"cd ../b && go test", "make -C../b test", "make -sC ../b test", "env -C ../b go test", "cargo test --manifest-path ../b/Cargo.toml",
			"pytest ../b", "go -C ../b test", "npm test --prefix=../b", "cd ~/b && go test", `cd "$HOME/b" && go test`,
			"builtin cd -- ../b; go test", "python -m unittest discover -s../b",
			"uv run --directory ../b pytest", "cd; cd b; go test", "go -C .. -C b test", "cd ../b; cd ../a; cd -; go test",
		},
		"✓ tests in my app":     {`cd ../my\ app && go test`, `cd "../my app" && go test`},
		"✓ tests in nested":     {"cd nested && go test"},
		"✓ tests, ✓ tests in b": {"go test && cd ../b && go test"},
		"": {
			"cd ../plain && go test", `cd "$DIR" && go test`, "popd && go test", "cd - && go test", "cd ../b* && go test", "pytest sub ../b",
			`pytest "$DIR"`, "make -f ../b/Makefile test", "cd gone && go test && rm -r ../gone", "ls && cd ../b; go test", "ls | cd ../b; go test",
			"cd ~other && go test", "HOME=/x; cd ~/b && go test", "for d in a b; do go test || exit; cd ../b; done", "pushd +1 && go test",
			"z b && go test", "CDPATH=.. cd b && go test",
		},
	} {
		for _, command := range commands {
			test.Equal(t, command, told(Run{Command: command, StartFolder: a}, a), want)
		}
	}
	got := told(Run{Command: "go test && cd ../b && go test", Status: 1, Output: failed, StartFolder: a}, a)
	test.Equal(t, "a failure in either", got, "tests ran, tests ran in b")
	plain := filepath.Join(a, "../plain")
	test.Equal(t, "a project that is no repository", told(Run{Command: "go test"}, plain), "✓ tests in plain")
}

func TestWithoutAStartTheHostsFolderMayBeWhereTheLineEnded(t *testing.T) {
	a := repositories(t)
	for _, c := range []struct{ command, hostFolder, want string }{
		{"cd sub && go test", "sub", "✓ tests"},
		{"cd sub && go test", ".", "✓ tests"},
		{"cd ../b && go test", "../b", "✓ tests in b"},
		{"cd ../b && go test", ".", "✓ tests in b"},
		{"cd " + a + " && go test", ".", "✓ tests"},
		{"go test && cd ../b", ".", "✓ tests"},
		{"go test && cd ../b", "../b", ""},
		{"go test && cd nested", "nested", "✓ tests"},
		{"go test && cd " + a, ".", ""},
		{"go test && cd $X", ".", ""},
		{"go test && cd link", "../b", ""},
		{"cd link && go test", "../b", "✓ tests in b"},
		{"cd .. && go test", "nested", ""},
		{"cd sub && go test && cd ..", ".", "✓ tests"},
	} {
		test.Equal(t, c.command+" in "+c.hostFolder, told(Run{Command: c.command}, filepath.Join(a, c.hostFolder)), c.want)
	}
}

func TestSimplePowerShell(t *testing.T) {
	a := repositories(t)
	for command, want := range map[string]string{
		"go.exe test ./...":                              "✓ tests",
		`$env:CI = "1"; & 'C:\Go\bin\go.exe' test`:       "✓ tests",
		`Set-Location -Path ..\b; .\gradlew.bat test`:    "✓ tests in b",
		"go test -run 'A|B$' 2>$null":                    "✓ tests",
		"go test 2>&1 | Select-Object -Last 5":           "✓ tests",
		"go test | Select-Object -First 1":               "tests ran",
		"go test | Select-String ok":                     "tests ran",
		"if ($x) { go test }":                            "",
		`Push-Location ..\b; Pop-Location; npm.cmd test`: "✓ tests",
	} {
		test.Equal(t, command, told(Run{Command: command, Output: passed, PowerShell: true, StartFolder: a}, a), want)
	}
	for path, want := range map[string]string{"/c/work": "c:/work", "/c": "c:/", "/tmp": "/tmp", "c/": "c/"} {
		test.Equal(t, path, fromGitBash(path), want)
	}
}

func TestALineIsFollowedUpToEachLimit(t *testing.T) {
	a := repositories(t)
	for name, c := range map[string]struct {
		start, piece, end string
		most              int
	}{
		"bytes":      {"go test #", "x", "", maxCommandBytes - len("go test #")},
		"statements": {"", "true; ", "go test", maxStatements - 1},
		"tasks":      {"make ", "a ", "test", maxSteps - 1},
	} {
		with := func(count int) string {
			return told(Run{Command: c.start + strings.Repeat(c.piece, count) + c.end, StartFolder: a}, a)
		}
		test.Equal(t, "the most "+name, with(c.most), "✓ tests")
		test.Equal(t, "too many "+name, with(c.most+1), "")
	}
}

func TestAnOutputNearTheHostsLimitProvesNoPass(t *testing.T) {
	a := repositories(t)
	for size, want := range map[int]string{
		hostBytes - hostSlack: "✓ tests", hostBytes - hostSlack + 1: "tests ran",
		hostBytes + hostSlack: "✓ tests", hostBytes + hostSlack - 1: "tests ran",
	} {
		output := strings.Repeat("x", size-len(passed)-1) + "\n" + passed
		test.Equal(t, fmt.Sprint(size, " bytes"), told(Run{Command: "go test | cat", Output: output, StartFolder: a}, a), want)
	}
}

func TestABackslashIsReadAsTheShellDoes(t *testing.T) {
	for text, want := range map[string]struct{ Bare, Quoted string }{
		`a\$b`:    {`a$b`, `a$b`},
		`a\"`:     {`a"`, `a"`},
		`C:\work`: {`C:work`, `C:\work`},
		`a\\b`:    {`a\b`, `a\b`},
		`a\`:      {`a\`, `a\`},
	} {
		test.Equal(t, text, unescape(text, false), want.Bare)
		test.Equal(t, text+" in quotes", unescape(text, true), want.Quoted)
	}
}

func TestAPassInOneOfTwoFoldersCoversOnlyTheInner(t *testing.T) {
	a := repositories(t)
	sub := filepath.Join(a, "sub")
	s := readLine("go test ./...", usual).steps[0]
	for _, dirs := range [][]string{{a, sub}, {sub, a}} {
		test.Equal(t, fmt.Sprint(dirs), s.runIn(0, dirs, output{}).least, []extent{s.extent(sub)})
	}
}

func TestAHugeCommandTakesLittleMemory(t *testing.T) {
	a := repositories(t)
	for _, piece := range []string{
		"env ", "(", "$(", "{ ", "${a:-", "if ", "time ", "a && ", "a | ", "a;", "$((", "ls && cd a;",
		"go test;", "make a ", "-x ", "for a in b; do ",
	} {
		filler := strings.Repeat(piece, 65000/len(piece))
		for _, command := range []string{filler + "go test", "make test " + filler} {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			told(Run{Command: command}, a)
			runtime.ReadMemStats(&after)
			const most = 64 << 20
			if used := after.TotalAlloc - before.TotalAlloc + max(after.StackSys, before.StackSys) - before.StackSys; used > most {
				t.Errorf("%.30q takes %d MiB", command, used>>20)
			}
		}
	}
}

// Whatever comes before, a line that ends like this succeeds without its tests.
func FuzzCommand(f *testing.F) {
	for _, seed := range []string{"go test", "cd x && go test | tail", "sh -c 'go test'", "set -eo pipefail", "make -sC x a test"} {
		f.Add(seed)
	}
	a := repositories(f)
	f.Fuzz(func(t *testing.T, command string) {
		told(Run{Command: command, Status: 1, Output: failed}, a)
		told(Run{Command: command, PowerShell: true}, a)
		mayExit := strings.Contains(command, "ex") || strings.Contains(command, "ret")
		if file, err := parse(command); err == nil && len(file.Stmts) > 0 && !mayExit {
			if got := told(Run{Command: command + "\n\n:\n:"}, a); strings.Contains(got, "✓") {
				t.Errorf("%q gives %s", command, got)
			}
		}
	})
}

// No output proves a pass once it is filtered, and none outweighs a runner's last word or the check's own status.
func FuzzOutput(f *testing.F) {
	for _, path := range files.Glob("testdata/output", "*.txt") {
		f.Add(string(test.Must(os.ReadFile(path))))
	}
	a := repositories(f)
	f.Fuzz(func(t *testing.T, output string) {
		for _, r := range []Run{
			{Command: "make test | grep .", Output: output},
			{Command: "go test ./... | tail", Output: output + "\nFAIL"},
			{Command: "pytest | tail", Output: output + "\n1 failed in 0.1s"},
			{Command: "npm test", Status: 1, Output: output},
		} {
			if got := told(r, a); strings.Contains(got, "✓") {
				t.Errorf("%s gives %s", r.Command, got)
			}
		}
	})
}

func BenchmarkJudge(b *testing.B) {
	a := repositories(b)
	for name, command := range map[string]string{
		"no check": "ls -l | wc", "a check": "cd sub && go test ./... 2>&1 | tail -20",
		"wrappers": strings.Repeat("env ", 16000) + "go test", "brackets": strings.Repeat("(", 65000) + "go test",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				judge(Run{Command: command, Output: strings.Repeat(passed, 20)}, a, a, usual)
			}
		})
	}
}
