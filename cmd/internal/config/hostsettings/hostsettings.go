// Package hostsettings says which of a host's JSON settings files decides a setting.
package hostsettings

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/files"
)

// A File is one settings file. Its JSON has no comments.
type File struct {
	Path, JSON string
}

// Get returns the value that the names lead to. The last of a repeated name counts, as it does for a host.
func (f File) Get(names ...string) gjson.Result {
	value := gjson.Parse(f.JSON)
	for _, name := range names {
		var last gjson.Result
		for key, member := range value.ForEach {
			if key.Str == name {
				last = member
			}
		}
		value = last
	}
	return value
}

// At is Get for names that are joined by dots.
func (f File) At(place string) gjson.Result { return f.Get(strings.Split(place, ".")...) }

// Layers are files in order of strength, the strongest first.
type Layers []File

// Read leaves out a file that is missing or is not JSON, because Claude Code then does without it too.
func Read(paths ...string) (all Layers) {
	for _, path := range paths {
		if data, err := files.ReadStored(path, 16*files.MiB); err == nil && json.Valid(data) {
			all = append(all, File{Path: path, JSON: string(data)})
		}
	}
	return all
}

// First returns the file that decides a setting.
func (all Layers) First(place string) (File, bool) {
	for _, f := range all {
		if f.At(place).Type != gjson.Null {
			return f, true
		}
	}
	return File{}, false
}

// TurnsOn returns the path of the file that decides a setting if it sets it to true, and otherwise "".
func (all Layers) TurnsOn(place string) string {
	if f, _ := all.First(place); f.At(place).Type == gjson.True {
		return f.Path
	}
	return ""
}
