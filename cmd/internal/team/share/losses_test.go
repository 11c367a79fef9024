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
	test.Prints(t, "keep=me false", a.sync().sees(), a.mirror.Partial())
}

func TestFaultATwinsOlderValueLoses(t *testing.T) {
	_, a, twin := pair(t, "")
	test.Check(a.publish("ci", "before the copy"))
	test.Check(os.CopyFS(twin.store.Paths.Shared(""), os.DirFS(a.store.Paths.Shared(""))))
	twin.settings.Name = a.settings.Name
	for round := range *faultRounds {
		test.Must(a.Queue(core.Change{Topic: "ci", Value: "older"}, ""))
		test.Check(twin.publish("ci", fmt.Sprint("newer ", round)))
		test.Prints(t, fmt.Sprint("ci=newer ", round), a.sync().sees())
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
	test.Prints(t, "ci=old same=x [b:ci=old b:same=x b:ci=new b:later=y b:ci=old team:later=]", a.sync().sees(), a.log())
}

func TestNamesGoBeyondTheMirror(t *testing.T) {
	n, a, _ := pair(t, "")
	test.Check(errors.Join(a.publish("other", "x"), a.publish("big-cleared", "")))
	js := n.Client(t)
	for i := range 141 {
		test.Must(js.Publish(t.Context(), fmt.Sprint("$KV.topicline.big-", i), bytes.Repeat([]byte("x"), 4000)))
	}
	names, more, err := a.sync().Names(t.Context(), []string{"big-*"})
	test.Prints(t, "141 false <nil> true", len(names), more, err, a.mirror.Partial())
}
