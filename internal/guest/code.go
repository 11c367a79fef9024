package guest

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/refresh"
	"github.com/topicline/topicline/internal/task"
)

const (
	// A module that cannot be compiled is tried this often, then once in each pause.
	maxAttempts  = 3
	attemptPause = time.Hour
)

// Code is the folder with one module's machine code, or empty for none.
// wazero neither evicts nor repairs, so each module has a folder to throw away.
type Code string

func (j job) code() Code {
	if j.cacheDir == "" || j.module == "" {
		return ""
	}
	return Code(filepath.Join(j.cacheDir, "code", j.moduleKey))
}

// WazeroDir is wazero's own cache.
func (c Code) WazeroDir() string { return filepath.Join(string(c), "wazero") }

// SkeletonFile is the module that the code is loaded for.
func (c Code) SkeletonFile() string { return filepath.Join(string(c), "skeleton") }

// readyFile is written last, and holds the checksum of the code and the skeleton.
func (c Code) readyFile() string { return filepath.Join(string(c), "ready") }

// MarkReady lets renders use the code.
func (c Code) MarkReady() error { return files.ReplaceCached(c.readyFile(), []byte(c.checksum())) }

func (c Code) ready() bool {
	if c == "" {
		return false
	}
	_, err := os.Stat(c.readyFile())
	return err == nil
}

// touch keeps the folder from being pruned as unused.
func (c Code) touch() { _ = os.Chtimes(string(c), time.Time{}, time.Now()) }

func (c Code) damaged() bool {
	want, _ := os.ReadFile(c.readyFile())
	return string(want) != c.checksum()
}

func (c Code) discard() {
	c.retire()
	_ = os.RemoveAll(string(c))
}

// retire keeps the count of attempts, so that code that can never be loaded is not compiled for ever.
func (c Code) retire() { _ = os.Remove(c.readyFile()) }

func (c Code) checksum() string {
	sum := crc32.NewIEEE()
	for _, path := range append(CacheEntries(c.WazeroDir()), c.SkeletonFile()) {
		if f, err := os.Open(path); err == nil {
			_, _ = io.Copy(sum, f)
			f.Close()
		}
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

// CacheEntries lists the files in one of wazero's cache folders.
func CacheEntries(dir string) []string { return files.Glob(dir, "*/*") }

func (c Code) shouldCompile(now time.Time) bool {
	count, last := refresh.Slot(c).Attempts()
	return c != "" && !c.ready() && (count < maxAttempts || now.Sub(last) >= attemptPause)
}

// startCompiling leaves the work to a detached process. It takes seconds, and
// the host may kill every render long before that.
func (j job) startCompiling() {
	slot, now := refresh.Slot(j.code()), time.Now()
	if slot == "" {
		return
	}
	// The result is read first, so that a compile that ends meanwhile is not repeated.
	if last := slot.Last(); j.code().shouldCompile(now) {
		_ = slot.Start(last, refresh.Request{Task: task.CompileModule, Args: []string{j.module, j.sha256}}, now) // The interpreter does without.
	}
}
