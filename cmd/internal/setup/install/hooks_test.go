package install

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/setup/jsonedit"
	"github.com/topicline/topicline/internal/test"
)

// hooked returns a session after an install into settings that had this Stop hook, or none.
func hooked(t *testing.T, earlier string) session {
	settings := "{}"
	if earlier != "" {
		settings = `{"hooks":{"Stop":[{"hooks":[{"command":` + jsonedit.Quote(earlier) + `}]}]}}`
	}
	s := sessionOf(test.Must(newEditor("settings.json", settings, false, new(fileChanges))), fuzzedHosts[0])
	test.Prints(t, "<nil>", s.installHooks(programs{cli: "/new/topicline"}))
	return s
}

func (s session) stopHook() string {
	return gjson.Get(s.hooks.doc.String(), "hooks.Stop.0.hooks.0.command").String()
}

func TestAHookThatWasThereFollowsTheProgramsAndComesBack(t *testing.T) {
	s := hooked(t, "A=1 /old/topicline hook; say done")
	test.Prints(t, "A=1 /new/topicline hook; say done", s.stopHook())
	test.Prints(t, "<nil>", s.installHooks(programs{cli: "/newer/topicline"}))
	test.Prints(t, "A=1 /newer/topicline hook; say done", s.stopHook())
	s.uninstallHooks()
	test.Prints(t, "A=1 /old/topicline hook; say done", s.stopHook())
}

func TestUninstallKeepsWhatWasAddedToAHook(t *testing.T) {
	for earlier, want := range map[string]string{"": "say done", "/old/topicline hook": "/new/topicline hook && say done"} {
		s := hooked(t, earlier)
		s.hooks.put(ownHooks(s.hooks, "Stop")[0].place+".command", jsonedit.Quote("/new/topicline hook && say done"))
		s.uninstallHooks()
		test.Prints(t, want, s.stopHook())
	}
}

func TestTopicsOnlyTakesBackAHookThatWasThere(t *testing.T) {
	s := hooked(t, "/old/topicline hook")
	s.undoing = false
	s.uninstallHooks()
	if settings := s.hooks.doc.String(); strings.Contains(settings, "topicline") {
		t.Error(settings)
	}
}
