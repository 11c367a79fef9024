// Package wasm is a render.Formatter that runs a WebAssembly module.
//
// The module is a WASI preview 1 command that speaks formatter ABI 1. It has no
// files, network, environment or real clock, and it runs in a child process
// with a deadline and a memory cap.
//
// That child is the calling program, started again with a private flag. This
// package's initialisation sees the flag and takes over before main, so a
// program needs no set-up, but the packages initialised before this one should
// print nothing and be quick. The program topicline runs its modules in the same way.
package wasm

import (
	"context"
	"errors"
	"time"

	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/guest/sandbox"
	"github.com/topicline/topicline/internal/task"
	"github.com/topicline/topicline/render"
	"github.com/topicline/topicline/wasm/internal/engine"
)

func init() {
	task.Dispatch(task.Table{task.RunModule: sandbox.Task(engine.Run), task.CompileModule: engine.Compile})
}

// MaxModuleBytes is the size of the largest module that is run.
const MaxModuleBytes = guest.MaxModuleBytes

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

// A Report is what a formatter's author wants to know about one run.
type Report struct {
	Layout render.Layout
	// Stderr is what the guest wrote there. It is not cleaned.
	Stderr string
	// Warnings name the parts of the answer that are ignored.
	Warnings []string
	// Compiled is false if the interpreter ran the module, which is slower.
	Compiled bool
}

var errNoModule = errors.New("cannot read the formatter's module: Module is empty")

func (f Formatter) guest() guest.Formatter {
	return guest.Formatter{Module: f.Module, SHA256: f.SHA256, Script: f.Script, Options: f.Options, Tick: f.Tick, CacheDir: f.CacheDir}
}

// Format implements render.Formatter. It gives the module until ctx's deadline,
// and two seconds at most.
func (f Formatter) Format(ctx context.Context, frame render.Frame) (render.Layout, error) {
	if f.Module == "" {
		return render.Layout{}, errNoModule
	}
	return f.guest().Format(ctx, frame)
}

// Check is Format without remembered answers or failures, and with a Report,
// which it fills in as far as it gets.
func (f Formatter) Check(ctx context.Context, frame render.Frame) (Report, error) {
	if f.Module == "" {
		return Report{}, errNoModule
	}
	ctx, cancel := context.WithTimeout(ctx, guest.RunTime)
	defer cancel()
	report, err := f.guest().Check(ctx, frame)
	return Report(report), err
}

// Request returns the JSON that the module would read on stdin for a frame.
func (f Formatter) Request(frame render.Frame) ([]byte, error) { return f.guest().Request(frame) }
