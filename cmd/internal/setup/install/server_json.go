package install

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/jsonedit"
	"github.com/topicline/topicline/internal/proc"
)

type jsonServers struct {
	host hosts.Host
	*editor
}

func (j jsonServers) server() (s Server, found bool) {
	entry := gjson.Parse(jsonedit.Standard(j.get(serverPlace(j.host))))
	// Some hosts have the program and its arguments in one list.
	for i, word := range append(entry.Get("command").Array(), entry.Get("args").Array()...) {
		if i == 0 {
			s.Command = word.Str
		} else {
			s.Args = append(s.Args, word.String())
		}
	}
	s.Env = map[string]string{}
	for name, value := range entry.Get(j.host.EnvKey).Map() {
		if j.host.FiltersEnv && value.Str == "$"+name {
			s.Passed = append(s.Passed, name)
		} else {
			s.Env[name] = value.String()
		}
	}
	switch allowed, excluded := j.host.AllowedServers, j.host.ExcludedServers; {
	case entry.Get("enabled").Type == gjson.False:
		s.BlockedBy = serverPlace(j.host) + ".enabled"
	case allowed != "" && j.get(allowed) != "" && !isEmpty(j.get(allowed)) && j.get(allowed+"."+hosts.ServerName) == "":
		s.BlockedBy = allowed
	case excluded != "" && j.get(excluded+"."+hosts.ServerName) != "":
		s.BlockedBy = excluded
	}
	return s, entry.Exists()
}

func (j jsonServers) update(s Server) error {
	place := serverPlace(j.host)
	before, found := j.server()
	if err := j.container(j.host.Servers, "{}"); err != nil {
		return err
	}
	j.changes.remember(place, j.get(place))
	command := j.get(place + ".command")
	switch {
	case !found:
		j.put(place, j.doc.Indent(fmt.Sprintf(j.host.Entry, jsonedit.Quote(s.Command)), strings.Count(place, ".")+1))
	case s.Command != before.Command:
		first := gjson.Parse(jsonedit.Standard(command)).Array()[0]
		j.put(place+".command", strings.Replace(command, first.Raw, jsonedit.Quote(s.Command), 1))
	}
	if s.IsTopicsOnly() != before.IsTopicsOnly() {
		j.setTopicsOnly(s.IsTopicsOnly())
	}
	env, envPlace := maps.Clone(s.Env), place+"."+j.host.EnvKey
	for _, name := range s.Passed {
		env[name] = "$" + name
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if !strings.HasPrefix(j.get(envPlace), "{") {
			j.put(envPlace, "{}")
		}
		if env[name] != before.Env[name] {
			j.put(envPlace+"."+name, jsonedit.Quote(env[name]))
		}
	}
	return nil
}

func (j jsonServers) setTopicsOnly(on bool) {
	list, value := serverPlace(j.host)+".command", ""
	if !strings.HasPrefix(j.get(list), "[") {
		list = serverPlace(j.host) + ".args"
	}
	if !strings.HasPrefix(j.get(list), "[") {
		j.put(list, "[]")
	}
	if on {
		value = jsonedit.Quote(hosts.TopicsOnly)
	}
	j.put(list+"."+hosts.TopicsOnly, value)
}

func (j jsonServers) restore() bool {
	defer j.restoreEmpty(j.host.Servers)
	return j.editor.restore(serverPlace(j.host))
}

// step prefers the host's own command where a running host rewrites the file.
func (j jsonServers) step() Step {
	step := j.editor.step()
	program, err := exec.LookPath(j.host.Program)
	if !j.host.RewritesServerFile || err != nil || len(step.Changes) == 0 {
		return step
	}
	_, existed, _ := ReadServer(j.host)
	server, wanted := j.server()
	step.Changes[0] += ", through `" + j.host.Program + " mcp`"
	step.command = func() error {
		if existed {
			if err := runMCP(program, "remove"); err != nil || !wanted {
				return err
			}
		}
		var args []string
		for _, name := range slices.Sorted(maps.Keys(server.Env)) {
			args = append(args, "--env", name+"="+server.Env[name])
		}
		return runMCP(program, "add", slices.Concat(args, []string{"--", server.Command}, server.Args)...)
	}
	return step
}

func runMCP(program, verb string, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	cmd := proc.Group(ctx, program, append([]string{"mcp", verb, "--scope", "user", hosts.ServerName}, args...)...)
	out := new(strings.Builder)
	cmd.Stdout, cmd.Stderr = out, out
	if err := proc.Run(cmd); err != nil {
		return fmt.Errorf("`%s mcp %s` failed (%w) %.500s", filepath.Base(program), verb, err, out)
	}
	return nil
}
