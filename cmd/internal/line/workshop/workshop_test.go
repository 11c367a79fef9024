package workshop

import (
	"fmt"
	"net/url"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/render"
)

func TestWhatFailsACheck(t *testing.T) {
	items := []render.Item{{Topic: "ci", Text: "Tests 41/50", Level: core.Error}, {Topic: "memo", Text: "deploy at 5", Level: core.Info}}
	for line, want := range map[string]error{
		" \n": ErrDrawsNothing, "deploy…": ErrDropsError, "TESTS deploy": nil, "ci memo": nil, "1 error": nil,
	} {
		test.Prints(t, fmt.Sprint(want), judge(line, "Tests 41/50", items))
	}
	test.Prints(t, "<nil>", judge("", "", nil))
}

func TestPlainHTTPIsOnlyForLoopback(t *testing.T) {
	for address, want := range map[string]bool{
		"https://example.com": true, "http://localhost:1": true, "http://[::1]": true,
		"http://example.com": false, "http://127.0.0.1.example.com": false, "file:///x": false,
	} {
		test.Prints(t, fmt.Sprint(address, " ", want), address, checkScheme(test.Must(url.Parse(address))) == nil)
	}
}

func TestADiffShowsEachRowThatDiffers(t *testing.T) {
	test.Prints(t, "--- a.txt\n+++ what the formatter draws\n same\n-old\n+new\n+more", diff("a.txt", "same\nold", "same\nnew\nmore"))
}

func TestAStartersFixturesDependOnNothingHere(t *testing.T) {
	first := test.Must(starters[0].contents())
	t.Setenv("NO_COLOR", "1")
	t.Setenv("HOME", t.TempDir())
	test.Prints(t, "true", reflect.DeepEqual(first, test.Must(starters[0].contents())))
	test.Has(t, string(first[filepath.Join("fixtures", "whole-line.txt")]), "Opus", "tests 41/50")
}

// No sandbox lies beside a test, so every fixture must fail, and none may crash.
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
