package draw

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
)

// A Sample is a drawing to try a formatter on.
type Sample struct {
	Name string
	*Drawing
}

func sampleTopic(name, value string, level core.Level, updated time.Time) core.Topic {
	return core.Topic{Name: name, Value: value, Size: 20, Level: level, Updated: updated}
}

func usualTopics(now time.Time) []core.Topic {
	return []core.Topic{
		sampleTopic("pm-odm", "ODM→DDDVI..o..o", core.Info, now),
		sampleTopic("disk", "disk 85% full", core.Warn, now.Add(-time.Minute)),
		sampleTopic("checks", "tests 41/50", core.Error, now.Add(-time.Hour)),
		sampleTopic("note", "deploy after 5pm", core.Info, now.Add(-5*time.Hour)),
	}
}

// markedTopics have each thing that the default line adds to a value.
func markedTopics(now time.Time) []core.Topic {
	countdown, worktree := sampleTopic("freeze", "freeze", core.Warn, now), sampleTopic("unit", "✓ unit", core.OK, now.Add(-time.Minute))
	shared := sampleTopic("stage", "staging up", core.Info, now.Add(-2*time.Minute))
	overdue := sampleTopic("backup", "backup", core.OK, now.Add(-time.Hour))
	countdown.Until, overdue.Expect = now.Add(12*time.Minute), core.Duration(10*time.Minute)
	worktree.Project, worktree.Repo = filepath.FromSlash("/shop/wt-login"), filepath.FromSlash("/shop/.git")
	shared.Channel, shared.From, shared.URL = "team", "build-box", "https://example.com/staging"
	return []core.Topic{countdown, worktree, shared, overdue}
}

func needyWindows(now time.Time) []roster.Window {
	return []roster.Window{
		{Name: "billing-3", Label: "billing", State: roster.Idle, Reason: roster.Question, Said: "Postgres or SQLite?",
			Since: now.Add(-time.Minute)},
		{Name: "docs-8", Label: "docs", State: roster.Idle, Reason: roster.Error, Said: "Overloaded", Seen: true, Since: now.Add(-time.Hour)},
		{Name: "web-1", Label: "web", State: roster.Busy, Since: now},
	}
}

// Samples returns awkward drawings with the same settings.
func (d *Drawing) Samples() []Sample {
	now := d.Frame.Now
	wide := []core.Topic{sampleTopic("测试", "测试全通过，可以发布了", core.OK, now), sampleTopic("emoji", "⚠️ 👩‍💻 🇳🇱 é", core.Warn, now)}
	var many []core.Topic
	for i := range 100 {
		many = append(many, sampleTopic(fmt.Sprint("job-", i), fmt.Sprintf("job %d/99", i), core.Info, now.Add(-time.Duration(i)*time.Minute)))
	}
	oldError := slices.Concat(many[:8], []core.Topic{sampleTopic("release", "release failed", core.Error, now.Add(-time.Hour))})
	sample := func(name string, topics []core.Topic, columns int, line [][]string, windows ...roster.Window) Sample {
		sc := scene{host: d.host, topics: topics, windows: &roster.Summary{Windows: windows}, columns: columns, now: now}
		return newSample(name, d.Store, line, sc)
	}
	columns, usual, line, marked := d.Frame.Columns, usualTopics(now), d.Config.Line, markedTopics(now)
	return []Sample{
		sample("no topics", nil, columns, line), sample("every level", usual, columns, line),
		sample("topics alone", usual, columns, look.DefaultLine()), sample("countdown, worktree, shared and overdue", marked, 0, line),
		sample("100 topics", many, columns, line), sample("an old error", oldError, 40, line),
		sample("wide glyphs", wide, columns, line), sample("24 columns", usual, 24, line),
		sample("windows that need you", usual, columns, line, needyWindows(now)...),
	}
}

// Fixtures returns samples that depend on nothing of this machine, for a starter's tests.
func Fixtures() []Sample {
	now := time.Date(2026, 4, 17, 12, 0, 0, 0, time.UTC)
	fixture := func(name string, topics []core.Topic, columns int, line [][]string, windows ...roster.Window) Sample {
		sc := scene{host: hostjson.Sample("/shop", now), topics: topics, windows: &roster.Summary{Windows: windows}, columns: columns, now: now}
		return newSample(name, store.Store{Config: config.Defaults()}, line, sc)
	}
	whole := [][]string{{"folder", "model", "context", "fill", "limits", "cost"}, {look.Topics}}
	return []Sample{
		fixture("topics", markedTopics(now), 0, look.DefaultLine()), fixture("narrow", usualTopics(now), 32, look.DefaultLine()),
		fixture("whole-line", usualTopics(now), 76, whole),
		fixture("windows", usualTopics(now)[:1], 96, [][]string{{look.Agents, look.Topics}}, needyWindows(now)...),
	}
}

func newSample(name string, s store.Store, line [][]string, sc scene) Sample {
	s.Config.Line = line
	s.Config.Pin = nil
	d := &Drawing{Store: s, scene: sc}
	d.compose().AddWindows()
	return Sample{name, d}
}
