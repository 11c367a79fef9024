// Package numfmt writes numbers as the line shows them, in segments and scripts alike.
package numfmt

import (
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/render"
)

// Bar returns the full and the empty part of a bar, rounded down.
func Bar(done, total float64, cells int) (full, empty string) {
	n := 0
	if done > 0 && total > 0 {
		n = min(max(int(min(done, total)*float64(cells)/total), 0), cells)
	}
	return strings.Repeat("█", n), strings.Repeat("░", cells-n)
}

// Duration writes a number of seconds, rounded down: 45s, 12m, 1h5m, 2d3h.
func Duration(seconds float64) string {
	const century = 100 * 365 * 24 * 3600
	d := time.Duration(min(max(seconds, 0), century)) * time.Second
	switch {
	case d >= 24*time.Hour:
		d = d.Truncate(time.Hour)
	case d >= time.Minute:
		d = d.Truncate(time.Minute)
	}
	return render.Countdown(d)
}

// Money writes US dollars: $0.42.
func Money(dollars float64) string { return "$" + strconv.FormatFloat(dollars, 'f', 2, 64) }
