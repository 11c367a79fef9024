package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/install"
	"github.com/topicline/topicline/internal/mcpclient"
	"github.com/topicline/topicline/internal/proc"
)

const handshakeTime = 10 * time.Second

func (c hostCheck) checkServer(ctx context.Context) {
	server, found, err := install.ReadServer(c.host)
	switch {
	case err != nil:
		c.report("registration", "", err, "mend the file; "+c.host.Title+" cannot read it either")
	case !found:
		c.fault("registration", c.reinstall(), "%s has no MCP server named %s", c.host.ServerFile, hosts.ServerName)
	case !server.IsOurs():
		c.fault(
			"registration",
			"remove it there, then "+c.reinstall(),
			"the MCP server named %s in %s is another program",
			hosts.ServerName,
			c.host.ServerFile,
		)
	case server.BlockedBy != "":
		c.fault("registration", "change that setting", "%s in %s keeps the server from starting", server.BlockedBy, c.host.ServerFile)
	default:
		c.print("✓", "registration", c.host.ServerFile)
		c.checkEnvironment(server)
	}
	c.checkHandshake(ctx, server)
}

// checkEnvironment finds the variables that this process has and the server may not.
func (c hostCheck) checkEnvironment(server install.Server) {
	variables := paths.Variables()
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if given := server.Env[name]; given != variables[name] && (given != "" || c.host.FiltersEnv) {
			c.fault("environment", c.reinstall(), "%s is %s here but not for the server, which then uses other files", name, variables[name])
		}
	}
	isUnset := func(name string) bool { return os.Getenv(name) == "" }
	for _, name := range append(slices.DeleteFunc(slices.Clone(c.host.Passes), isUnset), c.config.SecretVariables()...) {
		switch {
		case server.Env[name] != "" || slices.Contains(server.Passed, name):
		case c.host.FiltersEnv:
			c.fault(
				"environment",
				c.reinstall(),
				"%s would not reach the server, because %s passes on only the variables that it is told to",
				name,
				c.host.Title,
			)
		default:
			c.print(
				"!",
				"environment",
				fmt.Sprintf(
					"%s, which a channel reads, is not in the server's entry, "+
						"so it does not reach the server unless %s starts with it and passes it on",
					name,
					c.host.Title,
				),
			)
		}
	}
}

func (c hostCheck) checkHandshake(ctx context.Context, server install.Server) {
	var err error
	if !server.IsOurs() {
		server = install.Server{}
		server.Command, err = proc.Sibling("topicline-mcp")
	}
	if err == nil {
		if err = handshake(ctx, server); err != nil {
			err = fmt.Errorf("the handshake with %s failed: %w", server.Command, err)
		}
	}
	c.report("MCP server", server.Command+" offers publish_status", err, "install the programs again, then "+c.reinstall())
}

// handshake gives the server a home of its own, so that checking changes no topic.
func handshake(ctx context.Context, server install.Server) error {
	home, err := os.MkdirTemp("", "topicline-doctor")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(home) }()
	if err := os.WriteFile(filepath.Join(home, "config.toml"), []byte("fleet.sources = []"), 0o600); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeTime)
	defer cancel()
	cmd := proc.Group(ctx, server.Command, server.Args...)
	cmd.Env = os.Environ()
	for name, value := range server.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Env = append(cmd.Env, "TOPICLINE_HOME="+home)
	client, err := mcpclient.Start(cmd)
	if err != nil {
		return err
	}
	tools, err := client.Call("tools/list", "{}")
	if err == nil && !tools.Get(`tools.#(name=="publish_status")`).Exists() {
		err = errors.New("it has no tool publish_status")
	}
	return errors.Join(err, client.Close())
}
