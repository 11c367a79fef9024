package checks

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

func newHome(t *testing.T, config string) paths.Paths {
	p := testhome.New(t, config+"\n"+Usual)
	t.Setenv("TOPICLINE_HOME", p.State)
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	test.Write(filepath.Join(p.Folder, "sub/x"), "")
	return p
}

func topicsOf(p paths.Paths) []core.Topic { return test.Must(store.Open(p).Visible(time.Now())) }

func shown(p paths.Paths) string {
	var values []string
	for _, t := range topicsOf(p) {
		values = append(values, t.Name+": "+t.Value)
	}
	return strings.Join(values, ", ")
}

// ran reports a run, and returns what shows after it.
func ran(p paths.Paths, command string, status int) string {
	test.Check(Publish(p, p.Folder, Run{Command: command, Status: status, Output: "secret", StartFolder: p.Folder, Window: "w"}, time.Now()))
	return shown(p)
}

func publishByHand(p paths.Paths, r publish.Request) {
	test.Must((&publish.Publisher{Paths: p}).Publish(context.Background(), r))
}

func TestAPassClearsOnlyTheFailuresThatItCovers(t *testing.T) {
	p := newHome(t, "")
	for _, name := range []string{"go.mod", "nested/go.mod", "tests/__init__.py", "loose/test_a.py"} {
		test.Write(filepath.Join(p.Folder, name), "")
	}
	for _, c := range []struct {
		failure, pass string
		clears        bool
	}{
		{"go test ./...", "go test ./util -run TestOne", false},
		{"go test ./...", "go test", false},
		{"go test ./...", "go test -short ./...", false},
		{"go test ./...", "cd sub && go test ./...", false},
		{"go test ./...", "go test -v -count 1 -timeout 5m -race ./...", true},
		{"go test ./...", "mise run test:ci", true},
		{"go test ./...", "pytest", false},
		{"go test ./sub/", "cd sub && go test", true},
		{"go test ./subway", "go test ./sub/...", false},
		{"go test ./a", "go test ./b ./a", true},
		{"go test ./a ./b", "go test ./a", false},
		{"go test ./a && go test ./b", "go test ./a", false},
		{"go test ./a && go test ./b", "go test ./b", false},
		{"go test ./a/b", "go test ./a", false},
		{"go test ./a -run X", "go test ./a", true},
		{"go test ./a -run X", "go test --run=X ./a", true},
		{"go test ./a -run X", "go test ./a -run Y", false},
		{"go test ./a -run 'TestAB|^TestC'", "go test ./a -run 'TestC|TestA'", true},
		{"go test ./a -run TestA", "go test ./a -run TestAB", false},
		{"go test -skip AB", "go test -skip A", false},
		{"go test -update all", "go test", true},
		{"go test -tags=a ./...", "go test ./...", false},
		{"go test -tags=a ./...", "go test -tags b,a ./...", true},
		{"go test", "GOFLAGS=-short go test", false},
		{"go test", "export GOFLAGS=-short; go test", false},
		{"P=a; go test ./$P", "P=b; go test ./$P", false},
		{"P=a; go test ./$P", "P=a; go test ./$P", true},
		{"P=a; go test ./$P", "go test ./...", true},
		{"T=A; go test -run ${T}", "T=B; go test -run ${T}", false},
		{"for p in a b; do go test ./$p || exit; done", "for p in a; do go test ./$p || exit; done", false},
		{"make test", "go test ./...", true},
		{"make test", "make test RUN=One", false},
		{"npm test", "npm run test:unit", false},
		{"npm run test:unit", "npm test", true},
		{"npm test", "npm test -- cart", false},
		{"npm test", "npm test -- -t cart", false},
		{"npx vitest", "npx vitest run", true},
		{"pytest", "pytest -xk cart", false},
		{"pytest a.py::one", "python -m pytest --tb short a.py", true},
		{"pytest a.py", "pytest a.py::one", false},
		{"cargo test --workspace", "cargo test", false},
		{"cargo test -p a", "cargo nextest run", true},
		{"pytest", "npm test", false},
		{"npm test", "cargo test", false},
		{"bundle exec rspec", "yarn test", false},
		{"npx playwright test", "npm test", false},
		{"npx jest", "npm test", true},
		{"pytest", "make test", true},
		{"cargo test -- --ignored", "cargo test", false},
		{"cargo test", "cargo test -- --ignored", false},
		{"cargo test -- --ignored", "cargo test -- --ignored", true},
		{"cargo test", "cargo test --manifest-path sub/Cargo.toml", false},
		{"cd sub && cargo test", "cargo test --manifest-path sub/Cargo.toml", true},
		{"cd sub && mvn test", "mvn test -f sub", true},
		{"mvn test", "mvn test -f sub", false},
		{"jest -c e2e.json", "jest", false},
		{"vitest", "vitest --config e2e.ts", false},
		{"jest -c e2e.json", "jest -c e2e.json", true},
		{"python -m unittest", "python -m unittest discover", true},
		{"python -m unittest discover -s tests", "python -m unittest", true},
		{"python -m unittest", "python -m unittest discover -s tests", false},
		{"python -m unittest tests/test_a.py", "python -m unittest tests.test_a", true},
		{"python -m unittest tests.test_a.T.test_one", "python -m unittest discover -s ./tests", true},
		{"python -m unittest tests.test_a", "python -m unittest tests.test_a.T", false},
		{"python -m unittest loose/test_a.py", "python -m unittest", false},
		{"python -m unittest loose/test_a.py", "python -m unittest discover -s loose", true},
		{"node --test js/a.test.js", "node --test js/*.test.js", true},
		{"node --test js/*.test.js", "node --test js/a.test.js", false},
		{"node --test", "node --test --test-shard=2/2", false},
		{"cd nested && go test ./...", "go test ./...", false},
		{"cd nested && go test ./...", "go test -C nested ./...", true},
		{"cd nested && go test ./...", "make test", true},
		{"RUN_E2E=1 go test", "go test", false},
		{"go test", "RUN_E2E=1 go test", true},
		{"go test", "SKIP_SLOW=1 go test", false},
		{"SKIP_SLOW=1 go test", "go test", true},
		{"CGO_ENABLED=0 go test", "go test", true},
		{"rspec", "rspec --only-failures", false},
		{"mix test", "mix test --failed", false},
		{"phpunit", "phpunit --group=cart", false},
		{"jest", "jest -f", false},
		{"pytest", "pytest --testmon", false},
		{"./gradlew test", "./gradlew :app:test", false},
	} {
		ran(p, c.failure, 1)
		want := map[bool]string{true: "tests: ✓ tests", false: "tests: tests partly ✓"}[c.clears]
		test.Equal(t, c.pass+" after "+c.failure, ran(p, c.pass, 0), want)
		test.Equal(t, "whether that is broken", IsBroken(topicsOf(p)[0]), !c.clears)
		publishByHand(p, publish.Request{Topic: "tests"})
	}
}

func TestATaskCoversOnlyTheRunnersThatItHasPrinted(t *testing.T) {
	const pythonFailed, pythonPassed = "=== 1 failed in 0.1s ===\n", "=== 1 passed in 0.1s ===\n"
	for _, c := range []struct {
		failure, failureOutput, pass, passOutput string
		clears                                   bool
	}{
		{"pytest", "", "make test", passed, false},
		{"pytest", "", "make test", pythonPassed + passed, true},
		{"pytest", "", "make test | tail -1", passed, true},
		{"make test", failed, "pytest", "", false},
		{"make test", failed, "go test ./...", "", true},
		{"make test", failed + pythonFailed, "go test ./...", "", false},
		{"make test", pythonFailed, "make test", passed, true},
	} {
		p := newHome(t, "")
		test.Check(Publish(p, p.Folder, Run{Command: c.failure, Status: 1, Output: c.failureOutput}, time.Now()))
		test.Check(Publish(p, p.Folder, Run{Command: c.pass, Output: c.passOutput}, time.Now()))
		test.Equal(t, fmt.Sprintf("%+v", c), shown(p), map[bool]string{true: "tests: ✓ tests", false: "tests: tests partly ✓"}[c.clears])
	}
}

func TestAPassInTheBackgroundClearsNoFailureThatCameAfterItsStart(t *testing.T) {
	p := newHome(t, "")
	ran(p, "go test", 1)
	test.Check(Publish(p, p.Folder, Run{Command: "go test", Began: time.Now().Add(-time.Minute)}, time.Now()))
	test.Equal(t, "after an older run", shown(p), "tests: ✗ tests exit 1")
	test.Check(Publish(p, p.Folder, Run{Command: "go test", Began: time.Now()}, time.Now()))
	test.Equal(t, "after a newer one", shown(p), "tests: ✓ tests")
}

func TestFailuresAddUpAndOutlastARunWithNoVerdict(t *testing.T) {
	p := newHome(t, "")
	test.Equal(t, "at first", ran(p, "go test | tail", 0), "tests: tests ran")
	test.Equal(t, "its life", topicsOf(p)[0].TTL, core.Duration(time.Minute))
	ran(p, "go test ./a", 1)
	test.Equal(t, "a failure's life", topicsOf(p)[0].TTL, 0)
	ran(p, "go test ./b", 1)
	test.Equal(t, "over a failure", ran(p, "go test ./... | tail", 0), "tests: ✗ tests exit 1")
	test.Equal(t, "one of two", ran(p, "go test ./b", 0), "tests: tests partly ✓")
	test.Equal(t, "its output", Failure(p, topicsOf(p)[0]), "secret")
	test.Equal(t, "over that", ran(p, "go test ./... | tail", 0), "tests: tests partly ✓")
	test.Equal(t, "the other", ran(p, "go test ./a", 0), "tests: ✓ tests")
	test.Equal(t, "over a pass", ran(p, "go test ./... | tail", 0), "tests: tests ran")
	for i := range maxFailures + 1 {
		ran(p, fmt.Sprint("go test ./p", i), 1)
	}
	test.Equal(t, "too many failures", recordOf(p, topicsOf(p)[0]).Failures, wholeOf(p.Project))
}

func TestALateReportCoversNothingAndAClockThatWasSetBackStopsNothing(t *testing.T) {
	p := newHome(t, "")
	ran(p, "cd ../wt && go test", 1)
	test.Check(Publish(p, p.Folder, Run{Command: "cd ../wt && go test"}, time.Now().Add(-time.Minute)))
	topic := topicsOf(p)[0]
	test.Equal(t, "the value", topic.Value, "✗ tests exit 1")
	test.Equal(t, "the scope", topic.Scope(), core.Repo)
	test.Equal(t, "the project", filepath.Base(topic.Project), "wt")

	test.Check(Publish(p, p.Folder, Run{Command: "go build"}, time.Now().Add(time.Hour)))
	test.Has(t, ran(p, "go build", 1), "✗ build")
}

func TestOnlyARunBeforeTheLastOneIsLate(t *testing.T) {
	first, _ := runID(core.Topic{}, test.Noon, test.Noon)
	for name, c := range map[string]struct {
		at, now time.Duration
		want    bool
	}{
		"an earlier run":            {-1, 0, false},
		"one in the same instant":   {0, 0, true},
		"a clock that was set back": {-2, -1, true},
	} {
		id, isLatest := runID(core.Topic{Run: core.Run{ID: first}}, test.Noon.Add(c.at), test.Noon.Add(c.now))
		test.Equal(t, name, isLatest, c.want)
		test.Equal(t, "whether the id is later after "+name, id > first, c.want)
	}
}

func TestARunInAFolderThatHasGoneIsNoOtherProjects(t *testing.T) {
	p := newHome(t, "")
	test.Check(Publish(p, p.Folder, Run{Command: "go test", StartFolder: filepath.Join(p.Folder, "gone")}, time.Now()))
	test.Equal(t, "the topics", shown(p), "")
}

func TestAnUnmarkedCheckIsKnownByItsValue(t *testing.T) {
	p := newHome(t, "")
	for value, want := range map[string]bool{"✓ tests": true, "tests ran": true, "all green": false} {
		test.Equal(t, value, isCheck(p, core.Topic{Name: "tests", Value: value, Project: p.Project, Run: core.Run{ID: "1"}}), want)
	}
}

func TestACheckLeavesOtherPublishersTopicsInSight(t *testing.T) {
	for _, scope := range []string{"global", "project", "repo"} {
		p := newHome(t, "")
		publishByHand(p, publish.Request{Topic: "build", Value: "red", Level: "error", Scope: scope, Expect: "1h"})
		test.Equal(t, scope, ran(p, "go build", 0), "build (check): ✓ build, build: red")
		test.Equal(t, "the check's promise", topicsOf(p)[0].Expect, 0)
		publishByHand(p, publish.Request{Topic: "build"})
		test.Equal(t, "once that has gone", ran(p, "go build", 0), "build: ✓ build")

		publishByHand(p, publish.Request{Topic: "build", Value: "red", Scope: "global"})
		test.Equal(t, "with one that came later", shown(p), "build: red, build: ✓ build")
		found, _, _ := store.Open(p).Find("build", time.Now())
		test.Equal(t, "what the name means", found.Value, "red")
	}
}

func TestAProjectsChecksStayInThatProject(t *testing.T) {
	p := newHome(t, "")
	test.Write(filepath.Join(p.Project, ".topicline.toml"), "checks.ci = ['ls']")
	test.Equal(t, "elsewhere", ran(p, "cd ../wt && ls", 0), "")
	test.Check(Publish(p, filepath.Join(p.Folder, "gone"), Run{Command: "go test"}, time.Now()))
	test.Equal(t, "at home", ran(p, "ls", 0), "ci: ✓ ci")
}

func TestOutputIsKeptOnlyWhileItsTopicIs(t *testing.T) {
	p := newHome(t, "")
	long := Run{Command: "go test", Status: 1, Output: strings.Repeat("noise\n", 20) + "FAIL\x1b[2J\n# todo 0\n\nTime: 1 s"}
	test.Check(Publish(p, p.Folder, long, time.Now()))
	test.Equal(t, "the output", Failure(p, topicsOf(p)[0]), strings.Repeat("noise\n", 7)+"FAIL")
	ran(p, "go test", 1)
	test.Equal(t, "the files of two runs", len(files.Glob(p.Checks(), "*")), 2)
	_, _, err := (&publish.Publisher{Paths: p}).Clear([]string{"*"}, false)
	test.Check(err)
	test.Equal(t, "the files after a clear", files.Glob(p.Checks(), "*"), nil)

	p = newHome(t, "history = false")
	ran(p, "go test", 1)
	test.Equal(t, "the output with no history", Failure(p, topicsOf(p)[0]), "")
}

func TestAFailureIsForwardedOnceIfItOutlastsTheTurn(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	p := newHome(t, fmt.Sprintf("channels.file = {type = 'log', path = %q, forward = ['error']}", log))
	forwarded := func(window string) int {
		test.Check(TurnEnded(p, window))
		text, _ := os.ReadFile(log)
		test.Equal(t, "the forwards that name the project", strings.Count(string(text), "exit 1 in shop"), strings.Count(string(text), "\n"))
		return strings.Count(string(text), "\n")
	}
	ran(p, "go test", 1)
	ran(p, "go test", 0)
	test.Equal(t, "a mended failure", forwarded("w"), 0)
	ran(p, "go test", 1)
	test.Equal(t, "another window's turn", forwarded("other"), 0)
	test.Equal(t, "its own turn", forwarded("w"), 1)
	test.Equal(t, "its next turn", forwarded("w"), 1)
}

func TestStoredFailuresStillOpen(t *testing.T) {
	for folder, want := range map[string]record{
		"release-0.3": {Failures: wholeOf("/tmp/shop")},
		"record-1":    {Version: 1, Failures: []extent{{Runner: "go", Trees: []string{"/tmp/shop"}}}, Windows: []string{"w"}},
	} {
		p := paths.Paths{State: filepath.Join("testdata", folder), Project: "/tmp/shop"}
		topics := test.Must(core.Registry{Path: p.Registry()}.Read(time.Now()))
		name, own := place(p, topics, "tests")
		test.Equal(t, "the name in "+folder, name, "tests")
		want.output = "--- FAIL: TestCart (0.00s)\nFAIL"
		test.Equal(t, "the record in "+folder, recordOf(p, own), want)
	}
}
