package fleet

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/internal/files"
)

// trustSince is how long a noted time holds without anyone seeing the member in that state again.
const trustSince = 3 * time.Minute

// noteSince fills in when each of a source's members entered its state, and remembers that for the next look.
func noteSince(cache, source string, members []Member, now time.Time) {
	file := filepath.Join(cache, "fleet", source)
	var known map[string]time.Time
	data, _ := files.ReadStored(file, files.MiB)
	_ = json.Unmarshal(data, &known) // Without it, the times start anew.
	watched, next := files.Age(file, now) < trustSince, map[string]time.Time{}
	for i, m := range members {
		key := m.Key() + " " + m.State
		if since, found := known[key]; found && (watched || m.Since.IsZero()) {
			m.Since = since
		}
		members[i].Since = cmp.Or(m.Since, now).UTC().Truncate(time.Second)
		next[key] = members[i].Since
	}
	if len(next)+len(known) > 0 {
		data, _ = json.Marshal(next)
		if unlock, err := files.Lock(file, time.Second); err == nil {
			defer unlock()
			_ = files.ReplaceCached(file, data)
		}
	}
}

// byLongestWait puts those who need a person first, and among them the one who has waited longest.
func byLongestWait(a, b Member) int {
	switch {
	case a.NeedsPerson() && b.NeedsPerson():
		return a.Since.Compare(b.Since)
	case a.NeedsPerson():
		return -1
	case b.NeedsPerson():
		return 1
	default:
		return 0
	}
}
