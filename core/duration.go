package core

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// A Duration is a lifetime as people write it: 90s, 30m, 24h, 7d or never.
type Duration time.Duration

// Never is longer than any other Duration.
const Never Duration = math.MaxInt64

const day = 24 * time.Hour

// ParseDuration reads "never", or a positive length of time with its units.
func ParseDuration(s string) (Duration, error) {
	text := strings.TrimSpace(s)
	if strings.EqualFold(text, "never") {
		return Never, nil
	}
	if isNumber(text) {
		return 0, fmt.Errorf(`%.40s has no unit; write "%.40[1]ss", "%.40[1]sm", "%.40[1]sh" or "%.40[1]sd"`, text)
	}
	if days, rest, found := strings.Cut(text, "d"); found && isNumber(days) {
		// time.ParseDuration has no days, but it adds up repeated units.
		text = strings.Repeat(days+"h", 24) + rest
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf(`%.40q is not a length of time; write it like "90s", "30m", "24h", "7d" or "never"`, s)
	}
	return Duration(d), nil
}

func isNumber(s string) bool {
	return s != "" && len(s) < 32 && strings.Trim(s, "0123456789.") == ""
}

// String is the form that ParseDuration reads, in the largest whole unit.
func (d Duration) String() string {
	whole := func(unit time.Duration, suffix string) string {
		return strconv.FormatInt(int64(time.Duration(d)/unit), 10) + suffix
	}
	switch t := time.Duration(d); {
	case d == Never:
		return "never"
	case t > day && t%day == 0:
		return whole(day, "d")
	case t%time.Hour == 0:
		return whole(time.Hour, "h")
	case t%time.Minute == 0:
		return whole(time.Minute, "m")
	case t%time.Second == 0:
		return whole(time.Second, "s")
	default:
		return t.String()
	}
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) {
	return []byte(d.String()), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDuration(string(text))
	return err
}
