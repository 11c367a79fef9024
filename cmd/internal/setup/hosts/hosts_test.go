package hosts

import (
	"fmt"
	"slices"
	"testing"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/internal/test"
)

func TestOnlyOurOwnToolsArePermitted(t *testing.T) {
	test.Prints(t, `{"behavior":"allow"}`, Permit([]byte(`{"toolName":"topicline/publish_status"}`)))
	for _, request := range []string{
		``, `{"toolName":"publish_status"}`, `{"toolName":"topicline/other"}`, `{"toolName":"other/publish_status"}`,
		`{"toolInput":{"toolName":"topicline/publish_status"},"toolName":"bash"}`,
	} {
		test.Prints(t, "", Permit([]byte(request)))
	}
}

func TestEveryHostWithHooksIsASourceOfTheFleet(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for _, h := range test.Must(All()) {
		test.Prints(t, fmt.Sprint(h.Name, " ", h.Hooks.File != ""), h.Name, slices.Contains(config.Defaults().Fleet.Sources, h.Hooks.Source))
	}
	chosen := test.Must(Choose([]string{" Codex", "all"}, func(h Host) bool { return h.Name == "qwen" }))
	test.Prints(t, "2 codex qwen", len(chosen), chosen[0].Name, chosen[1].Name)
}
