package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func TestAReaderGetsEachEntryOnceAcrossRotations(t *testing.T) {
	p := paths.Paths{State: t.TempDir()}
	reader, written, read := NewReader(p, time.Time{}), 0, 0
	for _, batch := range []int{0, 1, 300, 300, 0, 499, 2, 400} {
		for range batch {
			written++
			err := Append(paths.HistoryIn(p.State),
				Entry{Time: time.Unix(int64(written), 0), Topic: "t", Status: status.Status{Value: strings.Repeat("x", 4000)}})
			if err != nil {
				t.Fatal(err)
			}
		}
		entries, err := reader.Next()
		for _, e := range entries {
			read++
			if e.Time.Unix() != int64(read) {
				t.Fatalf("entry %d came in place of %d", e.Time.Unix(), read)
			}
		}
		if err != nil || read != written {
			t.Fatalf("read %d of %d: %v", read, written, err)
		}
	}
	if kept, _ := NewReader(p, time.Time{}).Next(); len(kept) < 500 || len(kept) > 1050 {
		t.Errorf("%d entries are kept", len(kept))
	}
	if recent, _ := NewReader(p, time.Unix(1500, 0)).Next(); len(recent) != 3 {
		t.Errorf("%d entries are recent", len(recent))
	}
	if err := Erase(p); err != nil {
		t.Fatal(err)
	}
	if left, _ := NewReader(p, time.Time{}).Next(); len(left) > 0 {
		t.Errorf("%d entries are left", len(left))
	}
}

func TestFormatVersion1OpensWhole(t *testing.T) {
	stored, _ := os.ReadFile("testdata/history-v1.jsonl")
	file := paths.HistoryIn(t.TempDir())
	err := Append(file, parse(stored, time.Time{}, "")...)
	again, _ := os.ReadFile(file)
	values := func(lines []byte) any {
		return gjson.Parse("[" + strings.ReplaceAll(strings.TrimSpace(string(lines)), "\n", ",") + "]").Value()
	}
	if err != nil || len(values(stored).([]any)) != 2 || !reflect.DeepEqual(values(again), values(stored)) {
		t.Errorf("%v: %s", err, again)
	}
}

func FuzzADamagedLineSpoilsNoOther(f *testing.F) {
	f.Add(`{"time":"2026-04-17T09:55:00Z","topic":"t","val`)
	f.Fuzz(func(t *testing.T, damage string) {
		entries := parse([]byte(damage+"\n"+`{"time":"2026-04-17T09:55:00Z","topic":"last"}`+"\n"), time.Time{}, "")
		if len(entries) == 0 || entries[len(entries)-1].Topic != "last" {
			t.Fatalf("%+v", entries)
		}
	})
}

func TestAHistoryBehindALinkGoesOnAfterErase(t *testing.T) {
	p, target := paths.Paths{State: t.TempDir()}, filepath.Join(t.TempDir(), "history")
	if err := os.Symlink(target, paths.HistoryIn(p.State)); err != nil {
		t.Skip(err)
	}
	record := func(value string) error {
		return Append(paths.HistoryIn(p.State), Entry{Time: time.Unix(1, 0), Topic: "t", Status: status.Status{Value: value}})
	}
	if err := errors.Join(os.WriteFile(target, nil, 0o600), record("before"), Erase(p), record("after")); err != nil {
		t.Fatal(err)
	}
	if left, err := NewReader(p, time.Time{}).Next(); err != nil || len(left) != 1 || left[0].Value != "after" {
		t.Error(left, err)
	}
}

func TestWhatIsAChange(t *testing.T) {
	job := core.Topic{Name: "job", Value: "running", Updated: test.Noon, Expect: core.Duration(time.Minute)}
	after := func(minutes time.Duration, value string, run bool) (texts []string) {
		next := job
		next.Value, next.Updated = value, test.Noon.Add(minutes*time.Minute)
		if run {
			next.Run.Live, next.Seen = true, next.Updated
		}
		for _, e := range Changes(job, next, "/shop", "cli", next.Updated) {
			texts = append(texts, fmt.Sprint(e.Time.Sub(test.Noon), " ", e.Level, " ", e.Text()))
		}
		return texts
	}
	test.Equal(t, "the entries for the same value", after(0, "running", false), nil)
	test.Equal(t, "the entries for a run's progress", after(0, "50%", true), nil)
	test.Equal(t, "the entries for a clear", after(0, "", false), []string{"0s info (cleared)"})
	test.Equal(t, "the entries for a late repeat", after(5, "running", false), []string{"1m0s error running (overdue)", "5m0s info running"})
}

func TestAnEntryTellsWhereItsTopicShows(t *testing.T) {
	for _, topic := range []core.Topic{{}, {Project: "/a"}, {Project: "/a", Repo: "/a/.git"}, {Window: 7}, {Channel: "team"}} {
		topic.Name, topic.Value, topic.Level, topic.Updated = "t", "v", core.OK, test.Noon
		test.Equal(t, "the topic", NewEntry(topic, "/elsewhere", "cli", test.Noon).AsTopic(), topic)
	}
}

func TestAReaderMergesEveryHistoryAndKeepsToWhatItWasAsked(t *testing.T) {
	p := testhome.New(t, "")
	entry := func(second time.Duration, topic string) Entry {
		return Entry{Time: test.Noon.Add(second * time.Second), Topic: topic}
	}
	overdue := entry(4, "a")
	overdue.Overdue = true
	test.Check(errors.Join(Append(paths.HistoryIn(p.State), entry(3, "a"), overdue), Append(paths.HistoryIn(p.Shared("team")), entry(2, "b")),
		Append(paths.HistoryIn(p.WindowFolder(os.Getpid())), entry(1, "a")), Append(paths.HistoryIn(p.State))))
	seconds := func(r *Reader) (all []int) {
		for _, e := range test.Must(r.Next()) {
			all = append(all, e.Time.Second())
		}
		return all
	}
	test.Equal(t, "the entries", seconds(NewReader(p, test.Noon)), []int{1, 2, 3})
	test.Equal(t, "those of one topic, with overdue", seconds(NewReader(p, test.Noon).Only("a").WithOverdue()), []int{1, 3, 4})
	test.Check(Erase(p))
	test.Equal(t, "the entries once erased", seconds(NewReader(p, test.Noon)), nil)
}
