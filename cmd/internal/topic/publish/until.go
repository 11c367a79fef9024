package publish

import (
	"fmt"
	"strings"
	"time"

	"github.com/topicline/topicline/core"
)

var clockLayouts = []string{"15:04", "15:04:05", "3pm", "3:04pm"}

// parseUntil reads a length of time from now, the next time that the clock shows something, or RFC 3339.
func parseUntil(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if t, err := time.Parse(time.RFC3339, strings.Replace(strings.ToUpper(text), " ", "T", 1)); err == nil {
		return t, nil
	}
	for _, layout := range clockLayouts {
		if clock, err := time.Parse(layout, strings.ToLower(strings.ReplaceAll(text, " ", ""))); err == nil {
			onDay := func(day int) time.Time {
				return time.Date(now.Year(), now.Month(), day, clock.Hour(), clock.Minute(), clock.Second(), 0, now.Location())
			}
			if today := onDay(now.Day()); today.After(now) {
				return today, nil
			}
			return onDay(now.Day() + 1), nil
		}
	}
	if d, err := core.ParseDuration(text); err == nil && d != core.Never {
		return now.Add(time.Duration(d)), nil
	}
	return time.Time{}, fmt.Errorf(`until is %.40q; write it like "12m", "17:30" or "2026-04-17T17:30:00Z"`, text)
}
