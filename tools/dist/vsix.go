package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/version"
)

// A .vsix is a zip with the extension in a folder, and these two files about it.
const (
	vsixTypes = `<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".js" ContentType="application/javascript"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".txt" ContentType="text/plain"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
`
	vsixManifest = `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="topicline" Version="%s" Publisher="topicline"/>
    <DisplayName>topicline</DisplayName>
    <Description xml:space="preserve">%s</Description>
    <GalleryFlags>Public</GalleryFlags>
    <Properties>
      <Property Id="Microsoft.VisualStudio.Code.Engine" Value="%s"/>
      <Property Id="Microsoft.VisualStudio.Code.ExtensionKind" Value="%s"/>
      <Property Id="Microsoft.VisualStudio.Code.ExecutesCode" Value="true"/>
    </Properties>
    <License>extension/LICENSE.txt</License>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
    <Asset Type="Microsoft.VisualStudio.Services.Content.License" Path="extension/LICENSE.txt" Addressable="true"/>
  </Assets>
</PackageManifest>
`
)

// writeVSIX packs the VS Code extension, with the release's version.
func writeVSIX(out string) error {
	scripts, _ := fs.Glob(os.DirFS("."), "vscode/*.js")
	sources := map[string]string{"extension/LICENSE.txt": "LICENSE", "extension/package.json": "vscode/package.json"}
	for _, script := range scripts {
		sources["extension/"+path.Base(script)] = script
	}
	contents := map[string][]byte{"[Content_Types].xml": []byte(vsixTypes)}
	for name, source := range sources {
		data, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		contents[name] = bytes.Replace(data, []byte(`"version": "0.0.0"`), fmt.Appendf(nil, `"version": %q`, version.Number), 1)
	}
	field := func(path string) string {
		return html.EscapeString(gjson.GetBytes(contents["extension/package.json"], path).Str)
	}
	contents["extension.vsixmanifest"] = fmt.Appendf(nil, vsixManifest,
		version.Number, field("description"), field("engines.vscode"), field("extensionKind.0"))
	// A fixed date keeps the build repeatable. With none, a zip has day 0 of month 0.
	earliest := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: earliest})
		if err == nil {
			_, err = w.Write(contents[name])
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), os.WriteFile(filepath.Join(out, "topicline-"+version.Number+".vsix"), packed.Bytes(), 0o644))
}
