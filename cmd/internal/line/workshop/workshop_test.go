package workshop

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/render"
)

func TestWhatFailsACheck(t *testing.T) {
	items := []render.Item{{Topic: "ci", Text: "Tests 41/50", Level: core.Error}, {Topic: "memo", Text: "deploy at 5", Level: core.Info}}
	for line, want := range map[string]error{
		" \n": errDrawsNothing, "deploy…": errDropsError, "TESTS deploy": nil, "ci memo": nil, "1 error": nil,
	} {
		test.Equal(t, "the verdict on "+line, judge(line, "Tests 41/50", items), want)
	}
	test.Equal(t, "the verdict with nothing to show", judge("", "", nil), nil)
}

func TestPlainHTTPIsOnlyForLoopback(t *testing.T) {
	for address, want := range map[string]bool{
		"https://example.com": true, "http://localhost:1": true, "http://[::1]": true,
		"http://example.com": false, "http://127.0.0.1.example.com": false, "file:///x": false,
	} {
		test.Equal(t, address+" is allowed", checkScheme(test.Must(url.Parse(address))) == nil, want)
	}
}

func TestADiffShowsEachRowThatDiffers(t *testing.T) {
	const want = "--- a.txt\n+++ what the formatter draws\n same\n-old\n+new\n+more"
	test.Equal(t, "the diff", diff("a.txt", "same\nold", "same\nnew\nmore"), want)
}

func TestAStartersFixturesDependOnNothingHere(t *testing.T) {
	first := test.Must(starters[0].contents())
	t.Setenv("NO_COLOR", "1")
	t.Setenv("HOME", t.TempDir())
	test.Equal(t, "the files", test.Must(starters[0].contents()), first)
	test.Has(t, string(first[filepath.Join("fixtures", "whole-line.txt")]), "Opus", "tests 41/50")
	test.Has(t, string(first[filepath.Join("fixtures", "windows.txt")]), "? billing 1m: Postgres or SQLite? | ✗ docs 1h | 1 working")
	test.Has(t, string(first[filepath.Join("fixtures", "windows.json")]), `"label": "billing"`)
}

// The script is broken, so every fixture must fail, and none may crash.
func FuzzFixture(f *testing.F) {
	f.Add(test.Must(starters[0].contents())[filepath.Join("fixtures", "whole-line.json")], "line\r\n")
	f.Add([]byte(`{"abi":1,"topics":[null],"columns":-1e99}`), "")
	f.Add([]byte(`null`), "")
	f.Setenv("PATH", "")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, request []byte, line string) {
		test.Write(filepath.Join(dir, "a.json"), string(request))
		var report strings.Builder
		if Test(t.Context(), &report, guest.Formatter{Script: "a.star", Source: "x"}, test.Must(Fixtures(dir)), false) != 1 ||
			strings.Contains(report.String(), "\x1b") || trimRows(trimRows(line)) != trimRows(line) {
			t.Errorf("%q", report.String())
		}
	})
}

func TestAFixtureThatIsALinkIsNeitherPrintedNorOverwritten(t *testing.T) {
	for _, name := range []string{"fixtures/a.txt", "fixtures/a.json", "fixtures", "layout.star"} {
		dir, secret := t.TempDir(), filepath.Join(t.TempDir(), "secret")
		test.Write(secret, "private")
		test.Write(filepath.Join(dir, "fixtures", "a.json"), `{"abi":1,"topics":[]}`)
		test.Check(os.RemoveAll(filepath.Join(dir, name)))
		if err := os.Symlink(secret, filepath.Join(dir, name)); err != nil {
			t.Skip(err)
		}
		fixtures, err := Fixtures(dir)
		if err == nil {
			_, err = Beside(fixtures[0])
		}
		if err == nil {
			_, err = testOne(t.Context(), guest.Formatter{}, fixtures[0], true)
		}
		test.Has(t, err, filepath.FromSlash(name)+" is a link")
		test.Equal(t, "the file behind "+name, string(test.Must(os.ReadFile(secret))), "private")
	}
}

func TestAFileIsAModuleOrAScriptByItsContents(t *testing.T) {
	test.Equal(t, "a module", test.Must(extensionOf([]byte(moduleMagic), files.SHA256([]byte(moduleMagic)))), ".wasm")
	test.Equal(t, "the largest script", test.Must(extensionOf(make([]byte, guest.MaxScriptBytes), "")), ".star")
	_, err := extensionOf(make([]byte, guest.MaxScriptBytes+1), "")
	test.Has(t, err, "limit of 1 MiB")
	_, err = extensionOf(nil, "0123")
	test.Has(t, err, "and not 0123")
}

func TestALayoutHidesAWindowOnlyIfTheDefaultLineShowsIt(t *testing.T) {
	windows := []render.Window{{Label: "api"}}
	test.Equal(t, "a layout without it", hidesWindow("ci", "? api | ci", windows), true)
	test.Equal(t, "a layout with it", hidesWindow("api", "? api | ci", windows), false)
	test.Equal(t, "a line without agents", hidesWindow("ci", "ci", windows), false)
	test.Equal(t, "no windows", hidesWindow("ci", "ci", nil), false)
}
