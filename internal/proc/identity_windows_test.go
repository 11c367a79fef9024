package proc

import (
	"os"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"github.com/topicline/topicline/internal/test"
)

func TestAYoungerProcessIsNoParent(t *testing.T) {
	childFrom := func(age time.Duration) windows.Filetime {
		return windows.NsecToFiletime(time.Now().Add(-age).UnixNano())
	}
	test.Equal(t, "the parent of a new child", livingParent(os.Getpid(), childFrom(-time.Second)), os.Getpid())
	test.Equal(t, "the parent of a child that is older than it", livingParent(os.Getpid(), childFrom(24*time.Hour)), 0)
}
