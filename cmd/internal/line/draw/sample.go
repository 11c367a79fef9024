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

// Samples returns awkward drawings with the same settings.
func (d *Drawing) Samples() []Sample {
	now := d.Frame.Now
	wide := []core.Topic{sampleTopic("测试", "测试全通过，可以发布了", core.OK, now), sampleTopic("emoji", "⚠️ 👩‍💻 🇳🇱 é", core.Warn, now)}
	var many []core.Topic
	for i := range 100 {
		many = append(many, sampleTopic(fmt.Sprint("job-", i), fmt.Sprintf("job %d/99", i), core.Info, now.Add(-time.Duration(i)*time.Minute)))
	}
	oldError := slices.Concat(many[:8], []core.Topic{sampleTopic("release", "release failed", core.Error, now.Add(-time.Hour))})
	sample := func(name string, topics []core.Topic, columns int, line [][]string) Sample {
		other := &Drawing{Store: d.Store, scene: scene{host: d.host, topics: topics, windows: new(roster.Summary), columns: columns, now: now}}
		other.Config.Line = line
		other.Config.Pin = nil
		return Sample{name, other.compose()}
	}
	columns, usual, line, marked := d.Frame.Columns, usualTopics(now), d.Config.Line, markedTopics(now)
	return []Sample{
		sample("no topics", nil, columns, line), sample("every level", usual, columns, line),
		sample("topics alone", usual, columns, look.DefaultLine()), sample("countdown, worktree, shared and overdue", marked, 0, line),
		sample("100 topics", many, columns, line), sample("an old error", oldError, 40, line),
		sample("wide glyphs", wide, columns, line), sample("24 columns", usual, 24, line),
	}
}

// Fixtures returns samples that depend on nothing of this machine, for a starter's tests.
func Fixtures() []Sample {
	now := time.Date(2026, 4, 17, 12, 0, 0, 0, time.UTC)
	fixture := func(name string, topics []core.Topic, columns int, line ...[]string) Sample {
		sc := scene{host: hostjson.Sample("/shop", now), topics: topics, windows: new(roster.Summary), columns: columns, now: now}
		d := &Drawing{Store: store.Store{Config: config.Defaults()}, scene: sc}
		d.Config.Line = line
		return Sample{name, d.compose()}
	}
	topics := look.DefaultLine()[0]
	return []Sample{
		fixture("topics", markedTopics(now), 0, topics), fixture("narrow", usualTopics(now), 32, topics),
		fixture("whole-line", usualTopics(now), 76, []string{"folder", "model", "context", "fill", "limits", "cost"}, topics),
	}
}
