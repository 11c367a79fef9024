package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/guest/confine"
	"github.com/topicline/topicline/internal/refresh"
)

const (
	maxModules = 8
	// A busy machine may give the compiler little of a core, so its real limit is CPU time.
	compileTime   = 10 * time.Minute
	compileCPU    = time.Minute
	compileMemory = 1024 * files.MiB
)

// Compile is the task that turns a module into machine code for later runs.
func Compile(args []string) error {
	limits := confine.Limits{Deadline: time.Now().Add(compileTime), CPU: compileCPU, Memory: compileMemory, Heap: compileMemory}
	if err := limits.Apply(); err != nil {
		return err
	}
	return refresh.Task(maxModules, func(slot refresh.Slot, args []string) (string, func(), error) {
		return "", nil, compile(guest.Code(slot), args[0], args[1])
	})(args)
}

func compile(code guest.Code, path, sha256 string) error {
	module, err := readModule(path, sha256)
	if err != nil {
		return err
	}
	// The render that started this is interpreting the module against a deadline,
	// which takes about 100 ms for each MiB. Waiting that long leaves it the CPU.
	time.Sleep(min(time.Duration(len(module))*100*time.Millisecond/files.MiB, time.Second))

	scratch := filepath.Join(string(code), "scratch")
	defer func() { _ = os.RemoveAll(scratch) }()
	machineCode, err := compileInto(scratch, module)
	if err != nil {
		return err
	}
	// wazero files code under the hash of its module, so compiling the skeleton
	// shows where the real code must lie to be loaded for it.
	module = skeleton(module)
	slot, err := compileInto(code.WazeroDir(), module)
	if err != nil {
		return err
	}
	if err := errors.Join(os.Rename(machineCode, slot), files.WriteCached(code.SkeletonFile(), module)); err != nil {
		return err
	}
	return code.MarkReady()
}

// compileInto returns the file with a module's machine code.
func compileInto(dir string, module []byte) (string, error) {
	for _, entry := range guest.CacheEntries(dir) {
		if err := os.Remove(entry); err != nil {
			return "", err
		}
	}
	runtime, err := newRuntime(dir)
	if err != nil {
		return "", err
	}
	if _, err := load(context.Background(), runtime, module); err != nil {
		return "", err
	}
	entries := guest.CacheEntries(dir)
	if len(entries) != 1 {
		return "", errors.New("cannot be compiled on this system")
	}
	return entries[0], nil
}
