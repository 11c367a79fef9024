package paths

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
)

// ExplainRefusal adds the cure to an error that a host's sandbox may have caused. It returns any other as it is.
func (p Paths) ExplainRefusal(err error) error {
	if !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EROFS) {
		return err
	}
	return fmt.Errorf("%w; if an agent's sandbox forbids it, add %s to sandbox.filesystem.allowWrite in Claude Code, "+
		"to sandbox_workspace_write.writable_roots in Codex, or to --include-directories in Gemini CLI and Qwen Code", err, p.State)
}
