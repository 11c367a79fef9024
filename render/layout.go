package render

import (
	"context"

	"github.com/topicline/topicline/core"
)

// A Formatter decides what a line says and how it is styled. It need not
// clean, measure or cut: Fit does that to whatever it returns.
type Formatter interface {
	Format(ctx context.Context, frame Frame) (Layout, error)
}

// A Layout is a Formatter's answer. Its JSON is the response of formatter ABI 1.
type Layout struct {
	Rows []Row `json:"rows"`
	// Notice is a warning from the host. It follows the last row if there is
	// room and takes a row of its own if not, so it never costs a segment.
	Notice string `json:"-"`
}

// A Row is one line of the terminal.
type Row struct {
	Segments  []Segment `json:"segments"`
	Separator []Span    `json:"separator"`
	// End is drawn after the last segment.
	End []Span `json:"end"`

	// Divider, if it is as wide as Separator, takes its place between two segments with the same background.
	Divider []Span `json:"divider,omitempty"`
	// Omitted counts the segments that the formatter has dropped itself, for the row's +N.
	Omitted int `json:"omitted,omitempty"`
	// OmittedLevel is the worst of their levels.
	OmittedLevel core.Level `json:"omitted_level,omitempty"`
}

// A Segment is kept or dropped whole. In a row that is too wide the lowest
// Priority goes first, and the rightmost among equals.
type Segment struct {
	Priority float64 `json:"priority"`
	Spans    []Span  `json:"spans"`
	// Short, if given, replaces Spans before anything in the row is dropped.
	Short []Span `json:"short,omitempty"`
	// Minor leaves the segment out of the count of those that were dropped.
	Minor bool `json:"minor,omitempty"`

	// Cut is text in one of the spans that was cut from Whole. With Options.Grow it grows back as far as there is room.
	Cut   string `json:"cut,omitempty"`
	Whole string `json:"whole,omitempty"`
	// More is put after Cut as far as there is room, with or without Options.Grow.
	More string `json:"more,omitempty"`
	// Level can give its colour to the count, once the segment is dropped.
	Level core.Level `json:"level,omitempty"`

	// Name says what a segment of a Frame's Line shows, such as "model". One named "topic" shows the item at Index.
	Name  string `json:"-"`
	Index int    `json:"-"`
	// Steady is set if the text changes by itself more often than once a minute, and stands for all of it
	// that does not. A formatter that keeps its answers may then use the same one for a while.
	Steady string `json:"-"`

	// item is what the default formatter drew here.
	item *Item
	// group counts the fills before the segment in its row.
	group int
}

// A Span is text in one style.
type Span struct {
	Text string `json:"text"`
	// FG and BG are an ANSI colour's name with or without "bright-", "0" to
	// "255", or "#rrggbb". In a Row's Separator and End, "previous" and "next"
	// are the neighbouring span's background. Anything else is no colour.
	FG        string `json:"fg"`
	BG        string `json:"bg"`
	Bold      bool   `json:"bold"`
	Dim       bool   `json:"dim"`
	Italic    bool   `json:"italic"`
	Underline bool   `json:"underline"`
	// MinWidth pads the text, and MaxWidth cuts it unless it is zero.
	MinWidth int `json:"min_width"`
	MaxWidth int `json:"max_width"`
	// Align places padded text: "left" (the default), "right" or "center".
	Align string `json:"align"`
	// URL makes the text a link, if it is http or https.
	URL string `json:"url,omitempty"`
	// Fill stretches the span over the row's spare cells. A segment that is
	// only a fill takes the place of a separator.
	Fill bool `json:"fill,omitempty"`
}
