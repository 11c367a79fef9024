package outbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/limits"
	"github.com/topicline/topicline/internal/test"
)

func TestAStoredItemOpensWhole(t *testing.T) {
	stored, _ := os.ReadFile("testdata/item-v1.json")
	items, err := Box("testdata").Items()
	again, _ := json.Marshal(items)
	if err != nil || !reflect.DeepEqual(gjson.ParseBytes(again).Value(), []any{gjson.ParseBytes(stored).Value()}) {
		t.Errorf("%v\ngot  %s\nwant %s", err, again, stored)
	}
}

func TestALaterChangeTakesTheEarlierOnesPlace(t *testing.T) {
	box := In(t.TempDir())
	put := func(i Item) Item {
		i.Topic = "ci"
		stored, err := box.Put(i)
		if err != nil {
			t.Fatal(err)
		}
		return stored
	}
	first, second := put(Item{Status: status.Status{Value: "1"}, Size: new(30)}), put(Item{Status: status.Status{Value: "2"}})
	inBucket := core.Topic{Value: "0", Size: 5, TTL: core.Never}
	if got := second.Over(inBucket); got.Size != 30 || got.TTL != core.Never {
		t.Errorf("it did not keep the options: %+v", got)
	}
	if removed, err := box.Done(first); removed || err != nil || !box.Holds(second) {
		t.Errorf("sending the first removed the second: %v", err)
	}
	put(Item{})
	if got := put(Item{Status: status.Status{Value: "3"}}).Over(inBucket); got.Size != 0 || got.TTL != 0 {
		t.Errorf("the options outlasted a clear: %+v", got)
	}
}

func TestAFileThatCannotBeReadHoldsUpNoOther(t *testing.T) {
	box := In(t.TempDir())
	_, err := box.Put(Item{Topic: "good", Status: status.Status{Value: "1"}})
	err = errors.Join(err, os.WriteFile(box.file("a"), []byte(`{"vers`), 0o600), os.WriteFile(box.file("b"), []byte(`{"version":2}`), 0o600))
	items, trouble := box.Items()
	text := fmt.Sprint(trouble)
	if err != nil || len(items) != 1 || !strings.Contains(text, "is damaged") || !strings.Contains(text, "newer topicline") {
		t.Errorf("%v, %v, %v", err, items, trouble)
	}
}

func TestItemsWaitInTheOrderOfPublishing(t *testing.T) {
	box := In(t.TempDir())
	for _, minute := range []time.Duration{3, 1, 4, 2} {
		test.Must(box.Put(Item{Topic: fmt.Sprint(int(minute)), At: test.Noon.Add(minute * time.Minute)}))
	}
	var order string
	for _, item := range test.Must(box.Items()) {
		order += item.Topic
		test.Must(box.Done(item))
	}
	test.Equal(t, "the order", order, "1234")
	test.Equal(t, "what is left", test.Must(box.Items()), nil)
}

func TestAnUndoReplacesOnlyWhatItUndoes(t *testing.T) {
	box, twin := In(t.TempDir()), In(t.TempDir())
	done := test.Must(box.Put(Item{Topic: "ci"}))
	undo := test.Must(box.Put(Item{Topic: "ci", Undoes: done.ID, ID: "THEIRS.1"}))
	_, err := box.Put(Item{Topic: "ci", Undoes: done.ID})
	test.Equal(t, "the undo's origin", OriginOf(undo.ID), "THEIRS")
	test.Has(t, err, ErrOvertaken.Error())
	test.Equal(t, "whether it follows what it undoes", box.Follows(undo, done.ID), true)
	test.Equal(t, "whether it follows another", box.Follows(undo, "other"), false)

	test.Write(string(twin)+".origin", box.Origin())
	copied := test.Must(twin.Put(Item{Topic: "ci"}))
	test.Equal(t, "a twin's origin", OriginOf(copied.ID), box.Origin())
	test.Equal(t, "whether an item follows its own box's", box.Follows(Item{}, done.ID), true)
	test.Equal(t, "whether it follows a twin's", box.Follows(Item{}, copied.ID), false)
}

func TestAFullOutboxTakesOnlyItsOwnTopics(t *testing.T) {
	box := In(t.TempDir())
	for i := range limits.Topics - 1 {
		test.Write(box.file(fmt.Sprint(i)), "")
	}
	test.Must(box.Put(Item{Topic: "last"}))
	test.Must(box.Put(Item{Topic: "last"}))
	_, err := box.Put(Item{Topic: "one more"})
	test.Has(t, err, "limit of 1000 topics")
}

func TestNeverEndsAPromise(t *testing.T) {
	old := core.Topic{Value: "1", Expect: core.Duration(time.Minute)}
	test.Equal(t, "the promise that is kept", Item{}.Over(old).Promise(), time.Minute)
	test.Equal(t, "the promise after never", Item{Expect: new(time.Duration(core.Never))}.Over(old).Promise(), 0)
}
