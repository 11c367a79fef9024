// Command powerline is a formatter that draws each topic as a block in its
// level's colour, with arrows between the blocks.
//
// The arrows need a patched font. With the option patched_font = false, a gap
// stands between the blocks instead.
package main

import (
	"encoding/json"
	"fmt"
	"os"
)

const arrow = "\ue0b0"

type request struct {
	Options struct {
		PatchedFont *bool `json:"patched_font"`
	}
	Topics []topic
}

type topic struct {
	Text, Level   string
	Stale, Pinned bool
}

type row struct {
	Separator []span    `json:"separator"`
	Segments  []segment `json:"segments"`
	End       []span    `json:"end,omitempty"`
}

type segment struct {
	Priority int    `json:"priority"`
	Spans    []span `json:"spans"`
}

type span struct {
	Text string `json:"text"`
	FG   string `json:"fg,omitempty"`
	BG   string `json:"bg,omitempty"`
	Dim  bool   `json:"dim,omitempty"`
}

func main() {
	var r request
	err := json.NewDecoder(os.Stdin).Decode(&r)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(map[string][]row{"rows": {format(r)}})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func format(r request) row {
	// The host fills in "previous" and "next" after it has dropped what does not fit.
	line := row{Separator: []span{{Text: arrow, FG: "previous", BG: "next"}}, End: []span{{Text: arrow, FG: "previous"}}}
	if patched := r.Options.PatchedFont; patched != nil && !*patched {
		line = row{Separator: []span{{Text: " "}}}
	}
	for i, t := range r.Topics {
		line.Segments = append(line.Segments, block(t, i%2))
	}
	return line
}

// block takes one of two shades, so that neighbours of one level stand apart.
func block(t topic, shade int) segment {
	fg, backgrounds, priority := "255", [2]string{"238", "241"}, 0
	switch t.Level {
	case "ok":
		backgrounds = [2]string{"28", "22"}
	case "warn":
		fg, backgrounds, priority = "16", [2]string{"220", "178"}, 1
	case "error":
		backgrounds, priority = [2]string{"160", "124"}, 2
	}
	if t.Pinned {
		priority = 3
	}
	return segment{priority, []span{{Text: " " + t.Text + " ", FG: fg, BG: backgrounds[shade], Dim: t.Stale}}}
}
