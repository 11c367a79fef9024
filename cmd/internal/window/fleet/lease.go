package fleet

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
)

// A lease says who publishes the topic, because two writers would take turns. The other can be the watcher of a machine
// or container that shares the state folder, or a server of an earlier release. Those of 0.2 and 0.3 stand back while
// the file is fresh and does not name them, and those of 0.1 while its lock is held.
type lease struct {
	file, holder string
	isHeld       bool
	unlock       func()
}

const (
	holderPrefix = "watcher "
	leaseTime    = 8 * time.Second
)

func leaseOf(p paths.Paths) lease {
	return lease{file: p.WatcherLease(), holder: holderPrefix + filepath.Base(p.Windows())}
}

// renew takes the lease from anyone but another watcher.
func (l *lease) renew(now time.Time) {
	data, _ := files.ReadStored(l.file, files.MiB)
	holder := string(data)
	isAnothers := holder != l.holder && strings.HasPrefix(holder, holderPrefix) && files.Age(l.file, now) < leaseTime
	if l.isHeld = !isAnothers; isAnothers {
		return
	}
	if l.unlock == nil {
		l.unlock, _ = files.Lock(l.file, 0)
	}
	if holder != l.holder {
		_ = files.WriteCached(l.file, []byte(l.holder))
	}
	_ = os.Chtimes(l.file, now, now)
}

func (l *lease) release() {
	if l.isHeld {
		_ = os.Chtimes(l.file, time.Time{}, time.Unix(0, 0))
	}
	if l.unlock != nil {
		l.unlock()
	}
}
