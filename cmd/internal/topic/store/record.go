package store

import (
	"time"

	"github.com/topicline/topicline/core"
)

// A Record is a topic as a list in JSON gives it. It always has Since, which counts being overdue as a level.
type Record struct {
	core.Topic
	Overdue bool `json:"overdue,omitempty"`
}

// NewRecord describes a topic at a time.
func NewRecord(t core.Topic, now time.Time) Record {
	t.Since = t.SinceAt(now)
	return Record{t, t.Overdue(now)}
}

// Records describes topics at a time. It is never nil, so that its JSON is always an array.
func Records(topics []core.Topic, now time.Time) []Record {
	records := make([]Record, len(topics))
	for i, t := range topics {
		records[i] = NewRecord(t, now)
	}
	return records
}
