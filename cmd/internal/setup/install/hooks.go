package install

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/jsonedit"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/cmd/internal/window/hook"
)

// hookCommand returns what a host's hooks run, both for a shell and as arguments.
func (p programs) hookCommand(h hosts.Host) (command string, args []string) {
	command, args = p.shell.Program(p.cli)+" hook", []string{p.cli, "hook"}
	if h.Name != hosts.Claude {
		command, args = command+" --host "+h.Name, append(args, "--host", h.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(p.variables)) {
		setting := name + "=" + p.variables[name]
		command, args = command+" --env "+p.shell.Quote(setting), append(args, "--env", setting)
	}
	return command, args
}

func (p programs) allowingFiles(h hosts.Host) map[string]string {
	if h.Files == nil {
		return nil
	}
	command, _ := p.hookCommand(h)
	return h.Files(command)
}

// An ownHook is a handler that runs `topicline hook`.
type ownHook struct {
	place string
	// command is the JSON string as it stands in the file.
	command string
	call    shellcmd.Call
}

func ownHooks(e *editor, event string) (own []ownHook) {
	groups, _ := e.doc.Keys("hooks", event)
	for _, group := range groups {
		handlers, _ := e.doc.Keys("hooks", event, group, "hooks")
		for _, handler := range handlers {
			place := strings.Join([]string{"hooks", event, group, "hooks", handler}, ".")
			command := e.get(place + ".command")
			if call, ours := shellcmd.Current().FindHook(jsonedit.Unquote(command)); ours {
				own = append(own, ownHook{place, command, call})
			}
		}
	}
	return own
}

// isOnlyForBash reports whether the hook is as release 0.3 wrote it. Such a hook does not tell that another tool's dialog has closed.
func (h ownHook) isOnlyForBash(e *editor) bool {
	group := containers(h.place)[2]
	handlers, _ := e.doc.Keys(strings.Split(group+".hooks", ".")...)
	return e.get(group+".matcher") == `"Bash"` && len(handlers) == 1 && h.call.Alone()
}

func (s session) installHooks(p programs) error {
	const what = "add hooks that tell when a window needs you"
	hooks, changed := s.host.Hooks, false
	command, args := p.hookCommand(s.host)
	if hooks.Whole != nil {
		steps := len(s.Steps)
		s.installFile(s.changes, hooks.File, hooks.Whole(command, args), what)
		changed = len(s.Steps) > steps
	} else if s.hooks != nil {
		before := s.hooks.doc.String()
		for _, event := range hooks.Events {
			if err := installHook(s.hooks, event, hooks.Handler, command, p); err != nil {
				return err
			}
			if slices.Contains(hooks.AlwaysWaits, event.Name) {
				for _, h := range ownHooks(s.hooks, event.Name) {
					s.hooks.put(h.place+".async", "")
				}
			}
		}
		if changed = s.hooks.doc.String() != before; changed {
			s.hooks.did(what + ": " + command)
		}
	}
	if changed && hooks.Note != "" {
		s.note("%s", hooks.Note)
	}
	if changed && s.host.HidesPanes() {
		s.note("%s", hooks.PaneCure)
	}
	return nil
}

func installHook(e *editor, event hook.Subscription, handler, command string, p programs) error {
	var found []string
	for _, h := range ownHooks(e, event.Name) {
		found = append(found, h.command)
		if h.isOnlyForBash(e) && event.Matcher == "" {
			e.put(containers(h.place)[2]+".matcher", "")
		}
		switch differs := h.call.Program != filepath.ToSlash(p.cli); {
		case differs && isLasting(h.call.Program, p.cli):
			// A command that leads here stays as the user has spelt it, because other machines may share it.
		case h.call.IsPlain():
			e.put(h.place+".command", jsonedit.Quote(command))
		case differs:
			e.put(h.place+".command", jsonedit.Quote(h.call.WithProgram(p.cli)))
		}
	}
	keepFirst(&e.changes.Hooked, event.Name, found)
	if len(found) > 0 {
		return nil
	}
	if err := e.container("hooks."+event.Name, "[]"); err != nil {
		return err
	}
	group := `{"hooks": [` + fmt.Sprintf(handler, jsonedit.Quote(command)) + `]}`
	if event.Matcher != "" {
		group = `{"matcher": ` + jsonedit.Quote(event.Matcher) + ", " + group[1:]
	}
	_, next := e.doc.Keys("hooks", event.Name)
	e.put("hooks."+event.Name+"."+next, e.doc.Indent(group, 3))
	return nil
}

// uninstallHooks leaves the user's own, also those in a group or a command of ours.
func (s session) uninstallHooks() {
	if file := s.host.Hooks.File; s.changes.Files[file] != "" {
		s.uninstallFiles(&changes{Files: map[string]string{file: s.changes.Files[file]}})
		delete(s.changes.Files, file)
	}
	if s.hooks == nil {
		return
	}
	e, before := s.hooks, s.hooks.doc.String()
	for _, event := range slices.Backward(s.host.Hooks.Events) {
		earlier := e.changes.Hooked[event.Name]
		// The last comes first, so that removing one does not move the others.
		for i, h := range slices.Backward(ownHooks(e, event.Name)) {
			// Uninstall puts back what was there, and --topics-only leaves no hook at all.
			if s.undoing && i < len(earlier) {
				h.restore(e, earlier[i])
			} else {
				h.remove(e)
			}
		}
		e.restoreEmpty("hooks." + event.Name)
	}
	if e.doc.String() != before {
		e.did("remove the hooks")
	}
}

// restore puts back an earlier command, unless the user has since changed what it does besides the call.
func (h ownHook) restore(e *editor, earlier string) {
	if call, ours := shellcmd.Current().FindHook(jsonedit.Unquote(earlier)); ours && call.Replaced("") == h.call.Replaced("") {
		e.put(h.place+".command", earlier)
	}
}

func (h ownHook) remove(e *editor) {
	if !h.call.Alone() {
		e.put(h.place+".command", jsonedit.Quote(h.call.Replaced("")))
		return
	}
	outer := containers(h.place)
	e.put(h.place, "")
	if group, handlers := outer[2], outer[3]; isEmpty(e.get(handlers)) {
		e.put(group, "")
	}
}

// Hooked returns the events for which a host has no hook of ours, and the programs that the others run.
func Hooked(h hosts.Host) (missing, programs []string) {
	if h.Hooks.Whole != nil {
		if _, isMissing, _ := readText(h.Hooks.File); isMissing {
			return []string{"any event"}, nil
		}
		return nil, nil
	}
	e, err := edit(h.Hooks.File, h.Strict, nil)
	if err != nil {
		return []string{"any event"}, nil
	}
	for _, event := range h.Hooks.Events {
		own := ownHooks(e, event.Name)
		if len(own) == 0 || len(own) == 1 && own[0].isOnlyForBash(e) {
			missing = append(missing, event.Name)
		}
		for _, found := range own {
			programs = append(programs, found.call.Program)
		}
	}
	return missing, slices.Compact(programs)
}
