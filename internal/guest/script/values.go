package script

import (
	"fmt"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
)

// member returns a dict's entry, or nil.
func member(dict starlark.Value, key string) starlark.Value {
	if d, ok := dict.(*starlark.Dict); ok {
		if value, found, _ := d.Get(starlark.String(key)); found {
			return value
		}
	}
	return nil
}

// response spells out what format returned as a whole response.
func response(result, separator starlark.Value) (starlark.Value, error) {
	switch result.(type) {
	case *starlark.Dict:
		if member(result, "rows") == nil {
			return nil, fmt.Errorf(`a dict is a whole response, and needs "rows"; put a single segment in a list`)
		}
		return withMember(result, "rows", func(rows starlark.Value) starlark.Value {
			return each(rows, func(v starlark.Value) starlark.Value { return row(v, separator) })
		}), nil
	case starlark.String, *starlark.List, starlark.Tuple:
		return object("rows", starlark.Tuple{row(result, separator)}), nil
	default:
		return nil, fmt.Errorf("got %s; return a string, a list of segments or a dict with rows", result.Type())
	}
}

// asDict lets a row or a part of the frame be drawn as it is. It leaves any other value alone.
func asDict(v starlark.Value, kind string, names ...string) starlark.Value {
	s, ok := v.(*starlarkstruct.Struct)
	if !ok || s.Constructor() != starlark.String(kind) {
		return v
	}
	dict := starlark.NewDict(len(names))
	for _, name := range names {
		if value, err := s.Attr(name); err == nil {
			_ = dict.SetKey(starlark.String(name), value) // A new dict takes any string.
		}
	}
	return dict
}

func row(v, separator starlark.Value) starlark.Value {
	v = asDict(v, "row", "segments", "separator", "divider", "end", "omitted", "omitted_level")
	if _, ok := v.(*starlark.Dict); !ok {
		v = withMember(object("segments", v), "separator", func(starlark.Value) starlark.Value { return separator })
	}
	v = withMember(v, "segments", func(segments starlark.Value) starlark.Value { return each(segments, segment) })
	return withMember(withMember(withMember(v, "separator", spans), "divider", spans), "end", spans)
}

func segment(v starlark.Value) starlark.Value {
	v = asDict(v, "segment", "priority", "minor", "spans", "short", "cut", "whole", "more", "level")
	if _, ok := v.(*starlark.Dict); !ok || member(v, "text") != nil || member(v, "fill") != nil && member(v, "spans") == nil {
		v = object("spans", v)
	}
	if member(v, "short") != nil {
		v = withMember(v, "short", spans)
	}
	return withMember(v, "spans", spans)
}

func spans(v starlark.Value) starlark.Value {
	return each(v, func(span starlark.Value) starlark.Value {
		if _, ok := span.(starlark.String); ok {
			return object("text", span)
		}
		return span
	})
}

// each converts the items of a list. Anything else counts as a list of one.
func each(v starlark.Value, convert func(starlark.Value) starlark.Value) starlark.Value {
	var items starlark.Tuple
	switch v := v.(type) {
	case nil:
	case *starlark.List, starlark.Tuple:
		for item := range starlark.Elements(v.(starlark.Iterable)) {
			items = append(items, convert(item))
		}
	default:
		items = append(items, convert(v))
	}
	return items
}

func object(key string, value starlark.Value) starlark.Value {
	return withMember(nil, key, func(starlark.Value) starlark.Value { return value })
}

// withMember copies a dict, which may be frozen, with one entry changed.
func withMember(dict starlark.Value, key string, change func(starlark.Value) starlark.Value) starlark.Value {
	copied := new(starlark.Dict)
	if d, ok := dict.(*starlark.Dict); ok {
		copied = d.Union(copied)
	}
	_ = copied.SetKey(starlark.String(key), change(member(dict, key))) // a new dict takes any string
	return copied
}
