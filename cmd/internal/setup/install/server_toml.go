package install

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/tomledit"
)

type tomlServers struct {
	host    hosts.Host
	changes *fileChanges
	text    string
	done    []string
	missing bool
}

func openTOMLServers(h hosts.Host, changes *fileChanges) (t *tomlServers, err error) {
	t = &tomlServers{host: h, changes: changes}
	if t.text, t.missing, err = readText(h.ServerFile); err != nil {
		return nil, err
	}
	if err := tomledit.Decode(t.text, new(map[string]any)); err != nil {
		return nil, fmt.Errorf("%s:%w", h.ServerFile, err)
	}
	return t, nil
}

func (t *tomlServers) server() (Server, bool) {
	var file map[string]any
	_ = tomledit.Decode(t.text, &file) // An edit that spoilt it shows as no entry.
	servers, _ := file[t.host.Servers].(map[string]any)
	entry, found := servers[hosts.ServerName]
	var s struct {
		Server
		Variables []string `json:"env_vars"`
		Enabled   *bool
	}
	data, _ := json.Marshal(entry)
	_ = json.Unmarshal(data, &s) // A field of another type is left out.
	s.Passed = s.Variables
	if s.Enabled != nil && !*s.Enabled {
		s.BlockedBy = "enabled = false under [" + serverPlace(t.host) + "]"
	}
	return s.Server, found
}

func (t *tomlServers) set(value any, key ...string) error {
	key = append([]string{t.host.Servers, hosts.ServerName}, key...)
	text, err := tomledit.Set(t.text, value, key...)
	if err != nil {
		return fmt.Errorf("%s: %w", t.host.ServerFile, err)
	}
	t.changes.remember(strings.Join(key, "."), tomledit.Get(t.text, key...))
	t.text = text
	return nil
}

func (t *tomlServers) update(s Server) (err error) {
	before, found := t.server()
	if !found {
		t.changes.Created = t.changes.Created || t.missing
		t.changes.remember(serverPlace(t.host), "")
	}
	if s.Command != before.Command {
		err = t.set(s.Command, "command")
	}
	if !slices.Equal(s.Args, before.Args) {
		err = cmp.Or(err, t.set(s.Args, "args"))
	}
	if len(s.Passed) != len(before.Passed) {
		err = cmp.Or(err, t.set(s.Passed, "env_vars"))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		if s.Env[name] != before.Env[name] {
			err = cmp.Or(err, t.set(s.Env[name], "env", name))
		}
	}
	for _, tool := range hosts.Tools {
		if !found {
			err = cmp.Or(err, t.set("approve", "tools", tool, "approval_mode"))
		}
	}
	return err
}

func (t *tomlServers) restore() bool {
	text := t.text
	if _, added := t.changes.Before[serverPlace(t.host)]; added {
		t.text = tomledit.Remove(text, t.host.Servers, hosts.ServerName)
		return t.text != text
	}
	for place, lines := range t.changes.Before {
		t.text = tomledit.Restore(t.text, lines, strings.Split(place, ".")...)
	}
	if server, _ := t.server(); len(server.Env) == 0 {
		t.text = tomledit.Remove(t.text, t.host.Servers, hosts.ServerName, "env")
	}
	return t.text != text
}

func (t *tomlServers) did(change string) { t.done = append(t.done, change) }

func (t *tomlServers) step() Step {
	w := write{path: t.host.ServerFile, data: []byte(t.text)}
	if t.text == "" && t.changes.Created && isRegular(w.path) {
		w.data = nil
	}
	step := Step{Path: w.path, Changes: t.done, writes: []write{w}}
	if server, found := t.server(); found {
		step.byHand = "[" + serverPlace(t.host) + "]\n" + tomledit.Line("command", server.Command)
	}
	return step
}
