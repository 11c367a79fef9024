package fault

import (
	"errors"
	"io"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestTheMarkerNamesEachPartOnceAndDoctorGetsTheLastFaults(t *testing.T) {
	var l List
	l.Add("config", nil)
	test.Equal(t, "the marker without faults", l.Marker(), "")
	test.Equal(t, "the error without faults", l.Err(), nil)
	l.Add("git", io.EOF)
	l.Add("git", errors.New("two\nlines"))
	state := t.TempDir()
	l.Record(state, "/shop")
	past := Recorded(state)
	test.Equal(t, "the marker", l.Marker(), "⚠ git (topicline doctor)")
	test.Equal(t, "the record", past, []Past{{Part: "git", Project: "/shop", Message: "two\nlines", At: past[0].At}})
}
