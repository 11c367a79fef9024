package claude

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/topicline/topicline/cmd/internal/base"
	"github.com/topicline/topicline/cmd/internal/jsonedit"
)

const (
	typePlace     = "statusLine.type"
	commandPlace  = "statusLine.command"
	intervalPlace = "statusLine.refreshInterval"
)

func rulePlaces() (places []string) {
	for _, rule := range Rules {
		places = append(places, "permissions.allow."+rule)
	}
	return places
}

// installSettings sets the status line and allows our tools, and says what it changed.
func installSettings(e *editor, program string) (done []string, err error) {
	if done, err = installStatusLine(e, program); err != nil {
		return nil, err
	}
	if err := e.container("permissions", "{}"); err != nil {
		return nil, err
	}
	if err := e.container("permissions.allow", "[]"); err != nil {
		return nil, err
	}
	for i, place := range rulePlaces() {
		if e.get(place) == "" {
			e.set(place, jsonedit.Quote(Rules[i]))
			done = append(done, "allow "+Rules[i])
		}
	}
	return done, nil
}

func installStatusLine(e *editor, program string) (done []string, err error) {
	current := jsonedit.Unquote(e.get(commandPlace))
	command, ours := ParseStatusCommand(current)
	if !ours {
		// If the user has replaced our line since, theirs is now the one to give back.
		maps.DeleteFunc(e.changes.Before, func(place, _ string) bool { return strings.HasPrefix(place, "statusLine") })
		command.after = " statusline"
	}
	if err := e.container("statusLine", "{}"); err != nil {
		return nil, err
	}
	if kind := e.get(typePlace); kind == "" {
		e.set(typePlace, `"command"`)
	} else if jsonedit.Unquote(kind) != "command" {
		return nil, fmt.Errorf(`%s: %s is %.40s, and only a "command" can be kept as the base line; remove statusLine, then try again`, e.path, typePlace, kind)
	}
	interval, _ := strconv.ParseFloat(e.get(intervalPlace), 64)
	if !ours && strings.TrimSpace(current) != "" {
		command.after += " --base " + quote(current)
		if interval >= 1 && interval < base.DefaultRefresh.Seconds() {
			command.after += fmt.Sprintf(" --base-refresh %gs", interval)
		}
	}
	if text := command.running(program); text != current {
		e.set(commandPlace, jsonedit.Quote(text))
		done = append(done, "set the status line to "+text)
	}
	if interval < 1 || !ours && interval != 1 {
		e.set(intervalPlace, "1")
		done = append(done, "set its refreshInterval to 1")
	}
	return done, nil
}

// uninstallSettings undoes installSettings, except where the user has changed things since.
func uninstallSettings(e *editor) (done []string) {
	if command, ours := ParseStatusCommand(jsonedit.Unquote(e.get(commandPlace))); ours {
		done = uninstallStatusLine(e, command)
	}
	for i, place := range rulePlaces() {
		if e.restore(place) {
			done = append(done, "stop allowing "+Rules[i])
		}
	}
	e.restoreEmpty("permissions.allow", "permissions")
	return done
}

func uninstallStatusLine(e *editor, command StatusCommand) (done []string) {
	before, changed := e.changes.Before[commandPlace]
	_, wasOurs := ParseStatusCommand(jsonedit.Unquote(before))
	if kept := command.Flag("--base"); changed && !wasOurs && kept != "" && kept != jsonedit.Unquote(before) {
		e.put(commandPlace, jsonedit.Quote(kept))
	} else {
		e.restore(commandPlace)
	}
	if e.get(intervalPlace) == "1" && e.restore(intervalPlace) {
		done = append(done, "put back the status line's refreshInterval")
	}
	if e.get(commandPlace) == "" {
		e.restore(typePlace)
		e.restore("statusLine")
		return []string{"remove the status line"}
	}
	if e.get(commandPlace) == before {
		e.restore(typePlace)
	}
	if changed {
		done = append(done, "set the status line back to "+jsonedit.Unquote(e.get(commandPlace)))
	}
	return done
}
