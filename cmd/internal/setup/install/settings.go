package install

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/topicline/topicline/cmd/internal/line/basecommand"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/jsonedit"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/internal/proc"
)

func rulePlaces(h hosts.Host, server string) (places []string) {
	for _, rule := range hosts.Rules(server) {
		places = append(places, h.Allow+"."+rule)
	}
	return places
}

// allow spares the prompt for our tools, in a host that has a list of rules. It takes back those for a server that is no longer used.
func allow(e *editor, h hosts.Host, server, unused string) error {
	if h.Allow == "" {
		return nil
	}
	if err := e.container(h.Allow, "[]"); err != nil {
		return err
	}
	for i, place := range rulePlaces(h, server) {
		if rule := hosts.Rules(server)[i]; e.get(place) == "" {
			e.set(place, jsonedit.Quote(rule))
			e.did("allow " + rule)
		}
	}
	disallow(e, h, unused)
	return nil
}

func disallow(e *editor, h hosts.Host, server string) {
	for i, place := range rulePlaces(h, server) {
		if e.restore(place) {
			e.did("stop allowing " + hosts.Rules(server)[i])
		}
	}
}

func installStatusLine(e *editor, h hosts.Host, p programs) error {
	typePlace, commandPlace, intervalPlace := h.StatusLine+".type", h.StatusLine+".command", h.StatusLine+".refreshInterval"
	current := jsonedit.Unquote(e.get(commandPlace))
	call, ours := p.shell.Find(current)
	if !ours {
		// If the user has replaced our line since, theirs is now the one to give back.
		maps.DeleteFunc(e.changes.Before, func(place, _ string) bool { return strings.HasPrefix(place, h.StatusLine) })
	}
	if err := e.container(h.StatusLine, "{}"); err != nil {
		return err
	}
	if kind := e.get(typePlace); kind == "" {
		e.set(typePlace, `"command"`)
	} else if jsonedit.Unquote(kind) != "command" {
		return fmt.Errorf(
			`%s: %s is %.40s, and only a "command" can be kept as the base line; remove statusLine, then try again`,
			e.path,
			typePlace,
			kind,
		)
	}
	interval, _ := strconv.ParseFloat(e.get(intervalPlace), 64)
	command := p.newCommand(current, interval)
	if ours {
		command = p.upgrade(call, current)
	} else if _, readable := p.shell.Find(command); !readable || !p.shell.CanQuote(current) {
		return fmt.Errorf("%s: %s has characters that no command line can hold; mend it, then try again", e.path, commandPlace)
	}
	if command != current {
		e.set(commandPlace, jsonedit.Quote(command))
		e.did("set the status line to " + command)
	}
	if !h.NoInterval && (interval < 1 || !ours && interval != 1) {
		e.set(intervalPlace, "1")
		e.did("set its refreshInterval to 1")
	}
	if place := h.StatusLine + "." + h.LineSwitch; h.LineSwitch != "" && e.get(place) == "" {
		e.set(place, "true")
		e.did("set its " + h.LineSwitch + " to true")
	}
	return nil
}

// newCommand keeps the status line that was there as the base.
func (p programs) newCommand(base string, interval float64) string {
	command := p.shell.Program(p.statusline)
	if strings.TrimSpace(base) != "" {
		command += " --base " + p.shell.Quote(base)
		if interval >= 1 && interval < basecommand.DefaultRefresh.Seconds() {
			command += fmt.Sprintf(" --base-refresh %gs", interval)
		}
	}
	return p.withVariables(command)
}

// upgrade keeps the user's way of naming the programs' folder, where that leads to these programs.
func (p programs) upgrade(call shellcmd.Call, current string) string {
	faster, _ := p.shell.Find(call.Faster())
	command := call.Moved(p.statusline)
	switch cli, _ := proc.Sibling("topicline"); {
	case isLasting(faster.Program, p.statusline) && command != call.Faster():
		return call.Faster() // It may be shared with other machines, so it gets none of this one's paths.
	case !call.IsFast() && !leadsTo(faster.Program, p.statusline) && leadsTo(call.Program, cli) && call.Program != cli:
		return current // That folder has a link to topicline alone.
	}
	return p.withVariables(command)
}

// withVariables makes the line use the server's folders, also in a host that
// was started without the XDG variables, as from a desktop's menu.
func (p programs) withVariables(command string) string {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(p.variables)) {
		if strings.HasPrefix(name, "XDG_") {
			settings = append(settings, name+"="+p.variables[name])
		}
	}
	call, found := p.shell.Find(command)
	if !found || settings == nil {
		return command
	}
	return call.WithFlag("--env", settings)
}

// uninstallSettings undoes allow and installStatusLine, except where the user has changed things since.
func uninstallSettings(e *editor, h hosts.Host) {
	if call, ours := h.Shell().Find(jsonedit.Unquote(e.get(h.StatusLine + ".command"))); ours {
		if place := h.StatusLine + "." + h.LineSwitch; e.get(place) == "true" {
			e.restore(place)
		}
		uninstallStatusLine(e, h.StatusLine, h.Shell(), call)
	}
	disallow(e, h, hosts.ServerName)
	disallow(e, h, hosts.PluginServer)
	e.restoreEmpty(h.Allow)
}

func uninstallStatusLine(e *editor, place string, shell shellcmd.Shell, call shellcmd.Call) {
	typePlace, commandPlace, intervalPlace := place+".type", place+".command", place+".refreshInterval"
	current, base := jsonedit.Unquote(e.get(commandPlace)), call.Flag("--base")
	before, changed := e.changes.Before[commandPlace]
	earlier := jsonedit.Unquote(before)
	_, wasOurs := shell.Find(earlier)
	// The parser drops a carriage return that the shell keeps.
	baseIsEarlier := strings.ReplaceAll(base, "\r", "") == strings.ReplaceAll(earlier, "\r", "")
	switch {
	case changed && !wasOurs && !call.Alone():
		e.put(commandPlace, jsonedit.Quote(call.Replaced(base)))
	case changed && !wasOurs && base != "" && !baseIsEarlier:
		e.put(commandPlace, jsonedit.Quote(base))
	default:
		e.restore(commandPlace)
	}
	if e.get(intervalPlace) == "1" && e.restore(intervalPlace) && e.get(commandPlace) != "" {
		e.did("put back the status line's refreshInterval")
	}
	if e.get(commandPlace) == "" || e.get(commandPlace) == before {
		e.restore(typePlace)
	}
	if e.get(commandPlace) == "" {
		e.restore(place)
		e.restoreEmpty(place)
		e.did("remove the status line")
	} else if now := jsonedit.Unquote(e.get(commandPlace)); now != current {
		e.did("set the status line back to " + now)
	}
}
