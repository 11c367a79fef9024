// Command powerline is a formatter that draws each topic and segment as a block in its
// level's colour, with arrows between the blocks.
//
// The arrows need a patched font. With the option patched_font = false, a gap
// stands between the blocks instead.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

const arrow, thinArrow = "\ue0b0", "\ue0b1"

type request struct {
	Options struct {
		PatchedFont *bool `json:"patched_font"`
	}
	// Blocks has the theme's and the user's colours.
	Blocks map[string]span
	Topics []topic
	Line   [][]part
}

type part struct {
	Name, Level  string
	Cut, More    string
	Index        int
	Priority     float64
	Minor        bool
	Spans, Short []span
}

type topic struct {
	Text, Level, Label, Note, URL, Channel string
	Stale, Pinned                          bool
}

type row struct {
	Separator []span    `json:"separator"`
	Divider   []span    `json:"divider,omitempty"`
	Segments  []segment `json:"segments"`
	End       []span    `json:"end,omitempty"`
}

type segment struct {
	Priority float64 `json:"priority"`
	Minor    bool    `json:"minor,omitempty"`
	Level    string  `json:"level,omitempty"`
	Cut      string  `json:"cut,omitempty"`
	More     string  `json:"more,omitempty"`
	Short    []span  `json:"short,omitempty"`
	Spans    []span  `json:"spans"`
}

type span struct {
	Text string `json:"text"`
	FG   string `json:"fg,omitempty"`
	BG   string `json:"bg,omitempty"`
	Bold bool   `json:"bold,omitempty"`
	Dim  bool   `json:"dim,omitempty"`
	Fill bool   `json:"fill,omitempty"`
	URL  string `json:"url,omitempty"`
}

func main() {
	var r request
	err := json.NewDecoder(os.Stdin).Decode(&r)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(map[string][]row{"rows": format(r)})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func format(r request) (rows []row) {
	if r.Line == nil {
		r.Line = [][]part{nil}
		for i := range r.Topics {
			r.Line[0] = append(r.Line[0], part{Name: "topic", Index: i})
		}
	}
	for _, parts := range r.Line {
		// The host fills in "previous" and "next" after it has dropped what does not fit.
		line := row{Separator: []span{{Text: arrow, FG: "previous", BG: "next"}}, End: []span{{Text: arrow, FG: "previous"}}}
		if r.Blocks["block"].BG != "" { // A theme has one shade for each level, so neighbours can be alike.
			line.Divider = []span{{Text: thinArrow, FG: r.Blocks["separator"].BG, BG: "next"}}
		}
		if patched := r.Options.PatchedFont; patched != nil && !*patched {
			line = row{Separator: []span{{Text: " "}}}
		}
		for i, p := range parts {
			switch p.Name {
			case "topic":
				line.Segments = append(line.Segments, r.topicBlock(r.Topics[p.Index], i%2))
			case "fill":
				line.Segments = append(line.Segments, segment{Spans: []span{{Fill: true}}})
			default:
				line.Segments = append(line.Segments, r.segmentBlock(p, i%2))
			}
		}
		rows = append(rows, line)
	}
	return rows
}

// block takes one of two shades, so that neighbours of one level stand apart.
func block(text, level string, shade int) span {
	fg, backgrounds := "255", [2]string{"238", "241"}
	switch level {
	case "ok":
		backgrounds = [2]string{"28", "22"}
	case "warn":
		fg, backgrounds = "16", [2]string{"220", "178"}
	case "error":
		backgrounds = [2]string{"160", "124"}
	}
	return span{Text: " " + text + " ", FG: fg, BG: backgrounds[shade]}
}

// painted gives a block the colours of the first of the keys that has any.
func (r request) painted(s span, keys ...string) span {
	for _, key := range keys {
		if style, found := r.Blocks[key]; found {
			s.FG, s.BG, s.Bold = style.FG, style.BG, style.Bold
			break
		}
	}
	return s
}

func (r request) topicBlock(t topic, shade int) segment {
	if t.Label != "" {
		t.Text = t.Label + ": " + t.Text
	}
	if t.Note != "" {
		t.Text += " (" + t.Note + ")"
	}
	s, priority := block(t.Text, t.Level, shade), map[string]float64{"warn": 1, "error": 2}[t.Level]
	s = r.painted(s, t.Level, map[string]string{"info": "block"}[t.Level])
	s.Dim, s.URL = t.Stale, t.URL
	if t.Pinned {
		priority = 3
	} else if t.Channel != "" {
		priority -= 4
	}
	return segment{Priority: priority, Level: t.Level, Spans: []span{s}}
}

func (r request) segmentBlock(p part, shade int) segment {
	dress := func(spans []span) []span {
		var text strings.Builder
		for _, s := range spans {
			text.WriteString(s.Text)
		}
		if text.Len() == 0 {
			return nil
		}
		s := block(text.String(), p.Level, shade)
		if own := map[string]string{"folder": "25", "branch": "96", "model": "30"}[p.Name]; own != "" {
			s.BG = own
		}
		s.Dim = spans[0].Dim
		switch {
		case p.Name == "agents" && strings.HasPrefix(text.String(), "?"): // A question must not look like a dialog.
			return []span{r.painted(span{Text: s.Text, FG: "255", BG: "25", Dim: s.Dim}, "question")}
		case p.Level != "info":
			return []span{r.painted(s, p.Level)}
		default:
			return []span{r.painted(s, p.Name, "block")}
		}
	}
	return segment{
		Priority: p.Priority, Minor: p.Minor, Level: p.Level, Cut: p.Cut, More: p.More, Spans: dress(p.Spans), Short: dress(p.Short),
	}
}
