package render

import (
	"cmp"
	"slices"
	"time"

	"github.com/topicline/topicline/core"
)

// MaxRows is the most rows that a line can have.
const MaxRows = 8

// Options are the user's wishes for a line.
type Options struct {
	Ruler
	// Columns is the width to fit. Zero means no limit.
	Columns   int
	Separator string
	// MaxRows is how many rows the formatter is asked to keep to. Zero means one.
	MaxRows int
	// Pin names the topics that come first, in their order.
	Pin []string
	// StaleAfter is the age at which a topic is stale. Zero means never.
	StaleAfter core.Duration
}

// A Frame is all that a Formatter is given.
type Frame struct {
	Options
	Now time.Time
	// Items are in drawing order: pins, then newest first.
	Items []Item
	// Host holds facts from the program that shows the line, by dotted name.
	Host map[string]any
}

// An Item is a topic that is ready to draw. Its text is clean.
type Item struct {
	Topic string
	Value string
	// Text is Value cut to Size, and Width measures it.
	Text        string
	Width, Size int
	Level       core.Level
	Scope       core.Scope
	Updated     time.Time
	Stale       bool
	Pinned      bool
}

// NewFrame prepares topics, given newest first. It leaves out those with
// nothing to show.
func NewFrame(topics []core.Topic, options Options, now time.Time) Frame {
	options.Separator = cleanSpan(options.Separator)
	options.MaxRows = min(max(options.MaxRows, 1), MaxRows)
	options.Columns = max(options.Columns, 0)
	staleAfter := time.Duration(cmp.Or(options.StaleAfter, core.Never))
	// Pins get places below zero, which is the place of every other topic.
	place := map[string]int{}
	for i, name := range slices.Backward(options.Pin) {
		place[Clean(name)] = i - len(options.Pin)
	}
	items := make([]Item, 0, len(topics))
	for _, t := range topics {
		value := Clean(t.Value)
		if value == "" {
			continue
		}
		name, size := Clean(t.Name), min(t.Size, core.MaxSize)
		text := options.Cut(value, size)
		items = append(items, Item{
			Topic: name, Value: value, Text: text, Width: options.Width(text), Size: size,
			Level: knownLevel(t.Level), Scope: t.Scope(), Updated: t.Updated,
			Stale: now.Sub(t.Updated) > staleAfter, Pinned: place[name] < 0,
		})
	}
	if len(options.Pin) > 0 {
		slices.SortStableFunc(items, func(a, b Item) int { return place[a.Topic] - place[b.Topic] })
	}
	return Frame{Options: options, Now: now, Items: items}
}

// knownLevel reads a stored level, which a hand edit may have misspelt.
func knownLevel(stored core.Level) core.Level {
	if stored != "" {
		if level, err := core.ParseLevel(string(stored)); err == nil {
			return level
		}
	}
	return core.Info
}
