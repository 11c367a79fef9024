package main

import (
	"archive/tar"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/internal/version"
)

func unpack(path string) (texts map[string]string, modes map[string]int64) {
	file := test.Must(os.Open(path))
	defer file.Close()
	texts, modes = map[string]string{}, map[string]int64{}
	archive := tar.NewReader(test.Must(gzip.NewReader(file)))
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		texts[header.Name] = string(test.Must(io.ReadAll(archive)))
		modes[header.Name] = header.Mode
	}
	return texts, modes
}

func TestNPMPackagesHaveNodesNamesAndNoScript(t *testing.T) {
	out := t.TempDir()
	t.Chdir("../..")
	t.Setenv("SOURCE_DATE_EPOCH", "1000000000")
	var folders []string
	for _, target := range []string{"windows-amd64", "darwin-arm64"} {
		folders = append(folders, filepath.Join(out, "topicline-"+version.Number+"-"+target))
		test.Write(filepath.Join(folders[len(folders)-1], "bin", "topicline"), target)
	}
	test.Check(writeNPM(out, folders))

	texts, modes := unpack(filepath.Join(out, "npm", "topicline-win32-x64-"+version.Number+".tgz"))
	test.Equal(t, "the platform", gjson.Get(texts["package/package.json"], "[os.0,cpu.0]").Raw, `["win32","x64"]`)
	test.Equal(t, "its program", texts["package/bin/topicline"], "windows-amd64")
	if runtime.GOOS != "windows" {
		test.Equal(t, "the program's mode", modes["package/bin/topicline"], 0o755)
	}
	texts, _ = unpack(filepath.Join(out, "npm", "topicline-"+version.Number+".tgz"))
	main := gjson.Parse(texts["package/package.json"])
	test.Equal[any](t, "the dependencies", main.Get("optionalDependencies").Value(),
		map[string]any{"topicline-win32-x64": version.Number, "topicline-darwin-arm64": version.Number})
	test.Equal(t, "the scripts", main.Get("scripts").Raw, "")
	test.Has(t, texts["package/"+main.Get("bin.topicline").Str], "#!/usr/bin/env node")
}

func TestTheScriptGetsTheReleasesAddress(t *testing.T) {
	out := t.TempDir()
	t.Chdir("../..")
	test.Check(writeScript(out, "https://example.com/v1"))
	test.Has(t, string(test.Must(os.ReadFile(filepath.Join(out, scriptName)))), "release=${TOPICLINE_RELEASE_URL:-https://example.com/v1}\n")
	test.Has(t, writeScript(out, "https://example.com/$(x)"), "a shell would change")
}

func TestEveryThemeHasItsLicence(t *testing.T) {
	t.Chdir("../..")
	themes := regexp.MustCompile(`(?m)^\t\{"([a-z-]+)", "#`).FindAllSubmatch(test.Must(os.ReadFile("cmd/internal/config/theme/theme.go")), -1)
	if len(themes) == 0 {
		t.Fatal("no theme was found")
	}
	notices := test.Must(thirdPartyNotices())
	for _, theme := range themes {
		if !regexp.MustCompile(`(?m)^([a-z-]+, )?` + string(theme[1]) + `[,:].* Copyright `).Match(notices) {
			t.Errorf("packaging/palettes.txt lacks %s", theme[1])
		}
	}
	test.Has(t, string(notices), "==== github.com/nats-io/nats.go: LICENSE")
}
