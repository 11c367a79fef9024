package statusline

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/internal/test"
)

// Nothing is known to make a real run panic, so a child of the test makes one do so.
func TestAPanicStillGivesALine(t *testing.T) {
	if where := os.Getenv("PANIC_IN"); where != "" {
		r := new(run)
		r.known.Store(&progress{line: func(marker string) string { return "topics " + marker }})
		r.end(r.guard(func() progress {
			if where == "reading" {
				panic("oops")
			}
			return progress{line: func(string) string { panic("oops") }}
		}))
	}
	for where, want := range map[string]string{"reading": "topics ⚠ crash (topicline doctor)\n", "fitting": "⚠ crash (topicline doctor)\n"} {
		cmd := exec.Command(os.Args[0], "-test.run=TestAPanic", "-test.paniconexit0=false")
		cmd.Env = append(os.Environ(), "PANIC_IN="+where, "GORACE=atexit_sleep_ms=0")
		var warning strings.Builder
		cmd.Stderr = &warning
		if out, err := cmd.Output(); string(out) != want || err != nil {
			t.Errorf("%s: %q, %v", where, out, err)
		}
		test.Has(t, warning.String(), "topicline has a bug: oops")
	}
}

func TestFlags(t *testing.T) {
	for args, want := range map[string]string{
		"--base=b --config c": "<nil>", "--base b --bsae x": "statusline has no flag --bsae",
		"stray --base b": `statusline takes no argument "stray"`, "--base b --base-refresh 5": "--base-refresh: 5 has no unit",
	} {
		if f, err := ParseFlags(strings.Fields(args)); f.Base != "b" || !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%s: %+v, %v", args, f, err)
		}
	}
}

func TestTheValuesThatFlagsTake(t *testing.T) {
	for args, want := range map[string]struct {
		flags   Flags
		mistake string
	}{
		"--format json":        {Flags{Format: "json"}, "<nil>"},
		"--format ansi":        {Flags{Format: "ansi"}, "<nil>"},
		"--format html":        {Flags{}, "use ansi or json"},
		"--env A=b=c --env B=": {Flags{Env: []string{"A=b=c", "B="}}, "<nil>"},
		"--env =b":             {Flags{}, "write it as NAME=VALUE"},
		"--env A":              {Flags{}, "write it as NAME=VALUE"},
	} {
		flags, err := ParseFlags(strings.Fields(args))
		test.Equal(t, args, flags, want.flags)
		test.Has(t, fmt.Sprint(err), want.mistake)
	}
}

func TestTheWidthAllowsForTheHostsPadding(t *testing.T) {
	for name, c := range map[string]struct {
		config, settings, columns string
		terminal, want            int
	}{
		"no width is known":                 {},
		"the terminal's width":              {terminal: 100, want: 96},
		"COLUMNS comes before the terminal": {columns: "50", terminal: 100, want: 46},
		"a tiny terminal":                   {terminal: 3, want: 1},
		"padding is on both sides":          {settings: `{"statusLine":{"padding":3}}`, terminal: 100, want: 90},
		"a margin that allows for it":       {config: "margin = 20", settings: `{"statusLine":{"padding":3}}`, terminal: 100, want: 80},
		"a small margin without padding":    {config: "margin = 1", settings: `{"statusLine":{"padding":0}}`, terminal: 100, want: 99},
	} {
		t.Run(name, func(t *testing.T) {
			profile := t.TempDir()
			t.Setenv("CLAUDE_CONFIG_DIR", profile)
			t.Setenv("COLUMNS", c.columns)
			test.Write(filepath.Join(profile, "settings.json"), c.settings)
			test.Equal(t, "the columns", ColumnsIn(store.Open(testhome.New(t, c.config)), c.terminal), c.want)
		})
	}
}

func TestWhatARunDraws(t *testing.T) {
	for name, c := range map[string]struct {
		flags  Flags
		prefix string
	}{
		"for a terminal":                {Flags{}, "hello"},
		"JSON, which has no base line":  {Flags{Format: "json", Base: "exit 1"}, "{"},
		"a file that cannot be applied": {Flags{Config: "no-such.toml"}, "⚠ config"},
	} {
		t.Run(name, func(t *testing.T) {
			home := testhome.NewUser(t)
			t.Setenv("TOPICLINE_HOME", home)
			t.Setenv("COLUMNS", "")
			t.Setenv("NO_COLOR", "1")
			test.Write(filepath.Join(home, "config.toml"), "line = ['text:hello']")
			r := &run{Flags: c.flags, start: time.Now()}
			r.Project = home
			r.known.Store(&progress{line: r.onlyMarker})
			p := r.draw(nil)
			line := p.line(p.faults.Marker())
			test.Equal(t, "the start of "+line, strings.HasPrefix(line, c.prefix), true)
			test.Equal(t, "whether it has the text", strings.Contains(line, "hello"), c.flags.Config == "")
			test.Equal(t, "whether there is a fault", len(p.faults) > 0, c.flags.Config != "")
		})
	}
}

func TestAMarkerAloneIsInTheFormatThatWasAskedFor(t *testing.T) {
	test.Equal(t, "for a terminal", new(run).onlyMarker("⚠ timeout"), "⚠ timeout")
	test.Has(t, (&run{Flags: Flags{Format: "json"}}).onlyMarker("⚠ timeout"), `{"`, `"⚠ timeout"`)
}
