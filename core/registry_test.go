package core_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

var noon = time.Date(2026, 4, 17, 12, 0, 0, 0, time.UTC)

func newRegistry(t *testing.T, contents string) core.Registry {
	t.Helper()
	r := core.Registry{Path: filepath.Join(t.TempDir(), "topics.json"), TTL: core.Duration(24 * time.Hour)}
	if contents != "" {
		if err := os.WriteFile(r.Path, []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

func publish(t *testing.T, r core.Registry, c core.Change, now time.Time) core.Receipt {
	t.Helper()
	receipt, err := r.Publish(c, now)
	if err != nil {
		t.Fatal(err)
	}
	return receipt
}

func expectValues(t *testing.T, r core.Registry, project string, now time.Time, want ...string) {
	t.Helper()
	topics, err := r.Read(now)
	var got []string
	for _, topic := range core.Visible(topics, project) {
		got = append(got, topic.Value)
	}
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("values = %q, %v; want %q", got, err, want)
	}
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestFormatVersion1OpensWhole(t *testing.T) {
	fixture := contents(t, "testdata/registry-v1.json")
	for _, text := range []string{fixture, "\uFEFF" + strings.ReplaceAll(fixture, "\n", "\r\n")} {
		r := newRegistry(t, text)
		got, err := r.Read(noon)
		want := []core.Topic{
			{Name: "ci", Value: "✗ tests <41/50>", Size: 24, Updated: noon.Add(-122*time.Minute + 123456789),
				Level: core.Error, TTL: core.Duration(7 * 24 * time.Hour), Project: "/work/shop"},
			{Name: "note", Value: "deploy after 5pm", Size: 20, Updated: noon.Add(-125 * time.Minute), TTL: core.Never},
			{Name: "fleet", Size: 16, Updated: noon.Add(-3 * time.Hour)},
		}
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v", got, err)
		}
		publish(t, r, core.Change{Topic: "x", Value: "x"}, noon)
		publish(t, r, core.Change{Topic: "x"}, noon)
		if got := contents(t, r.Path); got != fixture {
			t.Fatalf("rewritten as %s", got)
		}
	}
}

func TestLaterPublishSortsFirstWhateverTheClockDoes(t *testing.T) {
	r := newRegistry(t, "")
	publish(t, r, core.Change{Topic: "a", Value: "a"}, noon)
	publish(t, r, core.Change{Topic: "b", Value: "b"}, noon)
	back := noon.Add(-time.Hour)
	publish(t, r, core.Change{Topic: "c", Value: "c", TTL: new(core.Duration(time.Minute))}, back)
	expectValues(t, r, "", back, "c", "b", "a")
	expectValues(t, r, "", back.Add(time.Minute), "b", "a")
}

func TestSizeAndTTLAreKeptAndLevelIsNot(t *testing.T) {
	r := newRegistry(t, "")
	publish(t, r, core.Change{Topic: " t ", Value: "1", Size: new(5), TTL: new(core.Never), Level: core.Error}, noon)
	got := publish(t, r, core.Change{Topic: "t", Value: "2"}, noon).After
	if want := (core.Topic{Name: "t", Value: "2", Size: 5, TTL: core.Never, Updated: noon}); got != want {
		t.Fatalf("got %v", got)
	}
	if got := publish(t, r, core.Change{Topic: "t", Value: "3", TTL: new(core.Duration)}, noon).After; got.TTL != 0 {
		t.Fatalf("ttl = %v after asking for the default", got.TTL)
	}
	publish(t, r, core.Change{Topic: "t", Value: " \n"}, noon)
	if got := publish(t, r, core.Change{Topic: "t", Value: "4"}, noon).After; got.Size != core.DefaultSize {
		t.Fatalf("size = %d after a clear", got.Size)
	}
}

func TestExpiry(t *testing.T) {
	r := newRegistry(t, "")
	publish(t, r, core.Change{Topic: "kept", Value: "kept", TTL: new(core.Never)}, noon)
	publish(t, r, core.Change{Topic: "old", Value: "old"}, noon)
	later := noon.Add(24 * time.Hour)
	expectValues(t, r, "", later.Add(-1), "old", "kept")
	expectValues(t, r, "", later, "kept")

	unexpiring := core.Registry{Path: r.Path}
	expectValues(t, unexpiring, "", later, "old", "kept")
	publish(t, r, core.Change{Topic: "unknown"}, later)
	expectValues(t, unexpiring, "", later, "kept")
}

func TestProjectTopicHidesTheGlobalOne(t *testing.T) {
	r := newRegistry(t, "")
	publish(t, r, core.Change{Topic: "ci", Value: "global", Project: "/a"}, noon)
	publish(t, r, core.Change{Topic: "ci", Value: "own", Project: "/a", Scope: core.Project}, noon)
	publish(t, r, core.Change{Topic: "ci", Value: "own 2", Project: "/a"}, noon)
	if !publish(t, r, core.Change{Topic: "ci", Value: "global 2", Project: "/a", Scope: core.Global}, noon).Hidden {
		t.Error("the receipt does not say that the topic is hidden")
	}
	expectValues(t, r, "/a", noon, "own 2")
	expectValues(t, r, "/b", noon, "global 2")
	publish(t, r, core.Change{Topic: "ci", Project: "/a"}, noon)
	expectValues(t, r, "/a", noon, "global 2")
}

func TestOnlyOverAndRegisterSpareOtherValues(t *testing.T) {
	r := newRegistry(t, "")
	publish(t, r, core.Change{Topic: "t", Value: "first", OnlyOver: []string{""}}, noon)
	publish(t, r, core.Change{Topic: "t", Value: "second", OnlyOver: []string{""}}, noon)
	publish(t, r, core.Change{Topic: "t", OnlyOver: []string{"second"}}, noon)
	for _, name := range []string{"t", "new"} {
		if _, err := r.Register(name, noon); err != nil {
			t.Fatal(err)
		}
	}
	expectValues(t, r, "", noon, "", "first")
}

func TestCorruptRegistryIsSetAside(t *testing.T) {
	for _, text := range []string{
		`{"version": 1, "topics": [`, `[]`, `{"other": "program"}`, "\x00\x00",
		`{"version": 1, "topics": [{"topic": "no time", "value": "x"}]}`,
	} {
		r := newRegistry(t, text)
		if _, err := r.Read(noon); !errors.Is(err, core.ErrCorrupt) {
			t.Fatalf("%q: %v", text, err)
		}
		receipt := publish(t, r, core.Change{Topic: "t", Value: "v"}, noon)
		if got := contents(t, receipt.SetAside); got != text {
			t.Fatalf("set aside %q, want %q", got, text)
		}
		expectValues(t, r, "", noon, "v")
	}
}

func TestNewerRegistryIsLeftAlone(t *testing.T) {
	const text = `{"topics": [{"ttl": "in a new way", "last_updated": 5}], "version": 2}`
	r := newRegistry(t, text)
	if _, err := r.Publish(core.Change{Topic: "t", Value: "v"}, noon); !errors.Is(err, core.ErrNewer) || contents(t, r.Path) != text {
		t.Fatalf("err = %v, file = %s", err, contents(t, r.Path))
	}
}

func TestGoroutinesLoseNothing(t *testing.T) {
	r := newRegistry(t, "")
	var writers sync.WaitGroup
	for i := range 40 {
		writers.Go(func() {
			if _, err := r.Publish(core.Change{Topic: fmt.Sprint(i), Value: "v"}, noon); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	expectValues(t, r, "", noon, slices.Repeat([]string{"v"}, 40)...)
}

// The registry has a decoder of its own, which must agree with the one that Topic's tags describe.
func FuzzStoredTopicsReadAsJSONDoes(f *testing.F) {
	f.Add("t", "v", "/project", 16, int64(time.Hour))
	f.Add(`"last_updated"`, "\x00\"\\\u2028😀\xff", `C:\x`, 500, int64(core.Never))
	f.Fuzz(func(t *testing.T, name, value, project string, size int, ttl int64) {
		r := core.Registry{Path: filepath.Join(t.TempDir(), "topics.json")}
		change := core.Change{
			Topic:   name,
			Value:   value,
			Project: project,
			Scope:   core.Project,
			Size:    &size,
			TTL:     new(core.Duration(ttl)),
			Level:   core.Warn,
		}
		if change.Validate() != nil || change.Clears() {
			return
		}
		publish(t, r, change, noon)
		var want struct{ Topics []core.Topic }
		if err := json.Unmarshal([]byte(contents(t, r.Path)), &want); err != nil {
			t.Fatal(err)
		}
		want.Topics[0].Project = files.UnescapePath(want.Topics[0].Project) // JSON cannot hold every path as it is.
		if got, err := r.Read(noon); err != nil || !slices.Equal(got, want.Topics) {
			t.Fatalf("got %v, %v; want %v", got, err, want.Topics)
		}
	})
}

func TestHandEditedRegistry(t *testing.T) {
	r := newRegistry(t, `{"version": "1", "topics": [
		{"topic": "a", "value": "older", "last_updated": "2026-04-17 12:30:00+01:00", "note": []},
		{"topic": "b", "value": 42, "size": "20", "ttl": null, "last_updated": "2026-04-17T11:45:00Z"}]}`)
	expectValues(t, r, "", noon, "42", "older")

	for text, want := range map[string]string{
		"{\"version\": 1,\n \"topics\": [],}":          "at 2:15, invalid character '}'",
		`{"version": 1, "topics": [{"size": "wide"}]}`: `record 1 cannot have "wide" as its size`,
	} {
		if _, err := newRegistry(t, text).Read(noon); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
