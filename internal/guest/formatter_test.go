package guest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/task"
	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/render"
)

func TestMain(m *testing.M) {
	task.Dispatch(task.Table{
		task.RunScript: standIn("script"), task.RunModule: standIn("module"),
		task.LateAnswer: FinishLate, task.CompileModule: func([]string) error { return nil },
	})
	m.Run()
}

// standIn is the child in place of an engine.
func standIn(engine string) task.Func {
	return func(args []string) error {
		if (args[0] != "") != (engine == "module") {
			return errors.New("this is the wrong engine")
		}
		return obey(args)
	}
}

// obey does what the request's script says, and notes each run in the file of the option log.
func obey(args []string) error {
	request := gjson.ParseBytes(test.Must(io.ReadAll(os.Stdin)))
	if log := request.Get("options.log").Str; log != "" {
		before, _ := os.ReadFile(log)
		test.Write(log, string(before)+"x")
	}
	left := time.Until(time.Unix(0, test.Must(strconv.ParseInt(args[3], 10, 64))))
	verb, rest, _ := strings.Cut(request.Get("script.source").Str, " ")
	switch {
	case verb == "exit", verb == "exit-if-compiled" && args[2] != "":
		fmt.Print("gave up")
		fmt.Fprint(os.Stderr, "first\nsecond\n")
		os.Exit(test.Must(strconv.Atoi(rest)))
	case verb == "slow" && left < 3*RunCPU:
		time.Sleep(time.Minute)
	case verb == "print":
		fmt.Print(rest)
	default:
		fmt.Printf(`{"rows":%s}`, request.Get("rows").Raw)
	}
	return nil
}

// logged returns a formatter with a cache, and a count of its runs.
func logged(t *testing.T, source string) (f Formatter, runs func() int) {
	// Work in the background may still be writing at the end, which would fail a test in t.TempDir.
	dir := test.Must(os.MkdirTemp("", "guest"))
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	log := filepath.Join(dir, "log")
	return Formatter{Script: "a.star", Source: source, CacheDir: dir, Options: map[string]any{"log": log}}, func() int {
		data, _ := os.ReadFile(log)
		return len(data)
	}
}

func frameOf(value string) render.Frame {
	return render.NewFrame([]core.Topic{{Name: "t", Value: value, Size: 9, Updated: test.Noon}}, render.Options{}, test.Noon)
}

// drawn is the line for one topic, or the error.
func drawn(ctx context.Context, f Formatter, value string) string {
	layout, err := f.Format(ctx, frameOf(value))
	if err != nil {
		return err.Error()
	}
	return render.Fit(layout, render.Options{}).Plain()
}

func TestAnAnswerIsKeptUntilTheFrameChangesOrItIsDamaged(t *testing.T) {
	f, runs := logged(t, "echo")
	for _, value := range []string{"a", "a", "b", "a"} {
		test.Equal(t, "the line", drawn(t.Context(), f, value), value)
	}
	test.Equal(t, "the runs for two frames", runs(), 2)
	for _, file := range files.Glob(f.CacheDir, "answers/*") {
		test.Write(file, strings.ReplaceAll(string(test.Must(os.ReadFile(file))), `"a"`, `"z"`))
	}
	test.Equal(t, "the line after damage", drawn(t.Context(), f, "a"), "a")
	f.CacheDir = ""
	test.Equal(t, "the line without a cache", drawn(t.Context(), f, "a"), "a")
	test.Equal(t, "all the runs", runs(), 4)
}

func TestEachFailureIsExplainedAndRemembered(t *testing.T) {
	for _, c := range []struct {
		source, want string
		// runs counts those for one frame twice, and then another.
		runs int
	}{
		{fmt.Sprint("exit ", ExitFailed), "formatter a.star gave up: first\nsecond", 2},
		{fmt.Sprint("exit ", proc.ExitMemory), "formatter a.star ran out of memory, at the memory limit of 64 MiB", 1},
		{"exit 99", "formatter a.star crashed its process (exit status 99), most likely at the memory limit of 64 MiB: first", 1},
		{"print hello", `formatter a.star printed "hello", which is not a JSON object; diagnostics go to stderr`, 2},
		{`print {"rows":[{"segments":1}]}`, "formatter a.star answered with 1 for segments, which must be a list", 2},
	} {
		f, runs := logged(t, c.source)
		for _, value := range []string{"a", "a", "b"} {
			test.Equal(t, "the error of "+c.source, drawn(t.Context(), f, value), c.want)
		}
		test.Equal(t, "the runs of "+c.source, runs(), c.runs)
	}
}

func TestALateAnswerIsFinishedOnlyForALineThatRepeats(t *testing.T) {
	soon := func(f Formatter) string {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		return drawn(ctx, f, "a")
	}
	once, _ := logged(t, "slow")
	test.Has(t, soon(once), "did not answer within")
	repeating, _ := logged(t, "slow")
	repeating.Background = true
	test.Equal(t, "the first drawing", soon(repeating), ErrLate.Error())
	test.Eventually(t, func() string { return soon(repeating) }, "a")

	quick, _ := logged(t, "echo")
	quick.Background = true
	test.Eventually(t, func() string { return drawn(t.Context(), quick, "a") }, "a")
}

func TestACancelledRunIsNotRememberedAsAFailure(t *testing.T) {
	f, _ := logged(t, "echo")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := f.Format(ctx, frameOf("a"))
	test.Equal(t, "it was cancelled", errors.Is(err, context.Canceled), true)
	test.Equal(t, "the next line", drawn(t.Context(), f, "a"), "a")
}

func TestMachineCodeIsUsedUnlessItIsDamagedOrUnusable(t *testing.T) {
	for name, c := range map[string]struct {
		source            string
		damage, wantsCode bool
	}{
		"sound":    {source: "echo", wantsCode: true},
		"damaged":  {source: fmt.Sprint("exit-if-compiled ", ExitFailed), damage: true},
		"unusable": {source: fmt.Sprint("exit-if-compiled ", ExitCodeUnusable)},
	} {
		f, _ := logged(t, c.source)
		f.Module = filepath.Join(f.CacheDir, "a.wasm")
		test.Write(f.Module, "")
		code := test.Must(f.newJob(render.Frame{})).code()
		test.Write(code.SkeletonFile(), "skeleton")
		test.Check(code.MarkReady())
		if c.damage {
			test.Write(code.SkeletonFile(), "other")
		}
		test.Equal(t, name+" code has run", test.Must(f.Check(t.Context(), frameOf("a"))).Compiled, c.wantsCode)
		test.Equal(t, name+" code is still ready", code.ready(), c.wantsCode)
	}
}

func TestWhatCannotBeRunSaysWhy(t *testing.T) {
	dir := t.TempDir()
	large := filepath.Join(dir, "large.wasm")
	test.Write(large, "")
	test.Check(os.Truncate(large, MaxModuleBytes+1))
	for want, f := range map[string]Formatter{
		"cannot read the formatter's module": {Module: filepath.Join(dir, "missing")},
		"cannot read the formatter's script": {Script: filepath.Join(dir, "missing")},
		"is not a file":                      {Module: dir},
		"larger than the limit of 32 MiB":    {Module: large},
		"cannot be written as JSON":          {Options: map[string]any{"a": func() {}}},
	} {
		test.Has(t, drawn(t.Context(), f, "a"), want)
	}
}

func TestACheckWarnsOfWhatIsIgnored(t *testing.T) {
	const row = `{"separator":[{"fg":"next","bg":"previous"}],"end":[{"fg":"pink"}],` +
		`"segments":[{"name":"a","level":3,"new":1,"spans":[{"fg":"next","bg":"red","align":"up"}]}]}`
	warnings := []string{`unknown align "up"`, `unknown colour "next"`, `unknown colour "pink"`, `unknown field "new" in segments`}
	for rows, want := range map[int][]string{8: warnings, 9: append([]string{"9 rows; only the first 8 are drawn"}, warnings...)} {
		f := Formatter{Script: "a.star", Source: `print {"rows":[` + strings.Repeat("{},", rows-1) + row + "]}"}
		test.Equal(t, "the warnings", test.Must(f.Check(t.Context(), frameOf("a"))).Warnings, want)
	}
}

// The script is slow, because a fixture must wait for a busy machine.
func TestAReplayRunsTodaysScriptOnASavedRequest(t *testing.T) {
	frame := frameOf("a")
	frame.Options = render.Options{Columns: 30, Grow: true, Ruler: render.Ruler{Ellipsis: "~", AmbiguousWide: true}}
	frame.Line = [][]render.Segment{{{Spans: []render.Span{{Text: "? api"}}, Cut: "? api", More: ": Which?"}}}
	saved := test.Must(Formatter{Script: "a.star", Source: "exit 99"}.Request(frame))
	today := Formatter{Script: "a.star", Source: "slow"}
	report, options, err := today.Replay(t.Context(), saved)
	test.Check(err)
	test.Equal(t, "the options", options, frame.Options)
	test.Equal(t, "the line", render.Fit(report.Layout, options).Plain(), "? api: Which?")
	today.Source = "exit 99"
	_, _, err = today.Replay(t.Context(), saved)
	test.Has(t, err, "exit status 99")
	for text, want := range map[string]string{"[": "not a JSON object", `{"abi":2,"topics":[]}`: "no request", `{"abi":1}`: "no request"} {
		_, _, err := today.Replay(t.Context(), []byte(text))
		test.Has(t, err, want)
	}
}

func TestSendingTheRowsBackDrawsTheDefaultLine(t *testing.T) {
	var topics []core.Topic
	for i, level := range []core.Level{core.Error, core.Error, core.Warn, core.Warn, core.Info} {
		topics = append(topics, core.Topic{
			Name: fmt.Sprint(i), Value: "a longer value", Size: 6, Level: level, URL: "https://a", Updated: test.Noon,
		})
	}
	for _, options := range []render.Options{
		{Columns: 12, MaxRows: 2}, {Columns: 20}, {Columns: 70, Grow: true}, {Columns: 50, Style: render.Style{Blocks: "powerline"}},
	} {
		options.Separator = "|"
		options.ColorCount = true
		frame := render.NewFrame(topics, options, test.Noon)
		got := test.Must(Formatter{Script: "a.star", Source: "echo"}.Format(t.Context(), frame))
		want := test.Must(render.Default{}.Format(t.Context(), frame))
		test.Equal(t, fmt.Sprint(options.Columns, " columns"), render.Fit(got, options).ANSI(), render.Fit(want, options).ANSI())
	}
}

func TestOnlyAProjectsFormatterIsRunLessOftenForUsingUpItsLimits(t *testing.T) {
	for _, background := range []bool{false, true} {
		for project, want := range map[string]int{"": 1, "/shop": 2} {
			f, _ := logged(t, fmt.Sprint("exit ", proc.ExitMemory))
			f.Project = project
			f.Background = background
			j := test.Must(f.newJob(frameOf("a")))
			key := f.settingsKey(j.moduleKey)
			test.Has(t, drawn(t.Context(), f, "a"), "out of memory")
			test.Equal(t, "the first count", j.answers().failure(key).count, 1)
			test.Check(files.Touch(j.answers().file(key+failedSuffix), test.Noon))
			test.Has(t, drawn(t.Context(), f, "a"), "out of memory")
			if background {
				want = 2 // The second run is in the background, where every formatter backs off.
			}
			test.Eventually(t, func() string { return fmt.Sprint(j.answers().failure(key).count) }, fmt.Sprint(want))
		}
	}
}
