package publish

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// A missing value deletes, so no accepted call may lose one on the way.
func FuzzArguments(f *testing.F) {
	for _, seed := range []string{
		`{"topic":"t","value":"v","size":"12","ttl":"7d","level":"OK","scope":"project","channel":""}`,
		`{"topic":"t","value":42,"size":1e1}`, `{"topic":"t","value":null,"size":"null"}`,
		`{"topic":"t","text":"ok"}`, `{"topic":"t","Value":"ok"}`, `{"topic":"t","value":[]}`, `{}`, `null`, `[`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		request, err := ParseArguments(data)
		if err != nil {
			return
		}
		change, err := request.change("/project")
		if err != nil {
			return
		}
		var given map[string]json.RawMessage
		if err := json.Unmarshal(data, &given); err != nil {
			t.Fatalf("accepted %q: %v", data, err)
		}
		for name := range given {
			if !slices.Contains(strings.Fields("topic value channel size level ttl scope"), name) {
				t.Fatalf("accepted the argument %q", name)
			}
		}
		var text string
		blank := given["value"] == nil || json.Unmarshal(given["value"], &text) == nil && strings.TrimSpace(text) == ""
		if change.Clears() != blank || change.Topic == "" {
			t.Fatalf("%q became %+v", data, change)
		}
	})
}
