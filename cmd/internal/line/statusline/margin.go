package statusline

import (
	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

// hostMargin is what Claude Code takes from COLUMNS with no padding.
const hostMargin = 4

// Columns is the width that the host has room for, or 0 if that is unknown.
func Columns(s store.Store, host hostjson.Host) int {
	return host.Columns(func() int { return margin(s) })
}

// ColumnsIn is what a host in this terminal would have room for. Its width is 0 if there is none.
func ColumnsIn(s store.Store, terminalWidth int) int {
	if columns := Columns(s, ""); columns > 0 || terminalWidth == 0 {
		return columns
	}
	return max(terminalWidth-margin(s), 1)
}

// margin is the configured one, or more if Claude Code pads our status line,
// which it does on both sides. A margin that already allows for that stays.
func margin(s store.Store) int {
	for _, path := range paths.ClaudeSettings(paths.ClaudeFolder(), s.Paths) {
		data, _ := files.ReadStored(path, files.MiB)
		if line := gjson.GetBytes(data, "statusLine"); line.IsObject() {
			if padding := int(line.Get("padding").Int()); padding > 0 {
				return max(s.Config.Margin, hostMargin+2*min(padding, core.MaxSize))
			}
			break
		}
	}
	return s.Config.Margin
}
