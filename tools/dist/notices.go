package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// thirdPartyNotices gathers the licences of what the programs link and of the palettes, which ask to travel with binaries.
func thirdPartyNotices() ([]byte, error) {
	const format = `{{if .Standard}}Go {{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}`
	list := exec.Command("go", "list", "-deps", "-f", format, "./cmd/...", "./formatters/...")
	// Windows links all that the other systems do, and a little more.
	list.Env, list.Stderr = append(os.Environ(), "GOOS=windows"), os.Stderr
	listed, err := list.Output()
	if err != nil {
		return nil, err
	}
	var notices bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(listed)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := strings.ToUpper(entry.Name())
			if !entry.IsDir() && (strings.HasPrefix(name, "LICENSE") || name == "COPYING" || name == "NOTICE") {
				text, err := fs.ReadFile(os.DirFS(dir), entry.Name())
				if err != nil {
					return nil, err
				}
				fmt.Fprintf(&notices, "==== %s: %s\n\n%s\n", module, entry.Name(), text)
			}
		}
	}
	palettes, err := os.ReadFile("packaging/palettes.txt")
	return fmt.Appendf(notices.Bytes(), "==== Palettes\n\n%s", palettes), err
}
