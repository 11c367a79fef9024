package fleet

import (
	"os"
	"time"

	"github.com/topicline/topicline/internal/files"
)

// A lease keeps the servers of earlier releases from watching too, which would make two writers of the topic take turns.
// Those of 0.2 and 0.3 stand back while the file is fresh and does not name them, and those of 0.1 while its lock is held.
type lease struct {
	file   string
	unlock func()
}

const leaseHolder = "watcher"

func (l *lease) renew(now time.Time) {
	if l.unlock == nil {
		l.unlock, _ = files.Lock(l.file, 0)
	}
	if data, _ := files.ReadStored(l.file, files.MiB); string(data) != leaseHolder {
		_ = files.WriteCached(l.file, []byte(leaseHolder))
	}
	_ = os.Chtimes(l.file, now, now)
}

func (l *lease) release() {
	_ = os.Chtimes(l.file, time.Time{}, time.Unix(0, 0))
	if l.unlock != nil {
		l.unlock()
	}
}
