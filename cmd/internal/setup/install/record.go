package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/internal/files"
)

const (
	recordVersion = 1
	maxFileBytes  = 256 * files.MiB // .claude.json grows with use
)

// A record is the file in which install notes what uninstall must put back.
type record struct {
	Version int `json:"version"`
	// Homes is keyed by a host's folder, or by a folder or file that hosts share.
	Homes map[string]*changes `json:"homes"`
}

type changes struct {
	// Settings is for the file with the status line, and State for the one with the servers.
	Settings fileChanges `json:"settings"`
	State    fileChanges `json:"state"`
	// Hooks is for a file that has only hooks.
	Hooks fileChanges `json:"hooks,omitzero"`
	// Skills has the sha256 of each file that was copied, by skill and name.
	Skills map[string]map[string]string `json:"skills"`
	// Files has the sha256 of each other file that was written whole, by path.
	Files map[string]string `json:"files,omitempty"`
	// Folders were made by install.
	Folders []string `json:"folders"`
	// Users are the folders of the hosts that need a shared folder.
	Users []string `json:"users,omitempty"`
}

type fileChanges struct {
	// Created is set if the file did not exist.
	Created bool `json:"created"`
	// Before has the text that stood at each changed place, and "" where
	// nothing did. The place "" is the whole text of a file that had no members.
	Before map[string]string `json:"before"`
	// Hooked has, by event, the commands that ran `topicline hook` already. They have no
	// fixed place, because the user's other hooks come and go around them.
	Hooked map[string][]string `json:"hooked,omitempty"`
}

// remember keeps the first thing that stood at a place.
func (c *fileChanges) remember(place, before string) { keepFirst(&c.Before, place, before) }

// keepFirst adds an entry unless the key has one, even an empty one, so that a later install changes no note of the first.
func keepFirst[V any](notes *map[string]V, key string, value V) {
	if *notes == nil {
		*notes = map[string]V{}
	}
	if _, known := (*notes)[key]; !known {
		(*notes)[key] = value
	}
}

func readText(path string) (text string, missing bool, err error) {
	data, err := files.Read(path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return "", true, nil
	}
	return string(data), false, err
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

func (r record) text() []byte {
	data, _ := json.MarshalIndent(r, "", "  ") // It has only text, and maps and lists of it.
	return append(data, '\n')
}

// home returns the changes in a folder, which it adds if need be.
func (r record) home(folder string) *changes {
	if r.Homes[folder] == nil {
		r.Homes[folder] = new(changes)
	}
	return r.Homes[folder]
}

// IsSetUp reports whether install was run for a host, or its server is registered some other way.
func IsSetUp(h hosts.Host, p paths.Paths) bool {
	if r, _ := readRecord(p.InstallRecord()); r.Homes[h.Folder] != nil {
		return true
	}
	server, _, _ := ReadServer(h)
	return server.IsOurs()
}

// assumedChanges stands in for a lost record, as on a machine that got its
// settings from a dotfiles repository: all that is ours was added by us.
func assumedChanges(h hosts.Host, where paths.Paths) *changes {
	c := &changes{Skills: map[string]map[string]string{}, Files: map[string]string{}}
	c.inFile(h, h.ServerFile).remember(serverPlace(h), "")
	for _, place := range slices.Concat(rulePlaces(h, hosts.ServerName), rulePlaces(h, hosts.PluginServer), containers(h.Allow),
		containers(h.StatusLine)) {
		c.Settings.remember(place, "")
	}
	c.Settings.remember(h.StatusLine+".command", "")
	c.Settings.remember(h.StatusLine+".refreshInterval", "")
	c.Settings.remember(h.StatusLine+"."+h.LineSwitch, "")
	p, _ := findPrograms(where) // Without them, the files that name them are not recognised, and stay.
	if h.Hooks.Whole != nil {
		c.Files[h.Hooks.File] = files.SHA256([]byte(h.Hooks.Whole(p.hookCall(h))))
	}
	for name, skill := range bundledSkills() {
		c.Skills[name] = skill.digests()
	}
	for path, text := range p.allowingFiles(h) {
		c.Files[path] = files.SHA256([]byte(text))
	}
	return c
}

// inFile returns the changes to one of a host's files.
func (c *changes) inFile(h hosts.Host, path string) *fileChanges {
	switch path {
	case h.SettingsFile:
		return &c.Settings
	case h.ServerFile:
		return &c.State
	default:
		return &c.Hooks
	}
}
