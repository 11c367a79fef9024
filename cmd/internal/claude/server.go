package claude

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/jsonedit"
	"github.com/topicline/topicline/internal/proc"
)

const serverPlace = "mcpServers." + ServerName

// A Server is an entry of mcpServers.
type Server struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
}

// ParseServer reads an entry, and reports whether it runs topicline-mcp.
func ParseServer(entry string) (s Server, ours bool) {
	return s, json.Unmarshal([]byte(entry), &s) == nil && isProgram(s.Command, "topicline-mcp")
}

func (p *Plan) installServer(e *editor, program string) error {
	before := e.get(serverPlace)
	server, ours := ParseServer(before)
	if before != "" && !ours {
		return fmt.Errorf("%s has another MCP server named %s; remove it with `claude mcp remove --scope user %[2]s`, then try again", e.path, ServerName)
	}
	if server.Command == program {
		return nil
	}
	if ours {
		e.remember(serverPlace, before)
		e.put(serverPlace+".command", jsonedit.Quote(program))
	} else if err := e.container("mcpServers", "{}"); err != nil {
		return err
	} else {
		e.set(serverPlace, `{"type": "stdio", "command": `+jsonedit.Quote(program)+`, "args": []}`)
	}
	p.saveServer(e, ours, "register the MCP server "+program)
	return nil
}

func (p *Plan) uninstallServer(e *editor) {
	if _, ours := ParseServer(e.get(serverPlace)); ours && e.restore(serverPlace) {
		e.restoreEmpty("mcpServers")
		if e.get(serverPlace) == "" {
			p.saveServer(e, true, "remove the MCP server")
		} else {
			p.saveServer(e, true, "put back the MCP server's earlier entry")
		}
	}
}

// saveServer prefers Claude Code's CLI, because a running Claude Code rewrites the file.
func (p *Plan) saveServer(e *editor, existed bool, what string) {
	claude, err := exec.LookPath("claude")
	if err != nil {
		p.add(e.path, e.save, what)
		return
	}
	p.add(e.path, func() error {
		if existed {
			if err := runMCP(claude, "remove"); err != nil {
				return err
			}
		}
		server, wanted := ParseServer(e.get(serverPlace))
		if !wanted {
			return nil
		}
		var args []string
		for _, name := range slices.Sorted(maps.Keys(server.Env)) {
			args = append(args, "--env", name+"="+server.Env[name])
		}
		return runMCP(claude, "add", slices.Concat(args, []string{"--", server.Command}, server.Args)...)
	}, what+", through `claude mcp`")
}

func runMCP(claude, verb string, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	cmd := proc.Group(ctx, claude, append([]string{"mcp", verb, "--scope", "user", ServerName}, args...)...)
	out := new(strings.Builder)
	cmd.Stdout, cmd.Stderr = out, out
	if err := proc.Run(cmd); err != nil {
		return fmt.Errorf("`claude mcp %s` failed (%w) %.500s", verb, err, out)
	}
	return nil
}
