package render

import (
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/paint"
)

// JSON returns the line as {"rows": [[{"text", "fg", "bg", "bold", "dim", "url"}, …], …]}, for a program that
// draws it itself. A colour is an ANSI name or "#rrggbb", and what is not set is left out.
func (l Line) JSON() string {
	out := []byte(`{"rows":[`)
	for i, row := range l.rows {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, '[')
		for j, span := range row {
			if j > 0 {
				out = append(out, ',')
			}
			out = span.appendJSON(out)
		}
		out = append(out, ']')
	}
	return string(append(out, "]}"...))
}

func (s Span) appendJSON(out []byte) []byte {
	out = gjson.AppendJSONString(append(out, `{"text":`...), s.Text)
	for _, member := range s.styles([...]string{`"bold":true`, `"dim":true`, `"italic":true`, `"underline":true`}, jsonColor) {
		out = append(append(out, ','), member...)
	}
	if s.URL != "" {
		out = gjson.AppendJSONString(append(out, `,"url":`...), s.URL)
	}
	return append(out, '}')
}

func jsonColor(c paint.Color, background bool) string {
	key := `"fg":`
	if background {
		key = `"bg":`
	}
	switch {
	case c.Kind != paint.Named:
		return fmt.Sprintf(`%s"#%06x"`, key, c.RGB())
	case c.Value >= len(paint.Names):
		return key + `"bright-` + paint.Names[c.Value-len(paint.Names)] + `"`
	default:
		return key + `"` + paint.Names[c.Value] + `"`
	}
}
