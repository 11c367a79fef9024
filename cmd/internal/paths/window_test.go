package paths

import (
	"os"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestTheSessionsOfOneProcessHaveFoldersOfTheirOwn(t *testing.T) {
	p := Paths{State: t.TempDir()}
	pid := os.Getpid()
	want := map[int]string{}
	for _, window := range []int{pid, SessionWindow(pid, "a"), SessionWindow(pid, "b")} {
		want[window] = p.WindowFolder(window)
		if err := os.MkdirAll(want[window], 0o700); err != nil {
			t.Fatal(err)
		}
	}
	live, gone := p.WindowFolders(0)
	test.Equal(t, "the number of windows", len(live), 3)
	test.Equal(t, "the live folders", live, want)
	test.Equal(t, "the folders that have gone", gone, nil)

	a := SessionWindow(pid, "a")
	live, _ = p.WindowFolders(a)
	test.Equal(t, "the folders of one session", live, map[int]string{a: want[a]})
}
