package paths

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

func TestOnlyTheVariablesThatMoveAFolderAreNeeded(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no XDG folders")
	}
	for name, value := range map[string]string{
		"HOME": "/home/u", "TOPICLINE_HOME": "", "XDG_CONFIG_HOME": "/home/u/.config", "XDG_STATE_HOME": "/state", "XDG_CACHE_HOME": "relative",
	} {
		t.Setenv(name, value)
	}
	p := test.Must(Find("", "", ""))
	test.Prints(t, "map[XDG_STATE_HOME:/state] /home/u/.cache/topicline /state/topicline/shared/%2E%2E", Variables(), p.Cache, p.Shared(".."))
}

func TestAnotherContainersWindowsAreNeverOurs(t *testing.T) {
	p := Paths{State: t.TempDir()}
	theirs := filepath.Join(p.State, "windows", "other", "topics", filepath.Base(p.WindowFolder(os.Getpid())))
	test.Write(RegistryIn(theirs), "")
	live, gone := p.WindowFolders(0)
	p.RemoveGoneWindows(time.Now().Add(6 * 24 * time.Hour))
	test.Prints(t, "map[] [] 1", live, gone, len(files.Glob(theirs, "*")))
	p.RemoveGoneWindows(time.Now().Add(8 * 24 * time.Hour))
	test.Prints(t, "0", len(files.Glob(theirs, "*")))
}
