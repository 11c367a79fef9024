package workshop

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/text/typo"
	"github.com/topicline/topicline/render"
)

// The files of the Go starter end in .txt, which keeps them out of this module.
//
//go:embed starters
var starterFiles embed.FS

// A Starter is a working formatter in one language.
type Starter struct {
	language string
	// Build is the command that makes the product, if it needs one.
	Build   string
	product string
}

var starters = []Starter{
	{"starlark", "", "layout.star"},
	{"go", "GOOS=wasip1 GOARCH=wasm go build -o layout.wasm .", "layout.wasm"},
	{"rust", "sh build.sh", "layout.wasm"},
	{"zig", "zig build-exe main.zig -target wasm32-wasi -O ReleaseSmall -femit-bin=layout.wasm", "layout.wasm"},
}

// Languages lists those that have a starter.
func Languages() (all []string) {
	for _, s := range starters {
		all = append(all, s.language)
	}
	return all
}

// New writes a starter and its fixtures into a folder. It returns the starter, and the path of what the config will name.
func New(language, dir string) (_ Starter, product string, err error) {
	i := slices.Index(Languages(), strings.ToLower(language))
	if i < 0 {
		return Starter{}, "", fmt.Errorf("there is no starter for %.40q; %s", language, typo.Nearest(language, Languages()))
	}
	contents, err := starters[i].contents()
	if err != nil {
		return Starter{}, "", err
	}
	for name := range contents {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return Starter{}, "", fmt.Errorf("%s exists already, so nothing was written; choose another folder", filepath.Join(dir, name))
		}
	}
	if err := refuseOdd(filepath.Join(dir, fixturesFolder)); err != nil {
		return Starter{}, "", err
	}
	err = os.MkdirAll(filepath.Join(dir, fixturesFolder), 0o777)
	for name, data := range contents {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), data, 0o666)
		}
	}
	return starters[i], filepath.Join(dir, starters[i].product), err
}

// contents has fixtures that expect the default line.
func (s Starter) contents() (map[string][]byte, error) {
	contents := map[string][]byte{}
	paths, _ := fs.Glob(starterFiles, "starters/"+s.language+"/*")
	for _, file := range paths {
		contents[strings.TrimSuffix(path.Base(file), ".txt")], _ = starterFiles.ReadFile(file)
	}
	for _, sample := range draw.Fixtures() {
		request, err := sample.Request()
		var indented bytes.Buffer
		if err = cmp.Or(err, json.Indent(&indented, request, "", " ")); err != nil {
			return nil, err
		}
		name := filepath.Join(fixturesFolder, sample.Name)
		contents[name+".json"] = append(indented.Bytes(), '\n')
		contents[name+".txt"] = []byte(render.Fit(sample.DefaultLayout(), sample.Frame.Options).Plain() + "\n")
	}
	return contents, nil
}
