package zone

import (
	"io"
	"testing"
	"time"

	"github.com/topicline/topicline/internal/test"
)

func TestARuleGivesWinterAndSummerTime(t *testing.T) {
	january, july := time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC), time.Date(2027, 7, 15, 12, 0, 0, 0, time.UTC)
	for rule, want := range map[string][]string{
		"CET-1CEST,M3.5.0,M10.5.0/3":   {"13:00", "14:00"},
		"AEST-10AEDT,M10.1.0,M4.1.0/3": {"23:00", "22:00"},
		"<+0545>-5:45":                 {"17:45", "17:45"},
		"UTC+3":                        {"09:00", "09:00"},
		"GMT0":                         {"12:00", "12:00"},
		"Asia/Nowhere":                 nil,
		"CET-1CEST,M3":                 nil,
	} {
		var got []string
		if location, found := fromRule(rule); found {
			got = []string{january.In(location).Format("15:04"), july.In(location).Format("15:04")}
		}
		test.Equal(t, rule, got, want)
	}
}

func TestATimeInAnUnknownZoneSaysThatItIsUTC(t *testing.T) {
	defer func(before error) { Err = before }(Err)
	Err = nil
	test.Equal(t, "a known zone", Format(test.Noon, "15:04"), "12:00")
	Err = io.EOF
	test.Equal(t, "an unknown zone", Format(test.Noon, "15:04"), "12:00 UTC")
}
