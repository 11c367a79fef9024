//go:build unix

package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"html"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/paint"
	"github.com/topicline/topicline/render"
)

var update = flag.Bool("update", false, "rewrite the pictures in docs")

const darkTerminal = "#1c2128"

// drawer returns what draws the line in 92 columns with a config, once no formatter is late.
func (b box) drawer() func(config string) string {
	b.write("shop/.git/HEAD", "ref: refs/heads/fix-login")
	host := fmt.Sprintf(`{"cwd":%q,"model":{"display_name":"Opus"},"context_window":{"used_percentage":42},"cost":{"total_cost_usd":1.37},`+
		`"rate_limits":{"seven_day":{"used_percentage":74,"resets_at":%d}}}`, b.path("shop"), time.Now().Add(49*time.Hour).Unix())
	return func(config string) (line string) {
		b.write("tl/config.toml", config)
		b.becomes(func() string {
			line = b.with("COLUMNS=92").statusline(host, "--format", "json")
			return fmt.Sprint(strings.Contains(config, "module") && strings.Contains(line, " | "))
		}, "false")
		return line
	}
}

// keep holds a picture of the manual equal to what the programs print.
func (b box) keep(name string, p *picture) {
	if *update {
		check(os.WriteFile("../docs/"+name, []byte(p.svg()), 0o644))
	}
	if stored, _ := os.ReadFile("../docs/" + name); string(stored) != p.svg() {
		b.Errorf("docs/%s is out of date; run: go test ./e2e -run TestPicture -update", name)
	}
}

func TestPictureOfWhoNeedsYou(t *testing.T) {
	b := newBox(t)
	b.ok("install")
	windows := make([]window, 6)
	for i := range windows {
		windows[i], _ = b.newWindow()
	}
	windows[2].says("Postgres or SQLite?")
	windows[3].tell("StopFailure", "")
	windows[4].says("Done.")
	b.listed("shop-12 api-3:waiting shop-57 docs-9 web-1 web-2:busy", windows...)
	b.ok("publish", "tests", "✗ tests exit 2", "--level", "error")
	// The waits have only just begun, so the picture gets those of a working day.
	line, waits := windows[0].drawer()(starterLine+"theme = 'tokyo-night'"), []string{" 2m", " 12m", " 5m", " 3m"}
	var p picture
	p.add(darkTerminal, "", regexp.MustCompile(` \d+[sm]"`).ReplaceAllStringFunc(line, func(string) (wait string) {
		wait, waits = waits[0]+`"`, waits[1:]
		return wait
	}))
	b.keep("needs-you.svg", &p)
}

func TestPicturesOfLayoutsAndThemes(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "note", "deploy after 5pm")
	b.ok("publish", "pm-avms", "AVMS→██░░░░ 3/6")
	b.ok("publish", "ci", "✓ tests 50/50", "--level", "ok")
	b.ok("publish", "disk", "disk 85%", "--level", "warn")
	b.ok("publish", "pm-odm", "ODM→DDDVI..o..o")
	draw := b.drawer()
	var layouts, themes picture
	layouts.add(darkTerminal, "topics only", draw(""))
	layouts.add(darkTerminal, "whole line", draw(wholeLine))
	for _, module := range []string{"dashboard", "powerline"} {
		layouts.add(darkTerminal, module, draw(wholeLine+"formatter.module = '"+module+"'"))
	}
	b.keep("layouts.svg", &layouts)

	b.ok("clear", "pm-*", "note")
	b.ok("publish", "lint", "lint", "--level", "error")
	// The manual's table has each theme's name and the background that it is made for.
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\| `(#\\w+)`").FindAllSubmatch(must(os.ReadFile("../docs/themes.md")), -1) {
		var lines []string
		for _, style := range []string{"plain", "powerline", "capsule"} {
			lines = append(
				lines,
				draw(fmt.Sprintf("line = ['folder', 'branch', 'model', 'context', 'topics']\ntheme = %q\nstyle = %q", row[1], style)),
			)
		}
		themes.add(string(row[2]), string(row[1]), lines...)
	}
	b.keep("themes.svg", &themes)
}

const cellWidth, rowHeight, labelCells = 9, 22, 19

// palette has the colours of a dark terminal, for the names that the bundled layouts use.
var palette = map[string]string{"red": "#f47067", "green": "#57ab5a", "yellow": "#daaa3f", "magenta": "#dcbdfb", "cyan": "#39c5cf"}

type picture struct {
	shapes   strings.Builder
	y, cells int
}

// add draws lines, as --format json prints them, on a background.
func (p *picture) add(background, label string, lines ...string) {
	rows, ink, left := gjson.Get("["+strings.Join(lines, ",")+"]", "#.rows|@flatten").Array(), "#d1d7e0", 2
	if paint.Contrast(ink, background) < paint.Readable {
		ink = "#3c3836"
	}
	fmt.Fprintf(&p.shapes, `<rect y="%d" width="100%%" height="%d" fill="%s"/>`+"\n", p.y, len(rows)*(rowHeight+4)+16, background)
	p.y += 10
	if label != "" {
		p.span(left, ink, gjson.Parse(fmt.Sprintf(`{"text":%q,"dim":true}`, label)))
		left = labelCells
	}
	for _, row := range rows {
		column := left
		for _, span := range row.Array() {
			column += p.span(column, ink, span)
		}
		p.y += rowHeight + 4
	}
	p.y, p.cells = p.y+6, left+90
}

func (p *picture) span(column int, ink string, span gjson.Result) (cells int) {
	text, fg := span.Get("text").Str, span.Get("fg").Str
	x, cells, fill := column*cellWidth, render.Ruler{}.Width(text), cmp.Or(palette[fg], fg, ink)
	if background := span.Get("bg").Str; background != "" {
		fmt.Fprintf(&p.shapes, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, x, p.y, cells*cellWidth, rowHeight, background)
	}
	// A terminal makes these fill their cell. A browser would not, and has no patched font.
	if outline := map[string]string{"\ue0b0": "l9 11l-9 11z", "▌": "h5v22h-5z", "▐": "m4 0h5v22h-5z"}[text]; outline != "" {
		fmt.Fprintf(&p.shapes, `<path d="M%d %d%s" fill="%s"/>`+"\n", x, p.y, outline, fill)
	} else if visible := strings.TrimSpace(text); visible != "" { // SVG drops outer spaces.
		style := map[bool]string{true: ` font-weight="bold"`}[span.Get("bold").Bool()] +
			map[bool]string{true: ` opacity=".6"`}[span.Get("dim").Bool()]
		fmt.Fprintf(&p.shapes, `<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`+"\n",
			x+strings.Index(text, visible)*cellWidth, p.y+16, render.Ruler{}.Width(visible)*cellWidth, fill, style, html.EscapeString(visible))
	}
	return cells
}

func (p *picture) svg() string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-size="15" shape-rendering="crispEdges"`+
		` font-family="Menlo,Consolas,'DejaVu Sans Mono',monospace">`+"\n%s</svg>\n", p.cells*cellWidth, p.y, p.shapes.String())
}
