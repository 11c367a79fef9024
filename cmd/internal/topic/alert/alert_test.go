package alert

import (
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/topicline/topicline/core"
)

func TestAnIncidentIsRaisedOnce(t *testing.T) {
	file, noon := filepath.Join(t.TempDir(), "alerts.json"), time.Date(2026, 4, 17, 12, 0, 0, 0, time.UTC)
	raised := func(current bool, topics ...core.Topic) int {
		fresh, err := claim(file, overdue(topics, func(string) bool { return current }, noon.Add(time.Hour)))
		if err != nil {
			t.Fatal(err)
		}
		return len(fresh)
	}
	job := core.Topic{Name: "job", Value: "x", Updated: noon, Expect: core.Duration(time.Minute), Channel: "team"}
	measuredAgain, updated := job, job
	measuredAgain.Updated, updated.Updated = noon.Add(time.Millisecond), noon.Add(5*time.Minute)
	var flood []core.Topic
	for i := range 15 {
		flood = append(flood, job)
		flood[i].Name = strconv.Itoa(i)
	}
	got := []int{
		raised(false, job),
		raised(true, job),
		raised(true, job),
		raised(true, measuredAgain),
		raised(true, updated),
		raised(true, flood...),
		raised(true, flood...),
	}
	if want := []int{0, 1, 0, 0, 1, 10, 5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
