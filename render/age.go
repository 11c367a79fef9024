package render

import (
	"strconv"
	"time"
)

const day = 24 * time.Hour

// Age writes a length of time in its largest unit, rounded down: 40s, 3h, 2d.
func Age(d time.Duration) string {
	unit, suffix := time.Second, "s"
	switch {
	case d >= day:
		unit, suffix = day, "d"
	case d >= time.Hour:
		unit, suffix = time.Hour, "h"
	case d >= time.Minute:
		unit, suffix = time.Minute, "m"
	}
	return strconv.FormatInt(int64(max(d, 0)/unit), 10) + suffix
}

// Countdown writes the time that is left, rounded up: 40s, 12m, 1h5m, 2d3h.
func Countdown(d time.Duration) string {
	step := time.Second
	switch {
	case d > day:
		step = time.Hour
	case d > time.Minute:
		step = time.Minute
	}
	d = max(d, (d + step - 1).Truncate(step)) // The sum can overflow.
	rest := d % time.Hour
	if d >= day {
		rest = d % day
	}
	if d < time.Hour || rest == 0 {
		return Age(d)
	}
	return Age(d) + Age(rest)
}
