package draw

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/fault"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/render"
)

func withTopic(t *testing.T, settings string) store.Store {
	s := storeWith(t, settings)
	test.Must(core.Registry{Path: s.Paths.Registry()}.Publish(core.Change{Topic: "ci", Value: "passed"}, test.Noon))
	return s
}

func layoutOf(rows ...string) (layout render.Layout) {
	for _, text := range rows {
		layout.Rows = append(layout.Rows, render.Row{Segments: []render.Segment{{Spans: []render.Span{{Text: text}}}}})
	}
	return layout
}

// answering is a formatter that says one thing, or fails.
type answering struct{ err error }

func (a answering) Format(context.Context, render.Frame) (render.Layout, error) {
	return layoutOf("its own"), a.err
}

func TestTheDefaultLineStandsInForAFormatterThatFails(t *testing.T) {
	for name, c := range map[string]struct {
		err          error
		live, isKept bool
		want         string
	}{
		"an answer":       {live: true, want: "its own"},
		"a late answer":   {err: guest.ErrLate, live: true, want: "passed"},
		"a failure":       {err: io.EOF, live: true, isKept: true, want: "passed ⚠ formatter (topicline doctor)"},
		"a failed sample": {err: io.EOF, want: "passed ⚠ formatter (topicline doctor)"},
	} {
		d := Prepare(withTopic(t, ""), "", 0, test.Noon)
		d.formatter = answering{c.err}
		d.Live = c.live
		layout := d.Layout(t.Context())
		test.Equal(t, name, d.Fit(layout, d.Faults.Marker()).Plain(), c.want)
		kept, _ := os.ReadFile(d.Paths.FailedRequest())
		test.Equal(t, "the request is kept after "+name, gjson.GetBytes(kept, "topics.0.value").Str == "passed", c.isKept)
	}
}

func TestTheConfigChoosesTheOneFormatter(t *testing.T) {
	chosen := func(settings string) render.Formatter {
		return StatusLine(storeWith(t, settings), "", 0, test.Noon).formatter
	}
	test.Equal[render.Formatter](t, "without a config", chosen(""), render.Default{})
	compact := chosen("formatter.module = 'compact'").(guest.Formatter)
	test.Equal(t, "a bundled script's name", compact.Script, "compact.star")
	test.Equal(t, "its module", compact.Module, "")
	test.Equal(t, "whether it may finish later", compact.Background, true)
	test.Equal(t, "whether it gets only topics", compact.TopicsOnly, true)
	test.Equal(t, "the module of a script", chosen("formatter.script = 'a.star'").(guest.Formatter).Module, "")
	test.Equal(t, "a module's file", filepath.Base(chosen("formatter.module = 'a.wasm'").(guest.Formatter).Module), "a.wasm")

	line := Whole(t.Context(), withTopic(t, "formatter.module = 'nothing'"), "", 0, test.Noon)
	test.Equal(t, "the line with a missing module", line.Plain(), "passed ⚠ formatter (topicline doctor)")
}

func TestADownloadIsFoundByItsDigestAndItsSecretsAreNotPrinted(t *testing.T) {
	digest := files.SHA256([]byte("source"))
	s := storeWith(t, "formatter.url = 'https://me:secret@example.com/team.star?token=secret'\nformatter.sha256 = '"+digest+"'")
	find := func() (guest.Formatter, error) { return FindFormatter(s.Config.Formatter, s.Paths) }
	test.Write(s.Paths.Downloaded(digest, ".star"), "changed")
	_, err := find()
	test.Has(t, err, "https://example.com/team.star is not on this machine", "the whole url")
	test.Equal(t, "the error has a secret", strings.Contains(err.Error(), "secret"), false)

	test.Write(s.Paths.Downloaded(digest, ".star"), "source")
	script := guest.Formatter{Script: "team.star", Source: "source", Tick: time.Minute, CacheDir: s.Paths.Cache}
	test.Equal(t, "a script", test.Must(find()), script)
	test.Write(s.Paths.Downloaded(digest, ".wasm"), "")
	test.Equal(t, "a module", test.Must(find()).Module, s.Paths.Downloaded(digest, ".wasm"))
}

func TestAProjectCanNeitherImitateNorHideTheMarker(t *testing.T) {
	long := strings.Repeat("x", 600)
	for name, c := range map[string]struct {
		layout       render.Layout
		columns      int
		marker, want string
	}{
		"an imitation":       {layoutOf("⚠️ git (" + fault.Advice + ")"), 0, "", "! git (…)"},
		"a topic's own sign": {layoutOf("[⚠ low]", "⚠ low ⚠"), 0, "", "[⚠ low]\n! low !"},
		"one short row":      {layoutOf(long[:74]), 0, "⚠", long[:74] + " ⚠"},
		"one fitted row":     {layoutOf(long[:80]), 90, "⚠", long[:80] + " ⚠"},
		"two rows":           {layoutOf("a", "b"), 0, "⚠", "⚠\na\nb"},
		"an endless row":     {layoutOf(long), 0, "⚠", "⚠\n" + long[:499] + "…"},
	} {
		d := &Drawing{scene: scene{topics: []core.Topic{sampleTopic("disk", "⚠ low", core.Info, test.Noon)}, columns: c.columns, now: test.Noon}}
		d.Config = config.Defaults()
		d.Config.ProjectFile = ".topicline.toml"
		d.Config.Formatter.Project = "/shop"
		test.Equal(t, name, d.compose().Fit(c.layout, c.marker).Plain(), c.want)
	}
}

func TestOnlyLongSharedValuesPastTheBudgetAreCut(t *testing.T) {
	shared := func(name string, bytes int) core.Topic {
		return core.Topic{Name: name, Channel: "team", Value: strings.Repeat("x", bytes)}
	}
	local := core.Topic{Value: strings.Repeat("x", 100)}
	topics := []core.Topic{shared("a", 16<<10), shared("b", 48), shared("pin", 99), local, shared("c", 49)}
	var got []int
	for _, topic := range boundShared(topics, []string{"pin"}) {
		got = append(got, len(topic.Value))
	}
	test.Equal(t, "the lengths", got, []int{16 << 10, 48, 99, 100, 48 + len("…")})
}

func TestOnlyATerminalThatLacks24BitColoursGets256(t *testing.T) {
	layout := layoutOf("x")
	layout.Rows[0].Segments[0].Spans[0].FG = "#ff0001"
	line := render.Fit(layout, render.Options{})
	const whole, nearest = "38;2;255;0;1", "38;5;196"
	for variables, want := range map[string]string{
		"":                            whole,
		"TERM=xterm-256color":         whole,
		"TERM_PROGRAM=Apple_Terminal": nearest,
		"TERM_PROGRAM=Apple_Terminal COLORTERM=truecolor": whole,
		"TERM=linux":                                nearest,
		"TERM=screen.xterm-256color":                nearest,
		"TERM=screen-256color TMUX=x":               whole,
		"TERM=screen COLORTERM=24bit":               whole,
		"TERM=rxvt-unicode-256color COLORTERM=rxvt": nearest,
	} {
		for variable := range strings.FieldsSeq("TERM= TERM_PROGRAM= COLORTERM= TMUX= " + variables) {
			name, value, _ := strings.Cut(variable, "=")
			t.Setenv(name, value)
		}
		test.Equal(t, "the line with "+variables, ANSI(line), "\x1b["+want+"mx\x1b[0m")
	}
}

func TestTheCountIsColouredOnlyOnceThereIsAConfig(t *testing.T) {
	t.Setenv("NO_COLOR", "")
	for settings, want := range map[string]string{"": "\x1b[0m +3", "size = 16": "\x1b[0m \x1b[33m+3\x1b[0m"} {
		test.Equal(t, "with "+settings, lineOf(Showcase(storeWith(t, settings), 15, test.Noon)).ANSI(), "\x1b[31mtests 41/50"+want)
	}
	t.Setenv("NO_COLOR", "1")
	test.Equal(t, "under NO_COLOR", lineOf(Showcase(storeWith(t, "size = 16"), 15, test.Noon)).ANSI(), "tests 41/50 +3")
}

func TestTheSamplesHaveWhatTheyAreNamedFor(t *testing.T) {
	lines := map[string]string{}
	for _, sample := range Preview(withTopic(t, "line = ['model', 'topics']"), 60, test.Noon).Samples() {
		lines[sample.Name] = lineOf(sample.Drawing).Plain()
	}
	for name, want := range map[string]string{
		"no topics":    "Opus",
		"topics alone": "ODM→DDDVI..o..o | disk 85% full | tests 41/50 +1",
		"an old error": "Opus | job 0/99 | release failed +7",
		"100 topics":   "Opus | job 0/99 | job 1/99 | job 2/99 | job 3/99 +96",

		"countdown, worktree, shared and overdue": "Opus | freeze (in 12m) | wt-login: ✓ unit | build-box: staging up | backup (overdue)",
	} {
		test.Equal(t, name, lines[name], want)
	}
}

func TestEveryLookInTheGalleryLoads(t *testing.T) {
	for _, example := range append(Layouts(), ThemeLook("nord", "capsule")) {
		test.Equal(t, "the mistake in "+example.Name, config.Defaults().WithLook(example.Config).ProjectErr, nil)
	}
}

// With no topicline to start, a poll that is due shows as an error.
func TestAPollStartsWhenItIsDueAndHasAPlace(t *testing.T) {
	t.Setenv("PATH", "")
	p := storeWith(t, "").Paths
	p.Project = t.TempDir()
	starts := func(scope string, now time.Time) bool {
		return startDuePolls(p, map[string]config.Poll{"ci": {Command: "x", Scope: scope, Every: core.Duration(time.Minute)}}, now) != nil
	}
	for scope, want := range map[string]bool{"global": true, "project": true, "repo": false} {
		test.Equal(t, scope+" outside a repository", starts(scope, test.Noon), want)
	}
	for took, due := range map[time.Duration]time.Duration{10 * time.Second: 50 * time.Second, time.Hour: 30 * time.Second} {
		result := fmt.Sprintf("%s\n%d\n%d\n0\n\n", files.Key("x", "0", "", "", ""), test.Noon.UnixNano(), took)
		test.Write(filepath.Join(string(pollSlot(p, "ci", "")), "result"), result)
		test.Equal(t, fmt.Sprint("just before it is due, after a run of ", took), starts("global", test.Noon.Add(due-1)), false)
		test.Equal(t, fmt.Sprint("when it is due, after a run of ", took), starts("global", test.Noon.Add(due)), true)
	}
}

// A formatter may draw ages or sort by them, so the samples' ages must be as a real frame has them: in the past, and in order.
func TestTheAgesInTheSamples(t *testing.T) {
	s := storeWith(t, "line = ['agents', 'topics']")
	shown := Showcase(s, 0, test.Noon)
	shown.AddWindows()
	ages := map[string]string{}
	for _, sample := range slices.Concat(shown.Samples(), Fixtures(), []Sample{{"showcase", shown}}) {
		var all []string
		for _, item := range sample.Frame.Items[max(len(sample.Frame.Items)-4, 0):] {
			all = append(all, sample.Frame.Now.Sub(item.Updated).String())
		}
		for _, w := range sample.Frame.Windows {
			if w.Reason != "" {
				all = append(all, w.Sign+sample.Frame.Now.Sub(w.Since).String())
			}
		}
		ages[sample.Name] = strings.Join(all, " ")
	}
	for name, want := range map[string]string{
		"every level": "0s 1m0s 1h0m0s 5h0m0s", "topics": "0s 1m0s 2m0s 1h0m0s", "100 topics": "1h36m0s 1h37m0s 1h38m0s 1h39m0s",
		"an old error": "5m0s 6m0s 7m0s 1h0m0s", "windows": "0s ?1m0s ✗1h0m0s", "showcase": "0s 1m0s 2m0s 1h0m0s ?2m0s",
	} {
		test.Equal(t, name, ages[name], want)
	}
}

func TestTheShowcaseHasTheLiveTopicsIfThereAreAny(t *testing.T) {
	test.Equal(t, "the line", lineOf(Showcase(withTopic(t, ""), 0, test.Noon)).Plain(), "passed")
}

func TestOnlyAProjectsEllipsisLosesTheMarkersSign(t *testing.T) {
	s := storeWith(t, "ellipsis = '⚠'")
	test.Equal(t, "the user's", Prepare(s, "", 0, test.Noon).Frame.Ellipsis, "⚠")
	s.Config.ProjectFile = ".topicline.toml"
	test.Equal(t, "a project's", Prepare(s, "", 0, test.Noon).Frame.Ellipsis, "!")
}
