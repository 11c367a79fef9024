// Package picker lets a person choose the look of the line in a terminal.
package picker

import (
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/config/theme"
	"github.com/topicline/topicline/cmd/internal/setup/configfile"
	"github.com/topicline/topicline/render"
)

// Choices are the settings that the picker changes.
type Choices struct {
	Theme, Style, Icons string
	Line                [][]string
}

// Of returns the choices in a config.
func Of(c config.Config) Choices {
	choices := Choices{Theme: c.Theme, Style: c.Style, Icons: c.Icons}
	for _, row := range c.Line {
		choices.Line = append(choices.Line, slices.Clone(row))
	}
	return choices
}

// On returns a config with the choices in it.
func (c Choices) On(settings config.Config) config.Config {
	if c.Theme != settings.Theme {
		settings = settings.WithTheme(c.Theme)
	}
	settings.Style, settings.Icons, settings.Line = c.Style, c.Icons, c.rows()
	return settings
}

// rows leaves out those that are empty. A config needs one at least.
func (c Choices) rows() [][]string {
	if rows := slices.DeleteFunc(slices.Clone(c.Line), func(row []string) bool { return len(row) == 0 }); len(rows) > 0 {
		return rows
	}
	return look.DefaultLine()
}

// Changes lists the keys in which the choices differ from earlier ones.
func (c Choices) Changes(before Choices) (keys []configfile.Key) {
	for _, key := range [][3]string{{"theme", c.Theme, before.Theme}, {"style", c.Style, before.Style}, {"icons", c.Icons, before.Icons}} {
		if key[1] != key[2] {
			keys = append(keys, configfile.Key{Name: key[0], Value: key[1]})
		}
	}
	if !slices.EqualFunc(c.rows(), before.rows(), slices.Equal) {
		keys = append(keys, configfile.Key{Name: "line", Value: c.rows()})
	}
	return keys
}

// Overlaps reports whether the choices differ from earlier ones in any of the keys.
func (c Choices) Overlaps(keys []configfile.Key, before Choices) bool {
	return slices.ContainsFunc(c.Changes(before), func(changed configfile.Key) bool {
		return slices.ContainsFunc(keys, func(key configfile.Key) bool { return key.Name == changed.Name })
	})
}

// The list has these three settings, and then the segments.
const themeItem, styleItem, iconsItem, firstSegment = 0, 1, 2, 3

// A picker is the state of the screen.
type picker struct {
	Choices
	themes []string
	cursor int
	// asking is set while the question about the font is open. font is its answer, once there is one.
	asking bool
	font   *bool
}

func newPicker(c Choices) *picker {
	p := &picker{Choices: c, themes: append([]string{""}, theme.Names()...)}
	if !slices.Contains(p.themes, c.Theme) {
		p.themes = append(p.themes, c.Theme)
	}
	if c.Icons == look.Nerd {
		p.font = new(true)
	}
	return p
}

// A slot is a segment's place in the line. Its row is -1 if it is not there.
type slot struct {
	name        string
	row, column int
}

// slots lists the line's segments in their order, and then the others.
func (p *picker) slots() (all []slot) {
	for r, row := range p.Line {
		for c, name := range row {
			all = append(all, slot{name, r, c})
		}
	}
	for _, name := range look.Names() {
		if !strings.HasSuffix(name, ":") && !slices.ContainsFunc(all, func(s slot) bool { return s.name == name }) {
			all = append(all, slot{name, -1, 0})
		}
	}
	return all
}

// press acts on any key but those that end the picker.
func (p *picker) press(k key) {
	step := map[key]int{left: -1, right: 1, space: 1}[k]
	switch {
	case p.asking:
		p.answer(k)
	case k == up || k == down:
		items := firstSegment + len(p.slots())
		p.cursor = (p.cursor + items + map[key]int{up: -1, down: 1}[k]) % items
	case step == 0:
	case p.cursor == themeItem:
		p.Theme = cycle(p.themes, p.Theme, step)
	case p.cursor == styleItem:
		p.Style = cycle(look.Styles, p.Style, step)
	case p.cursor == iconsItem:
		p.cycleIcons(step)
	case k == space:
		p.toggle(p.slots()[p.cursor-firstSegment])
	default:
		p.move(p.slots()[p.cursor-firstSegment], step)
	}
}

func cycle(values []string, value string, step int) string {
	return values[(slices.Index(values, value)+len(values)+step)%len(values)]
}

func (p *picker) cycleIcons(step int) {
	switch next := cycle(look.IconSets, p.Icons, step); {
	case next != look.Nerd || p.font != nil && *p.font:
		p.Icons = next
	case p.font == nil:
		p.asking = true
	default:
		p.Icons = cycle(look.IconSets, next, step)
	}
}

func (p *picker) answer(k key) {
	if k == "y" || k == "n" {
		p.asking, p.font = false, new(k == "y")
	}
	if k == "y" {
		p.Icons = look.Nerd
	}
}

func (p *picker) toggle(s slot) {
	if s.row < 0 {
		p.put(s.name, 0, len(p.Line[0]))
		return
	}
	p.Line[s.row] = slices.Delete(p.Line[s.row], s.column, s.column+1)
	p.cursor = max(firstSegment+slices.Index(p.slots(), slot{s.name, -1, 0}), firstSegment)
}

// move takes a segment one place along the line. Past the end of a row it goes into the next, which may be a new one.
func (p *picker) move(s slot, step int) {
	if s.row < 0 {
		return
	}
	row, column := s.row, s.column+step
	switch {
	case column < 0 && row > 0:
		row, column = row-1, len(p.Line[row-1])
	case column == len(p.Line[row]) && row+1 < render.MaxRows && (row+1 < len(p.Line) || column > 1):
		row, column = row+1, 0
	case column < 0 || column == len(p.Line[row]):
		return
	}
	if row == len(p.Line) {
		p.Line = append(p.Line, nil)
	}
	if row == s.row || len(p.Line[row]) < look.MaxPerRow {
		p.Line[s.row] = slices.Delete(p.Line[s.row], s.column, s.column+1)
		p.put(s.name, row, column)
	}
}

func (p *picker) put(name string, row, column int) {
	if len(p.Line[row]) < look.MaxPerRow {
		p.Line[row] = slices.Insert(p.Line[row], column, name)
		p.cursor = firstSegment + slices.Index(p.slots(), slot{name, row, column})
	}
}
