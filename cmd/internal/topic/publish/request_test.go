package publish

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"
)

// A missing value deletes, so no accepted call may lose one on the way.
func FuzzArguments(f *testing.F) {
	for _, seed := range []string{
		`{"topic":"t","value":"v","size":"12","ttl":"7d","level":"OK","scope":"project","channel":""}`,
		`{"topic":"t","value":42,"size":1e1}`, `{"topic":"t","value":null,"size":"null"}`,
		`{"topic":"t","text":"ok"}`, `{"topic":"t","Value":"ok"}`, `{"topic":"t","value":[]}`,
		`{"topic":"t","value":"v","expect":"5m","until":"5 PM","url":"https://a"}`, `{}`, `null`, `[`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		request, err := ParseArguments(data)
		if err != nil {
			return
		}
		change, err := request.change("/project", time.Now())
		if err != nil {
			return
		}
		var given map[string]json.RawMessage
		if err := json.Unmarshal(data, &given); err != nil {
			t.Fatalf("accepted %q: %v", data, err)
		}
		for name := range given {
			if !slices.Contains(strings.Fields("topic value channel size level ttl scope expect until url"), name) {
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

func TestUntil(t *testing.T) {
	now := time.Date(2026, 4, 30, 16, 0, 0, 0, time.FixedZone("", 7200))
	for text, want := range map[string]time.Duration{
		"12m": 12 * time.Minute, "1d": 24 * time.Hour, "17:30": 90 * time.Minute, "5 PM": time.Hour, "9:00": 17 * time.Hour,
		"16:00":                24 * time.Hour,
		"2026-04-30T15:00:00Z": time.Hour, "2026-04-30 15:00:00+02:00": -time.Hour, "17": 0, "25:00": 0, "never": 0, "2026-04-30": 0, "-5m": 0,
	} {
		if got, err := parseUntil(text, now); want == 0 && err == nil || want != 0 && got.Sub(now) != want {
			t.Errorf("%s: %v, %v", text, got, err)
		}
	}
}
