package board

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/link"
)

// newRecord is a topic as GET /topics gives it, which is always with a level.
func newRecord(t core.Topic, now time.Time) store.Record {
	r := store.NewRecord(t, now)
	r.Level = t.LevelAt(t.LastSeen())
	return r
}

// A card is a topic as the page needs it.
type card struct {
	store.Record
	Key string `json:"key"`
	// Text is the value without what would act on a terminal, if that differs.
	Text  *string `json:"text,omitempty"`
	Link  string  `json:"link,omitempty"`
	Group group   `json:"group"`
	// Done is how much of the work that the value counts is done, from 0 to 1.
	Done      *float64 `json:"done,omitempty"`
	OutOfDate bool     `json:"out_of_date,omitempty"`
}

func newCard(t core.Topic, g group, offline []string, now time.Time) card {
	c := card{Record: newRecord(t, now), Key: store.Key(t), Group: g, OutOfDate: slices.Contains(offline, t.Channel)}
	text := printable.Text(t.Value)
	c.Done = progress(text)
	if text != t.Value {
		c.Text = &text
	}
	if link.Check(t.URL) == nil {
		c.Link = t.URL
	}
	return c
}

// progressPattern finds 41/50 or 82%, but not a part of a date, a path or a longer number.
var progressPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^\w/.+-])(?:(\d+) ?/ ?(\d+)(?:$|[^\w/])|(\d+(?:\.\d+)?) ?%)`)
})

func progress(text string) *float64 {
	if !strings.ContainsAny(text, "/%") {
		return nil
	}
	for _, match := range progressPattern().FindAllStringSubmatch(text, 4) {
		done, _ := strconv.ParseFloat(cmp.Or(match[1], match[3]), 64)
		if total, err := strconv.ParseFloat(cmp.Or(match[2], "100"), 64); err == nil && total > 0 && done <= total {
			return new(done / total)
		}
	}
	return nil
}
