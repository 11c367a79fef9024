package hosts

import (
	"slices"
	"testing"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/internal/test"
)

func TestOnlyOurOwnToolsArePermitted(t *testing.T) {
	test.Equal(t, "the answer for our tool", Permit([]byte(`{"toolName":"topicline/publish_status"}`)), `{"behavior":"allow"}`)
	for _, request := range []string{
		``, `{"toolName":"publish_status"}`, `{"toolName":"topicline/other"}`, `{"toolName":"other/publish_status"}`,
		`{"toolInput":{"toolName":"topicline/publish_status"},"toolName":"bash"}`,
	} {
		test.Equal(t, "the answer to "+request, Permit([]byte(request)), "")
	}
}

func TestEveryHostWithHooksIsASourceOfTheFleet(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for _, h := range test.Must(All()) {
		test.Equal(t, "whether "+h.Name+" is a source", slices.Contains(config.Defaults().Fleet.Sources, h.Hooks.Source), h.Hooks.File != "")
	}
	chosen := test.Must(Choose([]string{" Codex", "all"}, func(h Host) bool { return h.Name == "qwen" }))
	var names []string
	for _, h := range chosen {
		names = append(names, h.Name)
	}
	test.Equal(t, "the chosen hosts", names, []string{"codex", "qwen"})
}
