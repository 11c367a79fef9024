//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"html"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/render"
)

var update = flag.Bool("update", false, "rewrite the pictures in docs")

// TestPicture keeps the README's picture equal to what the programs print.
func TestPicture(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "note", "deploy after 5pm")
	b.ok("publish", "pm-avms", "AVMS→██░░░░ 3/6")
	b.ok("publish", "ci", "✓ tests 50/50", "--level", "ok")
	b.ok("publish", "fleet", "3↑ 1 waiting", "--level", "warn")
	b.ok("publish", "pm-odm", "ODM→DDDVI..o..o")
	var p picture
	b.write("shop/.git/HEAD", "ref: refs/heads/fix-login")
	host := fmt.Sprintf(`{"cwd":%q,"model":{"display_name":"Opus"},"context_window":{"used_percentage":42},"cost":{"total_cost_usd":1.37},`+
		`"rate_limits":{"seven_day":{"used_percentage":74,"resets_at":%d}}}`, b.path("shop"), time.Now().Add(49*time.Hour).Unix())
	for _, look := range [][2]string{
		{"topics only", ""}, {"whole line", wholeLine}, {"dashboard", wholeLine + "formatter.module = 'dashboard'"}, {"powerline", wholeLine + "formatter.module = 'powerline'"},
	} {
		b.write("tl/config.toml", look[1])
		var line string
		b.becomes(func() string {
			line = b.with("COLUMNS=92").statusline(host)
			return fmt.Sprint(strings.Contains(look[1], "module") && strings.Contains(line, " | ")) // the default line, while a formatter is late
		}, "false")
		p.add(look[0], line)
	}
	if *update {
		check(os.WriteFile("../docs/layouts.svg", []byte(p.svg()), 0o644))
	}
	if string(must(os.ReadFile("../docs/layouts.svg"))) != p.svg() {
		t.Error("docs/layouts.svg is out of date; run: go test ./e2e -run TestPicture -update")
	}
}

const cellWidth, rowHeight, labelCells = 9, 22, 15

// The colours of a dark terminal, for the codes that the bundled layouts use.
var palette = map[string]string{
	"31": "#f47067", "32": "#57ab5a", "33": "#daaa3f", "35": "#dcbdfb", "36": "#39c5cf", "5;16": "#000000", "5;22": "#005f00",
	"5;25": "#005faf", "5;30": "#008787", "5;32": "#0087d7", "5;96": "#875f87", "5;133": "#af5faf",
	"5;28": "#008700", "5;178": "#d7af00", "5;220": "#ffd700", "5;238": "#444444", "5;241": "#626262", "5;255": "#eeeeee",
}

type picture struct {
	shapes strings.Builder
	y      int
}

func (p *picture) add(label, line string) {
	p.y += rowHeight / 2
	p.span(2, "2", label)
	for row := range strings.SplitSeq(line, "\n") {
		column := labelCells
		for _, span := range regexp.MustCompile("(?:\x1b\\[([0-9;]+)m)?([^\x1b]+)(?:\x1b\\[0m)?").FindAllStringSubmatch(row, -1) {
			column += p.span(column, span[1], span[2])
		}
		p.y += rowHeight
	}
}

func (p *picture) span(column int, codes, text string) (cells int) {
	x, cells := column*cellWidth, render.Ruler{}.Width(text)
	fill, style := "#d1d7e0", ""
	for _, code := range regexp.MustCompile(`[34]8;5;\d+|\d+`).FindAllString(codes, -1) {
		if background, found := strings.CutPrefix(code, "48;"); found {
			fmt.Fprintf(&p.shapes, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, x, p.y, cells*cellWidth, rowHeight, palette[background])
		} else if attribute := map[string]string{"1": ` font-weight="bold"`, "2": ` opacity=".55"`}[code]; attribute != "" {
			style += attribute
		} else {
			fill = palette[strings.TrimPrefix(code, "38;")]
		}
	}
	if text == "\ue0b0" { // the reader's browser has no patched font
		fmt.Fprintf(&p.shapes, `<path d="M%d %dl%d %dl-%[3]d %dz" fill="%s"/>`+"\n", x, p.y, cellWidth, rowHeight/2, fill)
		return cells
	}
	if ink := strings.TrimSpace(text); ink != "" { // SVG drops outer spaces
		fmt.Fprintf(&p.shapes, `<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`+"\n",
			x+strings.Index(text, ink)*cellWidth, p.y+16, render.Ruler{}.Width(ink)*cellWidth, fill, style, html.EscapeString(ink))
	}
	return cells
}

func (p *picture) svg() string {
	return fmt.Sprintf(
		`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 950 %d" font-family="Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="15">
<rect width="100%%" height="100%%" rx="8" fill="#1c2128"/>
%s</svg>
`,
		p.y+rowHeight/2,
		p.shapes.String(),
	)
}
