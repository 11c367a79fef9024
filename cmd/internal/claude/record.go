package claude

import (
	"encoding/json"
	"fmt"

	"github.com/topicline/topicline/internal/files"
)

const recordVersion = 1

// A record is the file in which install notes what uninstall must put back.
type record struct {
	Version int `json:"version"`
	// Homes is keyed by Claude Code's folder.
	Homes map[string]*changes `json:"homes"`
}

type changes struct {
	Settings fileChanges `json:"settings"`
	State    fileChanges `json:"state"`
	// Skills has the sha256 of each file that was copied, by skill and name.
	Skills map[string]map[string]string `json:"skills"`
	// Folders were made by install.
	Folders []string `json:"folders"`
}

type fileChanges struct {
	// Created is set if the file did not exist.
	Created bool `json:"created"`
	// Before has the JSON text that stood at each changed place, and "" where
	// nothing did. A place is its names joined by dots. The place "" is the
	// whole text of a file that had no members.
	Before map[string]string `json:"before"`
}

func readRecord(path string) (record, error) {
	r := record{Version: recordVersion, Homes: map[string]*changes{}}
	text, missing, err := readText(path)
	if err != nil || missing {
		return r, err
	}
	if err = json.Unmarshal([]byte(text), &r); r.Version > recordVersion {
		return r, fmt.Errorf("%s was written by a newer topicline; upgrade topicline", path)
	}
	if err != nil || r.Homes == nil {
		return r, fmt.Errorf("%s is damaged; delete it, and topicline will go by what it recognises as its own", path)
	}
	return r, nil
}

func (r record) write(path string) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return files.Replace(path, append(data, '\n'))
}

// assumedChanges stands in for a lost record, as on a machine that got its
// settings from a dotfiles repository: all that is ours was added by us.
func assumedChanges() *changes {
	c := &changes{
		Settings: fileChanges{Before: map[string]string{}}, State: fileChanges{Before: map[string]string{serverPlace: ""}},
		Skills: map[string]map[string]string{},
	}
	for _, place := range append(rulePlaces(), "statusLine", commandPlace, intervalPlace, "permissions", "permissions.allow") {
		c.Settings.Before[place] = ""
	}
	for name, skill := range bundledSkills() {
		c.Skills[name] = skill.digests()
	}
	return c
}
