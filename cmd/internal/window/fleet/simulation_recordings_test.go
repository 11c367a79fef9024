package fleet

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/hook"
	"github.com/topicline/topicline/internal/test"
)

// recordedHooks returns the hooks that a real host has run, and the steps of its person, which have no input.
func recordedHooks(source string) (hooks []toldHook) {
	for text := range bytes.Lines(test.Must(os.ReadFile("../hook/testdata/" + source + ".jsonl"))) {
		line := gjson.ParseBytes(text)
		hooks = append(hooks, toldHook{line.Get("event").Str + line.Get("step").Str, line.Get("input").Raw})
	}
	return hooks
}

func TestTheModelsSendOnlyFieldsThatTheRealHostsDo(t *testing.T) {
	// No recording has a subagent's dialog or Esc in two hosts, whose subagents' other events have the field.
	// The stamp of opencode's model stands for its plugin, which waits for each hook.
	unrecorded := []string{"codex agent_id", "qwen agent_id", "opencode timestamp"}
	for _, h := range hosts()[1:] {
		recorded := map[string]bool{}
		for _, told := range recordedHooks(h.source) {
			for field := range gjson.Parse(told.input).Map() {
				recorded[told.name+" "+field] = true
			}
		}
		for seed := range uint64(50) {
			for _, told := range live(h, randomHistory(h, seed), true).told {
				for field := range gjson.Parse(told.input).Map() {
					if !recorded[told.name+" "+field] && !slices.Contains(unrecorded, h.source+" "+field) {
						t.Fatalf("%s has never sent %s with %s", h.source, field, told.name)
					}
				}
			}
		}
	}
}

func TestTheModelsSendHooksInTheOrderOfTheRealHosts(t *testing.T) {
	for _, h := range hosts()[1:] {
		events := hook.DialectOf(h.source).Events
		var recorded []string
		for _, told := range recordedHooks(h.source) {
			isInstalled := slices.ContainsFunc(events, func(s hook.Subscription) bool {
				return s.Name == told.name && strings.Contains(told.input, s.Matcher)
			})
			if isInstalled {
				recorded = append(recorded, told.name)
			} else if told.input == "" && told.name != "" {
				recorded = append(recorded, "<"+told.name+">")
			}
		}
		// Each case has the steps of the recording, each with the model's actions for it.
		for _, steps := range [][][]string{
			{{"dialog", "prompt", "dialog"}, {"approve", "approve", "tool end", "finish"}},
			{{"dialog", "prompt", "dialog"}, {"deny", "escape"}},
			{{"think", "prompt"}, {"escape", "escape"}},
			{{"error", "prompt", "fail"}},
			{{"ask", "prompt", "ask"}, {"answer", "approve", "finish"}},
		} {
			world := live(h, history{steps: []step{{action: "prompt"}, {action: "finish"}}}, true)
			var modelled []string
			for _, actions := range steps {
				world.told = nil
				for _, action := range actions[1:] {
					world.do(step{action: action})
				}
				modelled = append(modelled, "<"+actions[0]+">")
				for _, told := range world.told {
					modelled = append(modelled, told.name)
				}
			}
			if want := strings.Join(modelled, " ") + " <"; !strings.Contains(strings.Join(recorded, " "), want) {
				t.Errorf("%s has never sent %s", h.source, want)
			}
		}
	}
}
