package paths

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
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
	test.Equal(t, "the variables", Variables(), map[string]string{"XDG_STATE_HOME": "/state"})
	test.Equal(t, "the cache", p.Cache, "/home/u/.cache/topicline")
	test.Equal(t, "a channel's folder", p.Shared(".."), "/state/topicline/shared/%2E%2E")
}

func TestAnotherContainersWindowsAreNeverOurs(t *testing.T) {
	p := Paths{State: t.TempDir()}
	theirs := filepath.Join(p.State, "windows", "other", "topics", filepath.Base(p.WindowFolder(os.Getpid())))
	test.Write(RegistryIn(theirs), "")
	live, gone := p.WindowFolders(0)
	p.RemoveGoneWindows(time.Now().Add(6 * 24 * time.Hour))
	test.Equal(t, "the live windows", live, nil)
	test.Equal(t, "the gone windows", gone, nil)
	test.Equal(t, "their files", len(files.Glob(theirs, "*")), 1)
	p.RemoveGoneWindows(time.Now().Add(8 * 24 * time.Hour))
	test.Equal(t, "their files after a week", len(files.Glob(theirs, "*")), 0)
}

func TestTheWindowsOutlastAChangeOfTheHostName(t *testing.T) {
	if proc.Boot() == "" {
		t.Skip("only on Linux does the folder's name have the host name")
	}
	p := Paths{State: t.TempDir()}
	p.PrepareWindows()
	test.Equal(t, "where the link leads", test.Must(os.Readlink(p.realmLink())), proc.Realm())
	earlier := filepath.Join(p.State, "windows", "earlier-name")
	test.Check(errors.Join(os.Rename(p.Windows(), earlier), os.Remove(p.realmLink()), os.Symlink("earlier-name", p.realmLink())))
	test.Check(os.Symlink("earlier-name", filepath.Join(p.State, "windows", ".earlier-boot")))
	p.PrepareWindows()
	p.RemoveGoneWindows(time.Now().Add(8 * 24 * time.Hour))
	test.Equal(t, "the folder", p.Windows(), earlier)
	test.Equal(t, "what is left", files.Glob(filepath.Dir(earlier), "*"), []string{p.realmLink(), earlier})
}
