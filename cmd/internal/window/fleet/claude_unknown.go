package fleet

import (
	"bytes"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

// unknownOfClaude says why a question or an error in a window of Claude Code could go unnoticed.
func unknownOfClaude(r *roster.Roster, c config.Config, now roster.Moment) []string {
	const unnoticed = ", so a question or an error there would go unnoticed; "
	profile := paths.ClaudeFolder()
	settings, err := files.ReadStored(filepath.Join(profile, "settings.json"), files.MiB)
	isHeard := func(rec *roster.Record) bool { return rec.Source == config.ClaudeCode && !rec.Facts().Heard.IsZero() }
	hasHooks := bytes.Contains(settings, []byte("topicline")) && bytes.Contains(settings, []byte(" hook"))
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
	switch {
	case !slices.Contains(c.Fleet.Sources, config.ClaudeCode):
		return nil
	case claudeSetting(profile, "disableAllHooks") || claudeSetting(profile, "allowManagedHooksOnly"):
		return []string{"Claude Code's settings turn its hooks off" + unnoticed + "run topicline doctor"}
	case len(names) > 0 && hasHooks:
		return []string{"no hook has come from " + firstFew(names) + unnoticed + "restart it after topicline install, or run topicline doctor"}
	case len(names) > 0:
		return []string{"no hook has come from " + firstFew(names) + unnoticed + "run topicline install"}
	case err == nil && !hasHooks && !slices.ContainsFunc(r.Records, isHeard):
		return []string{"Claude Code has no hooks of topicline" + unnoticed + "run topicline install"}
	default:
		return nil
	}
}
