package main

import (
	"archive/zip"
	"io/fs"
	"path"
	"path/filepath"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/internal/version"
)

func TestTheExtensionIsPackedWithTheReleasesVersion(t *testing.T) {
	out := t.TempDir()
	t.Chdir("../..")
	test.Check(writeVSIX(out))
	archive := test.Must(zip.OpenReader(filepath.Join(out, "topicline-"+version.Number+".vsix")))
	defer func() { _ = archive.Close() }()
	test.Equal(t, "date", archive.File[0].Modified.Format(time.DateOnly), "1980-01-01")
	manifest := gjson.ParseBytes(test.Must(fs.ReadFile(archive, "extension/package.json")))
	test.Equal(t, "version", manifest.Get("version").Str, version.Number)
	test.Has(t, string(test.Must(fs.ReadFile(archive, path.Join("extension", manifest.Get("main").Str)))), "function activate")
}
