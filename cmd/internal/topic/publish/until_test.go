package publish

import (
	"testing"
	"time"
	_ "time/tzdata" // The zones must be there on any machine.

	"github.com/topicline/topicline/internal/test"
)

func TestATimeThatSpringSkipsComesAfterTheChange(t *testing.T) {
	for _, c := range []struct{ zone, now, until, want string }{
		{"America/New_York", "2027-03-13 23:00:00", "2:30", "2027-03-14 03:30:00"},
		{"America/New_York", "2027-03-14 01:45:00", "2:00", "2027-03-14 03:00:00"},
		{"America/Havana", "2027-03-13 22:00:00", "0:30", "2027-03-14 01:30:00"},
		{"Europe/Berlin", "2027-03-28 01:00:00", "2:30", "2027-03-28 03:30:00"},
	} {
		now := test.Must(time.ParseInLocation(time.DateTime, c.now, test.Must(time.LoadLocation(c.zone))))
		test.Equal(t, c.until+" in "+c.zone, test.Must(parseUntil(c.until, now)).Format(time.DateTime), c.want)
	}
}
