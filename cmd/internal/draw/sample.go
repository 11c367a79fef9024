package draw

import (
	"fmt"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

// A Sample is a frame to try a formatter on.
type Sample struct {
	Name  string
	Frame render.Frame
}

// Samples returns the live frame, and awkward ones with the same settings.
func (d *Drawing) Samples() []Sample {
	now := d.Frame.Now
	topic := func(name, value string, level core.Level, age time.Duration) core.Topic {
		return core.Topic{Name: name, Value: value, Size: 20, Level: level, Updated: now.Add(-age)}
	}
	usual := []core.Topic{
		topic("pm-odm", "ODM→DDDVI..o..o", core.Info, 0),
		topic("fleet", "3↑ 1 waiting", core.Warn, time.Minute),
		topic("ci", "tests 41/50", core.Error, time.Hour),
		topic("note", "deploy after 5pm", core.Info, 5*time.Hour),
	}
	wide := []core.Topic{topic("测试", "测试全通过，可以发布了", core.OK, 0), topic("emoji", "⚠️ 👩‍💻 🇳🇱 é", core.Warn, 0)}
	var many []core.Topic
	for i := range 100 {
		many = append(many, topic(fmt.Sprint("job-", i), fmt.Sprintf("job %d/99", i), core.Info, time.Duration(i)*time.Minute))
	}
	sample := func(name string, topics []core.Topic, columns int) Sample {
		frame := render.NewFrame(topics, d.Options(columns), now)
		frame.Host = d.Frame.Host
		return Sample{name, frame}
	}
	columns := d.Frame.Columns
	return []Sample{
		{"live topics", d.Frame}, sample("no topics", nil, columns), sample("every level", usual, columns),
		sample("100 topics", many, columns), sample("wide glyphs", wide, columns), sample("24 columns", usual, 24),
	}
}
