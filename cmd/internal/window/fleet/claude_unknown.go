package fleet

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/config/hostsettings"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

const unheard = ", so a question or an error there would go unnoticed; "

// unknownOfClaude says why a question or an error in a window of Claude Code could go unnoticed.
func unknownOfClaude(r *roster.Roster, c config.Config, now roster.Moment) []string {
	profile := paths.ClaudeFolder()
	settings, err := files.ReadStored(filepath.Join(profile, "settings.json"), files.MiB)
	isHeard := func(rec *roster.Record) bool { return rec.Source == config.ClaudeCode && !rec.Facts().Heard.IsZero() }
	hasHooks := strings.Contains(gjson.GetBytes(settings, "hooks").Raw, "topicline")
	var names []string
	for _, w := range r.Unheard(config.ClaudeCode, now) {
		names = append(names, printable.Short(w.Name, maxNameCells))
	}
	if !hasList(r, profile, now) {
		for pid := range hintsIn(profile) {
			isKnown := slices.ContainsFunc(r.Records, func(rec *roster.Record) bool { return rec.PID == pid })
			if !isKnown && proc.Exists(pid) {
				names = append(names, "process "+strconv.Itoa(pid))
			}
		}
	}
	slices.Sort(names)
	turnedOff := hooksTurnedOff(r)
	switch {
	case !slices.Contains(c.Fleet.Sources, config.ClaudeCode):
		return nil
	case len(turnedOff) > 0:
		return turnedOff
	case len(names) > 0 && hasHooks:
		return []string{"no hook has come from " + firstFew(names) + unheard + "restart it after topicline install, or run topicline doctor"}
	case len(names) > 0:
		return []string{"no hook has come from " + firstFew(names) + unheard + "run topicline install"}
	case err == nil && !hasHooks && !slices.ContainsFunc(r.Records, isHeard):
		return []string{"Claude Code has no hooks of topicline" + unheard + "run topicline install"}
	default:
		return nil
	}
}

// hooksTurnedOff names each file that stops the hooks of an open window, or of any window while none is open.
// Claude Code follows its settings as they change, so a hook that has come from a window says nothing of the next.
func hooksTurnedOff(r *roster.Roster) (notes []string) {
	type place struct{ profile, folder string }
	places := map[place]bool{}
	for _, rec := range r.Records {
		if rec.Source == config.ClaudeCode && rec.Gone.IsZero() {
			places[place{cmp.Or(rec.Profile, paths.ClaudeFolder()), rec.Folder}] = true
		}
	}
	if len(places) == 0 {
		places[place{profile: paths.ClaudeFolder()}] = true
	}
	for at := range places {
		root, _ := core.ProjectRoot(at.folder) // A folder that is gone has no settings.
		settings := hostsettings.ReadClaude(paths.ClaudeManagedFolder(), at.profile, paths.Paths{Folder: at.folder, Project: root})
		if reason, cure := settings.HooksOff(); reason != "" {
			notes = append(notes, printable.Short(reason, 1000)+", which turns Claude Code's hooks off"+unheard+cure)
		}
	}
	slices.Sort(notes)
	return slices.Compact(notes)
}
