package checks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/internal/test"
)

var patterns = map[string][]string{"tests": {"go test", "npm test", "make test", "python -m pytest"}, "build": {"go build"}}

func verdicts(command string, status int) (all []string) {
	for name, f := range analyse(command, patterns) {
		value, _ := Run{Status: status}.verdict(name, f)
		all = append(all, value)
	}
	slices.Sort(all)
	return all
}

func TestAVerdictNeedsTheChecksOwnStatus(t *testing.T) {
	for want, commands := range map[string][]string{
		"[✓ tests] [✗ tests exit 2]": {
			"go test", "cd x && FOO=1 go test ./... 2>&1", "(timeout 60 /usr/bin/go test)", "bash -lc 'npm test'", "time env A=b npm --silent test",
			"echo start; go test && echo ok", "echo x | go test", "go -C x test", "env -u A go test", "make -j 4 test", "python -u -m pytest",
		},
		"[tests ran] [tests ran]": {
			"go test | tail", "go test || true", "go test; echo $?", "! go test", "go test &", "x=$(go test)", "if go test; then :; fi",
			"trap 'exit 0' EXIT; go test", "exit 0; go test",
		},
		"[] []": {
			"echo go test", "go testify", "go test --help", "cat <<EOF\ngo test\nEOF", "git commit -m 'go test'", "go test 'unclosed", "# go test",
			"go test -c", "make -n test", "npm test --if-present", "go -C test vet",
		},
		"[✓ tests] [tests ran]":                   {"set -o pipefail; go test | tee log", "make gen && go test"},
		"[tests ran] [✗ tests exit 2]":            {"true || go test"},
		"[✓ build ✓ tests] [build ran tests ran]": {"go build && go test"},
	} {
		for _, command := range commands {
			test.Prints(t, command+" "+want, command, verdicts(command, 0), verdicts(command, 2))
		}
	}
	test.Prints(t, "[tests ran]", verdicts("go test", Unknown))
}

func TestARunIsPublishedWhereItRanUnlessALaterOneHasBeen(t *testing.T) {
	p := testhome.New(t, "checks.tests = ['go test']")
	t.Setenv("TOPICLINE_HOME", p.State)
	test.Check(Publish(p, p.Folder, Run{Command: "cd ../wt && go test", Status: 1, Output: strings.Repeat("noise\n", 20) + "FAIL\x1b[2J"}, test.Noon))
	test.Check(Publish(p, p.Folder, Run{Command: "cd ../wt && go test"}, test.Noon.Add(-time.Second)))
	topic := test.Must(store.Open(p).All(time.Now()))[0]
	test.Prints(
		t,
		"✗ tests exit 1 repo wt "+strings.Repeat("noise\n", 7)+"FAIL",
		topic.Value,
		topic.Scope(),
		filepath.Base(topic.Project),
		Failure(p, topic),
	)
}

func TestAnOptionCanNameTheFolder(t *testing.T) {
	test.Prints(t, "[a b]", analyse("cd a && go -C b test", patterns)["tests"].folders)
	test.Prints(t, "[b]", analyse("npm test --prefix=b -- --dir c", patterns)["tests"].folders)
}

// Whatever comes before, a line that ends like this succeeds without its tests.
func FuzzCommand(f *testing.F) {
	for _, seed := range []string{"go test", "cd x && go test | tail", "sh -c 'go test'", "set -eo pipefail"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		verdicts(command, 1)
		if file, err := syntax.NewParser().Parse(strings.NewReader(command), ""); err == nil && len(file.Stmts) > 0 {
			if got := verdicts(command+"\n\n:\n:", 0); strings.Contains(fmt.Sprint(got), "✓") {
				t.Errorf("%q gives %s", command, got)
			}
		}
	})
}
