package draw

import (
	"fmt"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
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
		sampleTopic("fleet", "3↑ 1 waiting", core.Warn, now.Add(-time.Minute)),
		sampleTopic("ci", "tests 41/50", core.Error, now.Add(-time.Hour)),
		sampleTopic("note", "deploy after 5pm", core.Info, now.Add(-5*time.Hour)),
	}
}

// Samples returns the live drawing, and awkward ones with the same settings.
func (d *Drawing) Samples() []Sample {
	now := d.Frame.Now
	wide := []core.Topic{sampleTopic("测试", "测试全通过，可以发布了", core.OK, now), sampleTopic("emoji", "⚠️ 👩‍💻 🇳🇱 é", core.Warn, now)}
	var many []core.Topic
	for i := range 100 {
		many = append(many, sampleTopic(fmt.Sprint("job-", i), fmt.Sprintf("job %d/99", i), core.Info, now.Add(-time.Duration(i)*time.Minute)))
	}
	sample := func(name string, topics []core.Topic, columns int) Sample {
		other := &Drawing{Store: d.Store, Frame: render.NewFrame(topics, d.Options(columns), now)}
		other.Frame.Host = d.Frame.Host
		other.AddSegments(d.host)
		return Sample{name, other}
	}
	columns, usual := d.Frame.Columns, usualTopics(now)
	return []Sample{
		{"live topics", d}, sample("no topics", nil, columns), sample("every level", usual, columns),
		sample("100 topics", many, columns), sample("wide glyphs", wide, columns), sample("24 columns", usual, 24),
	}
}
