package checks

import (
	"regexp"
	"slices"
	"strings"
)

// A goLine is a kind of line that go test prints.
type goLine int

const (
	goOther goLine = iota
	goTestStart
	goTestPass
	goTestFail
	goPackagePass
	goPackageFail
	// goBareFail stands before a package's failure, and at the end of a run that had one.
	goBareFail
	// goCrash is a panic, or the start of a test's compiler errors.
	goCrash
)

func goLineReader() func(string) goLine {
	packageFail := regexp.MustCompile(`^FAIL\s+\S+\s+([\d.]+s|\[\w+ failed\])|^\{"Time":"[^"]*","Action":"fail"`)
	packagePass := regexp.MustCompile(`^ok\s+\S+\s+(\(cached\)|[\d.]+s)|^\?\s+\S+\s+\[no test files\]|^\t\S+\t+coverage: `)
	return func(text string) goLine {
		switch inner := strings.TrimLeft(text, " \t"); {
		case text == "FAIL":
			return goBareFail
		case strings.HasPrefix(text, "=== RUN"):
			return goTestStart
		case strings.HasPrefix(inner, "--- PASS: "):
			return goTestPass
		case strings.HasPrefix(inner, "--- FAIL: "):
			return goTestFail
		case strings.HasPrefix(text, "panic: ") || strings.HasPrefix(text, "# ") && strings.HasSuffix(text, ".test]"):
			return goCrash
		case packageFail.MatchString(text):
			return goPackageFail
		case packagePass.MatchString(text):
			return goPackagePass
		}
		return goOther
	}
}

// goTestFailed tells go test's own words from the same words in what a passing test prints.
func goTestFailed(lines []string, how reach) bool {
	kindOf := goLineReader()
	var kinds []goLine
	for _, text := range lines {
		if kind := kindOf(text); kind != goOther {
			kinds = append(kinds, kind)
		}
	}
	isOneRun := !how.isFiltered && !how.isMixed
	lastPass := -1
	for i, kind := range kinds {
		if kind == goPackagePass {
			lastPass = i
		}
	}
	for i, kind := range kinds {
		// A package that has failed says so before the next one can pass.
		isExplained := isOneRun && i < lastPass
		isLast := i == len(kinds)-1
		// Among several runs, a filter can put a line of one next to a line of another.
		mayBeSpliced := how.isMixed && how.isFiltered
		followsPackage := i > 0 && kinds[i-1] == goPackagePass && !mayBeSpliced
		var isReal bool
		switch kind {
		case goPackageFail:
			// A test that prints a whole run which has failed goes on to pass.
			after := kinds[i+1:]
			if len(after) > 0 && after[0] == goBareFail {
				after = after[1:]
			}
			isReal = !isOneRun || len(after) == 0 || after[0] != goTestPass
		case goTestFail:
			isReal = !isExplained
		case goCrash:
			isReal = !isExplained && (how.isCut || how.isFiltered)
		case goBareFail:
			endsRun := !how.isFiltered && !how.isCut && (isLast || how.isMixed && (i == 0 || followsPackage))
			isReal = endsRun || isLast && (followsPackage || !how.showsPasses)
		}
		if isReal {
			return true
		}
	}
	return false
}

// goCompilerFailed leaves to goTestFailed the errors that go test has claimed as its own.
func goCompilerFailed(lines []string, _ reach) bool {
	isClaimed := slices.ContainsFunc(lines, func(text string) bool {
		return strings.HasSuffix(text, "[build failed]") || strings.HasSuffix(text, "[setup failed]")
	})
	return !isClaimed && slices.ContainsFunc(matching(lines, `^(vet: )?\S+\.go:\d+:\d+: `), func(i int) bool {
		return i > 0 && strings.HasPrefix(lines[i-1], "# ") && !strings.HasSuffix(lines[i-1], ".test]")
	})
}

// hidesPasses reports whether the step is a go test that keeps back what its passing tests print, as it does when it is given packages.
func (s *step) hidesPasses() bool {
	isLoud := slices.ContainsFunc(s.args, func(a argument) bool { return hasWord("-v -test.v -json -bench -fuzz", a.name) })
	return s.command.startsWith("go test") && len(s.targets()) > 0 && !isLoud
}
