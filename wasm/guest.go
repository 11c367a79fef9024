package wasm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

// What is in this file runs only in a confined child process, which frees
// everything by exiting. Its errors continue the words "formatter PATH".

const pageBytes = 64 << 10

func (j job) readModule() ([]byte, error) {
	binary, err := files.Read(j.module, MaxModuleBytes)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot be read: %w", err)
	case j.sha256 != "" && !strings.EqualFold(j.sha256, files.SHA256(binary)):
		return nil, fmt.Errorf("has sha256 %s, not the pinned %s; if the change is meant, update the pin", files.SHA256(binary), j.sha256)
	case !bytes.HasPrefix(binary, []byte("\x00asm")):
		return nil, errors.New("is not a WebAssembly module; a Starlark file goes in the key script, not module")
	case len(binary) >= 8 && binary[6] == 1:
		return nil, errors.New("is a WASI 0.2 component; build it as a core module for WASI preview 1 (wasip1)")
	}
	return binary, nil
}

// load uses the compiler with its cache in codeDir, or the interpreter if that is empty.
func load(ctx context.Context, binary []byte, codeDir string) (wazero.Runtime, wazero.CompiledModule, error) {
	config := wazero.NewRuntimeConfigInterpreter()
	if codeDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(codeDir)
		if err != nil {
			return nil, nil, err
		}
		config = wazero.NewRuntimeConfigCompiler().WithCompilationCache(cache)
	}
	// Without the full capacity at once, every memory.grow copies the memory.
	config = config.WithMemoryLimitPages(guestMemory / pageBytes).WithMemoryCapacityFromMax(true).WithDebugInfoEnabled(false)
	runtime := wazero.NewRuntimeWithConfig(context.Background(), config)
	module, err := runtime.CompileModule(ctx, binary)
	if err != nil {
		return nil, nil, fmt.Errorf("is not a module that can be run: %w", err)
	}
	return runtime, module, nil
}

func (j job) loadInterpreted() (wazero.Runtime, wazero.CompiledModule, error) {
	binary, err := j.readModule()
	if err != nil {
		return nil, nil, err
	}
	return load(context.Background(), binary, "")
}

func (j job) loadCompiled() (wazero.Runtime, wazero.CompiledModule, error) {
	binary, err := os.ReadFile(j.code.skeletonFile())
	if err != nil {
		return nil, nil, errCodeUnusable
	}
	// If the cache misses, as on another CPU, this must fail and not compile the
	// skeleton. wazero looks at the context only then, and only with several workers.
	cachedOnly, cancel := context.WithCancel(experimental.WithCompilationWorkers(context.Background(), 2))
	cancel()
	runtime, module, err := load(cachedOnly, binary, j.code.wazeroDir())
	if err != nil {
		return nil, nil, errCodeUnusable
	}
	return runtime, module, nil
}

// answer runs the guest on stdin's request, and writes its answer to stdout.
func (j job) answer() error {
	request, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	ctx, loadGuest := context.Background(), j.loadCompiled
	if j.code == "" {
		loadGuest = j.loadInterpreted
	}
	runtime, module, err := loadGuest()
	if err != nil {
		return err
	}
	if module.ExportedFunctions()["_start"] == nil {
		return errors.New("exports no _start; build it as a WASI command, not as a library")
	}
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, runtime); err != nil {
		return err
	}
	// By default wazero gives a guest no files, arguments or environment, a
	// fake clock, fixed random numbers, and a sleep that returns at once.
	stdout := &answerWriter{proc.Buffer{Limit: maxAnswerBytes}}
	_, err = runtime.InstantiateModule(ctx, module, wazero.NewModuleConfig().
		WithStdin(bytes.NewReader(request)).WithStdout(stdout).WithStderr(&stderrWriter{}))
	if status, ok := errors.AsType[*sys.ExitError](err); ok {
		return fmt.Errorf("exited with status %d", status.ExitCode())
	}
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return fmt.Errorf("failed: %.300s", reason)
	}
	_, err = os.Stdout.Write(stdout.Bytes)
	return err
}

// An answerWriter ends the process on overflow. A guest that is only refused
// could go on writing, or exit 0 with half an answer.
type answerWriter struct{ proc.Buffer }

func (w *answerWriter) Write(p []byte) (int, error) {
	n, err := w.Buffer.Write(p)
	if w.Overflow {
		exit(fmt.Errorf("printed more than the limit of %d MiB", maxAnswerBytes/files.MiB))
	}
	return n, err
}

// A stderrWriter passes on the first of the guest's diagnostics. It also keeps
// wazero from seeing an *os.File, on which a guest could seek or truncate.
type stderrWriter struct{ written int }

func (w *stderrWriter) Write(p []byte) (int, error) {
	if room := maxStderrBytes - w.written; room > 0 {
		n, _ := os.Stderr.Write(p[:min(len(p), room)])
		w.written += n
	}
	return len(p), nil
}
