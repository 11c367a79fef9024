package checks

import (
	"path"
	"slices"
	"strings"
)

// A meaning is what an option does to a check.
type meaning int

const (
	plain meaning = iota
	// idle makes the program succeed without doing its work.
	idle
	// valued takes a value that is of no interest.
	valued
	// folder names the folder to work in, and manifest a file of the project to work on.
	folder
	manifest
	// target names tests, as a word that is no option does.
	target
	// A filter leaves tests out, and an extra adds some. Those that are called switches take no value.
	filter
	filterSwitch
	extra
	extraSwitch
	// An otherSwitch runs other tests in place of the usual ones.
	otherSwitch
)

func (m meaning) takesValue() bool {
	return slices.Contains([]meaning{valued, folder, manifest, target, filter, extra}, m)
}

const (
	pythonTests = "pytest python uv"
	packageTool = "npm pnpm yarn bun"
)

// options are searched in order. A row with no programs holds for all.
var options = []struct {
	programs string
	meaning  meaning
	names    string
}{
	{"go gotestsum", idle, "-n -c -test.list"},
	{"go gotestsum", filter, "-run -skip -test.run -test.skip -fuzz"},
	{"go gotestsum", filterSwitch, "-short -test.short"},
	{"go gotestsum", extra, "-tags"},
	{"go gotestsum", valued, "-count -timeout -p -parallel -cpu -bench -benchtime -fuzztime -coverprofile -coverpkg -covermode -cpuprofile " +
		"-memprofile -o -ldflags -gcflags -mod -exec -shuffle -vet -f --format --junitfile --jsonfile"},
	{"make", idle, "-n -q -t -i -v --just-print --recon --question --touch --ignore-errors"},
	{"make", valued, "-I -o -W"},
	{"make mvn", manifest, "-f --file --makefile"},
	{"mvn", idle, "-v -fn --fail-never"},
	{"mvn", filter, "-pl --projects -Dtest -Dgroups -rf"},
	{"mvn", valued, "-P -s -T"},
	{"gradle", idle, "-m -v"},
	{"gradle", folder, "-p --project-dir"},
	{"gradle", filter, "--tests -x --exclude-task"},
	{"pytest", idle, "-V --co --collect-only --collectonly --fixtures --fixtures-per-test --markers --setup-plan --setup-only --cache-show"},
	{"pytest", filter, "-k -m --deselect --ignore --ignore-glob"},
	{"pytest", filterSwitch, "--lf --last-failed --sw --stepwise --testmon --picked"},
	{"pytest", manifest, "-c --rootdir"},
	{"unittest", target, "-s --start-directory"},
	{"unittest", filter, "-k -p --pattern"},
	{"conda", valued, "-n --name -p --prefix"},
	{pythonTests, valued, "-p -n -W -o -r -X --tb --cov --cov-report --maxfail --durations --junitxml --color --log-level --timeout"},
	{"uv uvx", valued, "--with --with-editable --with-requirements --python --extra --group --package --env-file --from"},
	{"uv poetry", manifest, "--project"},
	{"cargo", filter, "-p --package --test --bin --example --exclude --skip -E --filterset"},
	{"cargo", filterSwitch, "--lib --bins --doc --tests --exact --no-default-features"},
	{"cargo", otherSwitch, "--ignored"},
	{"cargo", extra, "-F --features"},
	{"cargo", extraSwitch, "--workspace --all --all-features --include-ignored"},
	{"cargo", valued, "-j --jobs --target --target-dir --profile -P --color --test-threads"},
	{"dotnet", idle, "-t"},
	{"dotnet", valued, "-c --configuration -v --verbosity -l --logger"},
	{"rspec", filter, "-e --example --tag --pattern --exclude-pattern"},
	{"rspec", filterSwitch, "--only-failures --next-failure -n"},
	{"mix", filter, "--only --exclude --partitions"},
	{"mix", filterSwitch, "--failed --stale"},
	{"phpunit", idle, "--list-suites --list-groups --generate-configuration --migrate-configuration"},
	{"phpunit", filter, "--testsuite --group --exclude-group"},
	{"swift", idle, "-l --show-codecov-path"},
	{"just", idle, "-n -l -s --show"},
	{"node", filter, "--test-shard --test-skip-pattern"},
	{"node", valued, "--import --require -r --loader --test-reporter --test-concurrency"},
	{"jest vitest playwright", manifest, "-c"},
	{"jest vitest mocha playwright", filter, "--testPathIgnorePatterns --selectProjects --ignoreProjects --exclude --fgrep --grep-invert"},
	{"jest playwright", filterSwitch, "-f --last-failed --only-changed"},
	{"bun node", filterSwitch, "--only --test-only"},
	{"npm", filter, "-w --workspace"},
	{"pnpm", filter, "-F"},
	{"jest vitest " + packageTool, filterSwitch, "-o --onlyChanged --onlyFailures --changed"},
	{"npx bunx", valued, "-p --package"},
	{"timeout gtimeout", valued, "-s -k --signal --kill-after"},
	{"env sudo", valued, "-u --unset"},
	{"sudo", folder, "-D"},
	{"mise", idle, "-n"},
	{"", idle, "-h -help --help --version -list --list --list-tests --listTests --showConfig --clearCache --no-run --dry-run --init"},
	{"", folder, "-C --directory --prefix --cwd --dir --chdir --cd"},
	{"", manifest, "--manifest-path --rootDir --root --config"},
	{"", filter, "-t --testNamePattern --test-name-pattern --testPathPattern --testPathPatterns --filter --grep -g --project --shard"},
	{"", valued, "--reporter --maxWorkers"},
}

func hasWord(list, word string) bool {
	for each := range strings.FieldsSeq(list) {
		if each == word {
			return true
		}
	}
	return false
}

func meaningOf(program, option string) meaning {
	if !strings.HasPrefix(option, "-") {
		return plain
	}
	for _, row := range options {
		if (row.programs == "" || hasWord(row.programs, program)) && hasWord(row.names, option) {
			return row.meaning
		}
	}
	return plain
}

// An argument is an option with its value, or a word that is no option and so has no name.
type argument struct {
	name, value string
	meaning     meaning
}

// arguments reads the words that are given to a program.
func arguments(program string, words command) (all []argument) {
	for i := 0; i < len(words); i++ {
		if !strings.HasPrefix(words[i], "-") {
			all = append(all, argument{value: words[i]})
			continue
		}
		// What follows belongs to a script, whose folders and manifests are its own affair.
		if words[i] == "--" && hasWord(packageTool, program) {
			return append(all, slices.DeleteFunc(arguments("jest", words[i+1:]), func(a argument) bool { return a.meaning == folder })...)
		}
		name, value, hasValue := strings.Cut(words[i], "=")
		if program == "go" && strings.HasPrefix(name, "--") {
			name = name[1:]
		}
		if meaningOf(program, name) == plain && !strings.HasPrefix(name, "--") {
			var before []argument
			before, name, value = splitLetters(program, words[i])
			all = append(all, before...)
			hasValue = value != ""
		}
		a := argument{name, value, meaningOf(program, name)}
		if a.meaning.takesValue() && !hasValue && i+1 < len(words) {
			i++
			a.value = words[i]
		}
		all = append(all, a)
	}
	return all
}

// splitLetters takes apart short options that are written as one word, such as -sn or -C../b. It returns the last one separately.
func splitLetters(program, word string) (before []argument, name, value string) {
	name, value, _ = strings.Cut(word, "=")
	if !hasWord("make env pytest unittest cargo", program) {
		return nil, name, value
	}
	for i := 1; i < len(word); i++ {
		name = "-" + word[i:i+1]
		m := meaningOf(program, name)
		if m.takesValue() || i == len(word)-1 {
			return before, name, word[i+1:]
		}
		before = append(before, argument{name: name, meaning: m})
	}
	return nil, word, ""
}

// isIdle reports whether the arguments keep a command from doing what a pattern names.
func isIdle(pattern string, args []argument) bool {
	program := command(strings.Fields(innermost(pattern))).program()
	isForTests := strings.Contains(pattern, "test") || strings.Contains(pattern, "verify")
	return slices.ContainsFunc(args, func(a argument) bool {
		skipsInMaven := hasWord("-DskipTests -Dmaven.test.skip -Dmaven.test.failure.ignore", a.name) && a.value != "false"
		skipsInGradle := hasWord("-x --exclude-task", a.name) && a.value == "test"
		isOtherMode := a.name == "" && hasWord("vitest:list vitest:init vitest:bench mocha:init swift:list", program+":"+a.value)
		return a.meaning == idle || isOtherMode || isForTests && (skipsInMaven || skipsInGradle)
	})
}

// picksNothing reports whether the arguments have the tests compiled and not run. That can fail, and proves nothing if it passes.
func picksNothing(args []argument) bool {
	return slices.ContainsFunc(args, func(a argument) bool {
		startsNoTest := a.name == "-exec" && hasWord("true echo", path.Base(a.value))
		return startsNoTest || a.name == "-run" && hasWord("^$ $^", a.value) || a.name == "-count" && a.value == "0"
	})
}
