package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func link(t *testing.T, target, name string) {
	if err := os.Symlink(target, name); err != nil {
		t.Skip(err)
	}
}

func TestPruneKeepsTheNewest(t *testing.T) {
	dir := t.TempDir()
	for i, name := range []string{"c", "e", "a", "d", "b"} {
		check(WriteCached(filepath.Join(dir, name), nil))
		check(os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-time.Duration(i)*time.Hour)))
	}
	for _, c := range []struct {
		most int
		want string
	}{{5, "abcde"}, {4, "ce"}} {
		Prune(dir, c.most)
		if got := strings.Join(must(fs.Glob(os.DirFS(dir), "*")), ""); got != c.want {
			t.Errorf("at most %d: %s", c.most, got)
		}
	}
}

func TestALinkAndItsTargetShareALock(t *testing.T) {
	dir := t.TempDir()
	check(Replace(dir+"/real", nil))
	link(t, "real", dir+"/link")
	for _, pair := range [][2]string{{"/real", "/link"}, {"/link", "/real"}} {
		unlock := must(Lock(dir+pair[0], 0))
		if _, err := Lock(dir+pair[1], 0); !errors.Is(err, ErrLocked) {
			t.Errorf("%s: %v", pair, err)
		}
		unlock()
	}
}

func TestAFileBehindABrokenLinkIsNotAbsent(t *testing.T) {
	dir := t.TempDir()
	link(t, "away", dir+"/link")
	for path, broken := range map[string]bool{"/link": true, "/link/a/b": true, "/none": false, "/none/a/b": false} {
		if _, err := ReadOptional(dir+path, MiB); (err != nil) != broken {
			t.Errorf("%s: %v", path, err)
		}
		if broken {
			if err := AppendLines(dir+path, nil, MiB, 0); err == nil || !strings.Contains(err.Error(), "link to away, which is missing") {
				t.Errorf("appending to %s: %v", path, err)
			}
		}
	}
}

func TestPathsThatDifferInCase(t *testing.T) {
	dir := t.TempDir()
	check(MakeFolder(dir + "/Code"))
	if !SameFile(dir+"/Code", dir+"/code") {
		link(t, "Code", dir+"/code") // It stands in for a file system that ignores case.
		check(MakeFolder(dir + "/CODE"))
		if SamePath(dir+"/Code", dir+"/CODE") {
			t.Error("two folders count as one")
		}
	}
	if !SamePath(dir+"/Code", dir+"/code") {
		t.Error("one folder counts as two")
	}
}

func TestNoAppendFailsWhileAnotherRotates(t *testing.T) {
	dir := t.TempDir()
	check(Replace(dir+"/real", nil))
	link(t, "real", dir+"/link")
	for _, name := range []string{"/plain", "/link"} {
		var writers sync.WaitGroup
		for range 8 {
			writers.Go(func() {
				for range 200 {
					// With this limit, every line rotates the log.
					if err := AppendLines(dir+name, []byte("line\n"), 1, time.Minute); err != nil {
						t.Error(err)
						return
					}
				}
			})
		}
		writers.Wait()
	}
}

func TestRealPathOfAFileThatComesAndGoes(t *testing.T) {
	path := filepath.Join(must(Resolve(t.TempDir())), "log")
	var writer sync.WaitGroup
	defer writer.Wait()
	writer.Go(func() {
		for range 1000 {
			check(AppendLines(path, []byte("line\n"), 1, time.Minute))
		}
	})
	for range 10_000 {
		if got, err := RealPath(path); err != nil || got != path {
			t.Fatal(got, err)
		}
	}
}

func TestAppendAfterHalfALine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	check(WriteCached(path, []byte("hal")))
	check(AppendLines(path, []byte("whole\n"), MiB, 0))
	if got := string(must(os.ReadFile(path))); got != "hal\nwhole\n" {
		t.Errorf("%q", got)
	}
}
