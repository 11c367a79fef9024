package checks

import (
	"regexp"
	"slices"
	"strconv"
)

// A runner is a tool whose output tells how it went. Its patterns are regular expressions for one line. They are
// compiled when they are needed, because the hook starts for every tool call.
type runner struct {
	// family is shared by the runners that run the same tests, and is empty for one that runs tasks.
	family   string
	commands []string
	// failure may capture the name of the task that has failed.
	failure string
	// read takes the place of failure where a line means nothing by itself.
	read func(lines []string, how reach) bool
	// ending is its last word on a success, and repeats is set if it says so for each package.
	ending  string
	repeats bool
	// opening is the line before the ending, where that is no proof without it.
	opening string
	// empty is what it says in place of the ending, or as one, when it has run no test.
	empty string
	// zero is a line before the ending that counts no passed test, where the ending has no count.
	zero string
	// begun and skipped count the tests, where the ending is the same if all were skipped. A line counts as one, or captures its number.
	begun, skipped string
	// logged is how it shows an error that a test has logged, if that looks like a mishap.
	logged string
	// builds is set if it runs no tests.
	builds bool
}

const pytestCounts = `(?:\d+ (?:[a-z]+|subtests [a-z]+), )*`

var runners = []runner{
	{
		family: "go", commands: []string{"go test", "gotestsum"}, read: goTestFailed,
		ending: `^ok\s+\S+\s+(\(cached\)|[\d.]+s)|^\?\s+\S+\s+\[no test files\]`, repeats: true,
		empty: `^(ok|\?)\s.*\[no test(s to run| files)\]$`, begun: `^=== RUN   [^/]+$`, skipped: `^--- SKIP: `,
	},
	{family: "go", commands: []string{"go build", "go vet", "go install", "go run"}, read: goCompilerFailed, builds: true},
	{
		family: "go", commands: []string{"gotestsum"},
		failure: `^DONE (?:\d+ runs, )?\d+ tests?, .*(?:failure|error)|^=== FAIL: `, ending: `^DONE \d+ tests?(, \d+ skipped)? in `,
		begun: `^DONE (\d+) `, skipped: `^DONE .* (\d+) skipped`,
	},
	{
		family: "cargo", commands: []string{"cargo test"},
		failure: `^test result: FAILED\. |^test \S+ \.\.\. FAILED$|^error: (?:test failed|doctest failed|\d+ targets? failed)|` +
			`^error: could not compile .* test\)`,
		ending: `^test result: ok\. `, repeats: true, empty: `^test result: ok\. 0 passed`,
	},
	{
		family: "cargo", commands: []string{"cargo nextest"},
		failure: `^error: test run failed|^\s*Summary \[.* \d+ (?:failed|timed out)|^error: could not compile .* test\)`,
		ending:  `^\s*Summary \[.*\] \d+ tests? run: \d+ passed`,
	},
	{
		family: "cargo", commands: []string{"cargo build", "cargo check", "cargo clippy", "cargo run"},
		failure: `^error: could not compile \S+ (?:\(lib\)|\(bin "[^"]*"\)|\(build script\)|due)`,
		ending:  `^\s+Finished .* target\(s\) in `, builds: true,
	},
	{
		family: "pytest", commands: []string{"pytest"},
		failure: `^(?:=+ )?` + pytestCounts + `\d+ (?:failed|errors?)\b.* in [\d.]+(?:s| seconds)|^(?:FAILED|ERROR) \S+\.py(?:::| - |$)|` +
			`^\S+\.py::\S+ (?:FAILED|ERROR) +\[|^=+ (?:FAILURES|ERRORS) =+$|^FAIL Required test coverage|` +
			`^!+ (?:KeyboardInterrupt|_pytest\.outcomes\.Exit)|^ImportError while loading conftest `,
		ending: `^(=+ )?\d+ passed\b.* in [\d.]+(s| seconds)`, empty: `^(=+ )?\d+ skipped\b.* in [\d.]+s`,
	},
	{
		family: "unittest", commands: []string{"unittest", "python manage.py test"},
		failure: `^FAILED \((?:failures|errors|unexpected successes)=\d+`, opening: `^Ran [1-9]\d* tests? in `, ending: `^OK( \(.*=\d+\))?$`,
		empty: `^NO TESTS RAN`, zero: `^Ran 0 tests in `, begun: `^Ran (\d+) tests? in `, skipped: `^OK \(skipped=(\d+)\)`,
	},
	{
		family: "jest", commands: []string{"jest"},
		failure: `^(?:Tests|Test Suites): +\d+ failed|^ ?FAIL +\S+\.[cm]?[jt]sx?\b|^Jest: .*threshold`,
		opening: `^Test Suites: `, ending: `^Tests: +(\d+ (skipped|todo), )*\d+ passed, \d+ total`,
		empty: `^Tests: +(\d+ (skipped|todo), )+\d+ total|^No tests found, exiting with code 0`,
	},
	{
		family: "vitest", commands: []string{"vitest"},
		failure: `^ *(?:Tests|Test Files)  +\d+ failed|^ *Errors  +\d+ error|^ ?FAIL +\S+\.[cm]?[jt]sx?\b|^ERROR: Coverage for `,
		opening: `^ *Test Files  `, ending: `^ *Tests  +\d+ passed`,
		empty: `^ *Tests  +\d+ (skipped|todo)|^No test files found, exiting with code 0`,
	},
	{family: "mocha", commands: []string{"mocha"}, failure: `^  \d+ failing$`, ending: `^  \d+ passing \(`, empty: `^  0 passing \(`},
	{
		family: "node", commands: []string{"node --test"},
		failure: `^[#ℹ] (?:fail|cancelled) [1-9]|^✖ failing tests:`, opening: `^[#ℹ] fail 0$`, ending: `^[#ℹ] duration_ms `,
		zero: `^[#ℹ] pass 0$`,
	},
	{
		family: "bun", commands: []string{"bun test"},
		failure: `^ ?[1-9]\d* fail$|^ [1-9]\d* errors?$|^\(fail\) `, opening: `^ ?0 fail$`, ending: `^Ran \d+ tests? across \d+ files?\. `,
		zero: `^ ?0 pass$`, logged: `^error: `,
	},
	{
		family: "playwright", commands: []string{"playwright test"},
		failure: `^(?:  )?[1-9]\d* (?:failed|interrupted)$|^  \d+ errors? (?:was|were) not a part of any test`,
		opening: `^Running \d+ tests? using |^ *✓ +\d+ `, ending: `^  \d+ passed \([\d.]+m?[smh]\)$`, empty: `^  \d+ skipped$`,
	},
	{
		commands: []string{"make"},
		failure:  `^g?make: \*\*\* \[(?:.*: )?(.*)\] `, empty: `^g?make: (Nothing to be done for .test.\.|.test. is up to date)`,
	},
	{
		commands: []string{"npm"},
		failure:  "^npm (?:error|ERR!) (?:Lifecycle script `(.*)` failed|Test failed|code ELIFECYCLE)",
	},
	{
		commands: []string{"pnpm"},
		failure:  `^\W*(?:ELIFECYCLE\b|ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL\W*(?:\S+ (\S+): )?)`, empty: `^No projects matched the filters`,
	},
	{commands: []string{"yarn"}, failure: `^error Command failed with exit code `},
	{commands: []string{"bun"}, failure: `^error: script "(.*)" exited with code `},
	{
		commands: []string{"mvn"},
		failure:  `^\[INFO\] BUILD FAILURE|^\[ERROR\] Failed to execute goal|^\[ERROR\] .*Re-run Maven`, ending: `^\[INFO\] BUILD SUCCESS`,
	},
	{commands: []string{"gradle"}, failure: `^Execution failed for task '(?:.*:)?(.*)'|^BUILD FAILED in `, ending: `^BUILD SUCCESSFUL in `},
	{commands: []string{"mise"}, failure: `^\[(\S+)\] ERROR task failed|^mise ERROR task failed`},
}

// A reach is how much of a runner's output a reader has.
type reach struct {
	// isFiltered is set if lines may be missing anywhere, isCut if the end may be, and isMixed if the lines are from several runs.
	isFiltered, isCut, isMixed bool
	// showsPasses is set if it may have what a passing test has printed.
	showsPasses bool
}

// failed reports whether the output has the runner's word for a failure, and the task that it names, if any.
func (r runner) failed(lines []string, how reach) (task string, found bool) {
	if r.read != nil {
		return "", r.read(lines, how)
	}
	failure := regexp.MustCompile(r.failure)
	for _, text := range lines {
		if groups := failure.FindStringSubmatch(text); groups != nil {
			return slices.Max(append(groups[1:], "")), true
		}
	}
	return "", false
}

// ranNothing reports whether the runner says that it had no test to run, wherever it says how it went.
func (r runner) ranNothing(lines []string) bool {
	return len(matching(lines, r.empty))+len(matching(lines, r.zero))+count(lines, r.skipped) > 0 && !r.ranSomething(lines)
}

// ranSomething reports whether the runner has ended a run in which a test passed.
func (r runner) ranSomething(lines []string) bool {
	if skipped := count(lines, r.skipped); skipped > 0 && skipped == count(lines, r.begun) {
		return false
	}
	empty := matching(lines, r.empty)
	endings := slices.DeleteFunc(matching(lines, r.ending), func(i int) bool { return slices.Contains(empty, i) })
	return len(endings) > len(matching(lines, r.zero))
}

// count adds up the lines that match a pattern.
func count(lines []string, pattern string) (sum int) {
	if pattern == "" {
		return 0
	}
	expression := regexp.MustCompile(pattern)
	for _, text := range lines {
		if groups := expression.FindStringSubmatch(text); groups != nil {
			number, _ := strconv.Atoi(append(groups, "1")[1]) // The pattern captures only digits.
			sum += number
		}
	}
	return sum
}

// matching returns the numbers of the lines that match a pattern.
func matching(lines []string, pattern string) (found []int) {
	if pattern == "" {
		return nil
	}
	expression := regexp.MustCompile(pattern)
	for i, text := range lines {
		if expression.MatchString(text) {
			found = append(found, i)
		}
	}
	return found
}

const (
	// neverRan is what a tool says when it has not found the check at all.
	neverRan = `^g?make: \*\*\* No (rule to make target \S+\.  Stop|targets specified)|^npm (error|ERR!) (Missing script|code ENOENT)|` +
		`: No module named '?pytest'?$|^mise ERROR no task|^env: .*cannot change directory`
	// mishap is a sign that a run has ended in another way than with its own summary.
	mishap = `^FAIL$|^go: (?:[^d]|d[^o])|^flag provided but not|^invalid value |^no Go files|^error: |^ERROR: |^g?make.*: \*\*\* |` +
		`command not found|^(Killed|Terminated)|^signal: |^mise ERROR|^npm (error|ERR!) `
	// trailer is what may follow a runner's ending when nothing else has run after it.
	trailer = `^\s*(Snapshots:|Time:|Ran all test|Start at|Duration|Done in|Finished in|real\s|user\s|sys\s|npm notice|Shell cwd was reset|$)`
	// truncation is how the hosts mark output that they have shortened.
	truncation = `truncated(\]|…| \.\.\.)|^<persisted-output>|^Output too large`
)
