package render

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/link"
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
	// Colors replaces the default formatter's colours, by the name of a level,
	// "stale" or "separator". Each is a colour as in a Span, or a style such as "bold black on red".
	Colors map[string]string
	// Grow gives a row's spare cells to the default formatter's topics that were cut.
	Grow bool
	// NoLinks leaves out the topics' URLs.
	NoLinks bool
	// Projects are the roots of the projects that the line is for. A topic of
	// another worktree is labelled with that folder's name.
	Projects []string
	// Offline names the channels whose topics may be out of date.
	Offline []string
	Style   Style
	// ColorCount gives a row's +N the colour of the worst level that it hides.
	ColorCount bool
}

// A Frame is all that a Formatter is given.
type Frame struct {
	Options
	Now time.Time
	// Items are in drawing order: pins, then newest first.
	Items []Item
	// Host holds facts from the program that shows the line, by dotted name.
	Host map[string]any
	// Line has the segments of each row, before any style. If it is nil, the line is the Items alone.
	Line [][]Segment
	// Windows are the agents' windows on this machine, the most pressing first.
	Windows []Window
}

// A Window is one agent's window. Its text is clean.
type Window struct {
	// Name is the host's name for it, Label is what tells it from the others, and Title is that of its conversation.
	Name, Label, Title string
	// State is the host's word, such as "busy" or "idle", and Since is when that began.
	State string
	Since time.Time
	// Reason is why it needs a person, such as "question", and Sign and Level show that. All are empty if it needs nobody.
	Reason, Sign string
	Level        core.Level
	// Said is its question, its error or its last sentence.
	Said string
	// Seen is set once the person has looked at it, and Own on the window that shows this line.
	Seen, Own bool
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
	// Label goes before the text: another worktree's folder, or who shared the topic.
	Label string
	// Note goes after it in brackets: a countdown, "overdue" or "out of date".
	Note    string
	URL     string
	Until   time.Time
	Expect  core.Duration
	Overdue bool
	// Channel is set on a topic that is shared between machines, and From if someone else published it.
	Channel, From string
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
			Level: t.LevelAt(now), Scope: t.Scope(), Updated: t.LastSeen(), Pinned: place[name] < 0,
			Label: options.label(t), Note: options.note(t, now), Until: t.Until, Expect: t.Expect, Overdue: t.Overdue(now),
			Channel: Clean(t.Channel), From: Clean(t.From),
		})
		item := &items[len(items)-1]
		item.Stale = now.Sub(item.Updated) > staleAfter && !item.Overdue && !t.Until.After(now)
		if t.URL != "" && !options.NoLinks && link.Check(t.URL) == nil {
			item.URL = t.URL
		}
	}
	if len(options.Pin) > 0 {
		slices.SortStableFunc(items, func(a, b Item) int { return place[a.Topic] - place[b.Topic] })
	}
	return Frame{Options: options, Now: now, Items: items}
}

const maxLabelCells = 24

func (o Options) label(t core.Topic) string {
	if t.Repo != "" && !slices.ContainsFunc(o.Projects, func(root string) bool { return files.SamePath(root, t.Project) }) {
		return o.Cut(Clean(filepath.Base(t.Project)), maxLabelCells)
	}
	name := Clean(t.From)
	if o.Width(name) <= maxLabelCells {
		return name
	}
	// Machines are numbered at the end of their names, so the last part stays.
	end := name[max(strings.LastIndexAny(name, "-_. "), 0):]
	if o.Width(end) > maxLabelCells/2 {
		end = ""
	}
	return o.Cut(name, maxLabelCells-o.Width(end)) + end
}

func (o Options) note(t core.Topic, now time.Time) string {
	var notes []string
	if left := t.Until.Sub(now); left > 0 {
		notes = append(notes, "in "+Countdown(left))
	} else if !t.Until.IsZero() {
		notes = append(notes, Age(now.Sub(t.Until))+" ago")
	}
	if t.Overdue(now) {
		notes = append(notes, "overdue")
	}
	if t.Channel != "" && slices.Contains(o.Offline, t.Channel) {
		notes = append(notes, "out of date")
	}
	return strings.Join(notes, ", ")
}
