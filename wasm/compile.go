package wasm

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

// startCompiling leaves the work to a detached process. It takes seconds, and
// the host may kill every render long before that.
func (f Formatter) startCompiling(c codeCache) {
	if release, ok := c.claim(0); ok {
		release()
		files.Prune(filepath.Dir(string(c)), maxModules)
		_ = proc.Detach(nil, job{compileFlag, f.Module, f.SHA256, c, time.Now().Add(compileTime)}.args()...)
	}
}

// compile is the work of that process.
func (j job) compile() error {
	// The wait is for a render that is only looking.
	release, ok := j.code.claim(100 * time.Millisecond)
	if !ok {
		return nil
	}
	defer release()
	attempts, _ := os.ReadFile(j.code.attemptsFile())
	if err := os.WriteFile(j.code.attemptsFile(), append(attempts, '.'), 0o600); err != nil {
		return err
	}
	module, err := j.readModule()
	if err != nil {
		return err
	}
	// The interpreter is drawing the first frame against a deadline, at about this pace.
	time.Sleep(min(time.Duration(len(module))*100*time.Millisecond/files.MiB, time.Second))
	proc.Yield()

	scratch := filepath.Join(string(j.code), "scratch")
	code, err := compileInto(scratch, module)
	if err != nil {
		return err
	}
	// wazero files code under the hash of its module, so compiling the skeleton
	// shows where the real code must lie to be loaded for it.
	module = skeleton(module)
	slot, err := compileInto(j.code.wazeroDir(), module)
	if err != nil {
		return err
	}
	if err := errors.Join(os.Rename(code, slot), os.RemoveAll(scratch), os.WriteFile(j.code.skeletonFile(), module, 0o600)); err != nil {
		return err
	}
	return files.Replace(j.code.readyFile(), []byte(j.code.checksum()))
}

// compileInto returns the file with a module's machine code.
func compileInto(dir string, module []byte) (string, error) {
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if _, _, err := load(context.Background(), module, dir); err != nil {
		return "", err
	}
	entries := cacheEntries(dir)
	if len(entries) != 1 {
		return "", errors.New("cannot be compiled on this system")
	}
	return entries[0], nil
}
