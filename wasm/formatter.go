// Package wasm is a render.Formatter that runs a WebAssembly module.
//
// The module is a WASI preview 1 command that speaks formatter ABI 1. It has no
// files, network, environment or real clock, and it runs in a child process
// with a deadline and a memory cap.
//
// That child is the calling program, started again with a private flag. This
// package's initialisation sees the flag and takes over before main, so a
// program needs no set-up, but the packages initialised before this one should
// print nothing and be quick.
package wasm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/render"
)

// MaxModuleBytes is the size of the largest module that is run.
const MaxModuleBytes = 32 * files.MiB

const (
	maxScriptBytes = files.MiB
	maxAnswerBytes = files.MiB
	maxStderrBytes = 64 << 10
	guestMemory    = 64 * files.MiB

	// A context can shorten runTime. The memory caps are for whole processes:
	// a module's tables, and decoding it, are outside guestMemory.
	runTime       = 2 * time.Second
	runMemory     = 320 * files.MiB
	compileTime   = time.Minute
	compileMemory = 1024 * files.MiB
)

// A Formatter runs one module. It holds no state, and is safe for concurrent use.
type Formatter struct {
	// Module is the path of the .wasm file.
	Module string
	// SHA256, if set, is the digest in hexadecimal that the module must have.
	SHA256 string
	// Script, if set, is the path of a file to hand to the module.
	Script string
	// Options are handed to the module as JSON.
	Options map[string]any
	// Tick is how finely the module sees time: a minute if zero, and at least
	// a second. The coarser it is, the longer an answer can be reused.
	Tick time.Duration
	// CacheDir keeps answers and machine code, and must be private to the user.
	// If it is empty or read-only, every frame runs in the interpreter.
	CacheDir string
}

// Format implements render.Formatter. It gives the module until ctx's deadline,
// and two seconds at most.
func (f Formatter) Format(ctx context.Context, frame render.Frame) (render.Layout, error) {
	request, err := f.Request(frame)
	if err != nil {
		return render.Layout{}, err
	}
	module, err := f.moduleKey()
	if err != nil {
		return render.Layout{}, err
	}
	// A guest is a pure function of its request, so its answer can be kept.
	answers, key := f.answers(), files.Key(module, string(request))
	if answer, found := answers.get(key); found {
		return f.decode(answer, nil)
	}
	// What is left of a request without its frame is the script and the options.
	settings, _ := f.Request(render.Frame{})
	anyFrame := files.Key(module, string(settings))
	if err := answers.failure(key, anyFrame); err != nil {
		return render.Layout{}, err
	}

	out := f.run(ctx, module, request)
	var layout render.Layout
	if out.err == nil {
		layout, out.err = f.decode(out.answer, nil)
	}
	switch {
	case out.err == nil:
		answers.put(key, out.answer)
	case errors.Is(ctx.Err(), context.Canceled):
	case out.exhausted:
		// Trying this again for every new frame would burn a core.
		answers.putFailure(anyFrame, out.err)
	default:
		answers.putFailure(key, out.err)
	}
	return layout, out.err
}

// moduleKey identifies the module without reading it.
func (f Formatter) moduleKey() (string, error) {
	info, err := os.Stat(f.Module)
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read the formatter's module: %w", err)
	case !info.Mode().IsRegular():
		return "", f.errorf("is not a file; name a .wasm file")
	case info.Size() > MaxModuleBytes:
		return "", f.errorf("is larger than the limit of %d MiB", MaxModuleBytes/files.MiB)
	}
	return files.Key(f.Module, files.Stamp(info), strings.ToLower(f.SHA256)), nil
}

func (f Formatter) errorf(format string, args ...any) error {
	return fmt.Errorf("formatter %s %w", f.Module, fmt.Errorf(format, args...))
}
