package draw

import (
	"cmp"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/line/fault"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/render"
)

// projectColumns bounds the rows of a project's formatter where the width is unknown.
const projectColumns = 500

// restrain keeps a layout that a cloned repository has a say in from flooding
// the line, and from imitating or hiding the marker.
func (d *Drawing) restrain(layout render.Layout) (render.Layout, render.Options) {
	options := d.Frame.Options
	guest.EachSpan(layout, func(span *render.Span, _ bool) { span.Text = disarm(span.Text, d.Frame.Items) })
	if d.Config.Formatter.Project != "" {
		options.Columns = cmp.Or(options.Columns, projectColumns)
	}
	// A host that shows few rows, or cuts a long one, would lose a marker that came last.
	if layout.Notice != "" && (len(layout.Rows) > 1 || d.Config.Formatter.Project != "" && d.Frame.Columns == 0 && isLong(layout, options)) {
		marker := render.Row{Segments: []render.Segment{{Spans: []render.Span{{Text: layout.Notice, FG: "yellow"}}}}}
		layout = render.Layout{Rows: append([]render.Row{marker}, layout.Rows...)}
	}
	return layout, options
}

func isLong(layout render.Layout, options render.Options) bool {
	const narrowTerminal = 76
	return options.Width(render.Fit(layout, options).Plain()) > narrowTerminal
}

// disarm takes the marker's sign and advice out of text, except a sign that a topic brought.
func disarm(text string, items []render.Item) string {
	text = strings.ReplaceAll(text, fault.Advice, "…")
	signs := strings.Count(text, fault.Sign)
	if signs == 0 || slices.ContainsFunc(items, func(item render.Item) bool {
		return strings.Contains(text, item.Text) && strings.Count(item.Text, fault.Sign) >= signs
	}) {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, fault.Sign+"\uFE0F", "!"), fault.Sign, "!")
}
