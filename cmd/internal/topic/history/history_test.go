package history

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/status"
)

func TestAReaderGetsEachEntryOnceAcrossRotations(t *testing.T) {
	p := paths.Paths{State: t.TempDir()}
	reader, written, read := NewReader(p, time.Time{}), 0, 0
	for _, batch := range []int{0, 1, 300, 300, 0, 499, 2, 400} {
		for range batch {
			written++
			if err := Append(
				File(p.State),
				Entry{Time: time.Unix(int64(written), 0), Topic: "t", Status: status.Status{Value: strings.Repeat("x", 4000)}},
			); err != nil {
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
	file := File(t.TempDir())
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
	if err := os.Symlink(target, File(p.State)); err != nil {
		t.Skip(err)
	}
	record := func(value string) error {
		return Append(File(p.State), Entry{Time: time.Unix(1, 0), Topic: "t", Status: status.Status{Value: value}})
	}
	if err := errors.Join(os.WriteFile(target, nil, 0o600), record("before"), Erase(p), record("after")); err != nil {
		t.Fatal(err)
	}
	if left, err := NewReader(p, time.Time{}).Next(); err != nil || len(left) != 1 || left[0].Value != "after" {
		t.Error(left, err)
	}
}
