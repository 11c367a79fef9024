package segment

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/numfmt"
	"github.com/topicline/topicline/render"
)

const (
	// The shares at which a gauge turns to warn and to error, unless its options say otherwise.
	warnAt, errorAt = 70, 90
	contextBarCells = 8
	// maxShare is the largest percentage that is believed. A little over 100 is real, and hosts have sent Unix times.
	maxShare  = 200
	maxLimits = 9
)

// share returns a percentage. The small addition makes 29 of the 28.999999999999996 that a host's arithmetic gives.
func share(value gjson.Result) (float64, bool) {
	used, found := amount(value)
	return used + 1e-9, found && used <= maxShare
}

func (in *Input) gaugeLevel(used float64) core.Level {
	switch {
	case used >= float64(*cmp.Or(in.options.Error, new(errorAt))):
		return core.Error
	case used >= float64(*cmp.Or(in.options.Warn, new(warnAt))):
		return core.Warn
	default:
		return ""
	}
}

// bar ends in a space, or is empty.
func (in *Input) bar(used float64, usualCells int) string {
	full, empty := numfmt.Bar(used, 100, *cmp.Or(in.options.Bar, &usualCells))
	return strings.TrimLeft(full+empty+" ", " ")
}

func percent(used float64) string { return strconv.Itoa(int(used)) + "%" }

// contextShare prefers the figure that Copilot CLI itself shows. Its used_percentage counts the whole session.
func (in *Input) contextShare() (float64, bool) {
	window := in.Host.Get("context_window")
	if used, found := share(window.Get("current_context_used_percentage")); found {
		return used, true
	}
	return share(window.Get("used_percentage"))
}

func contextUse(in *Input, _ string) []drawn {
	used, found := in.contextShare()
	if !found {
		return nil
	}
	level := in.gaugeLevel(used)
	return []drawn{{long: []piece{{in.bar(used, contextBarCells) + percent(used), level}}, short: []piece{{percent(used), level}}}}
}

func tokens(in *Input, _ string) []drawn {
	window := in.Host.Get("context_window")
	size, _ := amount(window.Get("context_window_size"))
	usage := window.Get("current_usage")
	used, found := amount(usage) // Qwen Code sends the sum.
	for _, name := range []string{"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"} {
		if n, given := amount(usage.Get(name)); given {
			used, found = used+n, true
		}
	}
	if share, given := in.contextShare(); !found && given {
		used, found = share*size/100, true
	}
	if !found || size == 0 {
		return nil
	}
	level := in.gaugeLevel(100 * used / size)
	return []drawn{{long: []piece{{in.bar(100*used/size, 0) + count(used) + "/" + count(size), level}}, short: []piece{{count(used), level}}}}
}

// count writes 950, 84k or 1.2M, rounded down.
func count(n float64) string {
	switch {
	case n >= 1e6:
		return strconv.FormatFloat(math.Floor(n/1e5)/10, 'f', -1, 64) + "M"
	case n >= 1e3:
		return strconv.Itoa(int(n/1e3)) + "k"
	default:
		return strconv.Itoa(int(n))
	}
}

// A limit is one of the host's rate limits.
type limit struct {
	name string
	used float64
	// left is the time to its reset, or zero if that is unknown.
	left time.Duration
}

// rateLimits leaves out a limit that has been reset, because the host goes on sending its last figure.
func (in *Input) rateLimits() (all []limit) {
	for key, value := range in.Host.Get("rate_limits").ForEach {
		used, found := share(value.Get("used_percentage"))
		left, resets := in.timeUntil(value.Get("resets_at"))
		if found && key.Str != "" && len(all) < maxLimits && (!resets || left > 0) {
			name := strings.Replace(strings.Replace(key.Str, "five_hour", "5h", 1), "seven_day", "7d", 1)
			all = append(all, limit{in.Frame.Cut(render.Clean(strings.ReplaceAll(name, "_", " ")), 16), used, left})
		}
	}
	return all
}

// timeUntil reads Unix seconds or milliseconds, or RFC 3339.
func (in *Input) timeUntil(value gjson.Result) (left time.Duration, found bool) {
	at, err := time.Parse(time.RFC3339, value.Str)
	if n, isNumber := amount(value); isNumber && n > 1e11 {
		at = time.UnixMilli(int64(n))
	} else if isNumber && n > 0 {
		at = time.Unix(int64(n), 0)
	} else if err != nil {
		return 0, false
	}
	return at.Sub(in.Frame.Now), true
}

func limits(in *Input, _ string) []drawn    { return in.drawLimits("") }
func fiveHours(in *Input, _ string) []drawn { return in.drawLimits("5h") }
func sevenDays(in *Input, _ string) []drawn { return in.drawLimits("7d") }

func (in *Input) drawLimits(only string) []drawn {
	var d drawn
	for _, l := range in.rateLimits() {
		if only != "" && l.name != only {
			continue
		}
		name, level, reset := l.name+" ", in.gaugeLevel(l.used), ""
		if len(d.short) > 0 {
			name = " " + name
		}
		if l.left > 0 {
			reset = " (" + minutes(l.left) + ")"
		}
		d.short = append(d.short, piece{name + percent(l.used), level})
		d.long = append(d.long, piece{name + in.bar(l.used, 0) + percent(l.used) + reset, level})
	}
	return []drawn{d}
}

// minutes is a countdown that does not change every second.
func minutes(left time.Duration) string { return render.Countdown(max(left, time.Minute)) }

// pace shows each limit that will run out before its reset, at its average rate since the last one.
func pace(in *Input, _ string) (all []drawn) {
	for _, l := range in.rateLimits() {
		elapsed := map[string]time.Duration{"5h": 5 * time.Hour, "7d": 7 * 24 * time.Hour}[l.name] - l.left
		lasts := elapsed.Seconds() * (100 - l.used) / l.used
		if l.left > 0 && elapsed > 0 && lasts > 0 && lasts < l.left.Seconds() {
			when := minutes(time.Duration(lasts) * time.Second)
			all = append(
				all,
				drawn{long: []piece{{l.name + " runs out in " + when, core.Warn}}, short: []piece{{l.name + " out " + when, core.Warn}}},
			)
		}
	}
	return all
}

func cache(in *Input, _ string) []drawn {
	if left, _ := in.timeUntil(in.Host.Get("prompt_cache.expires_at")); left > 0 {
		d := plain("cache " + render.Countdown(left))
		if left <= time.Minute {
			d[0].steady = "soon"
		}
		return d
	}
	return nil
}
