// Package guest asks a formatter in a child process for a layout.
//
// It links neither wazero nor Starlark, so the drawing program can use it to find kept answers.
package guest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/version"
	"github.com/topicline/topicline/render"
)

// A Formatter runs one module or script. It holds no state.
type Formatter struct {
	// Module is the path of a .wasm file. Without one, the script runs natively.
	Module, SHA256 string
	// Script is a file's path. With Source, which is then its text, it is only a name.
	Script, Source string
	Options        map[string]any
	Tick           time.Duration
	CacheDir       string
	// Project is set if a project's file chose the formatter, which then gets less of a core.
	Project string
	// TopicsOnly leaves the request's line out, as the ABI has it while the user's line is only topics.
	TopicsOnly bool
	// Window keeps two windows' ticking segments apart.
	Window string
	// Background lets an answer that is late be finished for a later frame.
	Background bool
}

// ErrLate means that there is no answer yet, and no reason so far to think that there will be none.
var ErrLate = errors.New("the formatter's answer is late")

// Format implements render.Formatter.
func (f Formatter) Format(ctx context.Context, frame render.Frame) (render.Layout, error) {
	j, err := f.newJob(frame)
	if err != nil {
		return render.Layout{}, err
	}
	// A guest is a pure function of its request, so its answer can be kept.
	answer, found := j.answers().get(j.key)
	if !found {
		if answer, err = f.ask(ctx, j, frame); err != nil {
			return render.Layout{}, err
		}
	}
	return decode(answer, given(frame)), nil
}

func (f Formatter) ask(ctx context.Context, j job, frame render.Frame) (answer []byte, err error) {
	j.request, _ = f.Request(frame)
	j.settingsKey = f.settingsKey(j.moduleKey)
	answers, now := j.answers(), time.Now()
	if failure := answers.failure(j.key); failure.holds(now) {
		return nil, failure
	}
	exhausted := answers.failure(j.settingsKey)
	switch {
	case exhausted.holds(now):
		return nil, exhausted
	case j.resting(now):
		return nil, j.late(now)
	case f.Background && exhausted.count > 0 && j.finishLater(now) == nil:
		return nil, exhausted
	case f.Background && j.lateSlot().Running():
		return nil, j.late(now)
	}
	if !f.Background {
		return j.keepUnlessCancelled(ctx, j.run(ctx, RunTime), f.Project != "")
	}
	// On a busy machine a killed child can be slow to go, and the line cannot wait for that.
	ran, out := make(chan outcome, 1), outcome{late: true}
	go func() { ran <- j.run(ctx, RunTime) }()
	select {
	case out = <-ran:
	case <-ctx.Done():
	}
	if !out.late {
		return j.keepUnlessCancelled(ctx, out, f.Project != "")
	}
	if err := j.finishLater(now); err != nil {
		return nil, j.errorf("is late, and cannot finish in the background: %w", err)
	}
	return nil, j.late(now)
}

func (j job) keepUnlessCancelled(ctx context.Context, out outcome, backOff bool) ([]byte, error) {
	if errors.Is(ctx.Err(), context.Canceled) && out.err != nil {
		return nil, ctx.Err()
	}
	return j.keep(out, backOff)
}

// A job is one request for one module or script.
type job struct {
	// name is the path that errors quote.
	name, module, sha256, cacheDir string
	// moduleKey stands for the module, settingsKey also for its script and options, and key for the frame too.
	moduleKey, settingsKey, key string
	request                     []byte
}

func (f Formatter) newJob(frame render.Frame) (j job, err error) {
	j = job{name: cmp.Or(f.Module, f.Script), module: f.Module, sha256: f.SHA256, cacheDir: f.CacheDir}
	fingerprint, err := f.fingerprint(frame)
	if err != nil {
		return j, err
	}
	j.moduleKey, err = j.identify()
	j.key = files.Key(j.moduleKey, fingerprint)
	return j, err
}

// settingsKey uses what is left of a request without its frame: the script and the options.
func (f Formatter) settingsKey(moduleKey string) string {
	settings, _ := f.fingerprint(render.Frame{})
	return files.Key(moduleKey, settings, f.Project)
}

// identify stands for the module without reading it.
func (j job) identify() (string, error) {
	if j.module == "" {
		return "script " + version.Number, nil
	}
	info, err := os.Stat(j.module)
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read the formatter's module: %w", err)
	case !info.Mode().IsRegular():
		return "", j.errorf("is not a file; name a .wasm file")
	case info.Size() > MaxModuleBytes:
		return "", j.errorf("is larger than the limit of %d MiB", MaxModuleBytes/files.MiB)
	}
	return files.Key(j.module, files.Stamp(info), strings.ToLower(j.sha256)), nil
}

func (j job) errorf(format string, args ...any) error {
	return fmt.Errorf("formatter %w", fmt.Errorf("%s"+format, append([]any{strings.TrimLeft(j.name+" ", " ")}, args...)...))
}
