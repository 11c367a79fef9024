package segment

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/text/zone"
	"github.com/topicline/topicline/internal/numfmt"
)

// amount returns a value that is a number, and a plausible one.
func amount(value gjson.Result) (float64, bool) {
	return value.Num, value.Type == gjson.Number && value.Num >= 0 && value.Num < 1e15
}

func model(in *Input, _ string) []drawn {
	d := in.outside(in.Host.Get("model.display_name").Str, 12)
	d[0].short[0].text, _, _ = strings.Cut(d[0].short[0].text, " ")
	return d
}

func effort(in *Input, _ string) []drawn  { return in.outside(in.Host.Get("effort.level").Str, 6) }
func session(in *Input, _ string) []drawn { return in.outside(in.Host.Get("session_name").Str, 12) }

func cost(in *Input, _ string) []drawn {
	if dollars, found := amount(in.Host.Get("cost.total_cost_usd")); found {
		return plain(numfmt.Money(dollars))
	}
	return nil
}

func duration(in *Input, _ string) []drawn {
	ms, found := amount(in.Host.Get("cost.total_duration_ms"))
	if !found {
		return nil
	}
	d := plain(numfmt.Duration(ms / 1000))
	if ms < 60_000 {
		d[0].steady = "seconds"
	}
	return d
}

// editedLines has the members total_lines_added and total_lines_removed, where Claude Code or Qwen Code puts them.
func (in *Input) editedLines() gjson.Result {
	if files := in.Host.Get("metrics.files"); files.IsObject() {
		return files
	}
	return in.Host.Get("cost")
}

func lines(in *Input, _ string) []drawn {
	edited := in.editedLines()
	added, hasAdded := amount(edited.Get("total_lines_added"))
	removed, hasRemoved := amount(edited.Get("total_lines_removed"))
	if !hasAdded || !hasRemoved {
		return nil
	}
	return plain(fmt.Sprintf("+%.0f -%.0f", added, removed))
}

func pullRequest(in *Input, _ string) []drawn {
	number, found := amount(in.Host.Get("pr.number"))
	if !found {
		return nil
	}
	short := fmt.Sprintf("#%.0f", number)
	if in.Host.Get("pr.kind").Str == "mr" {
		short = "!" + short[1:] // GitLab keeps # for issues.
	}
	d := in.outside(short+" "+strings.ReplaceAll(in.Host.Get("pr.review_state").Str, "_", " "), maxCells)
	d[0].short, d[0].url = []piece{{text: short}}, in.Host.Get("pr.url").Str
	return d
}

func hostField(in *Input, name string) []drawn {
	value := in.Host.Get(strings.TrimSpace(name))
	if value.Type == gjson.JSON {
		return nil
	}
	d := in.outside(value.String(), 12)
	if strings.HasSuffix(name, "_ms") {
		d[0].steady = name
	}
	return d
}

func clock(in *Input, _ string) []drawn {
	in.Faults.Add("clock", zone.Err)
	return plain(zone.Format(in.Frame.Now, "15:04"))
}

func literal(_ *Input, text string) []drawn { return plain(text) }
