package publish

import (
	"fmt"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/text/zone"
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
			if zone.Err != nil {
				return time.Time{}, fmt.Errorf(`until is a time of day, but %w, or write "12m"`, zone.Err)
			}
			return nextShowing(clock, now), nil
		}
	}
	if d, err := core.ParseDuration(text); err == nil && d != core.Never {
		return now.Add(time.Duration(d)), nil
	}
	return time.Time{}, fmt.Errorf(`until is %.40q; write it like "12m", "17:30" or "2026-04-17T17:30:00Z"`, text)
}

// nextShowing returns the next moment at which the clock shows a time. When summer time ends it shows
// some times twice, and time.Date gives only one of them. A time that is skipped counts as that much later.
func nextShowing(clock, now time.Time) (next time.Time) {
	for day := now.Day(); next.IsZero(); day++ {
		usual := onDay(day, clock, now)
		for _, shift := range []time.Duration{2 * time.Hour, time.Hour, 30 * time.Minute, 0, -30 * time.Minute, -time.Hour, -2 * time.Hour} {
			if t := usual.Add(shift); t.After(now) && (shift == 0 || t.Format(time.DateTime) == usual.Format(time.DateTime)) {
				next = t
			}
		}
	}
	return next
}

// onDay returns the moment at which a day's clock shows a time. For one that is skipped, time.Date
// gives a moment before the change or after it, depending on the zone. This always gives the one after.
func onDay(day int, clock, now time.Time) time.Time {
	wanted := time.Date(now.Year(), now.Month(), day, clock.Hour(), clock.Minute(), clock.Second(), 0, time.UTC)
	t := time.Date(now.Year(), now.Month(), day, clock.Hour(), clock.Minute(), clock.Second(), 0, now.Location())
	_, offset := t.Zone()
	shown := t.Add(time.Duration(offset) * time.Second)
	return t.Add(max(wanted.Sub(shown), 0))
}
