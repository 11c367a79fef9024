package publish

import (
	"fmt"
	"os"
	"slices"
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
			return nextShowing(clock, now), checkZone(os.Getenv("TZ"), now)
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
		usual := time.Date(now.Year(), now.Month(), day, clock.Hour(), clock.Minute(), clock.Second(), 0, now.Location())
		for _, shift := range []time.Duration{2 * time.Hour, time.Hour, 30 * time.Minute, 0, -30 * time.Minute, -time.Hour, -2 * time.Hour} {
			if t := usual.Add(shift); t.After(now) && (shift == 0 || t.Format(time.DateTime) == usual.Format(time.DateTime)) {
				next = t
			}
		}
	}
	return next
}

// checkZone refuses a TZ that Go has not understood, and has silently replaced with UTC.
func checkZone(variable string, now time.Time) error {
	name := strings.TrimPrefix(variable, ":")
	isUTC := slices.Contains([]string{"", "UTC", "UTC0", "GMT0"}, name)
	if isUTC || now.Location() != time.Local || time.Local.String() != "UTC" {
		return nil
	}
	return fmt.Errorf(
		`until is a time of day, but TZ=%.40s is no zone that topicline knows; set TZ to a name such as Asia/Tokyo, or write "12m"`,
		name,
	)
}
