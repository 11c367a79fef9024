package segment

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/render"
)

var ruler = render.Ruler{Ellipsis: "…"}

func cutAll(names []string, cells int) (all []string) {
	for _, name := range names {
		all = append(all, cutName(ruler, name, names, cells))
	}
	return all
}

func TestThePartOfANameThatDiffersStays(t *testing.T) {
	for names, want := range map[string]string{
		"payments-service twelve-cells":                     "payments-se… twelve-cells",
		"payments-service-login payments-service-refund":    "paymen…login payme…refund",
		"payments-service payments-service-2":               "paym…service pa…service-2",
		"shop/feature-eu-checkout shop/feature-us-checkout": "shop/fea…eu… shop/fea…us…",
		"支付服务的工作目录一 支付服务的工作目录二":                             "支…工作目录一 支…工作目录二",
	} {
		cells := ruler.Width(strings.Fields(want)[0])
		test.Equal(t, names, strings.Join(cutAll(strings.Fields(names), cells), " "), want)
	}
}

func TestCutNamesFitAndStayApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	for range 300 {
		var names []string
		for range 8 {
			place := pick("payments-service", "payments-server")
			names = append(names, place+pick("/feature-", "/fix-")+pick("eu", "us", "été")+pick("", "-checkout", "-2"))
		}
		slices.Sort(names)
		names = slices.Compact(names)
		cut := cutAll(names, shortNameCells)
		for i, name := range cut {
			if ruler.Width(name) > shortNameCells || slices.Index(cut, name) != i {
				t.Fatalf("%q became %q", names, cut)
			}
		}
	}
}

func inbox(columns int) *Input {
	ago := func(minutes time.Duration) time.Time { return noon.Add(-minutes * time.Minute) }
	options := render.Options{Ruler: ruler, Separator: "|", Columns: columns}
	topics := []core.Topic{
		{Name: "fleet", Value: "summary", Size: 9, Updated: noon}, {Name: "disk", Value: "85%", Size: 9, Level: core.Warn, Updated: noon},
	}
	frame := render.NewFrame(topics, options, noon)
	return &Input{Paths: paths.Paths{Window: 1}, Frame: frame, Windows: &roster.Summary{Windows: []roster.Window{
		{Label: "own", PID: 1, State: roster.Waiting, Said: "Mine?", Subagents: 2, Since: ago(9)},
		{Label: "read", Reason: roster.Question, Seen: true, Since: ago(5)},
		{Name: "api-3", Label: "api", Title: "Orders", Reason: roster.Question, Said: "Postgres or SQLite?", Since: ago(1)},
		{Label: "web", State: roster.Waiting, Reason: roster.Permission, Said: "rm -rf build", Since: noon},
		{Label: "docs", Reason: roster.Error, Since: ago(2)},
		{Label: "busy", State: roster.Busy, Doing: "go test"},
		{Label: "idle"},
	}}}
}

func TestTheInboxAtEachWidth(t *testing.T) {
	for columns, want := range map[int]string{
		0:  "! web 0s|? api 1m|✗ docs 2m|? read 5m|1 working|85%",
		80: "! web 0s: rm -rf build|? api 1m|✗ docs 2m|? read 5m|1 working|85%",
		59: "! web 0s: rm -r…|? api 1m|✗ docs 2m|? read 5m|1 working|85%",
		26: "! web|? api|✗ docs|85% +1",
		14: "! web|? api +3",
	} {
		in := inbox(columns)
		in.Frame.Line = Draw([][]string{{"agents", "topics"}}, in)
		got := render.Fit(test.Must(render.Default{}.Format(t.Context(), in.Frame)), in.Frame.Options).Plain()
		test.Equal(t, fmt.Sprint(columns, " columns"), got, want)
	}
}

func TestEachWindowsColourAndWhetherItTicks(t *testing.T) {
	var spans []render.Span
	var steady []string
	for _, s := range Draw([][]string{{"window", "subagents", "agents"}}, inbox(0))[0] {
		spans = append(spans, s.Spans...)
		steady = append(steady, s.Steady)
	}
	test.Equal(t, "the spans", spans, []render.Span{
		{Text: "own", FG: "32"}, {Text: "2 subagents", FG: "30"}, {Text: "! web 0s", FG: "yellow"}, {Text: "? api 1m", FG: "32"},
		{Text: "✗ docs 2m", FG: "red"}, {Text: "? read 5m", FG: "32", Dim: true}, {Text: "1 working"},
	})
	test.Equal(t, "what stays the same", steady, []string{"", "", "! web", "", "", "", ""})
}

func TestNobodyWorkingAndTroubleWithASource(t *testing.T) {
	in := &Input{Windows: &roster.Summary{Trouble: "no answer", Windows: []roster.Window{{Label: "idle"}}}}
	test.Equal(t, "the segments", Draw([][]string{{"agents", "window", "subagents"}}, in)[0], nil)
	test.Has(t, in.Faults.Err(), "no answer")
}

func TestTheWindowsAsAFormatterGetsThem(t *testing.T) {
	all := Windows(inbox(0))
	test.Equal(t, "whether the first is this one", all[0].Own, true)
	test.Equal(t, "a question", all[2], render.Window{
		Name: "api-3", Label: "api", Title: "Orders", Reason: "question", Sign: "?", Level: core.Warn, Said: "Postgres or SQLite?",
		Since: noon.Add(-time.Minute),
	})
	test.Equal(t, "whether the last that waits is seen", all[4].Seen, true)
	test.Equal(t, "one at work", all[5], render.Window{Label: "busy", State: roster.Busy})
}

func TestAWindowIsNotNamedBesideAFolderOfTheSameName(t *testing.T) {
	for folder, want := range map[string][]int{"/w/own": {1, 1}, "/w/own/api": {2, 1}} {
		in := inbox(0)
		in.Paths.Folder = folder
		rows := Draw([][]string{{"window", "folder"}, {"window"}}, in)
		test.Equal(t, "the segments in "+folder, []int{len(rows[0]), len(rows[1])}, want)
	}
}
