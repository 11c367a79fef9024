package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/test"
)

func load(t *testing.T, text string) Config {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(paths.Paths{UserConfig: path})
}

func TestReferenceFileHasEveryDefault(t *testing.T) {
	const reference = "../../../config.toml"
	want := Defaults()
	want.isChosen = true
	if got := Load(paths.Paths{Override: reference}); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	var values map[string]any
	if _, err := toml.DecodeFile(reference, &values); err != nil {
		t.Fatal(err)
	}
	for key := range new(Config).userKeys(new(file)) {
		if values[key] == nil {
			t.Errorf("config.toml lacks %s", key)
		}
	}
}

var mistakes = map[string]string{
	"ttl = 24":                              `config.toml:1: ttl: 24 has no unit; write "24s", "24m", "24h" or "24d"`,
	"\n\nttl = \"-1h\"":                     `config.toml:3: ttl: "-1h" is not a length of time`,
	"line = ['modle']":                      `line: "modle" is not a segment; did you mean "model"?`,
	"line = ['txt:a b']":                    `did you mean "text:"?`,
	"line = ['model', ['cost']]":            `only rows of them`,
	"line = 'model'":                        `must be a list of segments`,
	"line = ['topic:[']":                    `is not a pattern`,
	"colors.eror = 'red'":                   `did you mean "error"?`,
	"colors.error = '#f00'":                 `must be a colour`,
	"[poll.x]\ncommand = 'x'":               `poll.x: it needs every`,
	"ttl = 24h":                             `go in quotes`,
	"ttl = \"1h\"\nTTL = \"2h\"":            `config.toml:2: TTL: unknown key; did you mean "ttl"?`,
	"seperator = \"/\"":                     `did you mean "separator"?`,
	"whatever = 1":                          `unknown key; use one of ambiguous_width,`,
	"size = \"16\"":                         `size: must be a whole number from 1 to 500, without quotes`,
	"max_rows = 9":                          `from 1 to 8`,
	"pin = \"ci\"":                          `pin: must be a list`,
	"separator = “/”":                       `use straight quotes`,
	"size = 1\nsize = 2":                    `config.toml:2: size: Key 'size' has already been defined`,
	"\xff\xfes\x00i\x00":                    `UTF-16`,
	"size =\u00a01":                         `no-break space`,
	"[channels.pager]":                      `config.toml:1: channels.pager: it needs a known type`,
	"[channels.slack]\n[channels.Slack]":    `this name is taken`,
	"[channels.statusline]":                 `this name is taken`,
	"[channels.log]\nforward = ['eror']":    `config.toml:2: channels.log.forward: item 1 is not known; did you mean "error"?`,
	"[fleet]\nsources = ['apra']":           `fleet.sources: item 1 is not known`,
	"formatter = 'powerline'":               `must be a table; start it with the line [formatter]`,
	"theme = 'nrod'":                        `did you mean "nord"?`,
	"style = 'capsul'":                      `did you mean "capsule"?`,
	"colors.ok = 'bold gren'":               `did you mean "green"?`,
	"segments.branch.fromat = '{}'":         `did you mean "format"?`,
	"segments.branch.warn = 1":              `unknown key`,
	"segments.branch.format = 'on'":         `must have {}`,
	"formatter.url = 'https://example.com'": `url needs sha256`,
	"[jump]\ntheme = 'nord'":                `2: jump.theme: theme does not belong under [jump]; move it above`,
	"quiet_after = '5m'":                    `1: quiet_after: quiet_after belongs in a table; move it below the line [fleet]`,
	"command = 'x'":                         `the line [jump] or [poll.NAME]`,
	"[jump]\nforward = []":                  `unknown key; use one of command`,
	"# See https://x.invalid\rsize = 9\r":   `save the file with LF or CRLF`,
	"size = 9\rttl = '1h'\r":                `save the file with LF or CRLF`,
	"size = 9\r\nttl = 24h\r\n":             `go in quotes`,
	"[remotes]\nttl = '1h'":                 `ttl does not belong under [remotes]`,
	"[channels.log]\nline = ['model']":      `line does not belong under [channels.log]`,
	"[poll.x]\nsize = 0":                    `poll.x.size: must be a whole number`,
	"[poll.line]\ncommand = 'x'":            `poll.line: it needs every`,
	"formatter.tick = '10ms'":               `"1s" at least`,
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range mistakes {
		if err := load(t, text).Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestRightKeysApplyBesideWrongOnes(t *testing.T) {
	c := load(t, "\uFEFFsize = 0\r\nseparator = \" / \"\r\nmargin = -1\r\n")
	if c.Separator != " / " || c.Size != 16 || c.Err == nil || strings.Count(c.Err.Error(), "config.toml:") != 2 {
		t.Errorf("got %+v", c)
	}
}

func TestTheHintsKnowEveryKeyOfTheirTables(t *testing.T) {
	for heading, names := range tableKeys {
		_, known, _ := strings.Cut(load(t, "["+heading+"]\nqqqqqqqq = 1").Err.Error(), "use one of ")
		test.Equal(t, "the keys of "+heading, names, strings.ReplaceAll(known, ",", ""))
	}
}
