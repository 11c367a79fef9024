// Package script runs a Starlark formatter, whose name and source come in its request.
package script

import (
	"errors"
	"fmt"
	"io"

	"go.starlark.net/lib/json"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/topicline/topicline/render"
)

// maxSteps stops an endless loop before the host's deadline does, which could not name its line.
const maxSteps = 1_000_000

// Run answers a request as a guest would: a failure is explained on stderr, and the error gives only its status.
func Run(request []byte, stdout, stderr io.Writer) error {
	if err := run(request, stdout, stderr); err != nil {
		fmt.Fprintln(stderr, explain(err))
		return errors.New("exited with status 1")
	}
	return nil
}

func run(input []byte, stdout, stderr io.Writer) error {
	thread := &starlark.Thread{Print: func(_ *starlark.Thread, text string) { fmt.Fprintln(stderr, text) }}
	thread.SetMaxExecutionSteps(maxSteps)
	request, err := starlark.Call(thread, json.Module.Members["decode"], starlark.Tuple{starlark.String(input)}, nil)
	if err != nil {
		return err
	}
	script := member(request, "script")
	name, _ := starlark.AsString(member(script, "name"))
	source, ok := starlark.AsString(member(script, "source"))
	if !ok {
		return errors.New(`there is no script to run; set script = "FILE.star" under [formatter]`)
	}

	ellipsis, _ := starlark.AsString(member(request, "ellipsis"))
	ruler := render.Ruler{Ellipsis: ellipsis, AmbiguousWide: member(request, "ambiguous_wide") == starlark.True}
	dialect := &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true}
	globals, err := starlark.ExecFileOptions(dialect, thread, name, source, builtins(ruler))
	if err != nil {
		return err
	}
	format, ok := globals["format"].(*starlark.Function)
	if !ok {
		return fmt.Errorf("%s:1: the script must define format(frame)", name)
	}
	result, err := starlark.Call(thread, format, starlark.Tuple{newFrame(request)}, nil)
	if err != nil {
		return err
	}
	if result, err = response(result, member(request, "separator")); err == nil {
		result, err = starlark.Call(thread, json.Module.Members["encode"], starlark.Tuple{result}, nil)
	}
	if err != nil {
		return fmt.Errorf("%s: format's result: %s", format.Position(), err.Error())
	}
	answer, _ := starlark.AsString(result)
	_, err = io.WriteString(stdout, answer)
	return err
}

// explain puts the innermost line of the script before an error.
func explain(err error) string {
	if failure, ok := errors.AsType[*starlark.EvalError](err); ok {
		for i := range failure.CallStack {
			if position := failure.CallStack.At(i).Pos; position.Line > 0 {
				return fmt.Sprintf("%s: %s", position, failure.Msg)
			}
		}
		if len(failure.CallStack) > 0 {
			return fmt.Sprintf("%s: %s", failure.CallStack.At(0).Pos, failure.Msg)
		}
	}
	return err.Error()
}
