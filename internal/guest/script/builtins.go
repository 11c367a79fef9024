package script

import (
	"fmt"
	"math"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/numfmt"
	"github.com/topicline/topicline/render"
)

// builtins measure and cut as the host does, with the user's ellipsis and ambiguous width.
func builtins(ruler render.Ruler) starlark.StringDict {
	var (
		text, align string
		cells       int
		x, total    number
	)
	all := starlark.StringDict{}
	define := func(name string, result func() starlark.Value, parameters ...any) {
		all[name] = starlark.NewBuiltin(
			name,
			func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
				cells, total, align = 10, 100, "left"
				if err := starlark.UnpackArgs(name, args, kwargs, parameters...); err != nil {
					return nil, err
				}
				cells = min(max(cells, 0), core.MaxSize)
				return result(), nil
			},
		)
	}
	define("width", func() starlark.Value { return starlark.MakeInt(ruler.Width(text)) }, "text", &text)
	define("cut", func() starlark.Value { return starlark.String(ruler.Cut(text, cells)) }, "text", &text, "cells", &cells)
	define("pad", func() starlark.Value {
		spare := max(cells-ruler.Width(text), 0)
		left := map[string]int{"right": spare, "center": spare / 2}[align]
		return starlark.String(strings.Repeat(" ", left) + text + strings.Repeat(" ", spare-left))
	}, "text", &text, "cells", &cells, "align?", &align)
	define("bar", func() starlark.Value {
		full, empty := numfmt.Bar(float64(x), float64(total), cells)
		return starlark.String(full + empty)
	}, "done", &x, "total?", &total, "cells?", &cells)
	define("duration", func() starlark.Value { return starlark.String(numfmt.Duration(float64(x))) }, "seconds", &x)
	define("money", func() starlark.Value { return starlark.String(numfmt.Money(float64(x))) }, "dollars", &x)
	all["replace"] = starlark.NewBuiltin("replace", replace)
	return all
}

// A number is an argument that may be an int or a float.
type number float64

func (n *number) Unpack(v starlark.Value) error {
	f, ok := starlark.AsFloat(v)
	if !ok || math.IsNaN(f) || math.IsInf(f, 0) {
		return fmt.Errorf("got %.40s, want a number", v)
	}
	*n = number(f)
	return nil
}

// replace copies a row or a part, with the attributes that are named changed.
func replace(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, changes []starlark.Tuple) (starlark.Value, error) {
	var original *starlarkstruct.Struct
	if err := starlark.UnpackPositionalArgs(b.Name(), args, nil, 1, &original); err != nil {
		return nil, err
	}
	fields := starlark.StringDict{}
	original.ToStringDict(fields)
	for _, change := range changes {
		name, _ := starlark.AsString(change[0])
		if !fields.Has(name) {
			return nil, fmt.Errorf("replace: there is no attribute %s; use one of %s", name, strings.Join(fields.Keys(), ", "))
		}
		fields[name] = change[1]
	}
	return starlarkstruct.FromStringDict(original.Constructor(), fields), nil
}
