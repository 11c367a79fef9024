package wasm

import (
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/internal/files"
)

const (
	maxModules = 8
	// A module that cannot be compiled is tried this often, then once in each pause.
	maxAttempts  = 3
	attemptPause = time.Hour
)

// A codeCache is the folder with one module's machine code, or empty for none.
// wazero neither evicts nor repairs, so each module has a folder to throw away.
type codeCache string

func (f Formatter) code(moduleKey string) codeCache {
	if f.CacheDir == "" {
		return ""
	}
	return codeCache(filepath.Join(f.CacheDir, "code", moduleKey))
}

func (c codeCache) wazeroDir() string { return filepath.Join(string(c), "wazero") }

func (c codeCache) skeletonFile() string { return filepath.Join(string(c), "skeleton") }

// readyFile is written last, and holds the checksum of the code and the skeleton.
func (c codeCache) readyFile() string { return filepath.Join(string(c), "ready") }

// attemptsFile grows by a byte as each compilation starts, because one that
// runs out of time or memory cannot record that it failed.
func (c codeCache) attemptsFile() string { return filepath.Join(string(c), "attempts") }

func (c codeCache) ready() bool {
	if c == "" {
		return false
	}
	_, err := os.Stat(c.readyFile())
	return err == nil
}

// touch keeps the folder from being pruned as unused.
func (c codeCache) touch() { _ = os.Chtimes(string(c), time.Time{}, time.Now()) }

func (c codeCache) damaged() bool {
	want, _ := os.ReadFile(c.readyFile())
	return string(want) != c.checksum()
}

func (c codeCache) discard() { _ = os.RemoveAll(string(c)) }

// retire keeps the count of attempts, so that code that can never be loaded is not compiled for ever.
func (c codeCache) retire() { _ = os.Remove(c.readyFile()) }

func (c codeCache) checksum() string {
	sum := crc32.NewIEEE()
	for _, path := range append(cacheEntries(c.wazeroDir()), c.skeletonFile()) {
		if f, err := os.Open(path); err == nil {
			_, _ = io.Copy(sum, f)
			f.Close()
		}
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

// cacheEntries lists the files in one of wazero's cache folders.
func cacheEntries(dir string) []string {
	entries, _ := fs.Glob(os.DirFS(dir), "*/*")
	for i, entry := range entries {
		entries[i] = filepath.Join(dir, entry)
	}
	return entries
}

// claim takes the right to compile, unless that is done, under way or given up.
func (c codeCache) claim(wait time.Duration) (release func(), ok bool) {
	if c == "" {
		return nil, false
	}
	unlock, err := files.Lock(c.readyFile(), wait)
	if err != nil {
		return nil, false
	}
	attempts, err := os.Stat(c.attemptsFile())
	if c.ready() || err == nil && attempts.Size() >= maxAttempts && time.Since(attempts.ModTime()) < attemptPause {
		unlock()
		return nil, false
	}
	return unlock, true
}
