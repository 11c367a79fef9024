package segment

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/numfmt"
	"github.com/topicline/topicline/render"
)

// The shares at which a context window or a rate limit turns to warn and to error.
const warnAt, errorAt = 70, 90

const barCells = 8

// amount returns a value that is a number, and a plausible one.
func amount(value gjson.Result) (float64, bool) {
	return value.Num, value.Type == gjson.Number && value.Num >= 0 && value.Num < 1e15
}

func percentage(used float64) piece {
	p := piece{text: strconv.Itoa(int(min(used, 999))) + "%"}
	if used >= errorAt {
		p.level = core.Error
	} else if used >= warnAt {
		p.level = core.Warn
	}
	return p
}

func model(in *Input, _ string) drawn {
	d := in.outside(in.Host.Get("model.display_name").Str, 12)
	d.short[0].text, _, _ = strings.Cut(d.short[0].text, " ")
	return d
}

func effort(in *Input, _ string) drawn { return in.outside(in.Host.Get("effort.level").Str, 6) }

func session(in *Input, _ string) drawn { return in.outside(in.Host.Get("session_name").Str, 12) }

func contextUse(in *Input, _ string) drawn {
	used, found := amount(in.Host.Get("context_window.used_percentage"))
	if !found {
		return drawn{}
	}
	share := percentage(used)
	full, empty := numfmt.Bar(used, 100, barCells)
	return drawn{long: []piece{{text: full + empty + " " + share.text, level: share.level}}, short: []piece{share}}
}

func limits(in *Input, _ string) (d drawn) {
	for key, limit := range in.Host.Get("rate_limits").ForEach {
		used, found := amount(limit.Get("used_percentage"))
		if !found || key.Str == "" || len(d.short) > 8 {
			continue
		}
		p, name := percentage(used), strings.NewReplacer("five_hour", "5h", "seven_day", "7d", "_", " ").Replace(key.Str)
		p.text = in.Frame.Cut(render.Clean(name), 16) + " " + p.text
		if len(d.short) > 0 {
			p.text = " " + p.text
		}
		d.short = append(d.short, p)
		if at, found := amount(limit.Get("resets_at")); found && at > float64(in.Frame.Now.Unix()) {
			p.text += " (" + render.Countdown(max(time.Unix(int64(at), 0).Sub(in.Frame.Now), time.Minute)) + ")"
		}
		d.long = append(d.long, p)
	}
	return d
}

func cost(in *Input, _ string) drawn {
	if dollars, found := amount(in.Host.Get("cost.total_cost_usd")); found {
		return plain(numfmt.Money(dollars))
	}
	return drawn{}
}

func duration(in *Input, _ string) (d drawn) {
	if ms, found := amount(in.Host.Get("cost.total_duration_ms")); found {
		d = plain(numfmt.Duration(ms / 1000))
		d.ticking = ms < 60_000
	}
	return d
}

func lines(in *Input, _ string) drawn {
	added, hasAdded := amount(in.Host.Get("cost.total_lines_added"))
	removed, hasRemoved := amount(in.Host.Get("cost.total_lines_removed"))
	if !hasAdded || !hasRemoved {
		return drawn{}
	}
	return plain(fmt.Sprintf("+%.0f -%.0f", added, removed))
}

func pullRequest(in *Input, _ string) drawn {
	number, found := amount(in.Host.Get("pr.number"))
	if !found {
		return drawn{}
	}
	short := fmt.Sprintf("#%.0f", number)
	d := in.outside(short+" "+strings.ReplaceAll(in.Host.Get("pr.review_state").Str, "_", " "), maxCells)
	d.short, d.url = plain(short).long, in.Host.Get("pr.url").Str
	return d
}

func hostField(in *Input, name string) drawn {
	value := in.Host.Get(strings.TrimSpace(name))
	if value.Type == gjson.JSON {
		return drawn{}
	}
	d := in.outside(value.String(), 12)
	d.ticking = strings.HasSuffix(name, "_ms")
	return d
}

func clock(in *Input, _ string) drawn { return plain(in.Frame.Now.Format("15:04")) }

func literal(_ *Input, text string) drawn { return plain(text) }
