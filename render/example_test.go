package render_test

import (
	"context"
	"fmt"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

func Example() {
	now := time.Now()
	topics := []core.Topic{
		{Name: "build", Value: "build ok", Size: 16, Updated: now},
		{Name: "tests", Value: "tests 41/50 and counting", Size: 12, Updated: now},
		{Name: "note", Value: "ship friday", Size: 16, Updated: now},
	}
	options := render.Options{Ruler: render.Ruler{Ellipsis: "…"}, Separator: " | ", Columns: 30}
	layout, _ := render.Default{}.Format(context.Background(), render.NewFrame(topics, options, now))
	fmt.Println(render.Fit(layout, options).Plain())
	// Output: build ok | tests 41/50… +1
}
