package core_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func TestATopicKnowsSinceWhenItHasHadItsLevel(t *testing.T) {
	ok, failed := core.Change{Value: "✓", Level: core.OK}, core.Change{Value: "✗", Level: core.Error}
	worse := core.Change{Value: "✗✗", Level: core.Error}
	polled := core.Change{Value: "✗", Level: core.Error, InPlace: true}
	running := core.Change{Value: "▶", Run: core.Run{ID: "1"}}
	promised := core.Change{Value: "✓", Level: core.OK, Expect: new(core.Duration(30 * time.Minute))}
	// The changes are an hour apart, and the topic is read an hour after the last.
	for name, c := range map[string]struct {
		changes []core.Change
		want    time.Duration
	}{
		"one publish":                       {[]core.Change{failed}, 0},
		"a repeated error":                  {[]core.Change{ok, failed, failed, worse}, time.Hour},
		"a poll that repeats an error":      {[]core.Change{failed, polled, polled}, 0},
		"a level that changes in place":     {[]core.Change{ok, polled}, time.Hour},
		"an error after a recovery":         {[]core.Change{failed, ok, failed}, 2 * time.Hour},
		"an error after a clear":            {[]core.Change{failed, {}, failed}, 2 * time.Hour},
		"a job that fails each time":        {[]core.Change{running, failed, running, running, failed}, time.Hour},
		"a job that is running again":       {[]core.Change{failed, running}, time.Hour},
		"a job that passed in between":      {[]core.Change{failed, running, ok, running, failed}, 4 * time.Hour},
		"a missed promise":                  {[]core.Change{promised}, 30 * time.Minute},
		"an error after a missed promise":   {[]core.Change{promised, failed}, 30 * time.Minute},
		"a second miss after a late report": {[]core.Change{promised, ok}, 90 * time.Minute},
	} {
		r, now := newRegistry(t, ""), noon
		for _, change := range c.changes {
			change.Topic = "t"
			publish(t, r, change, now)
			now = now.Add(time.Hour)
		}
		test.Equal(t, "the time of "+name, test.Must(r.Read(now))[0].SinceAt(now).Sub(noon), c.want)
	}
}

func TestAnAgeThatAnEarlierReleaseHasCarriedOverIsDropped(t *testing.T) {
	stored := contents(t, "testdata/registry-v1-since.json")
	r := newRegistry(t, stored)
	publish(t, r, core.Change{Topic: "x", Value: "x"}, noon)
	publish(t, r, core.Change{Topic: "x"}, noon)
	test.Equal(t, "the file after a write", contents(t, r.Path), stored)
	test.Equal(t, "the stored age", noon.Sub(test.Must(r.Read(noon))[1].SinceAt(noon)), 3*time.Hour)

	r = newRegistry(t, strings.Replace(stored, `"last_updated":"2026-04-17T11:00:00Z"`, `"last_updated":"2026-04-17T11:10:00Z"`, 1))
	test.Equal(t, "the age after that release's publish", noon.Sub(test.Must(r.Read(noon))[1].SinceAt(noon)), 50*time.Minute)
}

func TestALifeCountsFromTheDeadlineUnlessTheTopicHasATTL(t *testing.T) {
	const hour = core.Duration(time.Hour)
	for _, c := range []struct{ registry, ttl, expect, want core.Duration }{
		{24 * hour, 0, 0, 24 * hour},
		{24 * hour, 0, 25 * hour, 49 * hour},
		{24 * hour, hour, 25 * hour, hour},
		{24 * hour, 0, core.Never - 1, core.Never},
		{core.Never, 0, hour, core.Never},
		{0, hour, 0, core.Never},
	} {
		test.Equal(t, fmt.Sprintf("the life with %+v", c), core.Registry{TTL: c.registry}.Life(core.Topic{TTL: c.ttl, Expect: c.expect}), c.want)
	}
}
