package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/topicline/topicline/internal/version"
)

// A manifest is a package.json. It has no field for scripts, so that installing runs nothing.
type manifest struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Description string            `json:"description"`
	License     string            `json:"license"`
	OS          []string          `json:"os,omitempty"`
	CPU         []string          `json:"cpu,omitempty"`
	Bin         map[string]string `json:"bin,omitempty"`
	Optional    map[string]string `json:"optionalDependencies,omitempty"`
	// PreferUnplugged keeps Yarn from leaving the programs in a zip.
	PreferUnplugged bool `json:"preferUnplugged,omitempty"`
}

// nodeNames has the systems and architectures that Node calls by other names than Go does.
var nodeNames = strings.NewReplacer("windows", "win32", "amd64", "x64")

// writeNPM writes a package for each folder's platform, and the one that depends on them all, into out/npm.
func writeNPM(out string, folders []string) error {
	main := manifest{Name: "topicline", Description: "A status line and an inbox for coding agents", Optional: map[string]string{}}
	for _, folder := range folders {
		target := nodeNames.Replace(strings.TrimPrefix(filepath.Base(folder), "topicline-"+version.Number+"-"))
		system, architecture, _ := strings.Cut(target, "-")
		platform := manifest{
			Name: "topicline-" + target, Description: "topicline's programs for " + target,
			OS: []string{system}, CPU: []string{architecture}, PreferUnplugged: true,
		}
		main.Optional[platform.Name] = version.Number
		if err := writePackage(out, platform, func(root string) error { return os.CopyFS(root, os.DirFS(folder)) }); err != nil {
			return err
		}
	}
	// The programs that hosts run are left out, so that none is ever found on PATH behind Node.
	main.Bin = map[string]string{"topicline": "bin/topicline.js", "topicline-hub": "bin/topicline-hub.js"}
	return writePackage(out, main, func(root string) error {
		err := copyFile("README.md", filepath.Join(root, "README.md"))
		for _, launcher := range main.Bin {
			err = errors.Join(err, copyFile("packaging/npm/launch.js", filepath.Join(root, launcher)))
		}
		return err
	})
}

// writePackage packs what fill puts into a folder, as `npm pack` would.
func writePackage(out string, m manifest, fill func(root string) error) error {
	scratch, err := os.MkdirTemp("", "topicline-npm")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	root := filepath.Join(scratch, "package")
	m.Version = version.Number
	m.License = "MIT"
	text, _ := json.MarshalIndent(m, "", "  ") // It has only text.
	var archive bytes.Buffer
	err = errors.Join(
		fill(root), copyFile("LICENSE", filepath.Join(root, "LICENSE")), writeFile(filepath.Join(root, "package.json"), append(text, '\n')),
		normalize(root), writeTar(&archive, root),
	)
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(out, "npm", m.Name+"-"+m.Version+".tgz"), archive.Bytes())
}

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeFile(to, data)
}

func writeFile(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644))
}
