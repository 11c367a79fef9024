package share

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func TestFaultClearsPushOutNoTopic(t *testing.T) {
	n, a, _ := pair(t, "")
	test.Must(a.Queue(core.Change{Topic: "keep", Value: "me", TTL: new(core.Never)}, ""))
	a.sync()
	js := n.Client(t)
	for i := range 2500 * *faultRounds {
		deletion := &nats.Msg{Subject: fmt.Sprint("$KV.topicline.n", i), Header: nats.Header{"KV-Operation": {"DEL"}}}
		test.Must(js.PublishMsg(t.Context(), deletion))
	}
	test.Equal(t, "what is left", a.sync().sees(), "keep=me")
	test.Equal(t, "whether the mirror is partial", a.mirror.Partial(), false)
}

func TestFaultATwinsOlderValueLoses(t *testing.T) {
	_, a, twin := pair(t, "")
	test.Check(a.publish("ci", "before the copy"))
	test.Check(os.CopyFS(twin.store.Paths.Shared(""), os.DirFS(a.store.Paths.Shared(""))))
	twin.settings.Name = a.settings.Name
	for round := range *faultRounds {
		test.Must(a.Queue(core.Change{Topic: "ci", Value: "older"}, ""))
		test.Check(twin.publish("ci", fmt.Sprint("newer ", round)))
		test.Equal(t, "what stays", a.sync().sees(), fmt.Sprint("ci=newer ", round))
	}
}

func TestFaultTheServerIsRestoredFromABackup(t *testing.T) {
	n, a, b := pair(t, "")
	test.Check(errors.Join(b.publish("ci", "old"), b.publish("same", "x")))
	n.Stop()
	backup := t.TempDir()
	test.Check(os.CopyFS(backup, os.DirFS(n.Options.StoreDir)))
	n.Restart()
	a.sync()
	test.Check(errors.Join(b.publish("ci", "new"), b.publish("later", "y")))
	a.sync()
	n.Stop()
	n.Options.StoreDir = backup
	n.Restart()
	defer n.Stop()
	// The mirror was not written just now by another process.
	test.Check(os.Chtimes(a.mirror.File(), time.Time{}, time.Now().Add(-time.Minute)))
	test.Equal(t, "what a sees", a.sync().sees(), "ci=old same=x")
	test.Equal(t, "its history", a.log(), []string{"b:ci=old", "b:same=x", "b:ci=new", "b:later=y", "b:ci=old", "team:later="})
}

func TestNamesGoBeyondTheMirror(t *testing.T) {
	n, a, _ := pair(t, "")
	test.Check(errors.Join(a.publish("other", "x"), a.publish("big-cleared", "")))
	js := n.Client(t)
	for i := range 141 {
		test.Must(js.Publish(t.Context(), fmt.Sprint("$KV.topicline.big-", i), bytes.Repeat([]byte("x"), 4000)))
	}
	names, more, err := a.sync().Names(t.Context(), []string{"big-*"})
	test.Check(err)
	test.Equal(t, "the count of names", len(names), 141)
	test.Equal(t, "whether there are more", more, false)
	test.Equal(t, "whether the mirror is partial", a.mirror.Partial(), true)
}
