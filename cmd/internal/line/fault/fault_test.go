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
	test.Prints(t, " <nil>", l.Marker(), l.Err())
	l.Add("git", io.EOF)
	l.Add("git", errors.New("two\nlines"))
	state := t.TempDir()
	l.Record(state, "/shop")
	past := Recorded(state)
	test.Prints(t, "⚠ git (topicline doctor) 1 /shop two\nlines", l.Marker(), len(past), past[0].Project, past[0].Message)
}
