// Package zone gives clock times as the person's own clock shows them.
//
// Go knows TZ only as a zone's name, and takes any other value for UTC in silence. A program that
// imports this package also follows a rule such as CET-1CEST,M3.5.0,M10.5.0/3, in all its local times.
package zone

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// Err is set if TZ is neither a known name nor a rule. Local times are then in UTC.
var Err = adopt(strings.TrimPrefix(os.Getenv("TZ"), ":"))

func adopt(tz string) error {
	if tz == "" || tz == "UTC" || time.Local.String() != "UTC" {
		return nil
	}
	location, found := fromRule(tz)
	if !found {
		return fmt.Errorf("TZ=%.40q is no zone that this machine knows; set TZ to a name such as Asia/Tokyo", tz)
	}
	time.Local = location
	return nil
}

// fromRule reads a POSIX rule. Go does that only at the end of a zone file, so this makes a file with nothing else of note in it.
func fromRule(rule string) (_ *time.Location, found bool) {
	const (
		// The header counts no transitions, one type of local time, and two bytes of its name.
		header = "TZif2" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
			"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" + "\x00\x00\x00\x01" + "\x00\x00\x00\x02"
		// That type is UTC under the name "?". Go turns to it if it cannot read the rule.
		body = "\x00\x00\x00\x00\x00\x00" + "?\x00"
	)
	location, err := time.LoadLocationFromTZData(rule, []byte(header+body+header+body+"\n"+rule+"\n"))
	if err != nil {
		return nil, false
	}
	name, _ := time.Now().In(location).Zone()
	return location, name != "?"
}

// Format writes a local time, and marks it as UTC if the person's zone is not known.
func Format(t time.Time, layout string) string {
	if Err != nil {
		layout += " UTC"
	}
	return t.Format(layout)
}
