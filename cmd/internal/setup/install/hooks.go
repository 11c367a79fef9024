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

// hookCall returns what a host's hooks run.
func (p programs) hookCall(h hosts.Host) shellcmd.Hook {
	call := shellcmd.Hook{Program: p.cli, Args: []string{"hook"}}
	if h.Name != hosts.Claude {
		call.Args = append(call.Args, "--host", h.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(p.variables)) {
		call.Env = append(call.Env, name+"="+p.variables[name])
	}
	return call
}

func (p programs) allowingFiles(h hosts.Host) map[string]string {
	if h.Files == nil {
		return nil
	}
	return h.Files(p.hookCall(h))
}

// A hookFile is a host's file in which our hooks lie beside the user's own.
type hookFile struct {
	*editor
	hosts.Hooks
}

// An ownHook is a handler that runs `topicline hook`.
type ownHook struct {
	place, group string
	// command is the JSON string as it stands in the file.
	command string
	call    shellcmd.Call
	// hasOwnGroup is set if the group's matcher is for nothing else.
	hasOwnGroup bool
}

func (f hookFile) own(event string) (own []ownHook) {
	groups, _ := f.doc.Keys("hooks", event)
	for _, group := range groups {
		handlers, _ := f.doc.Keys("hooks", event, group, "hooks")
		for _, handler := range handlers {
			h := ownHook{group: "hooks." + event + "." + group}
			h.place = h.group + ".hooks." + handler
			h.command = f.get(h.place + ".command")
			var ours bool
			if h.call, ours = f.Shell().FindHook(jsonedit.Unquote(h.command)); ours {
				h.hasOwnGroup = len(handlers) == 1 && h.call.Alone()
				own = append(own, h)
			}
		}
	}
	return own
}

// events lists those that the file has hooks for, which another release may have chosen.
func (f hookFile) events() []string {
	names, _ := f.doc.Keys("hooks")
	return names
}

func (s session) installHooks(p programs) error {
	const what = "add hooks that tell when a window needs you"
	hooks, call := s.host.Hooks, p.hookCall(s.host)
	changed := false
	if hooks.Whole != nil {
		steps := len(s.Steps)
		s.installFile(s.changes, hooks.File, hooks.Whole(call), what)
		changed = len(s.Steps) > steps
	} else if s.hooks != nil {
		before := s.hooks.doc.String()
		if err := (hookFile{s.hooks, hooks}).install(call); err != nil {
			return err
		}
		if changed = s.hooks.doc.String() != before; changed {
			s.hooks.did(what + ": " + call.Program + " " + strings.Join(call.Args, " "))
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

func (f hookFile) install(call shellcmd.Hook) error {
	for _, event := range f.Events {
		if err := f.subscribe(event, call); err != nil {
			return err
		}
	}
	for _, event := range f.events() {
		if !slices.ContainsFunc(f.Events, func(s hook.Subscription) bool { return s.Name == event }) {
			f.removeWhere(event, func(_ int, h ownHook) bool { return h.call.IsAsInstalled() })
		}
	}
	return nil
}

func (f hookFile) subscribe(event hook.Subscription, call shellcmd.Hook) error {
	var found []string
	for _, h := range f.own(event.Name) {
		found = append(found, h.command)
	}
	keepFirst(&f.changes.Hooked, event.Name, found)
	if len(found) == 0 {
		if err := f.container("hooks."+event.Name, "[]"); err != nil {
			return err
		}
		group := `{"hooks": [` + fmt.Sprintf(f.Handler, jsonedit.Quote(call.Command(f.Shell()))) + `]}`
		if event.Matcher != "" {
			group = `{"matcher": ` + jsonedit.Quote(event.Matcher) + ", " + group[1:]
		}
		_, next := f.doc.Keys("hooks", event.Name)
		f.put("hooks."+event.Name+"."+next, f.doc.Indent(group, 3))
	}
	for _, h := range f.own(event.Name) {
		if command := h.updated(call, f.Shell()); command != jsonedit.Unquote(h.command) {
			f.put(h.place+".command", jsonedit.Quote(command))
		}
		if slices.Contains(f.AlwaysWaits, event.Name) && f.get(h.place+".async") != "" {
			f.put(h.place+".async", "")
		}
		if f.hasOtherMatcher(h, event) && len(found) == 1 {
			f.put(h.group+".matcher", quoteOrNothing(event.Matcher))
		}
	}
	return nil
}

func quoteOrNothing(text string) string {
	if text == "" {
		return ""
	}
	return jsonedit.Quote(text)
}

// hasOtherMatcher finds a hook of another release, which does not hear all that this one needs.
func (f hookFile) hasOtherMatcher(h ownHook, event hook.Subscription) bool {
	matcher := jsonedit.Unquote(f.get(h.group + ".matcher"))
	return h.hasOwnGroup && matcher != "" && matcher != "*" && matcher != event.Matcher
}

// updated returns the command that the hook should have now.
func (h ownHook) updated(call shellcmd.Hook, shell shellcmd.Shell) string {
	differs := h.call.Program != filepath.ToSlash(call.Program)
	switch guarded, canGuard := h.call.Guarded(); {
	case differs && isLasting(h.call.Program, call.Program):
		// A command that leads here keeps the user's spelling, because other machines may share it.
		if canGuard && shell != shellcmd.CmdOrPowerShell {
			return guarded
		}
	case h.call.IsPlain():
		return call.Command(shell)
	case differs:
		return h.call.WithProgram(call.Program)
	}
	return jsonedit.Unquote(h.command)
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
	f, before := hookFile{s.hooks, s.host.Hooks}, s.hooks.doc.String()
	for _, event := range slices.Backward(f.events()) {
		earlier := f.changes.Hooked[event]
		// Uninstall puts back what the user had written, and --topics-only leaves no hook at all.
		f.removeWhere(event, func(i int, h ownHook) bool { return !s.undoing || i >= len(earlier) || !f.putBack(h, earlier[i]) })
	}
	if f.doc.String() != before {
		f.did("remove the hooks")
	}
}

// removeWhere removes some of an event's hooks, and the lists that only they were in.
func (f hookFile) removeWhere(event string, goes func(int, ownHook) bool) {
	// The last comes first, so that removing one does not move the others.
	for i, h := range slices.Backward(f.own(event)) {
		if goes(i, h) {
			f.remove(h)
			// The record may have been lost, or rewritten by a release that knew no hooks.
			f.changes.remember("hooks", "")
			f.changes.remember("hooks."+event, "")
		}
	}
	f.restoreEmpty("hooks." + event)
}

// putBack reports whether an earlier command was the user's own. It restores that, unless the user has since changed what it does
// besides the call. What looks like an install's work is an install's, whatever the record says.
func (f hookFile) putBack(h ownHook, earlier string) bool {
	call, ours := f.Shell().FindHook(jsonedit.Unquote(earlier))
	if !ours || call.IsAsInstalled() {
		return false
	}
	if call.Replaced("") == h.call.Replaced("") {
		f.put(h.place+".command", earlier)
	}
	return true
}

func (f hookFile) remove(h ownHook) {
	if !h.call.Alone() {
		f.put(h.place+".command", jsonedit.Quote(h.call.Replaced("")))
		return
	}
	f.put(h.place, "")
	if isEmpty(f.get(h.group + ".hooks")) {
		f.put(h.group, "")
	}
}
