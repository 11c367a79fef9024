package install

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
)

// A Server is an entry in a host's list of MCP servers.
type Server struct {
	Command string
	Args    []string
	Env     map[string]string
	// Passed are the variables that the host is told to hand on from its own environment.
	Passed []string
	// BlockedBy names the setting that keeps the host from starting it, if there is one.
	BlockedBy string
}

// IsTopicsOnly reports whether the entry is that of `install --topics-only`.
func (s Server) IsTopicsOnly() bool { return slices.Contains(s.Args, hosts.TopicsOnly) }

// IsOurs reports whether the entry runs topicline-mcp.
func (s Server) IsOurs() bool {
	return strings.TrimSuffix(s.Command[strings.LastIndexAny(s.Command, `/\`)+1:], ".exe") == "topicline-mcp"
}

// A serverFile is a host's list of MCP servers, in JSON or in TOML.
type serverFile interface {
	// server returns the entry with our name, and whether there is one.
	server() (Server, bool)
	// update adds the entry, or changes it where it differs.
	update(Server) error
	// restore undoes update, and reports whether that changed anything.
	restore() bool
	did(change string)
	step() Step
}

func openServers(h hosts.Host, changes *fileChanges) (serverFile, error) {
	if filepath.Ext(h.ServerFile) == ".toml" {
		return openTOMLServers(h, changes)
	}
	e, err := edit(h.ServerFile, h.Strict, changes)
	return jsonServers{h, e}, err
}

// ReadServer returns a host's entry with our name, and whether there is one.
func ReadServer(h hosts.Host) (Server, bool, error) {
	file, err := openServers(h, new(fileChanges))
	if err != nil {
		return Server{}, false, err
	}
	server, found := file.server()
	return server, found, nil
}

func serverPlace(h hosts.Host) string { return h.Servers + "." + hosts.ServerName }

func installServer(file serverFile, h hosts.Host, program string, cfg config.Config, topicsOnly bool) error {
	before, found := file.server()
	if found && !before.IsOurs() {
		return fmt.Errorf("%s has another MCP server named %s; remove it there, then try again", h.ServerFile, hosts.ServerName)
	}
	want := Server{Command: program, Args: before.Args, Env: map[string]string{}, Passed: slices.Clone(before.Passed)}
	if topicsOnly != before.IsTopicsOnly() {
		want.Args = slices.DeleteFunc(append([]string{}, before.Args...), func(arg string) bool { return arg == hosts.TopicsOnly })
		if topicsOnly {
			want.Args = append(want.Args, hosts.TopicsOnly)
		}
	}
	if isLasting(before.Command, program) {
		want.Command = before.Command
	}
	// A host may start the server with little more than HOME and PATH.
	maps.Copy(want.Env, before.Env)
	maps.Copy(want.Env, paths.Variables())
	for _, name := range slices.Concat(h.Passes, cfg.SecretVariables()) {
		if h.FiltersEnv && want.Env[name] == "" && !slices.Contains(want.Passed, name) {
			want.Passed = append(want.Passed, name)
		}
	}
	if want.Command == before.Command && slices.Equal(want.Args, before.Args) && maps.Equal(want.Env, before.Env) &&
		len(want.Passed) == len(before.Passed) {
		return nil
	}
	file.did("register the MCP server " + strings.Join(append([]string{want.Command}, want.Args...), " "))
	return file.update(want)
}

func uninstallServer(file serverFile) {
	if server, _ := file.server(); !server.IsOurs() || !file.restore() {
		return
	}
	if _, found := file.server(); found {
		file.did("put back the MCP server's earlier entry")
	} else {
		file.did("remove the MCP server")
	}
}
