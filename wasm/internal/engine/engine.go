// Package engine runs WebAssembly modules in wazero.
//
// All of it runs in a confined child process, which frees everything by
// exiting. Its errors continue the words "formatter PATH".
package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/guest/sandbox"
)

const pageBytes = 64 << 10

func readModule(path, sha256 string) ([]byte, error) {
	binary, err := files.Read(path, guest.MaxModuleBytes)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot be read: %w", err)
	case sha256 != "" && !strings.EqualFold(sha256, files.SHA256(binary)):
		return nil, fmt.Errorf("has sha256 %s, not the pinned %s; if the change is meant, update the pin", files.SHA256(binary), sha256)
	case !bytes.HasPrefix(binary, []byte("\x00asm")):
		return nil, errors.New("is not a WebAssembly module; a Starlark file goes in the key script, not module")
	case len(binary) >= 8 && binary[6] == 1:
		return nil, errors.New("is a WASI 0.2 component; build it as a core module for WASI preview 1 (wasip1)")
	}
	return binary, nil
}

func load(ctx context.Context, runtime wazero.Runtime, binary []byte) (wazero.CompiledModule, error) {
	module, err := runtime.CompileModule(ctx, binary)
	if err != nil {
		return nil, fmt.Errorf("is not a module that can be run: %w", err)
	}
	return module, nil
}

func loadInterpreted(runtime wazero.Runtime, call sandbox.Call) (wazero.CompiledModule, error) {
	binary, err := readModule(call.Module, call.SHA256)
	if err != nil {
		return nil, err
	}
	return load(context.Background(), runtime, binary)
}

func loadCompiled(runtime wazero.Runtime, call sandbox.Call) (wazero.CompiledModule, error) {
	binary, err := os.ReadFile(call.Code.SkeletonFile())
	if err != nil {
		return nil, sandbox.ErrCodeUnusable
	}
	// If the cache misses, as on another CPU, this must fail and not compile the
	// skeleton. wazero looks at the context only then, and only with several workers.
	cachedOnly, cancel := context.WithCancel(experimental.WithCompilationWorkers(context.Background(), 2))
	cancel()
	module, err := load(cachedOnly, runtime, binary)
	if err != nil {
		return nil, sandbox.ErrCodeUnusable
	}
	return module, nil
}

// Run has a module answer a request.
func Run(call sandbox.Call) error {
	ctx := experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(reserve))
	codeDir, loadGuest := "", loadInterpreted
	if call.Code != "" {
		codeDir, loadGuest = call.Code.WazeroDir(), loadCompiled
	}
	runtime, err := newRuntime(codeDir)
	if err != nil {
		return sandbox.ErrCodeUnusable
	}
	// wazero compiles WASI's functions at every start, which takes half as long as loading a small module.
	wasiErr := make(chan error, 1)
	go func() {
		_, err := wasi_snapshot_preview1.Instantiate(ctx, runtime)
		wasiErr <- err
	}()
	module, err := loadGuest(runtime, call)
	if err != nil {
		return err
	}
	if module.ExportedFunctions()["_start"] == nil {
		return errors.New("exports no _start; build it as a WASI command, not as a library")
	}
	if err := <-wasiErr; err != nil {
		return err
	}
	// By default wazero gives a guest no files, arguments or environment, a
	// fake clock, fixed random numbers, and a sleep that returns at once.
	_, err = runtime.InstantiateModule(ctx, module, wazero.NewModuleConfig().
		WithStdin(bytes.NewReader(call.Request)).WithStdout(call.Stdout).WithStderr(call.Stderr))
	if status, ok := errors.AsType[*sys.ExitError](err); ok {
		return fmt.Errorf("exited with status %d", status.ExitCode())
	}
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return fmt.Errorf("failed: %.300s", reason)
	}
	return nil
}

// A reservation is a guest's whole memory, taken at once so that growing copies
// nothing. wazero's own option for that refuses a module whose maximum is above ours.
type reservation []byte

func reserve(_, most uint64) experimental.LinearMemory { return make(reservation, most) }

func (r reservation) Reallocate(size uint64) []byte { return r[:size] }

func (reservation) Free() {}

// newRuntime uses the compiler with its cache in codeDir, or the interpreter if that is empty.
func newRuntime(codeDir string) (wazero.Runtime, error) {
	config := wazero.NewRuntimeConfigInterpreter()
	if codeDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(codeDir)
		if err != nil {
			return nil, err
		}
		config = wazero.NewRuntimeConfigCompiler().WithCompilationCache(cache)
	}
	config = config.WithMemoryLimitPages(guest.Memory / pageBytes).WithDebugInfoEnabled(false)
	return wazero.NewRuntimeWithConfig(context.Background(), config), nil
}
