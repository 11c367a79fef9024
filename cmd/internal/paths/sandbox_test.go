package paths

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestOnlyARefusedWriteNamesTheSandbox(t *testing.T) {
	p := Paths{State: "/state"}
	for cause, isRefusal := range map[error]bool{syscall.EROFS: true, fs.ErrPermission: true, syscall.ENOSPC: false} {
		err := p.ExplainRefusal(&fs.PathError{Op: "open", Path: "/state/x", Err: cause})
		namesIt := strings.Contains(err.Error(), "/state to sandbox.filesystem.allowWrite")
		test.Equal(t, cause.Error()+": whether the setting is named", namesIt, isRefusal)
		test.Equal(t, "whether the cause is kept", errors.Is(err, cause), true)
	}
	test.Equal(t, "no error", p.ExplainRefusal(nil), nil)
}
