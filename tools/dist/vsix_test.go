package main

import (
	"archive/zip"
	"encoding/xml"
	"fmt"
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

	var listing struct {
		Description string `xml:"Metadata>Description"`
		Properties  []struct {
			ID    string `xml:"Id,attr"`
			Value string `xml:",attr"`
		} `xml:"Metadata>Properties>Property"`
	}
	test.Check(xml.Unmarshal(test.Must(fs.ReadFile(archive, "extension.vsixmanifest")), &listing))
	test.Equal(t, "the description", listing.Description, manifest.Get("description").Str)
	test.Has(t, fmt.Sprint(listing.Properties), "Engine "+manifest.Get("engines.vscode").Str+"}", "ExtensionKind workspace}")
}
