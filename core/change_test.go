package core_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

func TestAddedAndUnknownFieldsOutliveAWrite(t *testing.T) {
	stored := contents(t, "testdata/registry-v1-added-fields.json")
	r := newRegistry(t, stored)
	publish(t, r, core.Change{Topic: "x", Value: "x"}, noon)
	publish(t, r, core.Change{Topic: "x"}, noon)
	if got := contents(t, r.Path); got != stored {
		t.Errorf("got %s", got)
	}
	expectValues(t, r, "/work/caf\xe9", noon, "▶ tests 41/50", "freeze")
	expectValues(t, r, "/work/caf\xe8", noon, "freeze")

	after := publish(t, r, core.Change{Topic: "freeze", Value: "thaw"}, noon).After
	if after.Expect != core.Duration(5*time.Minute) || !after.Until.IsZero() || after.URL != "" ||
		!strings.Contains(contents(t, r.Path), `"mood"`) {
		t.Errorf("got %+v", after)
	}
	if after.LevelAt(noon.Add(5*time.Minute)) != core.Info || after.LevelAt(noon.Add(6*time.Minute)) != core.Error {
		t.Error("it is overdue at the wrong time")
	}
}

func TestRunsShareATopic(t *testing.T) {
	r := newRegistry(t, "")
	r.TTL = core.Duration(time.Hour)
	second := core.Duration(time.Second)
	publish(t, r, core.Change{Topic: "t", Value: "running", Run: core.Run{ID: "2", Live: true}}, noon)
	publish(t, r, core.Change{Topic: "other", Value: "other", TTL: new(core.Never)}, noon.Add(time.Second))
	later := noon.Add(3 * time.Hour)
	tick := publish(t, r, core.Change{Topic: "t", Value: "3h", Run: core.Run{ID: "2", Live: true}, InPlace: true}, later)
	publish(t, r, core.Change{Topic: "t", Value: "an older run's end", Run: core.Run{ID: "1"}}, later)
	expectValues(t, r, "", later, "other", "3h")
	if tick.After.Overdue(later.Add(30*time.Second)) || !tick.After.Overdue(later.Add(time.Minute)) {
		t.Error("a run that was killed is overdue at the wrong time")
	}
	publish(t, r, core.Change{Topic: "t", Value: "done", TTL: &second, Run: core.Run{ID: "2", OwnTTL: true}}, later)
	if next := publish(t, r, core.Change{Topic: "t", Value: "again", Run: core.Run{ID: "3"}}, later); next.After.TTL != 0 {
		t.Errorf("the ttl was passed on: %v", next.After.TTL)
	}
}

func TestAWriterThatWaitedPushesNoTopicBack(t *testing.T) {
	for _, now := range []func() time.Time{time.Now, func() time.Time { return time.Time{} }} {
		r := newRegistry(t, "")
		unlock, err := files.Lock(r.Path, 0)
		if err != nil {
			t.Fatal(err)
		}
		done := make(chan error)
		go func() {
			_, err := r.Publish(core.Change{Topic: "waited", Value: "x"}, now())
			done <- err
		}()
		time.Sleep(150 * time.Millisecond)
		record := `{"topic":"newer","value":"x","size":16,"last_updated":"` + time.Now().UTC().Format(time.RFC3339Nano) + `"}`
		if err := files.Replace(r.Path, []byte(`{"version":1,"topics":[`+record+`]}`)); err != nil {
			t.Fatal(err)
		}
		time.Sleep(150 * time.Millisecond)
		unlock()
		if err := <-done; err != nil || !strings.Contains(contents(t, r.Path), record) {
			t.Errorf("%v: %s", err, contents(t, r.Path))
		}
	}
}

func TestCorruptTargetOfALinkIsSetAsideAFewTimes(t *testing.T) {
	target, r := newRegistry(t, "{"), core.Registry{Path: filepath.Join(t.TempDir(), "link")}
	if err := os.Symlink(target.Path, r.Path); err != nil {
		t.Skip(err)
	}
	for i := range 6 {
		if err := os.WriteFile(target.Path, []byte(fmt.Sprint("{", i)), 0o600); err != nil {
			t.Fatal(err)
		}
		publish(t, r, core.Change{Topic: "t", Value: "v"}, noon)
	}
	expectValues(t, target, "", noon, "v")
	if copies, _ := filepath.Glob(target.Path + ".corrupt-*"); len(copies) != 3 || contents(t, copies[2]) != "{5" {
		t.Errorf("kept %q", copies)
	}
}

func TestBadURLsAreRefused(t *testing.T) {
	for _, url := range []string{
		"javascript:alert(1)", "file:///etc", "https://", "https://a/b c", "https://a/\x1b\\", "https://a/\u009c", "//a",
		"https://a/" + strings.Repeat("x", 2039),
	} {
		if err := (core.Change{Topic: "t", Value: "v", URL: url}).Validate(); err == nil || !strings.HasPrefix(err.Error(), "url ") {
			t.Errorf("%.40q: %v", url, err)
		}
	}
	if err := (core.Change{Topic: "t", Value: "v", URL: "HTTPS://a/" + strings.Repeat("x", 2038)}).Validate(); err != nil {
		t.Error(err)
	}
}
