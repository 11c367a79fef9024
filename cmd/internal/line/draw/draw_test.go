package draw

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/config/theme"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/paint"
	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/render"
)

func storeWith(t testing.TB, settings string) store.Store {
	s := store.Open(testhome.New(t, settings))
	test.Check(s.Config.Err)
	return s
}

func lineOf(d *Drawing) render.Line { return d.Fit(d.DefaultLayout(), "") }

// eachLook calls try with every theme, style and set of icons.
func eachLook(t *testing.T, try func(name string, s store.Store)) {
	t.Setenv("NO_COLOR", "")
	s := storeWith(t, config.Starter)
	for _, name := range append(theme.Names(), "") {
		for _, s.Config.Style = range look.Styles {
			for _, s.Config.Icons = range look.IconSets {
				s.Config = s.Config.WithTheme(name)
				try(fmt.Sprintln(name, s.Config.Style, s.Config.Icons), s)
			}
		}
	}
}

func TestTextOnEveryBlockIsReadableAndNoLevelIsOnlyAColour(t *testing.T) {
	blocks := 0
	eachLook(t, func(name string, s store.Store) {
		s.Config.StaleAfter = core.Duration(30 * time.Minute)
		d := Showcase(s, 200, test.Noon)
		line := lineOf(d)
		guest.EachSpan(d.DefaultLayout(), func(span *render.Span, _ bool) {
			if span.BG != "" && strings.ContainsFunc(span.Text, unicode.IsLetter) {
				blocks++
				if !paint.IsReadable(span.FG, span.BG) {
					t.Fatalf("%s: %s on %s is not readable in every terminal", name, span.FG, span.BG)
				}
			}
		})
		if s.Config.Style != look.Plain {
			test.Has(t, line.Plain(), "✓ build", "✗ tests 41/50", "▲ disk 85%")
		}
		if isPatched := func(r rune) bool { return unicode.Is(unicode.Co, r) }; s.Config.Icons != look.Nerd &&
			strings.ContainsFunc(line.Plain(), isPatched) {
			t.Errorf("%s needs a patched font: %q", name, line.Plain())
		}
	})
	test.Equal(t, "whether many blocks were seen", blocks > 500, true)
}

func TestEveryLookFitsEveryWidthAndKeepsTheError(t *testing.T) {
	eachLook(t, func(name string, s store.Store) {
		for columns := 1; columns <= 130 && s.Config.Theme == "nord"; columns++ {
			rows := strings.Split(lineOf(Showcase(s, columns, test.Noon)).Plain(), "\n")
			top, last := (render.Ruler{}).Width(rows[0]), rows[len(rows)-1]
			if top > columns || (render.Ruler{}).Width(last) > columns || columns > 110 && top != columns ||
				columns > 50 && !strings.Contains(last, "41/50") {
				t.Fatalf("%s in %d columns: %q", name, columns, rows)
			}
		}
	})
}

func TestSegmentOptions(t *testing.T) {
	s := storeWith(t, `line = ["session", "branch", "context", "model"]
icons = "unicode"
segments.session = {format = "on {}!", max = 5, icon = "S"}
segments.branch = {format = "on {}"}
segments.context = {bar = 3, icon = "", priority = -9}`)
	test.Equal(t, "the line", lineOf(Showcase(s, 0, test.Noon)).Plain(), "S on chec…! | █░░ 42% | ◆ Opus")
	test.Equal(t, "a narrow line", lineOf(Showcase(s, 22, test.Noon)).Plain(), "S on chec…! | ◆ Opus")
}

func TestEachPollHasASlotInEachProject(t *testing.T) {
	p := testhome.New(t, "")
	a, b, other := pollSlot(p, "ci", "/a"), pollSlot(p, "ci", "/b"), pollSlot(p, "disk", "/a")
	test.Equal(t, "two projects share a slot", a == b, false)
	test.Equal(t, "two polls share a folder", filepath.Dir(string(a)) == filepath.Dir(string(other)), false)
}

func FuzzTheme(f *testing.F) {
	f.Add("error = 'bold #fff000 on 3'\nblock = 'on red'", "capsule", uint8(40))
	f.Add("[colors]\nbranch = 'default on default'", "powerline", uint8(3))
	p := testhome.New(f, "")
	f.Fuzz(func(t *testing.T, colors, style string, columns uint8) {
		test.Write(filepath.Join(p.State, "mine.toml"), colors)
		test.Write(p.UserConfig, fmt.Sprintf("theme = 'mine.toml'\nstyle = %q\n%s", style, config.Starter))
		for row := range strings.SplitSeq(lineOf(Showcase(store.Open(p), 1+int(columns), test.Noon)).Plain(), "\n") {
			if strings.ContainsFunc(row, unicode.IsControl) || (render.Ruler{}).Width(row) > 1+int(columns) {
				t.Errorf("%q", row)
			}
		}
	})
}

func TestAQuestionAndADialogDifferInColourInEveryLook(t *testing.T) {
	eachLook(t, func(name string, s store.Store) {
		windows := &roster.Summary{Windows: []roster.Window{{Name: "a", Reason: roster.Permission}, {Name: "a", Reason: roster.Question}}}
		d := newSample(name, s, [][]string{{look.Agents}}, scene{windows: windows, now: test.Noon})
		var colors []paint.Color
		guest.EachSpan(d.DefaultLayout(), func(span *render.Span, _ bool) {
			if strings.ContainsAny(span.Text, "!?") {
				colors = append(colors, paint.ParseColor(cmp.Or(span.BG, span.FG)).Nearest())
			}
		})
		test.Equal(t, "whether they are alike in "+name, colors[0] == colors[len(colors)-1], false)
	})
}

func TestTheWindowsAreReadOnlyForALineThatCanShowThem(t *testing.T) {
	for settings, want := range map[string]bool{
		"": false, "line = ['model']": false, "line = ['agents']": true, "formatter.module = 'compact'": true,
	} {
		test.Equal(t, "with "+settings, StatusLine(storeWith(t, settings), "", 0, test.Noon).windows != nil, want)
	}
}
